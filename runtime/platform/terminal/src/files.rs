//! The files that a person names: small ones that are read, and outputs that appear only whole.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use ngari_channel::Descriptor;
use ngari_error::{Fault, OrFault};
use ngari_service::StateFolder;
use tempfile::NamedTempFile;

use crate::OutputError;

/// Enough for any key, any checkpoint, and any mail's headers.
const SMALL: u64 = 1 << 20;

/// A kind of output, such as a backup. It decides which files such an output may overwrite.
pub trait OutputKind {
    /// Called only for a regular file that exists. `path` is as the person gave it.
    fn check_may_replace(&self, path: &Path, state: &StateFolder) -> Result<(), OutputError>;
}

/// Whether the file is empty or begins with `start`, which has at most 64 bytes.
pub fn is_empty_or_starts_with(path: &Path, start: &str) -> bool {
    start_of(path, 63).is_ok_and(|found| found.is_empty() || found.starts_with(start.as_bytes()))
}

/// A temporary file beside its destination. [`Output::keep`] moves it there.
pub struct Output {
    file: NamedTempFile,
    path: PathBuf,
}

impl Output {
    pub fn at(given: &Path, kind: impl OutputKind, state: &StateFolder) -> Result<Self, Fault> {
        let doing = format!("write {}", given.display());
        let path = given.canonicalize().or_else(|_| std::path::absolute(given)).cannot(&doing)?;
        let folder = path.parent().unwrap_or(&path).canonicalize().cannot(&doing)?;
        if path.is_file() {
            kind.check_may_replace(given, state)?;
        } else if path.exists() {
            return Err(OutputError::NotAFile { path: given.into() }.into());
        }
        if state.0.canonicalize().is_ok_and(|state| folder.starts_with(state)) {
            return Err(OutputError::InsideStateFolder { path: given.into() }.into());
        }
        Ok(Self { file: NamedTempFile::new_in(folder).cannot(doing)?, path })
    }

    /// The path of the temporary file.
    pub fn draft(&self) -> &Path {
        self.file.path()
    }

    /// A descriptor through which another process can write the temporary file.
    pub fn descriptor(&self) -> Result<Descriptor, Fault> {
        Ok(Descriptor(self.file.as_file().try_clone().cannot("open the output")?.into()))
    }

    /// Appends `last_bytes`, syncs the file, and moves it to its destination.
    pub fn keep(mut self, last_bytes: impl AsRef<[u8]>) -> Result<(), Fault> {
        let doing = format!("write {}", self.path.display());
        let finish = || {
            self.file.write_all(last_bytes.as_ref())?;
            self.file.as_file().sync_all()?;
            self.file.persist(&self.path)?;
            File::open(self.path.parent().unwrap_or(&self.path))?.sync_all()
        };
        finish().cannot(doing)
    }
}

/// Reads at most `most + 1` bytes, so that the caller can tell whether the file is too long.
pub fn start_of(path: &Path, most: u64) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(most + 1).read_to_end(&mut bytes));
    read.cannot(format!("read {}", path.display())).map(|_| bytes)
}

/// Reads a text file, with plain line ends and without the blank space that editors and mailers
/// put around text.
pub fn small_text(path: &Path) -> Result<String, Fault> {
    let bytes = start_of(path, SMALL)?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    Ok(text.trim().lines().map(|line| format!("{}\n", line.trim_end())).collect())
}
