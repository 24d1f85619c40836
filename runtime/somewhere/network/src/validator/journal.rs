//! The write-ahead log of one height. Nothing that a validator signs leaves before it is synced here.

use std::io;
use std::path::Path;

use ngari_error::{Fault, OrFault};

use super::context::Height;
use super::messages::Entry;
use crate::errors::ValidatorError;

const WRITE: &str = "write the consensus log";

pub(super) struct Journal {
    log: malachite_wal::Log,
    is_synced: bool,
}

impl Journal {
    pub(super) fn open(path: &Path) -> Result<Self, Fault> {
        let log = malachite_wal::Log::open(path).cannot(format!("open {}", path.display()))?;
        Ok(Self { log, is_synced: true })
    }

    /// What it holds of that height. Nothing if it has gone past it, as when an older ledger was
    /// put back: the validator then knows no more what it has signed there.
    pub(super) fn turn_to(&mut self, height: Height) -> Result<Option<Vec<Entry>>, Fault> {
        match self.log.sequence().cmp(&height.0) {
            std::cmp::Ordering::Greater => Ok(None),
            std::cmp::Ordering::Less => {
                self.log.reset(height.0).cannot(WRITE).map(|()| Some(Vec::new()))
            }
            std::cmp::Ordering::Equal => self.entries(height).map(Some).map_err(|error| {
                ValidatorError::JournalDamaged {
                    path: self.log.path().into(),
                    cause: error.to_string(),
                }
                .into()
            }),
        }
    }

    /// A crash while the log is emptied can leave those of an earlier height.
    fn entries(&mut self, height: Height) -> io::Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for bytes in self.log.iter()? {
            let (of, entry): (Height, Entry) = serde_json::from_slice(&bytes?)?;
            entries.extend((of == height).then_some(entry));
        }
        Ok(entries)
    }

    pub(super) fn append(&mut self, height: Height, entry: &Entry) -> Result<(), Fault> {
        self.is_synced = false;
        self.log.append(serde_json::to_vec(&(height, entry)).cannot(WRITE)?).cannot(WRITE)
    }

    pub(super) fn sync(&mut self) -> Result<(), Fault> {
        if !self.is_synced {
            self.log.flush().cannot(WRITE)?;
        }
        self.is_synced = true;
        Ok(())
    }
}
