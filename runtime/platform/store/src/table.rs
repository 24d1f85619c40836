//! Typed tables, and a batch of changes to them.

use std::cell::Cell;
use std::marker::PhantomData;

use redb::{ReadOnlyTable, ReadableTable, TableDefinition, WriteTransaction};
use serde::{Serialize, de::DeserializeOwned};

use crate::Error;

pub(crate) type Definition<'a> = TableDefinition<'a, &'static str, &'static [u8]>;
pub(crate) type Rows = ReadOnlyTable<&'static str, &'static [u8]>;

/// A table whose values are `V`.
pub struct Table<V> {
    pub(crate) definition: Definition<'static>,
    value: PhantomData<fn() -> V>,
}

impl<V> Table<V> {
    pub const fn new(name: &'static str) -> Self {
        Self { definition: TableDefinition::new(name), value: PhantomData }
    }
}

/// Changes that reach the disk together or not at all. Its reads see its own changes.
pub struct Batch {
    pub(crate) transaction: WriteTransaction,
    has_changes: Cell<bool>,
}

impl Batch {
    pub(crate) fn new(transaction: WriteTransaction) -> Self {
        Self { transaction, has_changes: Cell::new(false) }
    }

    pub fn put<V: Serialize>(&self, table: &Table<V>, key: &str, value: &V) -> Result<(), Error> {
        let bytes = serde_json::to_vec(value).map_err(Error::Encode)?;
        let mut rows = self.transaction.open_table(table.definition)?;
        if rows.insert(key, &*bytes)?.is_none_or(|before| before.value() != bytes) {
            self.has_changes.set(true);
        }
        Ok(())
    }

    pub fn remove<V>(&self, table: &Table<V>, key: &str) -> Result<(), Error> {
        if self.transaction.open_table(table.definition)?.remove(key)?.is_some() {
            self.has_changes.set(true);
        }
        Ok(())
    }

    /// Removes every entry.
    pub fn clear<V>(&self, table: &Table<V>) -> Result<(), Error> {
        self.transaction.open_table(table.definition)?.retain(|_, _| {
            self.has_changes.set(true);
            false
        })?;
        Ok(())
    }

    pub fn get<V: DeserializeOwned>(
        &self,
        table: &Table<V>,
        key: &str,
    ) -> Result<Option<V>, Error> {
        get(&self.transaction.open_table(table.definition)?, key)
    }

    /// Every entry, in the order of the keys.
    pub fn all<V: DeserializeOwned>(&self, table: &Table<V>) -> Result<Vec<(String, V)>, Error> {
        let rows = self.transaction.open_table(table.definition)?;
        let mut entries = Vec::new();
        for row in rows.iter()? {
            let (key, bytes) = row?;
            entries.push((key.value().to_owned(), decode(bytes.value())?));
        }
        Ok(entries)
    }

    /// Putting the value that a key has already, or removing an absent key, is no change.
    pub(crate) fn has_changes(&self) -> bool {
        self.has_changes.get()
    }

    pub(crate) fn commit(self) -> Result<(), Error> {
        Ok(self.transaction.commit()?)
    }
}

pub(crate) fn get<V: DeserializeOwned>(
    rows: &impl ReadableTable<&'static str, &'static [u8]>,
    key: &str,
) -> Result<Option<V>, Error> {
    rows.get(key)?.map(|bytes| decode(bytes.value())).transpose()
}

pub(crate) fn decode<V: DeserializeOwned>(bytes: &[u8]) -> Result<V, Error> {
    serde_json::from_slice(bytes).map_err(Error::Decode)
}
