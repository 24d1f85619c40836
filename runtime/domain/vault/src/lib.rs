//! The owner's documents, as plain files under one folder.

mod beneath;
mod follow;
mod path;
mod trash;
mod watch;

use std::fs::{self, File};
use std::io::{self, Seek};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

pub use follow::{Follower, Kind};
pub use path::{PathError, VaultPath};
pub use trash::{DeletionId, Return};

/// Files being written start with this, which also hides them.
const INCOMING: &str = ".ngari-incoming";

pub struct Vault {
    root: PathBuf,
    watch: watch::Watch,
}

/// Changes whenever a file's content may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    pub size: u64,
    inode: u64,
    /// The inode's change time, which unlike the modification time cannot be set back.
    changed: (i64, i64),
}

impl Stamp {
    pub fn of(metadata: &fs::Metadata) -> Self {
        let changed = (metadata.ctime(), metadata.ctime_nsec());
        Self { size: metadata.len(), inode: metadata.ino(), changed }
    }

    /// When the file last changed, in seconds since 1970.
    pub fn changed_at(&self) -> i64 {
        self.changed.0
    }
}

/// What a walk of the vault met.
pub enum Found {
    File(VaultPath, Stamp),
    /// Something that may hold documents and cannot be read.
    Closed {
        path: String,
        reason: String,
    },
}

impl Vault {
    /// Clears away what an interrupted write left.
    pub fn open(root: PathBuf) -> io::Result<Self> {
        for entry in root.read_dir()? {
            let entry = entry?;
            if entry.file_name().to_string_lossy().starts_with(INCOMING) {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(Self { root, watch: watch::Watch::new() })
    }

    /// Removes the folders above `path`, as far up as they are empty.
    pub fn remove_empty_parents(&self, path: &VaultPath) {
        for folder in path.parents() {
            if self.remove_folder(&folder).is_err() {
                break;
            }
        }
    }

    /// Whether a walk might find something else than the last one did.
    pub fn may_have_changed(&self) -> bool {
        self.watch.has_heard()
    }

    /// Everything but hidden files and folders, in the order of their names.
    pub fn walk(&self) -> Vec<Found> {
        self.watch.begin(&self.root);
        let walk = walkdir::WalkDir::new(&self.root).min_depth(1).sort_by_file_name();
        let visible =
            walk.into_iter().filter_entry(|entry| !is_clutter(entry.file_name().as_ref()));
        visible.filter_map(|entry| self.found(entry)).collect()
    }

    fn found(&self, entry: walkdir::Result<walkdir::DirEntry>) -> Option<Found> {
        let relative = |path: &Path| path.strip_prefix(&self.root).unwrap_or(path).to_owned();
        let closed = |path: &Path, reason: &str| {
            Some(Found::Closed {
                path: relative(path).display().to_string(),
                reason: reason.into(),
            })
        };
        let (entry, metadata) = match entry.and_then(|entry| Ok((entry.metadata()?, entry))) {
            Ok((metadata, entry)) => (entry, metadata),
            Err(error) => {
                let cause = error.io_error().map(io::Error::kind).unwrap_or(io::ErrorKind::Other);
                return closed(
                    error.path().unwrap_or(&self.root),
                    &format!("it cannot be opened: {cause}"),
                );
            }
        };
        if metadata.is_dir() {
            self.watch.add(entry.path());
            return None;
        }
        if !metadata.is_file() {
            return closed(entry.path(), "it is a link or a device, not a file; copy the file in");
        }
        let name = relative(entry.path());
        match name.to_str().and_then(|name| VaultPath::parse(name).ok()) {
            Some(path) => Some(Found::File(path, Stamp::of(&metadata))),
            None => closed(entry.path(), "its name is not plain text; rename it"),
        }
    }

    /// Stores `content` whole or not at all, and returns where. A file that has the name keeps it,
    /// and the new one is numbered.
    pub fn add(&self, path: &VaultPath, content: &mut File) -> io::Result<VaultPath> {
        let (mut stored, mut copies) = (path.clone(), 1);
        while self.root.join(stored.as_str()).symlink_metadata().is_ok() {
            copies += 1;
            stored = path.numbered(copies);
        }
        content.rewind()?;
        self.write(&stored, content, false).map(|()| stored)
    }
}

/// Hidden files, and what office programs and file managers leave beside documents.
pub fn is_clutter(name: &Path) -> bool {
    let name = name.to_string_lossy();
    name.starts_with('.')
        || name.starts_with("~$")
        || matches!(&*name, "Thumbs.db" | "desktop.ini" | "__MACOSX")
}

/// The SHA-256 of a whole file, in hex. The file is left at its start.
pub fn digest(file: &mut File) -> io::Result<String> {
    let mut digest = Sha256::new();
    file.rewind()?;
    io::copy(file, &mut digest)?;
    file.rewind()?;
    Ok(hex::encode(digest.finalize()))
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn add(vault: &Vault, path: &str, text: &str) -> String {
        let mut content = tempfile::tempfile().unwrap();
        content.write_all(text.as_bytes()).unwrap();
        vault.add(&VaultPath::parse(path).unwrap(), &mut content).unwrap().to_string()
    }

    #[test]
    fn a_file_that_is_added_overwrites_none() {
        let root = tempfile::tempdir().unwrap();
        let vault = Vault::open(root.path().into()).unwrap();
        let text = |path| fs::read_to_string(root.path().join(path)).unwrap();
        add(&vault, "2026/a.csv", "first");
        assert_eq!(add(&vault, "2026/a.csv", "second"), "2026/a (2).csv");
        assert_eq!(text("2026/a.csv"), "first");
    }

    #[test]
    fn a_link_is_named_and_not_followed() {
        let root = tempfile::tempdir().unwrap();
        std::os::unix::fs::symlink("/etc", root.path().join("link")).unwrap();
        fs::write(root.path().join(".DS_Store"), "").unwrap();
        let found = Vault::open(root.path().into()).unwrap().walk();
        assert!(matches!(&found[..], [Found::Closed { path, .. }] if path == "link"));
    }
}
