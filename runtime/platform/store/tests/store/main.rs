//! The store's promises, on real files.

// A helper that cannot go on should fail its test.
#![allow(clippy::unwrap_used)]

mod cache;
mod damage;
mod marks;
mod migration;

use std::fs::{self, File};
use std::io::ErrorKind;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use ngari_store::{Error, Mark, MarkFile, Placement, Store, Table};
use tempfile::TempDir;

const NOTES: Table<String> = Table::new("notes");

struct Folder(TempDir);

impl Folder {
    /// With the empty file for a mark that the notary makes.
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.placement().mark_file.replace(None::<&Mark>).unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn store(&self) -> PathBuf {
        self.path("store.redb")
    }

    fn placement(&self) -> Placement {
        let mark_file = MarkFile(self.path("mark"));
        Placement { path: self.store(), mark_file, epoch: None, is_appliance: false }
    }

    fn open(&self) -> Result<Store, ngari_error::Fault> {
        Store::open_at(self.placement(), 1, &[])
    }
}

/// Rows of about `bytes` each, every one with a text of its own.
fn fill(store: &Store, rows: usize, bytes: usize) -> Vec<(String, String)> {
    let row = |number| (format!("{number:06}"), format!("<{number}>{}", "x".repeat(bytes)));
    let all = Vec::from_iter((0..rows).map(row));
    store
        .write(|batch| all.iter().try_for_each(|(key, text)| batch.put(&NOTES, key, text)))
        .unwrap();
    all
}

/// In place, so that it also reaches a file that is open.
fn flip_a_bit_in(path: &Path, text: &str) {
    let bytes = fs::read(path).unwrap();
    let file = File::options().write(true).open(path).unwrap();
    let places =
        bytes.windows(text.len()).enumerate().filter(|(_, found)| *found == text.as_bytes());
    let flipped =
        places.map(|(at, found)| file.write_all_at(&[found[1] ^ 1], at as u64 + 1).unwrap());
    assert!(flipped.count() > 0, "{text} is not in the file");
}

#[test]
fn a_batch_that_fails_changes_nothing() {
    let folder = Folder::new();
    let store = folder.open().unwrap();
    let outcome = store.write(|batch| {
        batch.put(&NOTES, "a", &"half".into())?;
        Err(Error::Io(ErrorKind::StorageFull.into()))
    });
    assert!(outcome.unwrap_err().next_step.contains("Free some space"));
    assert_eq!(store.get(&NOTES, "a").unwrap(), None);
}

#[test]
fn a_lazy_write_is_seen_at_once_and_lasts_from_the_next_sync_or_close() {
    let folder = Folder::new();
    let store = Store::open(&folder.store(), 1).unwrap();
    let after_a_crash = || {
        fs::copy(folder.store(), folder.path("crashed")).unwrap();
        Store::open(&folder.path("crashed"), 1).unwrap().all(&NOTES).unwrap().len()
    };
    store.write_lazily(|batch| batch.put(&NOTES, "a", &"lazy".into())).unwrap();
    assert_eq!((store.all(&NOTES).unwrap().len(), after_a_crash()), (1, 0));
    store.write(|_| Ok(())).unwrap();
    assert_eq!(after_a_crash(), 1);
    store.write_lazily(|batch| batch.put(&NOTES, "b", &"lazy".into())).unwrap();
    store.close();
    assert_eq!(after_a_crash(), 2);
}
