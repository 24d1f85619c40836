//! Those whose handoffs the node takes, and to whom it may delegate.

use std::fmt;

use ngari_audit::PublicKey;
use ngari_error::Fault;
use serde::{Deserialize, Serialize};

/// How the identity of a handoff's sender starts, in the log and in an approval.
pub const IDENTITY: &str = "handoff:";
/// The sender of a handoff that this node has signed itself.
pub const OWN_NAME: &str = "self";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Peer {
    pub name: String,
    pub node_id: String,
    pub key: PublicKey,
    /// The origin of its A2A listener. Without one it is looked for on the local network.
    pub url: Option<String>,
    /// Where handoffs for it go.
    pub mail: Option<String>,
    pub has_token: bool,
}

impl Peer {
    pub fn destination(&self) -> String {
        self.url.clone().unwrap_or_else(|| "the local network".into())
    }
}

impl fmt::Display for Peer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.name, self.node_id)
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "ListedPeer"))]
pub struct Listed {
    #[serde(flatten)]
    pub peer: Peer,
    /// It came out of a backup, and may have been removed since. It counts for nothing.
    pub void: bool,
    /// When it was last sent a task.
    #[serde(default)]
    #[cfg_attr(feature = "typescript", ts(as = "Option<String>"))]
    pub last_used: Option<jiff::Timestamp>,
    /// It is not added yet, and waits for the button.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub approval_id: Option<String>,
}

/// A task for another node.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Delegation {
    pub peer: Peer,
    pub text: String,
}

/// What came of a task that the peer did receive.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Returned {
    /// Why there is no verified, completed answer.
    pub error: Option<Fault>,
    /// The peer's answer, present only if it was verified. It is untrusted text from outside.
    pub answer: Option<String>,
    /// The JSON that has verified.
    pub task: Option<String>,
}
