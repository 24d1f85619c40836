//! A store that may be thrown away, since all in it can be made again.

use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use ngari_error::Fault;

use crate::database::{self, FORMAT, OpenDatabase, read_meta};
use crate::{Error, Kind, Store, lock};

impl Store {
    /// Starts empty if the file is missing, damaged or of another format. Damage that a later call
    /// meets fails that call, empties the cache, and raises its [generation](Self::generation).
    pub fn open_cache(path: &Path, format: u32) -> Result<Self, Fault> {
        let kind = Kind::Cache { generation: AtomicU64::new(0), last_damage: Mutex::new(None) };
        let cache = Self::unopened(path, format, kind);
        cache.with("open", |_| Ok(()))?;
        Ok(cache)
    }

    /// Rises whenever a cache is emptied. What was read from it under another generation is gone.
    pub fn generation(&self) -> u64 {
        match &self.kind {
            Kind::Cache { generation, .. } => generation.load(Ordering::SeqCst),
            _ => 0,
        }
    }

    /// The damage for which this process last emptied a cache.
    pub fn last_damage(&self) -> Option<String> {
        match &self.kind {
            Kind::Cache { last_damage, .. } => lock(last_damage).clone(),
            _ => None,
        }
    }

    /// The file must be closed. If it cannot be removed, the next opening checks it again.
    pub(crate) fn discard_if_cache(&self, damage: &str) {
        if let Kind::Cache { generation, last_damage } = &self.kind {
            let _ = database::remove_if_present(&self.path);
            *lock(last_damage) = Some(damage.into());
            generation.fetch_add(1, Ordering::SeqCst);
        }
    }

    pub(crate) fn open_or_start_empty(&self) -> Result<OpenDatabase, Error> {
        let opened = OpenDatabase::at(&self.path)
            .and_then(|open| Ok((read_meta(&open.database, FORMAT)?, open)));
        match opened {
            Ok((format, open)) if format == Some(self.format) => return Ok(open),
            Ok((_, of_another_format)) => drop(of_another_format),
            Err(Error::Missing) => {}
            Err(error @ Error::Io(_)) => return Err(error),
            Err(damage) => self.discard_if_cache(&damage.to_string()),
        }
        database::create(&self.path, self.format)?;
        OpenDatabase::at(&self.path)
    }
}
