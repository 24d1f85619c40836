//! What can go wrong with a store.

use std::io::{self, ErrorKind};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The disk has refused. The store may be whole.
    #[error(transparent)]
    Io(io::Error),
    /// The file does not hold what was written to it.
    #[error("{0}")]
    Damaged(String),
    #[error("it is missing")]
    Missing,
    /// It is whole, and lacks changes that its mark bears witness to.
    #[error("it is older than the audit log")]
    Behind,
    #[error("it has format {0}")]
    NewerFormat(u32),
    /// A row is as it was written, and is not of the type that was asked for.
    #[error("a stored value is not of the expected form: {0}")]
    Decode(serde_json::Error),
    #[error("a value cannot be stored: {0}")]
    Encode(serde_json::Error),
}

impl<E: Into<redb::Error>> From<E> for Error {
    fn from(error: E) -> Self {
        match error.into() {
            redb::Error::Io(error) => match error.kind() {
                ErrorKind::InvalidData => Self::Damaged(error.to_string()),
                ErrorKind::UnexpectedEof => Self::Damaged("it is cut short".into()),
                _ => Self::Io(error),
            },
            passing @ redb::Error::PreviousIo => Self::Io(io::Error::other(passing.to_string())),
            other => Self::Damaged(other.to_string()),
        }
    }
}
