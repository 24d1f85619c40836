//! Why an operation was not done, with the contract's status, `code` and `nextAction`.

use std::io::{self, ErrorKind};
use std::time::Duration;

use ngari_channel::CallError;
use ngari_error::Fault;
use ngari_vault_api::Code;

pub(crate) type Outcome<T> = Result<T, Refusal>;

/// The contract's refusal, with the constructors and conversions that only this crate needs.
#[derive(Debug)]
pub(crate) struct Refusal(pub(crate) ngari_vault_api::Refusal);

impl Refusal {
    pub(crate) fn new(
        status: u16,
        code: Code,
        error: impl Into<String>,
        next_action: &str,
    ) -> Self {
        Self(ngari_vault_api::Refusal::new(status, code, error, next_action))
    }

    pub(crate) fn bad(code: Code, error: impl Into<String>) -> Self {
        Self::new(400, code, error, "Correct the request. Do not send it again unchanged.")
    }

    pub(crate) fn unauthorized() -> Self {
        let next_action = "Log in as the owner, or send a token that still holds.";
        Self::new(401, Code::Unauthorized, "Unauthorized", next_action)
    }

    pub(crate) fn conflict(code: Code, error: &str, path: &str) -> Self {
        let mut refusal =
            Self::new(409, code, error, "Look at what is there, or choose another path.");
        refusal.0.body.path = Some(path.into());
        refusal
    }

    pub(crate) fn too_many(wait: Duration) -> Self {
        let seconds = wait.as_secs() + 1;
        let next_action = format!("Try again in {seconds} seconds.");
        let mut refusal = Self::new(429, Code::TooManyRequests, "Too many requests", &next_action);
        refusal.0.body.retry_after_seconds = Some(seconds);
        refusal
    }

    /// The refusal for a change to `path` that failed. It names no path but the caller's own.
    pub(crate) fn of_disk(error: &io::Error, path: &str) -> Self {
        match error.kind() {
            ErrorKind::AlreadyExists | ErrorKind::IsADirectory => {
                Self::conflict(Code::PathTaken, "Something is at that path already", path)
            }
            ErrorKind::DirectoryNotEmpty => {
                Self::conflict(Code::FolderNotEmpty, "Folder not empty", path)
            }
            ErrorKind::NotADirectory | ErrorKind::NotFound => {
                Self::bad(Code::InvalidPath, "A part of the path is a file or a link, not a folder")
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
        Self::new(503, Code::Unavailable, error, "Read again to see what was done, then try again.")
    }
}

impl From<CallError> for Refusal {
    fn from(error: CallError) -> Self {
        Fault::from(error).into()
    }
}
