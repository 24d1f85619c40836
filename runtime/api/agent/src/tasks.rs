//! `a2a` to `agent`: delegated tasks, which can only read. It has no other way into the node.

use jiff::Timestamp;
use ngari_channel::MIB;
use ngari_formats::result::{Part, Signed};
use serde::{Deserialize, Serialize};

use crate::grants::Granted;

ngari_channel::protocol! {
    peer "the agent", limit 32 * MIB;
    fn admit(token: String) -> Granted<()>, within 30;
    /// Answers once the task is logged and stored.
    fn start(token: String, context_id: Option<String>, message: Message) -> Granted<Task>, within 60;
    fn get(token: String, id: String) -> Granted<Task>, within 60;
    fn list(token: String, query: Query) -> Granted<Page>, within 60;
    /// Returns the task as it was before. A task that is running ends soon afterwards.
    fn cancel(token: String, id: String) -> Granted<Task>, within 60;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Message {
    pub id: String,
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Task {
    pub id: String,
    pub context_id: String,
    pub state: State,
    pub updated_at: Timestamp,
    pub request: Message,
    /// Empty unless it has completed.
    pub artifact: Vec<Part>,
    /// What was and was not done. Empty while it is open.
    pub status: Vec<Part>,
    pub signed: Option<Box<Signed>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Working,
    Completed,
    Failed,
    Canceled,
}

impl State {
    /// As A2A 0.3 spells it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Working => "working",
            Self::Completed => "completed",
            Self::Failed => "failed",
            Self::Canceled => "canceled",
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Query {
    pub context_id: Option<String>,
    /// As A2A 0.3 spells it.
    pub state: Option<String>,
    pub since: Option<Timestamp>,
    /// The `next` of the page before.
    pub after: Option<Cursor>,
    pub size: usize,
}

/// The time of a task's last change, and its id.
pub type Cursor = (Timestamp, String);

/// One page of tasks, the most recently changed first.
#[derive(Debug, Serialize, Deserialize)]
pub struct Page {
    pub tasks: Vec<Task>,
    pub total: usize,
    pub next: Option<Cursor>,
}
