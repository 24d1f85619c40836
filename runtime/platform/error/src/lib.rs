//! An error as its reader gets it: the cause, and what to do next.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}. {next_step}")]
pub struct Fault {
    /// What went wrong, with no full stop.
    pub message: String,
    /// One or more whole sentences.
    pub next_step: String,
}

impl Fault {
    pub fn new(message: impl Display, next_step: impl Display) -> Self {
        Self { message: message.to_string(), next_step: next_step.to_string() }
    }

    /// A failure to use a file, with the next step that fits its kind.
    pub fn io(doing: impl Display, error: &std::io::Error) -> Self {
        use std::io::ErrorKind;
        let next_step = match error.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => {
                "Free some space on the disk, then try again."
            }
            ErrorKind::PermissionDenied => "Check its owner and permissions, then try again.",
            ErrorKind::NotFound | ErrorKind::NotADirectory => "Check the path, then try again.",
            _ => "Check the path and its disk, then try again.",
        };
        Self::new(format!("cannot {doing}: {error}"), next_step)
    }
}

/// Says what was being done when an I/O error came.
pub trait OrFault<T> {
    fn cannot(self, doing: impl Display) -> Result<T, Fault>;
}

impl<T, E: Into<std::io::Error>> OrFault<T> for Result<T, E> {
    fn cannot(self, doing: impl Display) -> Result<T, Fault> {
        self.map_err(|error| Fault::io(doing, &error.into()))
    }
}
