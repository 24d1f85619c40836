//! One service's durable state: named tables of JSON values in a redb file.
//!
//! Every store is checked against redb's checksums when it opens, and every page that is read later
//! is checked again, so damage is an error and never a wrong value. There are three kinds:
//!
//! - [`Store::open_for`] opens a service's own store. It is migrated, and compared with its
//!   [mark](Mark), so that an older copy or a missing file is noticed.
//! - [`Store::open_cache`] opens one that can be made again, and is emptied when it is damaged.
//! - [`Store::open`] opens one that belongs to no node, such as a validator's.

mod cache;
mod checked_file;
mod database;
mod error;
mod inspection;
mod mark;
mod migration;
mod overlay;
mod pages;
mod salvage;
mod service;
mod table;

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};

use database::{OpenDatabase, catching_panics};
pub use error::{Error, StoreError};
pub use inspection::{Inspection, check, inspect, open_without_writing};
pub use mark::{Mark, MarkFile};
pub use migration::Migration;
use ngari_error::Fault;
use ngari_service::Remedy;
pub use overlay::Overlay;
use redb::{Durability, ReadableDatabase, ReadableTable, TableError};
pub use salvage::{Salvage, SalvagedTable};
use serde::Serialize;
use serde::de::DeserializeOwned;
pub use service::{Placement, SERVICE_FORMAT};
pub use table::{Batch, Table};

pub struct Store {
    path: PathBuf,
    format: u32,
    kind: Kind,
    /// Empty after a failure. redb refuses all work once it has met an I/O error, so the file is
    /// opened anew, and a disk that was full needs no restart.
    open: Mutex<Option<OpenDatabase>>,
}

enum Kind {
    Plain,
    Cache { generation: AtomicU64, last_damage: Mutex<Option<String>> },
    Service(Placement),
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Store {
    /// Makes the file if there is none. One of a newer format is refused with its data untouched.
    pub fn open(path: &Path, format: u32) -> Result<Self, Fault> {
        let store = Self::unopened(path, format, Kind::Plain);
        store.create_if_missing()?;
        store.migrate(&[])?;
        Ok(store)
    }

    fn unopened(path: &Path, format: u32, kind: Kind) -> Self {
        Self { path: path.to_owned(), format, kind, open: Mutex::new(None) }
    }

    fn create_if_missing(&self) -> Result<(), Fault> {
        let create = || match self.path.try_exists()? {
            true => Ok(()),
            false => database::create(&self.path, self.format),
        };
        create().map_err(|error| self.explain("make", &error))
    }

    pub fn get<V: DeserializeOwned>(
        &self,
        table: &Table<V>,
        key: &str,
    ) -> Result<Option<V>, Fault> {
        self.read(table, |rows| table::get(rows, key))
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
            let first = format!("{prefix}{from}");
            let mut entries = Vec::new();
            for row in rows.range(first.as_str()..)?.take(most) {
                let (key, bytes) = row?;
                if !key.value().starts_with(prefix) {
                    break;
                }
                entries.push((key.value().to_owned(), table::decode(bytes.value())?));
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
        self.with("write to", |open| {
            let batch = Batch::new(open.database.begin_write()?);
            change(&batch)?;
            match &self.kind {
                Kind::Service(placement) if batch.has_changes() => placement.commit(batch),
                _ => batch.commit(),
            }
        })
    }

    /// Commits without a sync. Reads see the changes at once, and they become durable with the next
    /// [`write`](Self::write) or with [`close`](Self::close). A crash before that undoes them.
    pub fn write_lazily(
        &self,
        change: impl FnOnce(&Batch) -> Result<(), Error>,
    ) -> Result<(), Fault> {
        self.with("write to", |open| {
            let mut transaction = open.database.begin_write()?;
            transaction.set_durability(Durability::None)?;
            let batch = Batch::new(transaction);
            change(&batch)?;
            batch.commit()
        })
    }

    /// Closes the file in good order. A later call opens it again.
    pub fn close(&self) {
        if let Some(open) = lock(&self.open).take()
            && open.file.has_changed_behind_our_back(&self.path)
        {
            open.abandon();
        }
    }

    /// Why the store cannot be used now, if it cannot. Each call compares the next part of the file
    /// with what was written there, so a health check finds damage before a read does.
    pub fn trouble(&self) -> Option<Fault> {
        let mut open = match self.open.try_lock() {
            Ok(open) => open,
            Err(TryLockError::Poisoned(poisoned)) => poisoned.into_inner(),
            // The call that holds the store meets any damage itself.
            Err(TryLockError::WouldBlock) => return None,
        };
        if let Some(changed) = open.take_if(|it| it.file.has_changed_behind_our_back(&self.path)) {
            changed.abandon();
            self.discard_if_cache("the file was changed while it was in use");
        }
        let error = self.opened(&mut open).err()?;
        // A full disk has a warning of its own, and passes without a repair.
        (!matches!(error, Error::Io(_))).then(|| self.explain("read", &error))
    }

    fn read<V, T: Default>(
        &self,
        table: &Table<V>,
        read: impl FnOnce(&table::Rows) -> Result<T, Error>,
    ) -> Result<T, Fault> {
        self.with("read", |open| match open.database.begin_read()?.open_table(table.definition) {
            Ok(rows) => read(&rows),
            Err(TableError::TableDoesNotExist(_)) => Ok(T::default()),
            Err(error) => Err(error.into()),
        })
    }

    fn with<T>(
        &self,
        verb: &str,
        work: impl FnOnce(&OpenDatabase) -> Result<T, Error>,
    ) -> Result<T, Fault> {
        let mut slot = lock(&self.open);
        let open = self.opened(&mut slot).map_err(|error| self.explain(verb, &error))?;
        let error = match catching_panics(|| work(open)) {
            Ok(value) => return Ok(value),
            Err(error) => error,
        };
        let is_cache = matches!(self.kind, Kind::Cache { .. });
        let is_damage =
            matches!(error, Error::Damaged(_)) || (is_cache && matches!(error, Error::Decode(_)));
        if is_damage && let Some(damaged) = slot.take() {
            damaged.abandon();
            self.discard_if_cache(&error.to_string());
        } else if matches!(error, Error::Io(_)) {
            *slot = None;
        }
        Err(self.explain(verb, &error))
    }

    fn opened<'a>(&self, slot: &'a mut Option<OpenDatabase>) -> Result<&'a OpenDatabase, Error> {
        let open = match (slot.take(), &self.kind) {
            (Some(open), _) => open,
            (None, Kind::Cache { .. }) => self.open_or_start_empty()?,
            (None, Kind::Plain) => self.open_own_or_older_format()?,
            (None, Kind::Service(placement)) => {
                let open = self.open_own_or_older_format()?;
                placement.refuse_if_behind(&open)?;
                open
            }
        };
        Ok(slot.insert(open))
    }

    fn explain(&self, verb: &str, error: &Error) -> Fault {
        let path = self.path.display().to_string();
        let remedy = match &self.kind {
            Kind::Plain => Remedy::PutBackTheFolder,
            Kind::Cache { .. } => Remedy::WaitForRebuild,
            Kind::Service(placement) => placement.remedy(error),
        };
        Fault::from(match error {
            Error::Io(error) => {
                StoreError::Io { cause: Fault::io(format!("{verb} {path}"), error) }
            }
            &Error::NewerFormat(found) => {
                StoreError::NewerFormat { path, found, known: self.format }
            }
            Error::Damaged(cause) => StoreError::Damaged { path, cause: cause.clone(), remedy },
            Error::Missing => StoreError::Missing { path, remedy },
            Error::Behind => StoreError::Behind { path, remedy },
            Error::Decode(_) | Error::Encode(_) => StoreError::UnexpectedRow {
                verb: verb.into(),
                path,
                cause: error.to_string(),
                remedy,
            },
        })
    }
}
