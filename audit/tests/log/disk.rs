//! A disk in memory that drops, tears and reorders whatever was not synced.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard};

use fastrand::Rng;
use ngari_audit::{Error, Files, Log};
use redb::{BackendError, Database, DatabaseError, StorageBackend};

const SECTOR: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mishap {
    /// That operation fails, and so does every later one.
    PowerCut,
    /// Only that operation fails.
    Error,
}

#[derive(Clone, Debug)]
enum Change {
    Write(usize, Vec<u8>),
    Resize(usize),
}

#[derive(Clone, Debug, Default)]
struct Contents {
    /// What a reader sees.
    cache: Vec<u8>,
    durable: Vec<u8>,
    unsynced: Vec<Change>,
}

#[derive(Clone, Debug, Default)]
struct State {
    /// The tables, and the tail.
    files: [Contents; 2],
    /// Counts down the operations that may still succeed.
    planned: Option<(u64, Mishap)>,
    struck: Option<Mishap>,
    rng: Rng,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Disk(Arc<Mutex<State>>);

/// One of the disk's files.
#[derive(Debug)]
struct File(Disk, usize);

impl Change {
    fn apply(&self, file: &mut Vec<u8>) {
        let length = match self {
            Self::Resize(length) => *length,
            Self::Write(at, bytes) => file.len().max(at + bytes.len()),
        };
        file.truncate(length);
        file.append(&mut vec![0; length - file.len()]);
        if let Self::Write(at, bytes) = self {
            file[*at..][..bytes.len()].copy_from_slice(bytes);
        }
    }

    /// What may be left of it: nothing, all, some of its sectors, or its first bytes.
    fn remains(self, kept: f32, rng: &mut Rng) -> Vec<Self> {
        match (self, rng.u8(..8)) {
            _ if rng.f32() > kept => Vec::new(),
            (Self::Write(at, bytes), 0) => {
                vec![Self::Write(at, bytes[..rng.usize(..bytes.len().max(1))].into())]
            }
            (Self::Write(at, bytes), 1) => {
                let sectors = bytes.chunks(SECTOR).enumerate().filter(|_| rng.bool());
                sectors.map(|(n, sector)| Self::Write(at + n * SECTOR, sector.into())).collect()
            }
            (whole, _) => vec![whole],
        }
    }
}

impl State {
    /// A cut during a read is one just before the next write, so reads do not count towards it.
    fn operate(&mut self, writes: bool) -> Result<(), BackendError> {
        let fails = match &mut self.planned {
            Some((_, Mishap::PowerCut)) if !writes => false,
            Some((0, _)) => true,
            Some((left, _)) => {
                *left -= 1;
                false
            }
            None => false,
        };
        if fails {
            self.struck = self.planned.take().map(|planned| planned.1);
        }
        match fails || self.struck == Some(Mishap::PowerCut) {
            true => Err(io::Error::other("the disk failed").into()),
            false => Ok(()),
        }
    }

    /// An operation that fails may still have been done, wholly or in part.
    fn change(&mut self, file: usize, change: Change) -> Result<(), BackendError> {
        let was_off = self.struck == Some(Mishap::PowerCut);
        let outcome = self.operate(true);
        let done = match outcome {
            Ok(()) => vec![change],
            Err(_) if was_off => Vec::new(),
            Err(_) => change.remains(0.5, &mut self.rng),
        };
        done.iter().for_each(|change| change.apply(&mut self.files[file].cache));
        self.files[file].unsynced.extend(done);
        outcome
    }

    fn lose_unsynced(&mut self, file: usize) {
        let file = &mut self.files[file];
        let mut changes = std::mem::take(&mut file.unsynced);
        self.rng.shuffle(&mut changes);
        let kept = self.rng.choice([0.1, 0.5, 0.9, 1.0]).unwrap();
        for change in changes {
            let remains = change.remains(kept, &mut self.rng);
            remains.iter().for_each(|change| change.apply(&mut file.durable));
        }
        file.cache = file.durable.clone();
    }
}

impl Disk {
    /// The log's first key is key 1.
    pub(crate) fn with_a_log() -> Self {
        let disk = Self::default();
        Log::begin(&disk.database().unwrap(), &crate::key(1)).unwrap();
        disk
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap()
    }

    pub(crate) fn copy(&self, seed: u64) -> Self {
        let state = State { rng: Rng::with_seed(seed), ..self.state().clone() };
        Self(Arc::new(Mutex::new(state)))
    }

    /// With a cache so small that pages are written in the middle of a transaction, and read again.
    pub(crate) fn database(&self) -> Result<Database, DatabaseError> {
        Database::builder().set_cache_size(32 << 10).create_with_backend(File(self.clone(), 0))
    }

    pub(crate) fn open(&self) -> Result<Log, Error> {
        let disk = self.clone();
        Log::on(move || {
            Ok(Files { tables: disk.database()?, tail: Box::new(File(disk.clone(), 1)) })
        })
    }

    pub(crate) fn plan(&self, mishap: Mishap, after_operations: u64) {
        self.state().planned = Some((after_operations, mishap));
    }

    pub(crate) fn has_struck(&self) -> bool {
        self.state().struck.is_some()
    }

    pub(crate) fn reboot(&self) {
        let mut state = self.state();
        (0..state.files.len()).for_each(|file| state.lose_unsynced(file));
        (state.planned, state.struck) = (None, None);
    }
}

impl StorageBackend for File {
    fn len(&self) -> Result<u64, BackendError> {
        let mut state = self.0.state();
        state.operate(false).map(|()| state.files[self.1].cache.len() as u64)
    }

    fn read(&self, offset: u64, out: &mut [u8]) -> Result<(), BackendError> {
        let mut state = self.0.state();
        state.operate(false)?;
        let bytes = state.files[self.1].cache.get(offset as usize..offset as usize + out.len());
        out.copy_from_slice(bytes.ok_or(io::Error::from(io::ErrorKind::UnexpectedEof))?);
        Ok(())
    }

    fn set_len(&self, length: u64) -> Result<(), BackendError> {
        self.0.state().change(self.1, Change::Resize(length as usize))
    }

    fn write(&self, offset: u64, bytes: &[u8]) -> Result<(), BackendError> {
        self.0.state().change(self.1, Change::Write(offset as usize, bytes.into()))
    }

    /// As on Linux, writes whose sync has failed are not tried again by the next one.
    fn sync_data(&self) -> Result<(), BackendError> {
        let state = &mut *self.0.state();
        state.operate(true).inspect_err(|_| state.lose_unsynced(self.1))?;
        let file = &mut state.files[self.1];
        file.unsynced.drain(..).for_each(|change| change.apply(&mut file.durable));
        Ok(())
    }
}
