//! What can go wrong with a model.

use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot use {}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
    #[error("{} is damaged: {cause}", path.display())]
    Damaged { path: PathBuf, cause: String },
    #[error("the model needs {0}, which ngari does not support")]
    Unsupported(String),
    #[error("the request needs {tokens} tokens, and the model's context holds {limit}")]
    TooLong { tokens: usize, limit: usize },
    #[error("the model failed: {0}")]
    Failed(String),
}

impl From<candle_core::Error> for Error {
    fn from(error: candle_core::Error) -> Self {
        Self::failed(error)
    }
}

impl Error {
    pub(crate) fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |source| Self::Io { path: path.into(), source }
    }

    pub(crate) fn damaged<E: ToString>(path: &Path) -> impl Fn(E) -> Self {
        move |cause| Self::Damaged { path: path.into(), cause: first_line(cause) }
    }

    pub(crate) fn failed(cause: impl ToString) -> Self {
        Self::Failed(first_line(cause))
    }
}

/// candle follows its message with a backtrace.
fn first_line(cause: impl ToString) -> String {
    cause.to_string().lines().next().unwrap_or_default().to_owned()
}
