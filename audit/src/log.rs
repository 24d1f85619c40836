//! The chain in its redb file.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use jiff::Timestamp;
use redb::{Database, ReadableDatabase, ReadableTable, TableDefinition};
use serde::{Deserialize, Serialize};

use crate::record::FORMAT;
use crate::verify::Chain;
use crate::{Entry, Hash, Record, Verdict};

/// The exact bytes that were hashed, by sequence number.
const RECORDS: TableDefinition<u64, &str> = TableDefinition::new("records");
const META: TableDefinition<&str, &[u8]> = TableDefinition::new("meta");
const CACHE_BYTES: usize = 2 << 20;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Io(Arc<io::Error>),
    #[error("it has format {0}, and this ngari reads {FORMAT}")]
    Format(u32),
    #[error("it is damaged: {0}")]
    Damaged(String),
}

impl<E: Into<redb::Error>> From<E> for Error {
    fn from(error: E) -> Self {
        match error.into() {
            redb::Error::Io(error) if error.kind() != io::ErrorKind::InvalidData => {
                Self::Io(Arc::new(error))
            }
            other => Self::Damaged(other.to_string()),
        }
    }
}

fn damaged(error: serde_json::Error) -> Error {
    Error::Damaged(error.to_string())
}

/// Where the chain ends. Appending follows this rather than the last row, so that a row that was
/// changed or removed stays visible as a break.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Head {
    pub(crate) size: u64,
    pub(crate) hash: Hash,
}

/// A run of records, oldest first.
#[derive(Debug, Serialize, Deserialize)]
pub struct Page {
    pub records: Vec<Record>,
    /// How many records the whole log holds.
    pub total: u64,
}

pub struct Log {
    path: PathBuf,
    /// Empty after a failure: redb refuses all work after an I/O error until it is opened anew.
    open: Mutex<Option<Arc<Database>>>,
}

impl Log {
    /// Makes the file if there is none.
    pub fn open(path: &Path) -> Result<Self, Error> {
        if !path.try_exists()? {
            create(path)?;
        }
        let log = Self { path: path.to_owned(), open: Mutex::new(None) };
        match log.with(|db| read(&db.begin_read()?.open_table(META)?, "format"))? {
            FORMAT => Ok(log),
            other => Err(Error::Format(other)),
        }
    }

    pub fn size(&self) -> Result<u64, Error> {
        self.with(|db| Ok(read::<Head>(&db.begin_read()?.open_table(META)?, "head")?.size))
    }

    /// Appends entries, each with its source, and returns once they are synced.
    pub fn append(&self, entries: Vec<(&'static str, Entry)>) -> Result<(), Error> {
        self.with(|db| {
            let transaction = db.begin_write()?;
            {
                let mut meta = transaction.open_table(META)?;
                let mut records = transaction.open_table(RECORDS)?;
                let secret: Hash = read(&meta, "secret")?;
                let mut head: Head = read(&meta, "head")?;
                for (source, entry) in entries {
                    let record = Record {
                        v: FORMAT,
                        seq: head.size,
                        prev: head.hash,
                        time: Timestamp::now(),
                        source: source.into(),
                        entry: entry.redact(&secret.0, head.size),
                    };
                    let line = serde_json::to_string(&record).map_err(damaged)?;
                    records.insert(head.size, &*line)?;
                    head = Head { size: head.size + 1, hash: Hash::of_record(&line) };
                }
                write(&mut meta, "head", &head)?;
            }
            Ok(transaction.commit()?)
        })
    }

    /// At most `count` records from `from` on, or the newest ones when `from` is not given.
    pub fn page(&self, from: Option<u64>, count: u64) -> Result<Page, Error> {
        self.with(|db| {
            let transaction = db.begin_read()?;
            let total = read::<Head>(&transaction.open_table(META)?, "head")?.size;
            let from = from.unwrap_or(total.saturating_sub(count));
            let mut records = Vec::new();
            for row in transaction.open_table(RECORDS)?.range(from..from.saturating_add(count))? {
                records.push(serde_json::from_str(row?.1.value()).map_err(damaged)?);
            }
            Ok(Page { records, total })
        })
    }

    /// Walks the whole chain in constant memory. Appends go on meanwhile.
    pub fn verify(&self) -> Result<Verdict, Error> {
        self.with(|db| {
            let transaction = db.begin_read()?;
            let mut chain = Chain::default();
            for row in transaction.open_table(RECORDS)?.iter()? {
                if let Err(verdict) = chain.extend(row?.1.value()) {
                    return Ok(verdict);
                }
            }
            Ok(chain.end_at(read(&transaction.open_table(META)?, "head")?))
        })
    }

    fn with<T>(&self, work: impl FnOnce(&Database) -> Result<T, Error>) -> Result<T, Error> {
        let lock = || self.open.lock().unwrap_or_else(PoisonError::into_inner);
        let db = match &mut *lock() {
            Some(db) => db.clone(),
            closed => {
                let db = Database::builder().set_cache_size(CACHE_BYTES).open(&self.path)?;
                closed.insert(Arc::new(db)).clone()
            }
        };
        work(&db).inspect_err(|_| *lock() = None)
    }
}

/// Whole or not at all: redb cannot open a file whose making a full disk or a power cut has stopped.
fn create(path: &Path) -> Result<(), Error> {
    let folder = path.parent().unwrap_or(Path::new("."));
    let file = tempfile::NamedTempFile::new_in(folder)?;
    begin(&Database::create(file.path())?)?;
    file.persist_noclobber(path).map_err(|error| error.error)?;
    Ok(File::open(folder)?.sync_all()?)
}

fn begin(db: &Database) -> Result<(), Error> {
    let mut secret = Hash::default();
    getrandom::fill(&mut secret.0).map_err(|error| Error::Io(Arc::new(error.into())))?;
    let transaction = db.begin_write()?;
    {
        transaction.open_table(RECORDS)?;
        let mut meta = transaction.open_table(META)?;
        write(&mut meta, "format", &FORMAT)?;
        write(&mut meta, "secret", &secret)?;
        write(&mut meta, "head", &Head::default())?;
    }
    Ok(transaction.commit()?)
}

fn read<T: serde::de::DeserializeOwned>(
    meta: &impl ReadableTable<&'static str, &'static [u8]>,
    key: &str,
) -> Result<T, Error> {
    let bytes = meta.get(key)?.ok_or_else(|| Error::Damaged(format!("its {key} is missing")))?;
    serde_json::from_slice(bytes.value()).map_err(damaged)
}

fn write(
    meta: &mut redb::Table<&'static str, &'static [u8]>,
    key: &str,
    value: &impl Serialize,
) -> Result<(), Error> {
    meta.insert(key, &*serde_json::to_vec(value).map_err(damaged)?)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn five_records(folder: &Path) -> Log {
        let log = Log::open(&folder.join("audit.redb")).unwrap();
        log.append((0..5).map(|n| ("test", Entry::new("event").detail(n))).collect()).unwrap();
        log
    }

    fn tamper(log: &Log, change: impl FnOnce(&mut redb::Table<u64, &'static str>)) {
        let work = |db: &Database| {
            let transaction = db.begin_write()?;
            change(&mut transaction.open_table(RECORDS)?);
            Ok(transaction.commit()?)
        };
        log.with(work).unwrap();
    }

    #[test]
    fn the_chain_goes_on_after_reopening() {
        let folder = tempfile::tempdir().unwrap();
        drop(five_records(folder.path()));
        let log = five_records(folder.path());
        let verdict = log.verify().unwrap();
        assert!(verdict.ok);
        assert_eq!(verdict.records, 10);
        let newest: Vec<u64> = log.page(None, 2).unwrap().records.iter().map(|r| r.seq).collect();
        assert_eq!(newest, [8, 9]);
    }

    #[test]
    fn a_change_to_any_record_is_found_and_named() {
        for seq in 0..5 {
            let folder = tempfile::tempdir().unwrap();
            let log = five_records(folder.path());
            tamper(&log, |records| {
                let line = records.get(seq).unwrap().unwrap().value().replace("test", "else");
                records.insert(seq, &*line).unwrap();
            });
            assert_eq!(log.verify().unwrap().broken.unwrap().seq, seq);
        }
    }

    #[test]
    fn a_removed_record_stays_a_break_after_more_appends() {
        for seq in 0..5 {
            let folder = tempfile::tempdir().unwrap();
            let log = five_records(folder.path());
            tamper(&log, |records| drop(records.remove(seq).unwrap()));
            assert_eq!(log.verify().unwrap().broken.unwrap().seq, seq);
            log.append(vec![("test", Entry::new("later"))]).unwrap();
            assert_eq!(log.verify().unwrap().broken.unwrap().seq, seq);
        }
    }
}
