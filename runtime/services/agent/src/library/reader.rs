//! Reads the files that the catalog has queued, one at a time, and stores what was read.

use std::io::ErrorKind;
use std::sync::Arc;

use ngari_error::{Fault, OrFault};
use ngari_readings::{Extract, Passage, Text};
use ngari_service::run_blocking;
use ngari_vault::Stamp;

use super::extraction::{Extracted, Extraction};
use super::record::{Record, Version, Withheld};
use super::{ATTEMPTS, Catalog, Library, Need, PASSAGES, RECORDS, TEXTS, VECTORS, vault_path};
use crate::errors::LibraryError;

/// A file is set aside once the agent has died this many times while reading it.
const MAX_ATTEMPTS: u32 = 2;

/// A file's new record, and what is stored beside it.
struct Read {
    record: Record,
    /// `None` if the contents of the previous record are still valid.
    contents: Option<Contents>,
}

#[derive(Default)]
struct Contents {
    text: Option<Text>,
    passages: Vec<Passage>,
}

impl Library {
    /// Returns whether there was a file to read.
    pub(super) async fn read_next(&self) -> Result<bool, Fault> {
        let mut catalog = self.catalog().await?;
        let Some(path) = catalog.next_to_read() else { return Ok(false) };
        catalog.claim(&path);
        drop(catalog);
        self.read_claimed(&path).await;
        Ok(true)
    }

    /// Reads one file ahead of the queue, unless its record is up to date.
    pub(super) async fn read_now(&self, path: &str) -> Result<Arc<Record>, Fault> {
        let mut progress = self.progress.subscribe();
        loop {
            let mut catalog = self.catalog().await?;
            if let Some(record) = catalog.current(path, Need::Figures) {
                return Ok(record.clone());
            }
            if let Some(cause) = catalog.failure(path) {
                return Err(LibraryError::ReadingFailed { cause: cause.to_string() }.into());
            }
            if !catalog.is_unread(path, Need::Figures) {
                return Err(super::filing::not_in_the_vault(path));
            }
            let is_claimed = catalog.is_unread(path, Need::Text) && catalog.claim(path);
            drop(catalog);
            if is_claimed {
                self.read_claimed(path).await;
            } else {
                let _ = progress.changed().await;
            }
        }
    }

    /// Reads a file that the caller has claimed. The file leaves the queue whatever the outcome,
    /// unless it has changed again meanwhile.
    async fn read_claimed(&self, path: &str) {
        let generation = self.handles.readings.generation();
        let read = self.read(path).await;
        let mut catalog = self.catalog.lock().await;
        let kept = match read {
            // The cache has been emptied meanwhile, so every file is queued anew.
            Ok(read) if self.handles.readings.generation() != generation => {
                self.end_attempt(&read.record.digest);
                Ok(())
            }
            Ok(read) => self.keep(&mut catalog, path, read).await,
            Err(fault) => Err(fault),
        };
        if let Err(fault) = kept {
            catalog.set_failure(path, fault.message);
        }
        catalog.release(path);
        self.announce(&catalog);
    }

    /// An error means a failure that may be temporary, so it is not stored.
    async fn read(&self, path: &str) -> Result<Read, Fault> {
        let mut file = self.handles.vault.read(&vault_path(path)?).cannot("open it")?;
        let stamp = Stamp::of(&file.metadata().cannot("open it")?);
        let hashed =
            run_blocking(move || ngari_vault::digest(&mut file).map(|digest| (digest, file)));
        let (digest, file) = hashed.await?.cannot("read it")?;

        let catalog = self.catalog().await?;
        let hints = catalog.hints().clone();
        let same =
            catalog.last_record(path).filter(|it| it.digest == digest && catalog.is_valid(it));
        if let Some(record) = same.filter(|it| it.stamp != stamp) {
            // The content is the same, and only the stamp is new, as after a restore.
            return Ok(Read { record: Record { stamp, ..Record::clone(record) }, contents: None });
        }
        drop(catalog);

        let version = Version { stamp, digest: digest.clone() };
        if self.handles.readings.get(&ATTEMPTS, &digest)?.unwrap_or(0) >= MAX_ATTEMPTS {
            let record = Record::new(version, &mut Extract::default(), &hints);
            let record = record.withheld(Withheld::SetAside);
            return Ok(Read { record, contents: Some(Contents::default()) });
        }
        let extracted = Extraction::of(self, path, &digest, file, &hints).await;
        let Extracted { mut extract, unreadable_parts } =
            extracted.inspect_err(|_| self.end_attempt(&digest))?;
        let record = Record {
            awaits_ocr: !extract.scans.is_empty() && !self.handles.ocr.is_available(),
            unreadable_parts,
            ..Record::new(version, &mut extract, &hints)
        };
        let contents = Contents { text: extract.text, passages: extract.passages };
        Ok(Read { record, contents: Some(contents) })
    }

    async fn keep(&self, catalog: &mut Catalog, path: &str, mut read: Read) -> Result<(), Fault> {
        let digest = read.record.digest.clone();
        let kept = async {
            match self.handles.vault.read(&vault_path(path)?).and_then(|file| file.metadata()) {
                Err(error) if error.kind() == ErrorKind::NotFound => {
                    catalog.remove(path);
                    return self.forget_readings(vec![path.into()]).await;
                }
                metadata => catalog.set_stamp(path, Stamp::of(&metadata.cannot("open it")?)),
            }
            if let Some(earlier) = catalog.last_record(path) {
                self.carry_corrections(path, earlier, &mut read.record)?;
            }
            self.store_record(catalog, path, read).await?;
            while let Some((path, record)) = catalog.next_to_withhold() {
                let record = record.withheld(Withheld::NoRoom);
                let read = Read { record, contents: Some(Contents::default()) };
                self.store_record(catalog, &path, read).await?;
            }
            Ok(())
        };
        let kept = kept.await;
        self.end_attempt(&digest);
        kept
    }

    async fn store_record(
        &self,
        catalog: &mut Catalog,
        path: &str,
        read: Read,
    ) -> Result<(), Fault> {
        let record = Arc::new(read.record);
        let (cache, key, stored) = (self.handles.readings.clone(), path.to_owned(), record.clone());
        let is_new_text = run_blocking(move || {
            let Some(Contents { text, passages }) = read.contents else {
                return cache
                    .write_lazily(|batch| batch.put(&RECORDS, &key, &stored))
                    .map(|()| false);
            };
            // Vectors are slow to compute, so they are kept unless the passages have changed.
            let is_new_text = cache.get(&PASSAGES, &key)?.is_none_or(|before| before != passages);
            cache.write_lazily(|batch| {
                if is_new_text {
                    batch.put(&PASSAGES, &key, &passages)?;
                    batch.remove(&VECTORS, &key)?;
                }
                match &text {
                    Some(text) => batch.put(&TEXTS, &key, text)?,
                    None => batch.remove(&TEXTS, &key)?,
                }
                batch.put(&RECORDS, &key, &stored)
            })?;
            Ok(is_new_text)
        });
        let is_new_text = is_new_text.await??;
        if record.is_handoff {
            self.handles.handoff_found.notify_one();
        }
        catalog.set_record(path, record, is_new_text);
        Ok(())
    }

    /// Records that reading this file did not crash the agent.
    fn end_attempt(&self, digest: &str) {
        if self.attempts().remove(digest)
            && let Err(fault) = self.handles.readings.remove(&ATTEMPTS, digest)
        {
            tracing::error!("{fault}");
        }
    }

    /// Clears the attempts that are under way, so that an orderly stop does not count against those
    /// files.
    pub(crate) fn abandon_reading(&self) {
        let digests = self.attempts().clone();
        digests.iter().for_each(|digest| self.end_attempt(digest));
    }
}
