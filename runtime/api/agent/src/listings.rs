//! What the agent keeps for the owner, as the owner's commands see it.

use jiff::Timestamp;
use ngari_error::Fault;
use serde::{Deserialize, Serialize};

use crate::requests::{Step, Turn, TurnState};

#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "ListedFile"))]
pub struct Listed {
    pub path: String,
    pub bytes: u64,
    /// Why it cannot be read.
    pub reason: Option<String>,
    pub invoices: usize,
    pub passages: usize,
    /// How many of its passages have been embedded so far.
    pub embedded: usize,
    pub trust: Trust,
    /// It is still waiting to be read, so the counts above are not final.
    pub unread: bool,
}

impl Listed {
    /// The entry for a file that has not been read.
    pub fn bare(path: &str) -> Self {
        Self {
            path: path.into(),
            bytes: 0,
            reason: None,
            invoices: 0,
            passages: 0,
            embedded: 0,
            trust: Trust::Untrusted,
            unread: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Trust {
    /// The owner gave it or endorsed it.
    Trusted,
    Untrusted,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Memory {
    pub id: String,
    pub text: String,
    /// `owner`, or the outside text that was in the conversation which saved it.
    pub origin: String,
    pub trust: Trust,
    #[cfg_attr(feature = "typescript", ts(as = "String"))]
    pub saved_at: Timestamp,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Routine {
    pub id: String,
    pub when: String,
    pub request: String,
    /// The plan is made once, so that every run does the same.
    pub plan: String,
    #[cfg_attr(feature = "typescript", ts(as = "Option<String>"))]
    pub next: Option<Timestamp>,
    /// The name of the zone whose clock it follows.
    pub timezone: Option<String>,
    pub last: Option<RoutineRun>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct RoutineRun {
    #[cfg_attr(feature = "typescript", ts(as = "String"))]
    pub at: Timestamp,
    pub state: TurnState,
    pub reply: String,
    #[serde(default)]
    pub steps: Vec<Step>,
    /// Why no step was tried.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Fault>,
}

#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct AccountCheck {
    pub name: String,
    /// Whether the account works, or `None` if it is not set up.
    pub ok: Option<bool>,
    pub detail: String,
    /// The error that `detail` tells of, if it tells of one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Fault>,
}

impl Trust {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Trusted => "trusted",
            Self::Untrusted => "untrusted",
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Submitted {
    #[serde(flatten)]
    pub turn: Turn,
    /// `ok`, or the code of the reason why the handoff was refused.
    pub reason: String,
    /// The peer whose key has signed it.
    pub sender: Option<String>,
}

/// A handoff that the node has received.
#[derive(Debug, Serialize, Deserialize)]
pub struct Received {
    pub at: Timestamp,
    /// The path of its mail in the vault, if it came by mail.
    pub mail: Option<String>,
    /// Its request, if its signature was valid.
    pub prompt: Option<String>,
    #[serde(flatten)]
    pub submitted: Submitted,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Reminder {
    pub id: String,
    #[cfg_attr(feature = "typescript", ts(as = "String"))]
    pub when: Timestamp,
    pub text: String,
    pub is_due: bool,
    /// It was set after an approval, so its text may not be the owner's own.
    pub is_from_outside: bool,
}
