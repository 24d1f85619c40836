//! How far a store has come, kept both in the store and outside it.
//!
//! A change is logged before it is stored, so the log alone cannot tell an older copy of a store from
//! a crash between the two. A mark can: it is copied to a file outside the store's folder only after
//! the change is synced. That file may lag behind its store, and is never ahead of it. So it needs no
//! sync of its own, and a store that is behind its file has lost a change.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::PathBuf;

use jiff::Timestamp;
use ngari_audit_entry::Hash;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::database::{draft_of, put_in_place};

/// A mark's file always has this size, so that one write within one sector replaces all of it.
const FILE_BYTES: usize = 256;
const CHECKSUM_DIGITS: usize = 8;

/// The default is that of a store that has never been changed under a mark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    /// How many synced changes the store has had.
    pub changes: u64,
    /// The last restore before the last change.
    pub epoch: Option<Hash>,
    /// When the last change was made.
    pub time: Option<Timestamp>,
}

impl Mark {
    /// Whether a store with this mark lacks something that the store with the mark `seen` had.
    pub fn is_behind(&self, seen: &Mark, current_epoch: Option<Hash>) -> bool {
        // A copy from before a restore may have more changes than the restored store, and not its own.
        let is_of_another_history = self.epoch != seen.epoch && self.epoch != current_epoch;
        self.changes < seen.changes || (seen.changes > 0 && is_of_another_history)
    }
}

/// One line: a CRC-32 in hex, and the JSON that it covers, padded with spaces.
#[derive(Clone, Debug)]
pub struct MarkFile(pub PathBuf);

fn encode(mark: &impl Serialize) -> io::Result<String> {
    let width = FILE_BYTES - CHECKSUM_DIGITS - 2;
    let rest = format!(" {:width$}\n", serde_json::to_string(mark)?);
    Ok(format!("{:08x}{rest}", crc32fast::hash(rest.as_bytes())))
}

impl MarkFile {
    /// Nothing for a file that is missing, empty or damaged, which bears witness to nothing.
    pub fn read<M: DeserializeOwned>(&self) -> Option<M> {
        let mut line = String::new();
        File::open(&self.0).ok()?.take(FILE_BYTES as u64).read_to_string(&mut line).ok()?;
        let (checksum, rest) = line.split_at_checked(CHECKSUM_DIGITS)?;
        if u32::from_str_radix(checksum, 16).ok()? != crc32fast::hash(rest.as_bytes()) {
            return None;
        }
        serde_json::from_str(rest).ok()
    }

    /// Overwrites a file that exists, with no sync. If that fails, the file merely lags.
    pub fn advance(&self, mark: &impl Serialize) {
        let write =
            || File::options().write(true).open(&self.0)?.write_all_at(encode(mark)?.as_bytes(), 0);
        let _ = write();
    }

    /// Puts a new, synced file in its place. With no mark it is empty, and ready for the first one.
    pub fn replace(&self, mark: Option<&impl Serialize>) -> io::Result<()> {
        let draft = draft_of(&self.0);
        let mut file =
            File::options().write(true).create(true).truncate(true).mode(0o600).open(&draft)?;
        if let Some(mark) = mark {
            file.write_all(encode(mark)?.as_bytes())?;
        }
        file.sync_all()?;
        put_in_place(&draft, &self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mark(changes: u64, epoch: Option<&str>) -> Mark {
        Mark { changes, epoch: epoch.map(Hash::of), time: None }
    }

    #[test]
    fn a_store_may_be_ahead_of_its_mark_and_not_behind_it() {
        assert!(!mark(5, None).is_behind(&mark(5, None), None));
        assert!(!mark(6, None).is_behind(&mark(5, None), None));
        assert!(mark(4, None).is_behind(&mark(5, None), None));
    }

    #[test]
    fn a_copy_from_before_a_restore_is_behind_once_the_restored_store_has_changed() {
        let (epoch, from_before) = (Some(Hash::of("restore")), mark(20, None));
        assert!(!from_before.is_behind(&mark(10, None), epoch));
        assert!(from_before.is_behind(&mark(11, Some("restore")), epoch));
        assert!(!mark(11, Some("restore")).is_behind(&mark(10, None), epoch));
    }

    #[test]
    fn no_flipped_bit_turns_a_marks_file_into_another_mark() {
        let folder = tempfile::tempdir().unwrap();
        let file = MarkFile(folder.path().join("mark"));
        let longest = Mark { time: Some(Timestamp::MAX), ..mark(u64::MAX, Some("restore")) };
        file.replace(Some(&longest)).unwrap();
        assert_eq!(file.read(), Some(longest));
        let whole = std::fs::read(&file.0).unwrap();
        assert_eq!(whole.len(), FILE_BYTES);
        for bit in 0..FILE_BYTES * 8 {
            let mut flipped = whole.clone();
            flipped[bit / 8] ^= 1 << (bit % 8);
            std::fs::write(&file.0, flipped).unwrap();
            assert!(file.read::<Mark>().is_none_or(|read| read == longest), "bit {bit}");
        }
    }
}
