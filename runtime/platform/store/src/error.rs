//! What can go wrong with a store.

use std::io::{self, ErrorKind};

use ngari_error::Fault;
use ngari_service::Remedy;

ngari_error::errors! {
    /// An [`Error`] together with the store that it befell, and what mends it there.
    pub enum StoreError in "store" {
        Io { cause: Fault } => cause.message, cause.next_step;
        NewerFormat { path: String, found: u32, known: u32 } =>
            "{path} has format {found}, and this ngari reads {known}",
            "Run the release of ngari that wrote it, or a later one.";
        Damaged { path: String, cause: String, remedy: Remedy } =>
            "{path} is damaged ({cause})", remedy;
        Missing { path: String, remedy: Remedy } => "{path} is missing", remedy;
        Behind { path: String, remedy: Remedy } => "{path} is older than the audit log", remedy;
        UnexpectedRow { verb: String, path: String, cause: String, remedy: Remedy } =>
            "cannot {verb} {path}: {cause}", remedy;
    }
}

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
