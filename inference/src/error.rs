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
    #[error("{} was altered: its SHA-256 is {found}, and it is pinned to {pinned}", path.display())]
    Altered { path: PathBuf, found: String, pinned: String },
    #[error(
        "the model needs {} MiB with a context of {context} tokens, and {} MiB are free",
        needed >> 20,
        free >> 20
    )]
    TooBig { needed: usize, free: usize, context: usize },
    #[error("no GPU can be used: {0}")]
    NoGpu(String),
    /// The engine cannot be used any more.
    #[error("the GPU failed: {0}")]
    Gpu(String),
    #[error("the request was stopped")]
    Stopped,
    #[error("the model failed: {0}")]
    Failed(String),
}

impl From<candle_core::Error> for Error {
    fn from(error: candle_core::Error) -> Self {
        Self::failed(error)
    }
}

impl From<ngari_transformer::Error> for Error {
    fn from(error: ngari_transformer::Error) -> Self {
        match error {
            ngari_transformer::Error::Device(cause) => Self::Gpu(cause),
            other => Self::failed(other),
        }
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
pub(crate) fn first_line(cause: impl ToString) -> String {
    cause.to_string().lines().next().unwrap_or_default().to_owned()
}
