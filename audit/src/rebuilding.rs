//! Makes a whole log of the records that a damaged one has kept.

use std::path::Path;

use ed25519_dalek::SigningKey;
use redb::Database;

use crate::chain::{Chain, Examined};
use crate::log::{CACHE_BYTES, Change};
use crate::run::Run;
use crate::storage::Head;
use crate::{Error, Hash, Lineage, Log, PublicKey};

/// How many records are held in memory before they are stored.
const BATCH: usize = 4096;

/// Counts how many records, from the first on, form an unbroken chain.
#[derive(Default)]
pub struct UnbrokenStart {
    chain: Chain<'static>,
    broken_at: Option<u64>,
}

impl UnbrokenStart {
    pub fn push(&mut self, line: &str) {
        if self.broken_at.is_none() {
            self.broken_at = self.chain.extend(Examined::of(line)).err().map(|broken| broken.seq);
        }
    }

    pub fn records(&self) -> u64 {
        let torn_at = self.chain.whole().err().map(|broken| broken.seq);
        self.broken_at.or(torn_at).unwrap_or(self.chain.tree.size)
    }

    /// The keys that the first `records` name.
    pub fn keys_within(&self, records: u64) -> Option<Lineage> {
        let mut keys = self.chain.lineage.clone().filter(|_| records > 0)?;
        keys.rotations.retain(|rotation| rotation.seq < records);
        Some(keys)
    }
}

impl Log {
    /// Writes a new file with the lines that `feed` hands over, and signs them. They must form an
    /// unbroken chain that ends under `key`. Without the old `secret`, a new one is drawn.
    pub fn rebuild(
        path: &Path,
        secret: Option<Hash>,
        key: &SigningKey,
        feed: impl FnOnce(&mut dyn FnMut(&str)),
    ) -> Result<(), Error> {
        let database = Database::builder().set_cache_size(CACHE_BYTES).create(path)?;
        let mut change = Change::first(&database, secret)?;
        let mut start = UnbrokenStart::default();
        let mut run = Run::after(Head::default());
        let mut stored = Ok(());
        feed(&mut |line| {
            start.push(line);
            run.push(line, Hash::of_record(line));
            if run.lines.len() == BATCH && stored.is_ok() {
                stored = run.store(&change.transaction);
                run = Run::after(run.head.clone());
            }
        });
        stored?;
        run.store(&change.transaction)?;
        change.head = run.head;

        let size = change.head.tree.size;
        let keys = start.keys_within(size).filter(|keys| keys.current_key() == PublicKey::of(key));
        let (Some(keys), true) = (keys, start.records() == size) else {
            return Err(Error::Refused("those records are no whole log of that key".into()));
        };
        change.put("keys", &keys)?;
        change.put("epochs", &start.chain.verdict(Ok(())).epochs)?;
        change.sign(key)?;
        change.commit()
    }
}
