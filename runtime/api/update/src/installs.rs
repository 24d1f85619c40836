//! `approval` to `update`: the only channel on which a new system can be installed.

use ngari_approvals::{Delivery, Frozen};
use ngari_audit_entry::Hash;
use ngari_channel::{Descriptor, KIB};
use ngari_error::Fault;
use serde::{Deserialize, Serialize};

ngari_channel::protocol! {
    peer "the update service", limit 64 * KIB;
    /// Copies and checks it, and installs nothing.
    fn stage(bundle: Descriptor) -> Bundle, within 3600;
    fn discard(bundle: Bundle) -> (), within 30;
    /// A refusal means that no slot was touched.
    fn install(approval: String, digest: Hash, action: Frozen) -> Delivery, within 3600;
    /// Unlike `status`, it needs no answer from RAUC.
    fn is_on_trial() -> bool, within 30;
    fn status() -> UpdateStatus, within 60;
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bundle {
    pub compatible: String,
    pub version: String,
    pub sha256: Hash,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct UpdateStatus {
    /// The version of the running system.
    pub version: String,
    pub slot: String,
    /// The oldest version that may be installed.
    pub floor: String,
    pub state: UpdateState,
    pub percent: Option<u8>,
    /// The version of the update that is under way, or was tried last.
    pub target: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Fault>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum UpdateState {
    Idle,
    Checking,
    Installing,
    Restarting,
    /// The new system has booted and is not confirmed yet. The node sends nothing during the trial.
    Trial,
    Confirmed,
    Failed,
}
