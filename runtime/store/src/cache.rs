//! A store that may be thrown away, since all in it can be made again.

use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use ngari_channel::Fault;
use redb::{ReadableDatabase, ReadableTable, ReadableTableMetadata, TableError};

use crate::database::{self, FORMAT, OpenDatabase, read_meta};
use crate::table::{Definition, Rows};
use crate::{Error, Kind, Store, lock};

/// A move into a cache is synced after this much, so that one which is cut short keeps its progress.
const BYTES_BETWEEN_SYNCS: usize = 32 << 20;

impl Store {
    /// Starts empty if the file is missing, damaged or of another format. Damage that a later call
    /// meets fails that call, empties the cache, and raises its [generation](Self::generation).
    pub fn open_cache(path: &Path, format: u32) -> Result<Self, Fault> {
        let kind = Kind::Cache { generation: AtomicU64::new(0), last_damage: Mutex::new(None) };
        let cache = Self::unopened(path, format, kind);
        cache.with("open", |_| Ok(()))?;
        Ok(cache)
    }

    /// Rises whenever a cache is emptied. What was read from it under another generation is gone.
    pub fn generation(&self) -> u64 {
        match &self.kind {
            Kind::Cache { generation, .. } => generation.load(Ordering::SeqCst),
            _ => 0,
        }
    }

    /// The damage for which this process last emptied a cache.
    pub fn last_damage(&self) -> Option<String> {
        match &self.kind {
            Kind::Cache { last_damage, .. } => lock(last_damage).clone(),
            _ => None,
        }
    }

    /// The file must be closed. If it cannot be removed, the next opening checks it again.
    pub(crate) fn discard_if_cache(&self, damage: &str) {
        if let Kind::Cache { generation, last_damage } = &self.kind {
            let _ = database::remove_if_present(&self.path);
            *lock(last_damage) = Some(damage.into());
            generation.fetch_add(1, Ordering::SeqCst);
        }
    }

    pub(crate) fn open_or_start_empty(&self) -> Result<OpenDatabase, Error> {
        let opened = OpenDatabase::at(&self.path)
            .and_then(|open| Ok((read_meta(&open.database, FORMAT)?, open)));
        match opened {
            Ok((format, open)) if format == Some(self.format) => return Ok(open),
            Ok((_, of_another_format)) => drop(of_another_format),
            Err(Error::Missing) => {}
            Err(error @ Error::Io(_)) => return Err(error),
            Err(damage) => self.discard_if_cache(&damage.to_string()),
        }
        database::create(&self.path, self.format)?;
        OpenDatabase::at(&self.path)
    }

    /// Moves tables out of this store, with their values unchanged. If any of them has rows here,
    /// the cache's tables of those names become just what these are: they were written later, by a
    /// release that has no cache. It can be cut short at any point, and done again.
    pub fn move_to_cache(&self, tables: &[&str], cache: &Store) -> Result<(), Fault> {
        let mut has_rows = false;
        for name in tables {
            has_rows |= self.with("read", |open| {
                rows_of(open, name)?.map_or(Ok(false), |rows| Ok(!rows.is_empty()?))
            })?;
        }
        if !has_rows {
            return Ok(());
        }
        for name in tables {
            let rows = self.with("read", |open| rows_of(open, name))?;
            cache.with("fill", |open| mirror(rows.as_ref(), open, Definition::new(name)))?;
        }
        self.replace_by_copy(tables, &[], None)
    }
}

fn rows_of(open: &OpenDatabase, name: &str) -> Result<Option<Rows>, Error> {
    match open.database.begin_read()?.open_table(Definition::new(name)) {
        Ok(rows) => Ok(Some(rows)),
        Err(TableError::TableDoesNotExist(_)) => Ok(None),
        Err(error) => Err(error.into()),
    }
}

/// Makes a table of the cache equal to `source`, and writes only the rows that differ.
fn mirror(source: Option<&Rows>, cache: &OpenDatabase, table: Definition) -> Result<(), Error> {
    let mut transaction = cache.database.begin_write()?;
    let Some(source) = source else {
        transaction.delete_table(table)?;
        return Ok(transaction.commit()?);
    };
    transaction.open_table(table)?.retain(|key, _| matches!(source.get(key), Ok(Some(_))))?;
    let mut unsynced = 0;
    for row in source.iter()? {
        let (key, value) = row?;
        let (key, value) = (key.value(), value.value());
        let mut copy = transaction.open_table(table)?;
        if copy.get(key)?.is_none_or(|present| present.value() != value) {
            copy.insert(key, value)?;
            unsynced += value.len();
        }
        drop(copy);
        if unsynced >= BYTES_BETWEEN_SYNCS {
            transaction.commit()?;
            transaction = cache.database.begin_write()?;
            unsynced = 0;
        }
    }
    Ok(transaction.commit()?)
}
