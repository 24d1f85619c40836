//! Disk space that is held back, so that a full disk can still be cleared.
//!
//! A deletion needs room for its record, and frees nothing until the trash is emptied. Without a
//! reserve, a box that has no shell could not get out of a full disk.

use std::fs;
use std::path::PathBuf;

const RESERVE_BYTES: usize = 256 << 10;

#[derive(Clone)]
pub(super) struct Reserve(PathBuf);

impl Reserve {
    pub(super) fn at(path: PathBuf) -> Self {
        Self(path)
    }

    /// Takes the space, as far as the disk has it.
    pub(super) fn fill(&self) {
        let is_whole = self.0.metadata().is_ok_and(|found| found.len() == RESERVE_BYTES as u64);
        if !is_whole && let Err(error) = fs::write(&self.0, vec![0; RESERVE_BYTES]) {
            tracing::warn!("cannot hold disk space back for the trash: {error}");
        }
    }

    /// Gives the space up, and says whether there was any.
    pub(super) fn release(&self) -> bool {
        fs::remove_file(&self.0).is_ok()
    }
}
