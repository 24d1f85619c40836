//! The audit log as the services reach it. Each record is stamped with the socket that it came on.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ngari_audit::{Entry, Error, Log, Page, Verdict, Writer};
use ngari_channel::{Answer, Fault, OrFault};
use ngari_messages::{ServiceName, log, log_reader};
use tokio::sync::oneshot;

use crate::Supervisor;

pub(crate) const SUPERVISOR: &str = "supervisor";

pub(crate) struct AuditLog {
    writer: Writer,
    log: Arc<Log>,
    path: PathBuf,
}

impl AuditLog {
    pub(crate) fn start(log: Log, path: PathBuf) -> Result<Self, Fault> {
        let log = Arc::new(log);
        let writer = Writer::start(log.clone()).cannot("start the audit log's writer")?;
        Ok(Self { writer, log, path })
    }

    pub(crate) async fn record(&self, source: &'static str, entry: Entry) -> Result<(), Fault> {
        let (done, synced) = oneshot::channel();
        self.writer.append(source, entry, |outcome| drop(done.send(outcome)));
        match synced.await {
            Ok(outcome) => outcome.map_err(|error| failure("write to", &self.path, &error)),
            Err(_) => Err(Fault::new("the audit log's writer has stopped", "Restart the node.")),
        }
    }

    /// For what has already happened, and cannot be held back if the log fails.
    pub(crate) async fn note(&self, entry: Entry) {
        if let Err(fault) = self.record(SUPERVISOR, entry).await {
            tracing::error!("{fault}");
        }
    }

    async fn read<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Log) -> Result<T, Error> + Send + 'static,
    ) -> Answer<T> {
        let log = self.log.clone();
        let outcome = tokio::task::spawn_blocking(move || read(&log)).await;
        outcome.cannot("read the audit log")?.map_err(|error| read_failure(&self.path, &error))
    }
}

pub(crate) fn read_failure(path: &Path, error: &Error) -> Fault {
    failure("read", path, error)
}

pub(crate) fn failure(verb: &str, path: &Path, error: &Error) -> Fault {
    let doing = format!("{verb} the audit log at {}", path.display());
    let next_step = match error {
        Error::Io(error) => return Fault::io(doing, error),
        Error::Format(_) => "Run the release of ngari that wrote it, or a later one.",
        Error::Damaged(_) => "Keep a copy of the file, and restore it from a backup.",
    };
    Fault::new(format!("cannot {doing}: {error}"), next_step)
}

/// One service's way into the log.
pub(crate) struct Speaker(pub(crate) Arc<Supervisor>, pub(crate) ServiceName);

impl log::Serve for Speaker {
    async fn append(&self, entry: Entry) -> Answer<()> {
        self.0.log.record(self.1.as_str(), entry).await
    }
}

impl log_reader::Serve for Supervisor {
    async fn page(&self, from: Option<u64>, count: u64) -> Answer<Page> {
        self.log.read(move |log| log.page(from, count.min(log_reader::PAGE))).await
    }

    async fn verify(&self) -> Answer<Verdict> {
        self.log.read(Log::verify).await
    }
}
