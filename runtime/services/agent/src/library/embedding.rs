//! Embeds the files' passages in the background, while no other work is waiting.

use std::sync::Arc;
use std::time::Duration;

use ngari_error::Fault;
use ngari_search::Vector;
use ngari_service::run_blocking;
use serde::{Deserialize, Serialize};

use super::{Library, Need, PASSAGES, VECTORS};
use crate::embedder::BATCH_SIZE;
use crate::errors::LibraryError;

/// How many passages of one file are embedded. Later ones are found by their words alone.
const MAX_EMBEDDED: usize = 2000;
/// A file with more invoices than this is a ledger. Its rows are all alike in meaning, so only its
/// first passage is embedded.
const LEDGER_INVOICES: usize = 100;
/// How often to look for an embedder, which may still be downloading.
const EMBEDDER_POLL_INTERVAL: Duration = Duration::from_secs(30);

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Vectors {
    /// The embedder's digest.
    pub(super) model: String,
    pub(super) vectors: Vec<Vector>,
}

impl Library {
    /// Embeds a file's next batch of passages, and returns whether there was one. If `model` is
    /// given, the vectors of any other embedder are replaced.
    pub(super) async fn embed_more(&self, path: &str, model: Option<&str>) -> Result<bool, Fault> {
        let Some(record) = self.catalog().await?.current(path, Need::Text).cloned() else {
            return Ok(false);
        };
        let stored = self.handles.readings.get(&VECTORS, path)?;
        let mut stored =
            stored.filter(|it| model.is_none_or(|model| it.model == model)).unwrap_or_default();
        let most = if record.reading.invoices.len() > LEDGER_INVOICES { 1 } else { MAX_EMBEDDED };
        let done = stored.vectors.len();
        if done >= record.passages.min(most) {
            return Ok(false);
        }
        let (cache, key) = (self.handles.readings.clone(), path.to_owned());
        let passages = run_blocking(move || cache.get(&PASSAGES, &key)).await??.unwrap_or_default();
        let texts = passages.into_iter().take(most).skip(done).take(BATCH_SIZE).map(|it| it.text);
        let (model, vectors) =
            self.handles.embedder.embed(texts.collect()).await.ok_or(LibraryError::NoEmbedder)?;
        if vectors.is_empty() || (done > 0 && stored.model != model) {
            return Ok(false);
        }
        stored.model = model;
        stored.vectors.extend(vectors);

        let mut index = self.index.lock().await;
        let catalog = self.catalog().await?;
        if catalog
            .last_record(path)
            .is_none_or(|now| now.digest != record.digest || now.passages != record.passages)
        {
            return Ok(false);
        }
        self.handles.readings.put(&VECTORS, path, &stored)?;
        if let Some(index) = index.as_mut() {
            index.set_vectors(path, stored);
        }
        Ok(true)
    }

    pub(super) async fn embed_forever(self: Arc<Self>) {
        loop {
            // The pause keeps this work away from start-up, and lets the files of an import gather.
            // Their first passages were embedded when they were added.
            tokio::time::sleep(EMBEDDER_POLL_INTERVAL).await;
            let Some((model, _)) = self.handles.embedder.embed(Vec::new()).await else { continue };
            let mut failed = Vec::new();
            while let Some(path) = self.next_to_embed().await {
                if self.embed_rest(&path, &model).await.is_err() {
                    failed.push(path);
                }
            }
            self.catalog.lock().await.to_embed.extend(failed);
            self.has_unembedded.notified().await;
        }
    }

    async fn embed_rest(&self, path: &str, model: &str) -> Result<(), Fault> {
        while self.embed_more(path, Some(model)).await? {
            self.handles.embedder.until_no_request_is_planned().await;
        }
        Ok(())
    }

    /// Waits while any file is unread. Reading comes first, because an unread file cannot be found
    /// at all.
    async fn next_to_embed(&self) -> Option<String> {
        tokio::task::yield_now().await;
        self.progress.subscribe().wait_for(|it| it.unread == 0).await.ok()?;
        self.catalog().await.ok()?.to_embed.pop_last()
    }
}
