//! The log and the keys once they are open, for use from the event loop.

use std::sync::Arc;
use std::time::Duration;

use ngari_audit::{Entry, Writer};
use ngari_channel::Answer;
use ngari_custody::{Custody, LogError};
use ngari_error::OrFault;
use ngari_service::run_blocking;
use tokio::sync::oneshot;

const BETWEEN_CHECKPOINTS: Duration = Duration::from_secs(60);

pub(crate) struct OpenLog {
    writer: Writer,
    pub(crate) custody: Arc<Custody>,
}

impl OpenLog {
    pub(crate) fn new(custody: Custody) -> Answer<Arc<Self>> {
        let writer = Writer::start(custody.log.clone()).cannot("start the audit log's writer")?;
        Ok(Arc::new(Self { writer, custody: Arc::new(custody) }))
    }

    pub(crate) async fn with_custody<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Custody) -> Answer<T> + Send + 'static,
    ) -> Answer<T> {
        let custody = self.custody.clone();
        run_blocking(move || work(&custody)).await?
    }

    /// Returns once the record is synced.
    pub(crate) async fn record(&self, source: &'static str, entry: Entry) -> Answer<()> {
        self.custody.refuse_an_older_log()?;
        let appended = self.custody.on_appended(&entry);
        let (done, synced) = oneshot::channel();
        self.writer.append(source, entry, |outcome| drop(done.send(outcome)));
        let outcome = synced.await.map_err(|_| LogError::WriterStopped)?;
        outcome.map_err(|error| self.custody.explain("write to", &error))?;
        appended(&self.custody);
        Ok(())
    }

    pub(crate) fn is_writing(&self) -> bool {
        self.writer.is_alive()
    }

    /// Signs all records so far, and notes in the log's file how far each store has come.
    pub(crate) async fn sign(&self) {
        let sign = |custody: &Custody| custody.checkpoint().and_then(|_| custody.note_marks());
        if let Err(fault) = self.with_custody(sign).await {
            tracing::error!("{fault}");
        }
    }

    pub(crate) async fn sign_each_minute(self: Arc<Self>) {
        loop {
            tokio::time::sleep(BETWEEN_CHECKPOINTS).await;
            self.sign().await;
            self.custody.log.keep_reserve();
        }
    }
}
