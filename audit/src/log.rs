//! Writing the log: records, checkpoints, and changes of key.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use ed25519_dalek::SigningKey;
use jiff::Timestamp;
use redb::{Database, ReadableDatabase, WriteTransaction};
use rustix::fs::{Advice, fadvise};

use crate::record::{FORMAT, Nonce};
use crate::reserve::Reserve;
use crate::storage::{BLOCK, Head, META, RECORDS, Storage, TREE, get, put};
use crate::{Checkpoint, Entry, Epoch, Error, Hash, Lineage, PublicKey, Record, index};

/// The source of the records that change a log's keys. No service can speak under it.
pub const SUPERVISOR: &str = "supervisor";

const CACHE_BYTES: usize = 2 << 20;

pub struct Log {
    pub(crate) storage: Storage,
    reserve: Option<Reserve>,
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

    /// The same, in an empty database.
    pub fn begin(db: &Database, key: &SigningKey) -> Result<(), Error> {
        let transaction = db.begin_write()?;
        let mut secret = Hash::default();
        getrandom::fill(&mut secret.0).map_err(io::Error::from)?;
        let (keys, created) = Lineage::creation(key);
        transaction.open_table(TREE)?;
        transaction.open_table(index::TABLE)?;
        let mut change = Change { transaction, head: Head::default(), secret };
        change.put("format", &FORMAT)?;
        change.put("secret", &secret)?;
        change.put("keys", &keys)?;
        change.put("epochs", &Vec::<Epoch>::new())?;
        change.append(&[(SUPERVISOR, created)])?;
        change.sign(key)?;
        change.commit()
    }

    pub fn open(path: &Path) -> Result<Self, Error> {
        let (reserve, path) = (Reserve(path.with_extension("reserve")), path.to_owned());
        let after_a_failure = AtomicBool::new(false);
        let log = Self::on(move || {
            // After a failed sync, Linux still shows pages that never reached the disk. A later
            // commit must not be built on them.
            if after_a_failure.swap(true, Ordering::Relaxed) {
                fadvise(File::open(&path)?, 0, None, Advice::DontNeed).map_err(io::Error::from)?;
            }
            Database::builder().set_cache_size(CACHE_BYTES).open(&path)
        })?;
        Ok(Self { reserve: Some(reserve), ..log })
    }

    /// On any storage. `open` is called again after an I/O error.
    pub fn on(
        open: impl Fn() -> Result<Database, redb::DatabaseError> + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        let storage = Storage::new(Box::new(open));
        match storage.with(|db| get(&db.begin_read()?.open_table(META)?, "format"))? {
            FORMAT => Ok(Self { storage, reserve: None }),
            other => Err(Error::Format(other)),
        }
    }

    /// Sets disk space aside for the log, if there is enough. Returns whether all of it is held.
    pub fn keep_reserve(&self) -> bool {
        self.reserve.as_ref().is_some_and(|reserve| reserve.fill().unwrap_or(false))
    }

    pub fn standing(&self) -> Result<Standing, Error> {
        self.storage.with(|db| {
            let meta = db.begin_read()?.open_table(META)?;
            Ok(Standing {
                size: get::<Head>(&meta, "head")?.tree.size,
                keys: get(&meta, "keys")?,
                epochs: get(&meta, "epochs")?,
                checkpoint: get(&meta, "checkpoint")?,
            })
        })
    }

    /// Appends entries, each with its source, and returns once they are synced.
    pub fn append(&self, entries: &[(&str, Entry)]) -> Result<(), Error> {
        self.write(|change| change.append(entries).map(drop))
    }

    /// Signs all records so far, unless the last checkpoint does.
    pub fn checkpoint(&self, key: &SigningKey) -> Result<Checkpoint, Error> {
        match self.standing()? {
            Standing { size, checkpoint, .. } if checkpoint.size == size => Ok(checkpoint),
            _ => self.write(|change| change.sign(key)),
        }
    }

    pub fn rotate(&self, old: &SigningKey, new: &SigningKey) -> Result<(), Error> {
        self.write(|change| {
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
        self.write(|change| {
            let seq = change.head.tree.size;
            let entry = change.get::<Lineage>("keys")?.epoch(seq, change.head.last, key);
            let time = change.append(&[(SUPERVISOR, entry)])?;
            let epoch = Epoch { seq, time, hash: change.head.last };
            change.put("epochs", &[change.get("epochs")?, vec![epoch.clone()]].concat())?;
            change.sign(key)?;
            Ok(epoch)
        })
    }

    /// Keeps the file from changing while `work` runs, so that it can be copied.
    pub fn while_still<T>(&self, work: impl FnOnce() -> T) -> Result<T, Error> {
        self.storage.with(|db| {
            let _only_writer = db.begin_write()?;
            Ok(work())
        })
    }

    /// On a full disk, it tries again with space from the reserve.
    fn write<T>(&self, work: impl Fn(&mut Change) -> Result<T, Error>) -> Result<T, Error> {
        loop {
            let outcome = self.storage.with(|db| {
                let mut change = Change::start(db)?;
                let value = work(&mut change)?;
                change.commit().map(|()| value)
            });
            let freed = || self.reserve.as_ref().is_some_and(Reserve::give_up_some);
            if !(outcome.as_ref().is_err_and(Error::is_full_disk) && freed()) {
                return outcome;
            }
        }
    }
}

fn not_the_key() -> Error {
    Error::Refused("that is not the log's current key".into())
}

/// What reaches the disk together or not at all.
struct Change {
    transaction: WriteTransaction,
    head: Head,
    secret: Hash,
}

impl Change {
    fn start(db: &Database) -> Result<Self, Error> {
        let transaction = db.begin_write()?;
        let meta = transaction.open_table(META)?;
        let (head, secret) = (get(&meta, "head")?, get(&meta, "secret")?);
        drop(meta);
        Ok(Self { transaction, head, secret })
    }

    fn get<T: serde::de::DeserializeOwned>(&self, key: &str) -> Result<T, Error> {
        get(&self.transaction.open_table(META)?, key)
    }

    fn put(&self, key: &str, value: &impl serde::Serialize) -> Result<(), Error> {
        put(&mut self.transaction.open_table(META)?, key, value)
    }

    /// Returns the time that the records bear.
    fn append(&mut self, entries: &[(&str, Entry)]) -> Result<Timestamp, Error> {
        let mut records = self.transaction.open_table(RECORDS)?;
        let (time, Head { tree, last }) = (Timestamp::now(), &mut self.head);
        for (source, entry) in entries {
            let (seq, nonce) = (tree.size, Nonce::draw()?);
            let entry = entry.clone().redact(&self.secret, nonce);
            let source = source.to_string();
            let record = Record { v: FORMAT, seq, prev: *last, nonce, time, source, entry };
            let line = serde_json::to_string(&record).map_err(Error::damaged)?;
            records.insert(seq, &*line)?;
            *last = Hash::of_record(&line);

            let mut subtrees = Vec::new();
            tree.push(*last, |leaves, hash| subtrees.push((leaves, hash)));
            for (leaves, hash) in subtrees.iter().filter(|it| it.0.end - it.0.start >= BLOCK) {
                self.transaction.open_table(TREE)?.insert((leaves.start, leaves.end), hash.0)?;
            }
            if tree.size.is_multiple_of(BLOCK) {
                index::add_block(&self.transaction, &records, seq / BLOCK)?;
            }
        }
        Ok(time)
    }

    fn sign(&self, key: &SigningKey) -> Result<Checkpoint, Error> {
        let (keys, epochs): (Lineage, Vec<Epoch>) = (self.get("keys")?, self.get("epochs")?);
        if keys.current_key() != PublicKey::of(key) {
            return Err(not_the_key());
        }
        let tree = (self.head.tree.size, self.head.tree.root());
        let checkpoint = Checkpoint::sign(keys.origin(&epochs), tree, keys.node_id(), key);
        self.put("checkpoint", &checkpoint)?;
        Ok(checkpoint)
    }

    fn commit(self) -> Result<(), Error> {
        self.put("head", &self.head)?;
        Ok(self.transaction.commit()?)
    }
}
