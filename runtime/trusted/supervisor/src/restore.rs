//! A restore from the console. The backup helper unpacks beside the state folder, and the two folders
//! change places once the node has stopped.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::time::Duration;

use jiff::Timestamp;
use ngari_error::{Fault, OrFault};
use ngari_service::{StateFolder, make_folder};
use rustix::fs::{CWD, RenameFlags, renameat_with, syncfs};
use tokio::sync::{Mutex, watch};

use crate::{BackupHelper, SupervisorError};

/// How long the node stays up after a restore, for the answer to reach the browser.
const TIME_TO_ANSWER: Duration = Duration::from_secs(1);

pub(crate) struct Restore {
    state: PathBuf,
    draft: PathBuf,
    helper: Mutex<Option<BackupHelper>>,
    /// Once it is true, the draft is a whole node, and nothing discards it.
    is_unpacked: watch::Sender<bool>,
}

impl Restore {
    /// Removes what a restore that was cut short has left, since that holds keys.
    pub(crate) fn beside(state: &StateFolder) -> Self {
        let state = state.0.canonicalize().unwrap_or_else(|_| state.0.clone());
        let draft = state.with_added_extension("restoring");
        let _ = fs::remove_dir_all(&draft);
        Self { state, draft, helper: Mutex::default(), is_unpacked: watch::Sender::new(false) }
    }

    /// Gives an empty folder to unpack into.
    pub(crate) async fn make_draft(&self) -> Result<StateFolder, Fault> {
        if *self.is_unpacked.borrow() {
            return Err(SupervisorError::AlreadyRestored.into());
        }
        self.discard().await;
        make_folder(&self.draft)?;
        let disk_of = |folder: &PathBuf| folder.metadata().map(|it| it.dev()).ok();
        if disk_of(&self.state) != disk_of(&self.draft) {
            return Err(SupervisorError::StateIsItsOwnDisk.into());
        }
        Ok(StateFolder(self.draft.clone()))
    }

    pub(crate) async fn keep_helper(&self, helper: BackupHelper) {
        *self.helper.lock().await = Some(helper);
    }

    pub(crate) async fn discard(&self) {
        let mut helper = self.helper.lock().await;
        if let Some(helper) = helper.take() {
            helper.end().await;
        }
        if !*self.is_unpacked.borrow() {
            let draft = self.draft.clone();
            let _ = tokio::task::spawn_blocking(|| fs::remove_dir_all(draft)).await;
        }
    }

    /// Nothing discards the draft while `last_step` runs, or once it has succeeded.
    pub(crate) async fn finish(
        &self,
        last_step: impl Future<Output = Result<(), Fault>>,
    ) -> Result<(), Fault> {
        let mut helper = self.helper.lock().await;
        helper.take().ok_or(SupervisorError::RestoreWasDiscarded)?.end().await;
        last_step.await?;
        self.is_unpacked.send_replace(true);
        Ok(())
    }

    pub(crate) async fn until_unpacked(&self) {
        let _ = self.is_unpacked.subscribe().wait_for(|it| *it).await;
        tokio::time::sleep(TIME_TO_ANSWER).await;
    }

    /// A crash at any point leaves a whole node in the state folder, and loses neither.
    pub(crate) fn put_in_place(&self) -> Result<(), Fault> {
        let time = Timestamp::now().strftime("%Y%m%dT%H%M%SZ");
        let aside = self.state.with_added_extension(format!("before-{time}"));
        let sync = || io::Result::Ok(syncfs(File::open(&self.state)?)?);
        let exchange = || {
            sync()?;
            fs::rename(&self.draft, &aside)?;
            renameat_with(CWD, &aside, CWD, &self.state, RenameFlags::EXCHANGE)?;
            sync()
        };
        exchange().cannot("put the restored node in place")?;
        tracing::info!("restored; the node that ran here is kept in {}", aside.display());
        Ok(())
    }
}
