//! How a command shows the PIN.

use serde::{Deserialize, Serialize};

/// The environment variable from which a command takes the PIN.
pub const VARIABLE: &str = "NGARI_PIN";
/// The header that carries the PIN to `intake`, on the command line's socket.
pub const HEADER: &str = "x-ngari-pin";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum PinState {
    /// The node has never had one, so the command line needs none.
    NotSet,
    Set,
    /// There were too many wrong tries.
    Locked,
    /// The node has had one, and a restore or a repair has removed it.
    Lost,
}

/// What the log of a stopped node says, for the check of a PIN against its store.
#[derive(Clone, Copy)]
pub struct PinHistory {
    pub has_had_pin: bool,
    /// The last restore.
    pub epoch: Option<ngari_audit::Hash>,
}

/// What entitles a caller to set the PIN.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ChangeProof {
    /// The present PIN, which comes with the command. A node that has never had one needs none.
    Pin,
    RecoveryCode(String),
    /// The change waits as an approval, which the code that the box shows can give. A browser has
    /// no other choice.
    Approval,
}
