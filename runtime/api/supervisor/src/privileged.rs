//! The notary to the supervisor: do what the notary's sandbox forbids.
//!
//! No key, recovery code or backup passes through the supervisor. It starts a helper or a program,
//! and the notary speaks to that directly.

use std::net::IpAddr;

use ngari_channel::{Descriptor, KIB};
use ngari_service::ServiceName;
use serde::{Deserialize, Serialize};

use crate::jobs::JobEnd;

ngari_channel::protocol! {
    peer "the supervisor", limit 16 * KIB;
    /// Has a confined job read a service's store, or else the copy that was kept in `kept_format`
    /// for a rollback.
    fn inspect_store(service: ServiceName, kept_format: Option<u32>) -> JobEnd, within 2400;
    fn is_own_address(address: IpAddr) -> bool, within 5;
    /// Stops every service that has a store, until the descriptor that it gives is closed.
    fn pause_services() -> Descriptor, within 60;
    /// Gives a channel to a backup helper that can read the state folder.
    fn start_backup() -> Descriptor, within 60;
    /// Starts a backup helper that can write to a new folder beside the state folder, and use no
    /// other TPM than `tpm_device`.
    fn start_restore(tpm_device: Option<String>) -> RestoreChannels, within 3600;
    /// Removes that folder.
    fn discard_restore() -> (), within 3600;
    /// Soon after the answer, the node stops, and starts anew from that folder. On the appliance, the
    /// backup's recovery code is enrolled first, in the same call so that no crash comes between.
    fn finish_restore(code: Descriptor) -> (), within 660;
    /// Makes the recovery code that `code` delivers the one that unlocks the appliance's disk.
    fn enrol_recovery_code(code: Descriptor) -> (), within 660;
}

#[derive(Debug, Serialize, Deserialize)]
pub struct RestoreChannels {
    pub helper: Descriptor,
    /// For the helper, which may have to seal the restored keys.
    pub tpm: Descriptor,
}
