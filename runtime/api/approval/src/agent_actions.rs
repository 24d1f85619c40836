//! Actions that the agent carries out itself once a person has approved them.
//!
//! They stay inside the box, and the agent could do them without asking. So it may also word them,
//! and `approval` needs no code for any of them. The words are frozen with the action.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// It is stored as any other action is: an object with one key, which is its kind.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "BTreeMap<String, Content>", into = "BTreeMap<String, Content>")]
pub struct AgentAction {
    pub kind: String,
    pub content: Content,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Content {
    /// Release 0.1.0 froze none.
    pub wording: Option<Wording>,
    /// The action's own fields, which only the agent reads.
    #[serde(flatten)]
    pub fields: Map<String, Value>,
}

/// What the person who approves is shown, and what the log is told.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wording {
    pub subject: Subject,
    /// All that the person must read before approving.
    pub body: String,
    /// The arguments of the record `approval_requested`.
    pub logged: BTreeMap<String, ngari_audit::Value>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    /// Shown as "Request to PURPOSE". `tool` is its name in JSON and in the log.
    Request { tool: String, purpose: String },
    /// Shown as "Memory from ORIGIN".
    Memory { origin: String },
}

impl TryFrom<BTreeMap<String, Content>> for AgentAction {
    type Error = &'static str;

    fn try_from(mut kinds: BTreeMap<String, Content>) -> Result<Self, Self::Error> {
        match kinds.pop_first() {
            Some((kind, content)) if kinds.is_empty() => Ok(Self { kind, content }),
            _ => Err("an action has exactly one kind"),
        }
    }
}

impl From<AgentAction> for BTreeMap<String, Content> {
    fn from(action: AgentAction) -> Self {
        Self::from([(action.kind, action.content)])
    }
}
