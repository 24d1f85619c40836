//! What the services may ask of custody. Each request is stamped with the socket that it came on.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use ngari_audit::{Checkpoint, Entry, SUPERVISOR, Writer};
use ngari_channel::Answer;
use ngari_custody::Custody;
use ngari_custody_api::{checkpoint_copies, log, secrets};
use ngari_error::{Fault, OrFault};
use ngari_service::ServiceName;
use tokio::sync::oneshot;

use crate::Supervisor;

pub(crate) struct AuditLog {
    writer: Writer,
    pub(crate) custody: Arc<Custody>,
}

/// On another thread, so that the supervisor never waits on a disk or a TPM.
pub(crate) async fn aside<T: Send + 'static>(
    custody: &Arc<Custody>,
    work: impl FnOnce(&Custody) -> Answer<T> + Send + 'static,
) -> Answer<T> {
    let custody = custody.clone();
    tokio::task::spawn_blocking(move || work(&custody)).await.cannot("finish the work")?
}

impl AuditLog {
    pub(crate) fn start(custody: Custody) -> Result<Self, Fault> {
        let writer = Writer::start(custody.log.clone()).cannot("start the audit log's writer")?;
        Ok(Self { writer, custody: Arc::new(custody) })
    }

    pub(crate) async fn record(&self, source: &'static str, entry: Entry) -> Result<(), Fault> {
        let (done, synced) = oneshot::channel();
        self.writer.append(source, entry, |outcome| drop(done.send(outcome)));
        match synced.await {
            Ok(Ok(())) => {
                self.custody.mark_log();
                Ok(())
            }
            Ok(Err(error)) => Err(self.custody.explain("write to", &error)),
            Err(_) => Err(Fault::new("the audit log's writer has stopped", "Restart the node.")),
        }
    }

    pub(crate) fn is_writing(&self) -> bool {
        self.writer.is_alive()
    }

    /// For what has already happened, and cannot be held back if the log fails.
    pub(crate) async fn note(&self, entry: Entry) {
        if let Err(fault) = self.record(SUPERVISOR, entry).await {
            tracing::error!("{fault}");
        }
    }

    /// Also notes in the log's file how far each store has come.
    pub(crate) async fn sign(&self) {
        let sign = |custody: &Custody| custody.checkpoint().and_then(|_| custody.note_marks());
        if let Err(fault) = aside(&self.custody, sign).await {
            tracing::error!("{fault}");
        }
    }
}

/// One service's way to the supervisor.
pub(crate) struct ServiceCaller(pub(crate) Arc<Supervisor>, pub(crate) ServiceName);

impl log::Serve for ServiceCaller {
    async fn append(&self, entry: Entry) -> Answer<()> {
        self.0.log.record(self.1.as_str(), entry).await
    }

    async fn checkpoint(&self) -> Answer<Checkpoint> {
        aside(&self.0.log.custody, Custody::checkpoint).await
    }
}

impl secrets::Serve for ServiceCaller {
    async fn encrypt(&self, secret: String) -> Answer<String> {
        let holder = self.1.as_str();
        aside(&self.0.log.custody, move |custody| custody.encrypt(holder, &secret)).await
    }

    async fn decrypt(&self, encrypted: String) -> Answer<String> {
        let holder = self.1.as_str();
        aside(&self.0.log.custody, move |custody| custody.decrypt(holder, &encrypted)).await
    }
}

impl checkpoint_copies::Serve for ServiceCaller {
    /// It makes no folder, since a missing one may be a disk that is not plugged in.
    async fn copy_checkpoint(&self, folder: PathBuf) -> Answer<()> {
        let state = self.0.setup.state.0.clone();
        let copy = move |custody: &Custody| {
            if folder
                .canonicalize()
                .is_ok_and(|it| state.canonicalize().is_ok_and(|own| it.starts_with(own)))
            {
                return Err(Fault::new(
                    "it leads into the state folder",
                    "Name one on another disk.",
                ));
            }
            let checkpoint = custody.checkpoint()?;
            let name =
                format!("{}-{}.checkpoint", checkpoint.origin.replace('/', "-"), checkpoint.size);
            let write = || {
                let mut file = tempfile::NamedTempFile::new_in(&folder)?;
                write!(file, "{checkpoint}")?;
                file.as_file().sync_all()?;
                file.persist_noclobber(folder.join(name))?;
                File::open(&folder)?.sync_all()
            };
            write().cannot(format!("copy a checkpoint to {}", folder.display()))
        };
        aside(&self.0.log.custody, copy).await
    }
}
