//! Disk space that is held for the log, and given up bit by bit once the disk is full.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use rustix::fs::{FallocateFlags, fallocate, fstatvfs};

const WHOLE: u64 = 8 << 20;
/// Small, because whatever filled the disk may take what is given up.
const STEP: u64 = 256 << 10;

pub(crate) struct Reserve(pub(crate) PathBuf);

impl Reserve {
    /// Takes the space back only when as much again would be left. Returns whether it is all held.
    pub(crate) fn fill(&self) -> io::Result<bool> {
        let file = File::options().create(true).append(true).open(&self.0)?;
        let disk = fstatvfs(&file)?;
        if file.metadata()?.len() < WHOLE && disk.f_bavail * disk.f_frsize >= 2 * WHOLE {
            fallocate(&file, FallocateFlags::empty(), 0, WHOLE)?;
        }
        Ok(file.metadata()?.len() >= WHOLE)
    }

    /// Returns whether there was any left to give.
    pub(crate) fn give_up_some(&self) -> bool {
        let shrink = |file: File| {
            let held = file.metadata()?.len();
            file.set_len(held.saturating_sub(STEP)).map(|()| held > 0)
        };
        File::options().write(true).open(&self.0).and_then(shrink).unwrap_or(false)
    }
}
