//! Records in a row, on their way into the log's tables.

use std::ops::Range;
use std::sync::Arc;

use jiff::Timestamp;
use redb::WriteTransaction;

use crate::record::{FORMAT, Nonce, redact};
use crate::storage::{BLOCK, Head, RECORDS, TREE};
use crate::{Entry, Error, Hash, Record, index};

#[derive(Clone)]
pub(crate) struct Run {
    /// Where the log ends after the last of them.
    pub(crate) head: Head,
    pub(crate) lines: Vec<(Arc<str>, Hash)>,
    /// The subtrees of at least a block that they complete.
    subtrees: Vec<(Range<u64>, Hash)>,
}

impl Run {
    pub(crate) fn after(head: Head) -> Self {
        Self { head, lines: Vec::new(), subtrees: Vec::new() }
    }

    /// Makes a record of each entry.
    pub(crate) fn of(
        entries: &[(&str, Entry)],
        head: Head,
        secret: &Hash,
        time: Timestamp,
    ) -> Result<Self, Error> {
        let mut run = Self::after(head);
        for ((source, entry), nonce) in entries.iter().zip(Nonce::draw(entries.len())?) {
            let (seq, prev) = (run.head.tree.size, run.head.last);
            let (source, entry) = (source.to_string(), redact(entry.clone(), secret, nonce));
            let record = Record { v: FORMAT, seq, prev, nonce, time, source, entry };
            let line = serde_json::to_string(&record).map_err(Error::damaged)?;
            run.push(&line, Hash::of_record(&line));
        }
        Ok(run)
    }

    /// The number of its first record.
    pub(crate) fn start(&self) -> u64 {
        self.head.tree.size - self.lines.len() as u64
    }

    pub(crate) fn push(&mut self, line: &str, hash: Hash) {
        self.lines.push((line.into(), hash));
        self.head.last = hash;
        self.head.tree.push(hash, |leaves, hash| {
            if leaves.end - leaves.start >= BLOCK {
                self.subtrees.push((leaves, hash));
            }
        });
    }

    pub(crate) fn extend(&mut self, next: Self) {
        self.head = next.head;
        self.lines.extend(next.lines);
        self.subtrees.extend(next.subtrees);
    }

    pub(crate) fn store(&self, transaction: &WriteTransaction) -> Result<(), Error> {
        let mut records = transaction.open_table(RECORDS)?;
        for (seq, (line, _)) in (self.start()..).zip(&self.lines) {
            records.insert(seq, &**line)?;
        }
        for (leaves, hash) in &self.subtrees {
            transaction.open_table(TREE)?.insert((leaves.start, leaves.end), hash.0)?;
        }
        (self.start() / BLOCK..self.head.tree.size / BLOCK)
            .try_for_each(|block| index::add_block(transaction, &records, block))
    }
}
