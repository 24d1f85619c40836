//! A file under redb that notices when its bytes change while it is open.
//!
//! redb compares its checksums only when it opens a file. A bit that flips afterwards would be read
//! as it is, and sealed under a new checksum by the next write. So the CRC of each block is kept in
//! memory, from the opening check's read or from the last write, and every later read must match.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use redb::{BackendError, StorageBackend};

use crate::lock;
use crate::pages::PAGE_BYTES;

/// How many blocks one look for changes compares: 1 MiB.
const BLOCKS_IN_A_LOOK: usize = 256;

#[derive(Clone, Debug)]
pub(crate) struct CheckedFile(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    file: File,
    /// The checksum of each block, indexed by the block's number. It is `None` for the header, and
    /// for a block that was never read or written whole.
    checksums: Mutex<Vec<Option<u32>>>,
    next_block_to_compare: AtomicUsize,
    refuses_writes: AtomicBool,
}

/// The blocks that lie wholly within `bytes`, each with its number.
fn whole_blocks(offset: u64, bytes: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let first = (offset as usize).div_ceil(PAGE_BYTES).max(1);
    let aligned = bytes.get(first * PAGE_BYTES - offset as usize..).unwrap_or_default();
    (first..).zip(aligned.chunks_exact(PAGE_BYTES))
}

fn checksum_of(checksums: &mut Vec<Option<u32>>, block: usize) -> &mut Option<u32> {
    if checksums.len() <= block {
        checksums.resize(block + 1, None);
    }
    &mut checksums[block]
}

impl CheckedFile {
    /// Takes the file for this process alone.
    pub(crate) fn new(file: File) -> io::Result<Self> {
        file.try_lock()?;
        Ok(Self(Arc::new(Shared {
            file,
            checksums: Mutex::default(),
            next_block_to_compare: AtomicUsize::new(0),
            refuses_writes: AtomicBool::new(false),
        })))
    }

    pub(crate) fn refuse_writes(&self) {
        self.0.refuses_writes.store(true, Relaxed);
    }

    /// Whether `path` has become another file, or the next of its blocks have changed.
    pub(crate) fn has_changed_behind_our_back(&self, path: &Path) -> bool {
        match (path.metadata(), self.0.file.metadata()) {
            (Ok(named), Ok(open)) if named.ino() != open.ino() => return true,
            (Err(error), _) if error.kind() == ErrorKind::NotFound => return true,
            _ => {}
        }
        let checksums = lock(&self.0.checksums);
        let next = self.0.next_block_to_compare.load(Relaxed);
        let known = checksums.iter().enumerate().skip(next);
        let mut known = known.filter_map(|(block, checksum)| Some((block, (*checksum)?)));
        let mut bytes = [0; PAGE_BYTES];
        for (block, checksum) in known.by_ref().take(BLOCKS_IN_A_LOOK) {
            let read = self.0.file.read_exact_at(&mut bytes, (block * PAGE_BYTES) as u64);
            if read.is_err() || crc32fast::hash(&bytes) != checksum {
                return true;
            }
        }
        self.0.next_block_to_compare.store(known.next().map_or(0, |(block, _)| block), Relaxed);
        false
    }

    fn writable(&self) -> io::Result<&File> {
        match self.0.refuses_writes.load(Relaxed) {
            true => Err(io::Error::other("a damaged store is left as it is")),
            false => Ok(&self.0.file),
        }
    }
}

impl StorageBackend for CheckedFile {
    fn len(&self) -> Result<u64, BackendError> {
        Ok(self.0.file.metadata()?.len())
    }

    fn read(&self, offset: u64, out: &mut [u8]) -> Result<(), BackendError> {
        self.0.file.read_exact_at(out, offset)?;
        let mut checksums = lock(&self.0.checksums);
        for (block, bytes) in whole_blocks(offset, out) {
            let found = crc32fast::hash(bytes);
            if *checksum_of(&mut checksums, block).get_or_insert(found) != found {
                let cause = format!("block {block} has changed on the disk");
                return Err(io::Error::new(ErrorKind::InvalidData, cause).into());
            }
        }
        Ok(())
    }

    fn write(&self, offset: u64, data: &[u8]) -> Result<(), BackendError> {
        let mut checksums = lock(&self.0.checksums);
        let start = offset as usize;
        for block in start / PAGE_BYTES..(start + data.len()).div_ceil(PAGE_BYTES) {
            *checksum_of(&mut checksums, block) = None;
        }
        self.writable()?.write_all_at(data, offset)?;
        for (block, bytes) in whole_blocks(offset, data) {
            *checksum_of(&mut checksums, block) = Some(crc32fast::hash(bytes));
        }
        Ok(())
    }

    fn set_len(&self, len: u64) -> Result<(), BackendError> {
        lock(&self.0.checksums).truncate(len as usize / PAGE_BYTES);
        Ok(self.writable()?.set_len(len)?)
    }

    fn sync_data(&self) -> Result<(), BackendError> {
        Ok(self.0.file.sync_data()?)
    }

    fn close(&self) -> Result<(), BackendError> {
        Ok(self.0.file.unlock()?)
    }
}
