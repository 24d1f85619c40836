//! `approval` to the notary: what the console may have of custody, once a person has allowed it.

use jiff::Timestamp;
use ngari_audit::Hash;
use ngari_channel::{Descriptor, KIB};
use ngari_error::Fault;
use serde::{Deserialize, Serialize};

ngari_channel::protocol! {
    peer "the notary", limit 64 * KIB;
    /// Refuses any but this node's.
    fn check_recovery_code(code: String) -> (), within 60;
    /// Makes a new recovery code, which takes effect only after `confirm_recovery_code`.
    fn new_recovery_code() -> String, within 600;
    fn confirm_recovery_code(code: String) -> (), within 700;
    /// Whether the log tells of a PIN, whatever has become of `approval`'s store.
    fn has_had_pin() -> bool, within 600;
    /// Returns a finished backup file, so that a slow download keeps no service paused.
    fn back_up() -> Descriptor, within 86400;
    /// `backup` is read to its end. Soon after the answer, the node starts anew as that backup.
    fn restore(backup: Descriptor, recovery_code: String) -> Restored, within 86400;
    /// Returns the fingerprint of the certificate of the node's CA.
    fn fingerprint() -> Hash, within 30;
}

#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Restored {
    pub node_id: String,
    #[cfg_attr(feature = "typescript", ts(as = "String"))]
    pub time: Timestamp,
    pub files: u64,
    pub flaws: Vec<Fault>,
}
