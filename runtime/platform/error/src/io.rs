//! Failures of the operating system's calls, told apart by what the owner can do about them.

use std::fmt::Display;
use std::io::{self, ErrorKind};

use crate::Fault;

crate::errors! {
    /// `doing` is what was being done, such as "write the backup".
    pub enum IoError in "io" {
        DiskFull { doing: String, cause: String } =>
            "cannot {doing}: {cause}", "Free some space on the disk, then try again.";
        Denied { doing: String, cause: String } =>
            "cannot {doing}: {cause}", "Check its owner and permissions, then try again.";
        NotFound { doing: String, cause: String } =>
            "cannot {doing}: {cause}", "Check the path, then try again.";
        Other { doing: String, cause: String } =>
            "cannot {doing}: {cause}", "Check the path and its disk, then try again.";
    }
}

impl Fault {
    pub fn io(doing: impl Display, error: &io::Error) -> Self {
        let (doing, cause) = (doing.to_string(), error.to_string());
        Self::from(match error.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => IoError::DiskFull { doing, cause },
            ErrorKind::PermissionDenied => IoError::Denied { doing, cause },
            ErrorKind::NotFound | ErrorKind::NotADirectory => IoError::NotFound { doing, cause },
            _ => IoError::Other { doing, cause },
        })
    }
}

/// Says what was being done when an I/O error came.
pub trait OrFault<T> {
    fn cannot(self, doing: impl Display) -> Result<T, Fault>;
}

impl<T, E: Into<io::Error>> OrFault<T> for Result<T, E> {
    fn cannot(self, doing: impl Display) -> Result<T, Fault> {
        self.map_err(|error| Fault::io(doing, &error.into()))
    }
}
