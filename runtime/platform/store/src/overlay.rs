//! A file under redb that is only read. What redb writes stays in memory.
//!
//! redb must write to recover from a crash, so this is how a file is opened on a read-only disk, or
//! looked at without being changed.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::unix::fs::FileExt;
use std::sync::Mutex;

use redb::{BackendError, StorageBackend};

use crate::lock;

#[derive(Debug)]
pub struct Overlay(Mutex<Contents>);

#[derive(Debug)]
struct Contents {
    file: File,
    /// How much of the file still counts. Beyond that, what was not written is zero.
    file_len: u64,
    len: u64,
    /// The offset and the bytes of each write, the oldest first. A recovery makes only a few.
    writes: Vec<(u64, Vec<u8>)>,
}

impl Overlay {
    pub fn over(file: File) -> io::Result<Self> {
        let len = file.metadata()?.len();
        Ok(Self(Mutex::new(Contents { file, file_len: len, len, writes: Vec::new() })))
    }
}

impl StorageBackend for Overlay {
    fn len(&self) -> Result<u64, BackendError> {
        Ok(lock(&self.0).len)
    }

    fn read(&self, offset: u64, out: &mut [u8]) -> Result<(), BackendError> {
        let contents = lock(&self.0);
        let end = offset + out.len() as u64;
        if end > contents.len {
            return Err(io::Error::from(ErrorKind::UnexpectedEof).into());
        }
        let in_file = contents.file_len.clamp(offset, end) - offset;
        let (from_file, beyond) = out.split_at_mut(in_file as usize);
        contents.file.read_exact_at(from_file, offset)?;
        beyond.fill(0);
        for (start, bytes) in &contents.writes {
            let (from, to) = (offset.max(*start), end.min(start + bytes.len() as u64));
            if from < to {
                out[(from - offset) as usize..(to - offset) as usize]
                    .copy_from_slice(&bytes[(from - start) as usize..(to - start) as usize]);
            }
        }
        Ok(())
    }

    fn write(&self, offset: u64, data: &[u8]) -> Result<(), BackendError> {
        let mut contents = lock(&self.0);
        contents.len = contents.len.max(offset + data.len() as u64);
        contents.writes.push((offset, data.to_vec()));
        Ok(())
    }

    fn set_len(&self, len: u64) -> Result<(), BackendError> {
        let mut contents = lock(&self.0);
        contents.len = len;
        contents.file_len = contents.file_len.min(len);
        for (start, bytes) in &mut contents.writes {
            bytes.truncate(len.saturating_sub(*start) as usize);
        }
        Ok(())
    }

    fn sync_data(&self) -> Result<(), BackendError> {
        Ok(())
    }
}
