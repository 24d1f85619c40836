//! What the agent keeps for the owner, as the owner's commands see it.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::requests::{Step, Turn, TurnState};

#[derive(Debug, Serialize, Deserialize)]
pub struct Listed {
    pub path: String,
    pub bytes: u64,
    /// Why it cannot be read.
    pub reason: Option<String>,
    pub invoices: usize,
    pub passages: usize,
    /// How many of those can be found by their meaning yet.
    pub embedded: usize,
    pub trust: Trust,
    /// It is still waiting to be read, so the counts above are not final.
    pub unread: bool,
}

impl Listed {
    /// Of a file of which nothing is known.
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
#[serde(rename_all = "snake_case")]
pub enum Trust {
    /// The owner gave it or endorsed it.
    Trusted,
    Untrusted,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Memory {
    pub id: String,
    pub text: String,
    /// `owner`, or what the conversation had read.
    pub origin: String,
    pub trust: Trust,
    pub saved_at: Timestamp,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Routine {
    pub id: String,
    pub when: String,
    pub request: String,
    /// Made once, so that each run does the same.
    pub plan: String,
    pub next: Option<Timestamp>,
    /// The name of the zone whose clock it follows.
    pub timezone: Option<String>,
    pub last: Option<RoutineRun>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RoutineRun {
    pub at: Timestamp,
    pub state: TurnState,
    pub reply: String,
    #[serde(default)]
    pub steps: Vec<Step>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct AccountCheck {
    pub name: String,
    /// Nothing if it is not set.
    pub ok: Option<bool>,
    pub detail: String,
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
    /// The handoff's verdict.
    pub reason: String,
    /// The peer whose key has signed it.
    pub sender: Option<String>,
}

/// A handoff that has come.
#[derive(Debug, Serialize, Deserialize)]
pub struct Received {
    pub at: Timestamp,
    /// Its mail in the vault, unless it came as a file.
    pub mail: Option<String>,
    /// Only if it was signed.
    pub prompt: Option<String>,
    #[serde(flatten)]
    pub submitted: Submitted,
}
