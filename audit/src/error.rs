//! What can go wrong with a stored log.

use std::io;
use std::sync::Arc;

use crate::record::FORMAT;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Io(Arc<io::Error>),
    #[error("it has format {0}, and this ngari reads {FORMAT}")]
    Format(u32),
    #[error("it is damaged: {0}")]
    Damaged(String),
    /// The log is well, and cannot give what was asked for.
    #[error("{0}")]
    Refused(String),
    /// Writing an export failed.
    #[error("{0}")]
    Output(Arc<io::Error>),
}

impl<E: Into<redb::Error>> From<E> for Error {
    fn from(error: E) -> Self {
        match error.into() {
            redb::Error::Io(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                Self::Damaged("it is cut short".into())
            }
            redb::Error::Io(error) if error.kind() != io::ErrorKind::InvalidData => {
                Self::Io(Arc::new(error))
            }
            // Both pass once the last user of the failed handle has let go of it.
            passing @ (redb::Error::PreviousIo | redb::Error::DatabaseAlreadyOpen) => {
                Self::Io(Arc::new(io::Error::other(passing.to_string())))
            }
            other => Self::Damaged(other.to_string()),
        }
    }
}

impl Error {
    pub(crate) fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(cause.to_string())
    }

    pub(crate) fn is_full_disk(&self) -> bool {
        use io::ErrorKind::{QuotaExceeded, StorageFull};
        matches!(self, Self::Io(error) if matches!(error.kind(), StorageFull | QuotaExceeded))
    }
}
