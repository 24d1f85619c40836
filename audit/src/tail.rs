//! The newest records. A commit of redb's writes eight pages or so, and an append here writes one,
//! so records gather in this file and move into redb together.
//!
//! Each line is a record's hash in hex, then the record. After a move, writing starts again at the
//! top, and what is left of older lines no longer follows from the log's head.

use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use redb::StorageBackend;

use crate::run::Run;
use crate::storage::Head;
use crate::{Error, Hash, Record};

/// Past this many bytes, the next append moves the records into redb.
const FULL: u64 = 512 << 10;

pub(crate) struct Tail {
    file: Box<dyn StorageBackend>,
    /// Where the next line goes. Nothing after a failed write, which may or may not have reached
    /// the disk: only opening the log anew can tell.
    end: Mutex<Option<u64>>,
    synced: Mutex<Run>,
}

/// The right to change the log, which one thread holds at a time.
pub(crate) struct Pen<'a> {
    tail: &'a Tail,
    end: MutexGuard<'a, Option<u64>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn failed_before() -> Error {
    io::Error::other("an earlier write failed").into()
}

/// The record in a line of the file, if it is whole and follows `last`.
fn record_after(last: Hash, bytes: &[u8]) -> Option<(&str, Hash)> {
    let (digits, line) = str::from_utf8(bytes).ok()?.strip_suffix('\n')?.split_at_checked(64)?;
    let hash = digits.parse().ok().filter(|hash| *hash == Hash::of_record(line))?;
    (serde_json::from_str::<Record>(line).ok()?.prev == last).then_some((line, hash))
}

impl Tail {
    /// `stored` is where the records in redb end.
    pub(crate) fn read(file: Box<dyn StorageBackend>, stored: Head) -> Result<Self, Error> {
        let mut bytes = vec![0; file.len()? as usize];
        file.read(0, &mut bytes)?;
        let (mut run, mut end) = (Run::after(stored), 0);
        for bytes in bytes.split_inclusive(|byte| *byte == b'\n') {
            let Some((line, hash)) = record_after(run.head.last, bytes) else { break };
            run.push(line, hash);
            end += bytes.len() as u64;
        }
        Ok(Self { file, end: Mutex::new(Some(end)), synced: Mutex::new(run) })
    }

    pub(crate) fn head(&self) -> Head {
        lock(&self.synced).head.clone()
    }

    pub(crate) fn records(&self) -> Run {
        lock(&self.synced).clone()
    }

    pub(crate) fn pen(&self) -> Pen<'_> {
        Pen { tail: self, end: lock(&self.end) }
    }
}

impl Pen<'_> {
    pub(crate) fn has_room(&self) -> bool {
        self.end.is_some_and(|end| end < FULL)
    }

    pub(crate) fn append(&mut self, run: Run) -> Result<(), Error> {
        let end = self.end.take().ok_or_else(failed_before)?;
        let mut bytes = Vec::new();
        for (line, hash) in &run.lines {
            writeln!(bytes, "{hash}{line}")?;
        }
        self.tail.file.write(end, &bytes)?;
        self.tail.file.sync_data()?;
        lock(&self.tail.synced).extend(run);
        *self.end = Some(end + bytes.len() as u64);
        Ok(())
    }

    /// `commit` makes all records up to `head` durable in redb.
    pub(crate) fn empty(
        &mut self,
        head: Head,
        commit: impl FnOnce() -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.end.take().ok_or_else(failed_before)?;
        commit()?;
        *lock(&self.tail.synced) = Run::after(head);
        *self.end = Some(0);
        Ok(())
    }
}
