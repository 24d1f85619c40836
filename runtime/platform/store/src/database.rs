//! Opens a redb file with its checksums compared, and makes new ones whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::OpenOptionsExt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use redb::{Database, ReadableDatabase, StorageBackend, TableError};
use serde::de::DeserializeOwned;

use crate::checked_file::CheckedFile;
use crate::table::{self, Batch, Table};
use crate::{Error, Mark};

const CACHE_BYTES: usize = 2 << 20;

/// The table in which a store describes itself, and the two keys in it.
pub(crate) const META: &str = "meta";
pub(crate) const FORMAT: (Table<u32>, &str) = (Table::new(META), "format");
pub(crate) const MARK: (Table<Mark>, &str) = (Table::new(META), "mark");

pub(crate) struct OpenDatabase {
    pub(crate) database: Database,
    pub(crate) file: CheckedFile,
}

impl OpenDatabase {
    pub(crate) fn at(path: &Path) -> Result<Self, Error> {
        let file = match File::options().read(true).write(true).open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Err(Error::Missing),
            opened => CheckedFile::new(opened?)?,
        };
        Ok(Self { database: open_checked(file.clone())?, file })
    }

    /// Lets go of a damaged file without the commit that closing would add to it.
    pub(crate) fn abandon(self) {
        self.file.refuse_writes();
        let _ = catch_unwind(AssertUnwindSafe(|| drop(self)));
    }
}

/// redb may panic on bytes that it did not write.
pub(crate) fn catching_panics<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    let outcome = catch_unwind(AssertUnwindSafe(work));
    outcome.unwrap_or_else(|_| Err(Error::Damaged("its structure cannot be followed".into())))
}

/// Reads every page that is in use, and compares it with its checksum.
pub(crate) fn open_checked(backend: impl StorageBackend) -> Result<Database, Error> {
    // redb would take an empty file for a new database.
    if backend.len()? == 0 {
        return Err(Error::Damaged("it is empty".into()));
    }
    catching_panics(|| {
        let mut builder = Database::builder();
        builder.set_cache_size(CACHE_BYTES).set_check_integrity_on_open(true);
        Ok(builder.create_with_backend(backend)?)
    })
}

/// [`FORMAT`] or [`MARK`]. A store of release 0.1.0 has no mark.
pub(crate) fn read_meta<V: DeserializeOwned>(
    database: &Database,
    (table, key): (Table<V>, &str),
) -> Result<Option<V>, Error> {
    match database.begin_read()?.open_table(table.definition) {
        Ok(rows) => table::get(&rows, key),
        Err(TableError::TableDoesNotExist(_)) => Ok(None),
        Err(error) => Err(error.into()),
    }
}

/// redb cannot open a file whose making a full disk or a power cut has stopped.
pub(crate) fn create(path: &Path, format: u32) -> Result<(), Error> {
    let draft = draft_of(path);
    write_new(&draft, format, |_| Ok(()))?;
    Ok(put_in_place(&draft, path)?)
}

/// Always the same name, so that what a power cut leaves is replaced by the next try.
pub(crate) fn draft_of(path: &Path) -> PathBuf {
    path.with_added_extension("draft")
}

/// Writes a synced store with what `fill` puts into it. A failure leaves no file.
pub(crate) fn write_new(
    path: &Path,
    format: u32,
    fill: impl FnOnce(&Batch) -> Result<(), Error>,
) -> Result<(), Error> {
    let write = || {
        remove_if_present(path)?;
        let file =
            File::options().read(true).write(true).create_new(true).mode(0o600).open(path)?;
        let mut builder = Database::builder();
        let database =
            builder.set_cache_size(CACHE_BYTES).create_with_backend(CheckedFile::new(file)?)?;
        let batch = Batch::new(database.begin_write()?);
        fill(&batch)?;
        batch.put(&FORMAT.0, FORMAT.1, &format)?;
        batch.commit()
    };
    write().inspect_err(|_| drop(fs::remove_file(path)))
}

pub(crate) fn put_in_place(draft: &Path, path: &Path) -> io::Result<()> {
    fs::rename(draft, path)?;
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    File::open(folder.unwrap_or(Path::new(".")))?.sync_all()
}

pub(crate) fn remove_if_present(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}
