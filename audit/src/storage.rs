//! The log's tables, and a handle on its files that outlasts a failed write.

use std::sync::{Arc, Mutex, PoisonError};

use redb::{Database, ReadableDatabase, ReadableTable, StorageBackend, TableDefinition};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::merkle::Frontier;
use crate::record::FORMAT;
use crate::tail::Tail;
use crate::{Error, Hash};

/// The exact bytes that were hashed, by sequence number.
pub(crate) const RECORDS: TableDefinition<u64, &str> = TableDefinition::new("records");
/// The hashes of complete subtrees of at least a block, by their first leaf and the one after.
pub(crate) const TREE: TableDefinition<(u64, u64), [u8; 32]> = TableDefinition::new("tree");
/// JSON values.
pub(crate) const META: TableDefinition<&str, &[u8]> = TableDefinition::new("meta");

/// The tree and the index are written once for this many records, so most appends touch neither.
pub(crate) const BLOCK: u64 = u128::BITS as u64;

/// Where the log ends. Appending follows this rather than the last row, so that a row that was
/// changed or removed stays visible as a break.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Head {
    pub(crate) tree: Frontier,
    pub(crate) last: Hash,
}

/// What a log is kept in.
pub struct Files {
    pub tables: Database,
    pub tail: Box<dyn StorageBackend>,
}

pub(crate) struct Open {
    pub(crate) db: Database,
    pub(crate) tail: Tail,
    pub(crate) secret: Hash,
}

impl Open {
    fn new(Files { tables: db, tail }: Files) -> Result<Self, Error> {
        let meta = db.begin_read()?.open_table(META)?;
        match get(&meta, "format")? {
            FORMAT => {}
            other => return Err(Error::Format(other)),
        }
        Ok(Self { tail: Tail::read(tail, get(&meta, "head")?)?, secret: get(&meta, "secret")?, db })
    }
}

type Opener = Box<dyn Fn() -> Result<Files, redb::DatabaseError> + Send + Sync>;

pub(crate) struct Storage {
    opener: Opener,
    /// Empty after a failure: redb refuses all work after an I/O error until it is opened anew.
    open: Mutex<Option<Arc<Open>>>,
}

impl Storage {
    pub(crate) fn new(opener: Opener) -> Self {
        Self { opener, open: Mutex::new(None) }
    }

    pub(crate) fn with<T>(&self, work: impl FnOnce(&Open) -> Result<T, Error>) -> Result<T, Error> {
        let lock = || self.open.lock().unwrap_or_else(PoisonError::into_inner);
        let used = match &mut *lock() {
            Some(open) => open.clone(),
            closed => closed.insert(Arc::new(Open::new((self.opener)()?)?)).clone(),
        };
        let outcome = work(&used);
        if let Err(Error::Io(_)) = outcome {
            lock().take_if(|open| Arc::ptr_eq(open, &used));
        }
        outcome
    }
}

pub(crate) fn get<T: DeserializeOwned>(
    meta: &impl ReadableTable<&'static str, &'static [u8]>,
    key: &str,
) -> Result<T, Error> {
    let bytes = meta.get(key)?.ok_or_else(|| Error::Damaged(format!("its {key} is missing")))?;
    serde_json::from_slice(bytes.value()).map_err(Error::damaged)
}

pub(crate) fn put(
    meta: &mut redb::Table<&'static str, &'static [u8]>,
    key: &str,
    value: &impl Serialize,
) -> Result<(), Error> {
    meta.insert(key, &*serde_json::to_vec(value).map_err(Error::damaged)?)?;
    Ok(())
}
