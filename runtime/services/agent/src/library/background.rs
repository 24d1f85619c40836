//! The library's background tasks. They ignore errors, because the next question meets the same
//! error and reports it.

use std::sync::Arc;
use std::time::Duration;

use ngari_service::run_blocking;
use tokio::time::{Instant, sleep, timeout};

use super::Library;

/// How soon a new setting is noticed, and how much reading a power cut can undo.
const TICK: Duration = Duration::from_secs(2);
/// How soon a change on the disk is noticed when nobody asks a question.
const SCAN_INTERVAL: Duration = Duration::from_secs(30);

impl Library {
    pub(crate) fn start(self: &Arc<Self>) {
        tokio::spawn(self.clone().keep_watch_forever());
        tokio::spawn(self.clone().read_forever());
        tokio::spawn(self.clone().derive_forever());
        tokio::spawn(self.clone().index_forever());
        tokio::spawn(self.clone().embed_forever());
    }

    /// Notices new settings and new files, and makes what has been read durable.
    async fn keep_watch_forever(self: Arc<Self>) {
        let mut next_scan = Instant::now();
        let mut synced_revision = 0;
        loop {
            let catalog = if Instant::now() >= next_scan {
                self.scan().await.inspect(|_| next_scan = Instant::now() + SCAN_INTERVAL)
            } else {
                self.catalog_under_current_settings().await
            };
            let revision = catalog.map_or(synced_revision, |catalog| catalog.revision);
            let cache = self.handles.readings.clone();
            if revision != synced_revision
                && let Ok(Ok(())) = run_blocking(move || cache.write(|_| Ok(()))).await
            {
                synced_revision = revision;
            }
            sleep(TICK).await;
        }
    }

    async fn read_forever(self: Arc<Self>) {
        let mut progress = self.progress.subscribe();
        loop {
            if self.read_next().await != Ok(true) {
                let _ = timeout(SCAN_INTERVAL, progress.changed()).await;
            }
        }
    }

    /// It is a separate task from reading, so that a changed setting need not wait for a long scan.
    async fn derive_forever(self: Arc<Self>) {
        let mut progress = self.progress.subscribe();
        loop {
            if self.derive_next().await != Ok(true) {
                let _ = timeout(SCAN_INTERVAL, progress.changed()).await;
            }
        }
    }
}
