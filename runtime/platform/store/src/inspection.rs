//! Looks at a store without changing it.

use std::fs::File;
use std::path::Path;

use redb::Database;
use serde::{Deserialize, Serialize};

use crate::database::{FORMAT, MARK, open_checked, read_meta};
use crate::{Error, Mark, Overlay};

/// What a whole store says of itself.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Inspection {
    pub format: u32,
    pub mark: Mark,
}

/// Opens any redb file as it would be after recovery, with its checksums compared.
pub fn open_without_writing(file: File) -> Result<Database, Error> {
    open_checked(Overlay::over(file)?)
}

/// Compares any redb file with its own checksums.
pub fn check(path: &Path) -> Result<(), Error> {
    open_without_writing(File::open(path)?).map(drop)
}

pub fn inspect(file: File) -> Result<Inspection, Error> {
    let database = open_without_writing(file)?;
    Ok(Inspection {
        format: read_meta(&database, FORMAT)?.unwrap_or_default(),
        mark: read_meta(&database, MARK)?.unwrap_or_default(),
    })
}
