//! Why an operation was not done, with the contract's status, `code` and `nextAction`.

use std::io::{self, ErrorKind};
use std::time::Duration;

use ngari_agent_api::vault::Reply;
use ngari_channel::CallError;
use ngari_error::Fault;
use serde_json::{Map, Value};

pub(crate) type Outcome<T = Reply> = Result<T, Refusal>;

#[derive(Debug)]
pub(crate) struct Refusal {
    status: u16,
    pub(crate) code: &'static str,
    fields: Map<String, Value>,
}

impl Refusal {
    pub(crate) fn new(
        status: u16,
        code: &'static str,
        error: impl Into<String>,
        next_action: &str,
    ) -> Self {
        let refusal = Self { status, code, fields: Map::new() };
        refusal.with("error", error.into()).with("code", code).with("nextAction", next_action)
    }

    pub(crate) fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.fields.insert(name.into(), value.into());
        self
    }

    pub(crate) fn bad(code: &'static str, error: impl Into<String>) -> Self {
        Self::new(400, code, error, "Correct the request. Do not send it again unchanged.")
    }

    pub(crate) fn unauthorized() -> Self {
        let next_action = "Log in as the owner, or send a token that still holds.";
        Self::new(401, "UNAUTHORIZED", "Unauthorized", next_action)
    }

    pub(crate) fn conflict(code: &'static str, error: &str, path: &str) -> Self {
        Self::new(409, code, error, "Look at what is there, or choose another path.")
            .with("path", path)
    }

    pub(crate) fn too_many(wait: Duration) -> Self {
        let seconds = wait.as_secs() + 1;
        let next_action = format!("Try again in {seconds} seconds.");
        Self::new(429, "TOO_MANY_REQUESTS", "Too many requests", &next_action)
            .with("retryAfterSeconds", seconds)
    }

    /// Of a change to `path`. It names no path but the caller's own.
    pub(crate) fn of_disk(error: &io::Error, path: &str) -> Self {
        match error.kind() {
            ErrorKind::AlreadyExists | ErrorKind::IsADirectory => {
                Self::conflict("PATH_TAKEN", "Something is at that path already", path)
            }
            ErrorKind::DirectoryNotEmpty => {
                Self::conflict("FOLDER_NOT_EMPTY", "Folder not empty", path)
            }
            ErrorKind::NotADirectory | ErrorKind::NotFound => {
                Self::bad("INVALID_PATH", "A part of the path is a file or a link, not a folder")
            }
            _ => Fault::io("change the vault", error).into(),
        }
    }
}

/// A fault may name the node's own files, so its words go only to the journal.
impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        tracing::error!("{fault}");
        let error =
            "The node could not finish: its disk may be full, or a service may be restarting";
        Self::new(503, "UNAVAILABLE", error, "Read again to see what was done, then try again.")
    }
}

impl From<CallError> for Refusal {
    fn from(error: CallError) -> Self {
        Fault::from(error).into()
    }
}

impl From<Refusal> for Reply {
    fn from(refusal: Refusal) -> Self {
        let revision =
            refusal.fields.get("currentRevision").and_then(Value::as_str).map(String::from);
        Self { revision, ..Self::new(refusal.status, &refusal.fields) }
    }
}
