//! One service's durable state: named tables of JSON values in a redb file with a format version.

use std::fs::File;
use std::io::ErrorKind;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use ngari_channel::Fault;
use redb::{Database, ReadableDatabase, ReadableTable, TableDefinition, TableError};
use serde::{Serialize, de::DeserializeOwned};

const CACHE_BYTES: usize = 2 << 20;
const META: Table<u32> = Table::new("meta");

/// A table whose values are `V`.
pub struct Table<V>(TableDefinition<'static, &'static str, &'static [u8]>, PhantomData<fn() -> V>);

impl<V> Table<V> {
    pub const fn new(name: &'static str) -> Self {
        Self(TableDefinition::new(name), PhantomData)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Database(redb::Error),
    #[error("a stored value is damaged: {0}")]
    Value(#[from] serde_json::Error),
}

fn database(error: impl Into<redb::Error>) -> Error {
    Error::Database(error.into())
}

pub struct Store {
    path: PathBuf,
    /// Empty after a failure. redb refuses all work once it has met an I/O error, so the file is
    /// opened anew, and a disk that was full needs no restart.
    open: Mutex<Option<Database>>,
}

/// Changes that reach the disk together or not at all.
pub struct Batch(redb::WriteTransaction);

impl Batch {
    pub fn put<V: Serialize>(&self, table: &Table<V>, key: &str, value: &V) -> Result<(), Error> {
        let bytes = serde_json::to_vec(value)?;
        self.0.open_table(table.0).map_err(database)?.insert(key, &*bytes).map_err(database)?;
        Ok(())
    }

    pub fn remove<V>(&self, table: &Table<V>, key: &str) -> Result<(), Error> {
        self.0.open_table(table.0).map_err(database)?.remove(key).map_err(database)?;
        Ok(())
    }
}

impl Store {
    /// Makes the file if there is none. One of a newer format is refused with its data untouched.
    pub fn open(path: &Path, format: u32) -> Result<Self, Fault> {
        if !path.exists() {
            create(path).map_err(|error| explain("make", path, database(error)))?;
        }
        let store = Self { path: path.to_owned(), open: Mutex::new(None) };
        match store.get(&META, "format")? {
            None => store.put(&META, "format", &format)?,
            Some(found) if found == format => {}
            Some(found) => {
                return Err(Fault::new(
                    format!("{} has format {found}, and this ngari reads {format}", path.display()),
                    "Run the release of ngari that wrote it, or a later one.",
                ));
            }
        }
        Ok(store)
    }

    pub fn get<V: DeserializeOwned>(
        &self,
        table: &Table<V>,
        key: &str,
    ) -> Result<Option<V>, Fault> {
        self.read(table, |rows| match rows.get(key).map_err(database)? {
            Some(bytes) => Ok(Some(serde_json::from_slice(bytes.value())?)),
            None => Ok(None),
        })
    }

    /// Every entry, in the order of the keys.
    pub fn all<V: DeserializeOwned>(&self, table: &Table<V>) -> Result<Vec<(String, V)>, Fault> {
        self.starting_with(table, "")
    }

    pub fn values<V: DeserializeOwned>(&self, table: &Table<V>) -> Result<Vec<V>, Fault> {
        Ok(self.all(table)?.into_iter().map(|(_, value)| value).collect())
    }

    pub fn starting_with<V: DeserializeOwned>(
        &self,
        table: &Table<V>,
        prefix: &str,
    ) -> Result<Vec<(String, V)>, Fault> {
        self.page(table, prefix, "", usize::MAX)
    }

    /// The first `most` whose keys are `prefix` and then something from `from` on.
    pub fn page<V: DeserializeOwned>(
        &self,
        table: &Table<V>,
        prefix: &str,
        from: &str,
        most: usize,
    ) -> Result<Vec<(String, V)>, Fault> {
        self.read(table, |rows| {
            let (mut entries, first) = (Vec::new(), format!("{prefix}{from}"));
            for row in rows.range(first.as_str()..).map_err(database)?.take(most) {
                let (key, bytes) = row.map_err(database)?;
                if !key.value().starts_with(prefix) {
                    break;
                }
                entries.push((key.value().to_owned(), serde_json::from_slice(bytes.value())?));
            }
            Ok(entries)
        })
    }

    pub fn put<V: Serialize>(&self, table: &Table<V>, key: &str, value: &V) -> Result<(), Fault> {
        self.write(|batch| batch.put(table, key, value))
    }

    pub fn remove<V>(&self, table: &Table<V>, key: &str) -> Result<(), Fault> {
        self.write(|batch| batch.remove(table, key))
    }

    /// Returns once the changes are synced.
    pub fn write(&self, change: impl FnOnce(&Batch) -> Result<(), Error>) -> Result<(), Fault> {
        self.with("write to", |db| {
            let batch = Batch(db.begin_write().map_err(database)?);
            change(&batch)?;
            batch.0.commit().map_err(database)
        })
    }

    /// Closes the file, so that the next start need not check it.
    pub fn close(&self) {
        self.open.lock().unwrap_or_else(PoisonError::into_inner).take();
    }

    fn read<V, T: Default>(
        &self,
        table: &Table<V>,
        read: impl FnOnce(redb::ReadOnlyTable<&'static str, &'static [u8]>) -> Result<T, Error>,
    ) -> Result<T, Fault> {
        self.with("read", |db| match db.begin_read().map_err(database)?.open_table(table.0) {
            Ok(rows) => read(rows),
            Err(TableError::TableDoesNotExist(_)) => Ok(T::default()),
            Err(error) => Err(database(error)),
        })
    }

    fn with<T>(
        &self,
        verb: &str,
        work: impl FnOnce(&Database) -> Result<T, Error>,
    ) -> Result<T, Fault> {
        let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
        let attempt = || {
            let db = match open.take() {
                Some(db) => db,
                None => {
                    let mut builder = Database::builder();
                    builder.set_cache_size(CACHE_BYTES).open(&self.path).map_err(database)?
                }
            };
            let value = work(&db)?;
            *open = Some(db);
            Ok(value)
        };
        attempt().map_err(|error| explain(verb, &self.path, error))
    }
}

/// Checks any redb file against its own checksums.
pub fn check(path: &Path) -> Result<(), Fault> {
    let checked = Database::open(path).and_then(|mut db| db.check_integrity());
    checked.map(drop).map_err(|error| explain("read", path, database(error)))
}

/// Whole or not at all: redb cannot open a file whose making a full disk or a power cut has stopped.
fn create(path: &Path) -> Result<(), redb::Error> {
    let folder = path.parent().unwrap_or(Path::new("."));
    let file = tempfile::NamedTempFile::new_in(folder)?;
    Database::create(file.path())?;
    file.persist_noclobber(path).map_err(|error| error.error)?;
    Ok(File::open(folder)?.sync_all()?)
}

fn explain(verb: &str, path: &Path, error: Error) -> Fault {
    let doing = format!("{verb} {}", path.display());
    match error {
        Error::Database(redb::Error::Io(error)) if error.kind() != ErrorKind::InvalidData => {
            Fault::io(doing, &error)
        }
        other => Fault::new(
            format!("cannot {doing}: {other}"),
            "Restore that file from a backup, then start the node again.",
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOTES: Table<String> = Table::new("notes");

    #[test]
    fn a_newer_format_is_refused_and_keeps_its_data() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("store.redb");
        Store::open(&path, 2).unwrap().put(&NOTES, "a", &"kept".into()).unwrap();
        let refusal = Store::open(&path, 1).err().unwrap();
        assert!(refusal.message.contains("has format 2"), "{refusal}");
        let notes = Store::open(&path, 2).unwrap().all(&NOTES).unwrap();
        assert_eq!(notes, [("a".into(), "kept".into())]);
    }

    #[test]
    fn a_batch_that_fails_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&folder.path().join("store.redb"), 1).unwrap();
        let outcome = store.write(|batch| {
            batch.put(&NOTES, "a", &"half".into())?;
            Err(database(redb::Error::Io(ErrorKind::StorageFull.into())))
        });
        assert!(outcome.unwrap_err().next_step.contains("Free some space"));
        assert_eq!(store.get(&NOTES, "a").unwrap(), None);
    }
}
