//! Keeps the catalog in step with the cache, the disk and the settings. It reads no file's content.

use std::collections::BTreeMap;

use ngari_agent_api::requests::DOCUMENT_BYTES;
use ngari_books::Hints;
use ngari_error::Fault;
use ngari_service::run_blocking;
use ngari_vault::Found;
use tokio::sync::MutexGuard;
use tokio::time::{Instant, timeout_at};

use super::{Catalog, Library, Need, PASSAGES, RECORDS, TEXTS, VECTORS};
use crate::grants::FileScope;

impl Library {
    /// Locks the catalog, as it was at the last scan.
    pub(crate) async fn catalog(&self) -> Result<MutexGuard<'_, Catalog>, Fault> {
        let mut catalog = self.catalog.lock().await;
        if catalog.generation != Some(self.handles.readings.generation()) {
            self.load(&mut catalog).await?;
        }
        if !catalog.is_walked {
            self.walk(&mut catalog).await?;
            self.announce(&catalog);
        }
        Ok(catalog)
    }

    /// Locks the catalog and applies the current settings. They are fetched under the lock, so that
    /// older ones never replace newer ones.
    pub(super) async fn catalog_under_current_settings(
        &self,
    ) -> Result<MutexGuard<'_, Catalog>, Fault> {
        let mut catalog = self.catalog().await?;
        let hints = self.hints().await?;
        if catalog.set_conditions(&hints, self.handles.ocr.is_available()) {
            self.announce(&catalog);
        }
        Ok(catalog)
    }

    async fn hints(&self) -> Result<Hints, Fault> {
        Ok(Hints { layouts: self.layouts()?, ..self.handles.preferences.invoice_hints().await? })
    }

    /// Brings the catalog up to date with the disk, and queues the files that need reading.
    pub(crate) async fn scan(&self) -> Result<MutexGuard<'_, Catalog>, Fault> {
        let mut catalog = self.catalog_under_current_settings().await?;
        catalog.retry_failures();
        if self.handles.vault.may_have_changed() {
            self.walk(&mut catalog).await?;
        }
        self.announce(&catalog);
        Ok(catalog)
    }

    /// Waits until every file in the scope has been read, or the deadline has passed.
    pub(crate) async fn wait_for_reading(
        &self,
        file_scope: &FileScope,
        need: Need,
        deadline: Instant,
    ) -> Result<(), Fault> {
        let mut progress = self.progress.subscribe();
        while Instant::now() < deadline
            && self.catalog().await?.unread(file_scope, need).next().is_some()
        {
            let _ = timeout_at(deadline, progress.changed()).await;
        }
        Ok(())
    }

    /// Loads the catalog from the cache: at start-up, and again after a damaged cache has been
    /// emptied.
    async fn load(&self, catalog: &mut Catalog) -> Result<(), Fault> {
        let cache = self.handles.readings.clone();
        let (generation, records) = run_blocking(move || {
            // If the first read finds damage, it empties the cache, and the second read succeeds.
            let records = cache.all(&RECORDS).or_else(|_| cache.all(&RECORDS));
            (cache.generation(), records)
        })
        .await?;
        let mut loaded = Catalog::default();
        loaded.set_conditions(&self.hints().await?, self.handles.ocr.is_available());
        loaded.generation = Some(generation);
        loaded.revision = catalog.revision + 1;
        for (path, record) in records? {
            loaded.set_record(&path, record, true);
        }
        *catalog = loaded;
        Ok(())
    }

    pub(super) async fn walk(&self, catalog: &mut Catalog) -> Result<(), Fault> {
        let vault = self.handles.vault.clone();
        catalog.is_walked = false;
        let walk = run_blocking(move || {
            let mut files = BTreeMap::new();
            let mut closed = BTreeMap::new();
            for found in vault.walk() {
                match found {
                    Found::Closed { path, reason } => _ = closed.insert(path, reason),
                    Found::File(path, stamp) if stamp.size > DOCUMENT_BYTES => {
                        let reason =
                            format!("it is larger than {} MiB; split it", DOCUMENT_BYTES >> 20);
                        closed.insert(path.to_string(), reason);
                    }
                    Found::File(path, stamp) => _ = files.insert(path.to_string(), stamp),
                }
            }
            (files, closed)
        });
        let (files, closed) = walk.await?;
        let gone = catalog.set_walk(files, closed);
        self.forget_readings(gone).await
    }

    /// Deletes from the cache all that was read from these files.
    pub(super) async fn forget_readings(&self, paths: Vec<String>) -> Result<(), Fault> {
        if paths.is_empty() {
            return Ok(());
        }
        let cache = self.handles.readings.clone();
        run_blocking(move || {
            cache.write(|batch| {
                for path in &paths {
                    batch.remove(&RECORDS, path)?;
                    batch.remove(&TEXTS, path)?;
                    batch.remove(&PASSAGES, path)?;
                    batch.remove(&VECTORS, path)?;
                }
                Ok(())
            })
        })
        .await?
    }
}

impl Library {
    pub(crate) fn warning_of_readings(&self) -> Option<String> {
        let damage = self.handles.readings.last_damage()?;
        Some(format!(
            "readings.redb was damaged ({damage}). It holds only what was read from the vault, which \
             the node reads again by itself, so nothing is lost. If this happens again, check the disk."
        ))
    }
}
