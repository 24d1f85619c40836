//! Writing the log: records, checkpoints, and changes of key.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use ed25519_dalek::SigningKey;
use jiff::Timestamp;
use redb::backends::FileBackend;
use redb::{Database, ReadableDatabase, WriteTransaction};
use rustix::fs::{Advice, fadvise};

use crate::record::FORMAT;
use crate::reserve::Reserve;
use crate::run::Run;
use crate::storage::{BLOCK, Files, Head, META, Open, Storage, TREE, get, put};
use crate::tail::Pen;
use crate::{Checkpoint, Entry, Epoch, Error, Hash, Lineage, PublicKey, SUPERVISOR, index};

pub(crate) const CACHE_BYTES: usize = 2 << 20;

pub struct Log {
    pub(crate) storage: Storage,
    reserve: Option<Reserve>,
    /// Why it cannot be written to, if it is only read.
    write_refusal: Option<Arc<io::Error>>,
}

/// How a log stands.
#[derive(Clone, Debug)]
pub struct Standing {
    pub size: u64,
    pub keys: Lineage,
    pub epochs: Vec<Epoch>,
    pub checkpoint: Checkpoint,
}

impl Log {
    /// Makes the file, with a first record that names the key.
    pub fn create(path: &Path, key: &SigningKey) -> Result<(), Error> {
        Self::begin(&Database::create(path)?, key)
    }

    /// Starts a log in an empty database, with a first record that names the key.
    pub fn begin(db: &Database, key: &SigningKey) -> Result<(), Error> {
        let (keys, created) = Lineage::creation(key);
        let mut change = Change::first(db, None)?;
        change.put("keys", &keys)?;
        change.put("epochs", &Vec::<Epoch>::new())?;
        change.append(&[(SUPERVISOR, created)])?;
        change.sign(key)?;
        change.commit()
    }

    /// Compares every page with its checksum first, so it reads the whole file.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let (reserve, path) = (Reserve(path.with_extension("reserve")), path.to_owned());
        let after_a_failure = AtomicBool::new(false);
        let log = Self::on(move || {
            let tail = open_tail(&path)?;
            // After a failed sync, Linux still shows pages that never reached the disk. A later
            // write must not be built on them.
            let is_reopened = after_a_failure.swap(true, Ordering::Relaxed);
            if is_reopened {
                for file in [&File::open(&path)?, &tail] {
                    fadvise(file, 0, None, Advice::DontNeed).map_err(io::Error::from)?;
                }
            }
            let mut builder = Database::builder();
            builder.set_cache_size(CACHE_BYTES).set_check_integrity_on_open(!is_reopened);
            let tables = builder.open(&path)?;
            Ok(Files { tables, tail: Box::new(FileBackend::new(tail)) })
        })?;
        Ok(Self { reserve: Some(reserve), ..log })
    }

    /// Opens the log on the storage that `open` returns. `open` is called again after an I/O error.
    pub fn on(
        open: impl Fn() -> Result<Files, redb::DatabaseError> + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        let storage = Storage::new(Box::new(open));
        storage.with(|_| Ok(()))?;
        Ok(Self { storage, reserve: None, write_refusal: None })
    }

    /// Every write then fails with `cause`.
    pub fn refusing_writes(self, cause: Arc<io::Error>) -> Self {
        Self { write_refusal: Some(cause), ..self }
    }

    /// Sets disk space aside for the log, if there is enough. Returns whether all of it is held.
    pub fn keep_reserve(&self) -> bool {
        self.reserve.as_ref().is_some_and(|reserve| reserve.fill().unwrap_or(false))
    }

    pub fn standing(&self) -> Result<Standing, Error> {
        self.storage.with(|open| {
            let meta = open.db.begin_read()?.open_table(META)?;
            Ok(Standing {
                size: open.tail.head().tree.size.max(get::<Head>(&meta, "head")?.tree.size),
                keys: get(&meta, "keys")?,
                epochs: get(&meta, "epochs")?,
                checkpoint: get(&meta, "checkpoint")?,
            })
        })
    }

    /// Appends entries, each with its source, and returns once they are synced.
    pub fn append(&self, entries: &[(&str, Entry)]) -> Result<(), Error> {
        self.write(|open, pen| match pen.has_room() && entries.len() as u64 <= BLOCK {
            true => pen.append(Run::of(entries, open.tail.head(), &open.secret, Timestamp::now())?),
            false => Change::make(open, pen, |change| change.append(entries).map(drop)),
        })
    }

    /// Signs all records so far, unless the last checkpoint does.
    pub fn checkpoint(&self, key: &SigningKey) -> Result<Checkpoint, Error> {
        match self.standing()? {
            Standing { size, checkpoint, .. } if checkpoint.size == size => Ok(checkpoint),
            _ => self.change(|change| change.sign(key)),
        }
    }

    pub fn rotate(&self, old: &SigningKey, new: &SigningKey) -> Result<(), Error> {
        self.change(|change| {
            let mut keys: Lineage = change.get("keys")?;
            let (rotation, entry) = keys.rotation(change.head.tree.size, old, PublicKey::of(new));
            if !keys.follow(rotation) {
                return Err(not_the_key());
            }
            change.put("keys", &keys)?;
            change.append(&[(SUPERVISOR, entry)])?;
            change.sign(new).map(drop)
        })
    }

    /// Marks a log that has come out of a backup.
    pub fn start_epoch(&self, key: &SigningKey) -> Result<Epoch, Error> {
        self.change(|change| {
            let seq = change.head.tree.size;
            let entry = change.get::<Lineage>("keys")?.epoch(seq, change.head.last, key);
            let time = change.append(&[(SUPERVISOR, entry)])?;
            let epoch = Epoch { seq, time, hash: change.head.last };
            change.put("epochs", &[change.get("epochs")?, vec![epoch.clone()]].concat())?;
            change.sign(key)?;
            Ok(epoch)
        })
    }

    /// Keeps the log's files from changing while `work` runs, so that they can be copied.
    pub fn while_still<T>(&self, work: impl FnOnce() -> T) -> Result<T, Error> {
        self.storage.with(|open| {
            let _only_writer = open.tail.pen();
            Ok(work())
        })
    }

    pub(crate) fn change<T>(
        &self,
        work: impl Fn(&mut Change) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.write(|open, pen| Change::make(open, pen, &work))
    }

    /// On a full disk, it tries again with space from the reserve.
    fn write<T>(&self, work: impl Fn(&Open, &mut Pen) -> Result<T, Error>) -> Result<T, Error> {
        if let Some(cause) = &self.write_refusal {
            return Err(Error::Io(cause.clone()));
        }
        loop {
            let outcome = self.storage.with(|open| work(open, &mut open.tail.pen()));
            let freed = || self.reserve.as_ref().is_some_and(Reserve::give_up_some);
            if !(outcome.as_ref().is_err_and(Error::is_full_disk) && freed()) {
                return outcome;
            }
        }
    }
}

/// The file is made if it is missing, and its name is synced before a record relies on it.
fn open_tail(log: &Path) -> io::Result<File> {
    let mut options = File::options();
    let tail = options.read(true).write(true).create(true).open(log.with_extension("tail"))?;
    File::open(std::path::absolute(log)?.with_file_name(""))?.sync_all()?;
    Ok(tail)
}

fn not_the_key() -> Error {
    Error::Refused("that is not the log's current key".into())
}

/// What reaches redb together or not at all.
pub(crate) struct Change {
    pub(crate) transaction: WriteTransaction,
    pub(crate) head: Head,
    secret: Hash,
}

impl Change {
    /// Lays out an empty database. Without a `secret` for the salts, it draws one.
    pub(crate) fn first(db: &Database, secret: Option<Hash>) -> Result<Self, Error> {
        let mut drawn = Hash::default();
        getrandom::fill(&mut drawn.0).map_err(io::Error::from)?;
        let transaction = db.begin_write()?;
        transaction.open_table(TREE)?;
        transaction.open_table(index::TABLE)?;
        let change = Self { transaction, head: Head::default(), secret: secret.unwrap_or(drawn) };
        change.put("format", &FORMAT)?;
        change.put("secret", &change.secret)?;
        Ok(change)
    }

    /// Takes the tail's records along.
    fn make<T>(
        open: &Open,
        pen: &mut Pen,
        work: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (transaction, tail) = (open.db.begin_write()?, open.tail.records());
        tail.store(&transaction)?;
        let mut change = Self { transaction, head: tail.head, secret: open.secret };
        let value = work(&mut change)?;
        pen.empty(change.head.clone(), || change.commit()).map(|()| value)
    }

    fn get<T: serde::de::DeserializeOwned>(&self, key: &str) -> Result<T, Error> {
        get(&self.transaction.open_table(META)?, key)
    }

    pub(crate) fn put(&self, key: &str, value: &impl serde::Serialize) -> Result<(), Error> {
        put(&mut self.transaction.open_table(META)?, key, value)
    }

    /// Returns the time that the records bear.
    fn append(&mut self, entries: &[(&str, Entry)]) -> Result<Timestamp, Error> {
        let time = Timestamp::now();
        let run = Run::of(entries, self.head.clone(), &self.secret, time)?;
        run.store(&self.transaction)?;
        self.head = run.head;
        Ok(time)
    }

    pub(crate) fn sign(&self, key: &SigningKey) -> Result<Checkpoint, Error> {
        let (keys, epochs): (Lineage, Vec<Epoch>) = (self.get("keys")?, self.get("epochs")?);
        if keys.current_key() != PublicKey::of(key) {
            return Err(not_the_key());
        }
        let tree = (self.head.tree.size, self.head.tree.root());
        let checkpoint = Checkpoint::sign(keys.origin(&epochs), tree, keys.node_id(), key);
        self.put("checkpoint", &checkpoint)?;
        Ok(checkpoint)
    }

    pub(crate) fn commit(self) -> Result<(), Error> {
        self.put("head", &self.head)?;
        Ok(self.transaction.commit()?)
    }
}
