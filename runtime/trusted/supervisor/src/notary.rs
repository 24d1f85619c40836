//! The supervisor's side of the notary: it gives it the state folder, and has it write the log.

use std::fs::{self, File};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use ngari_audit_entry::Entry;
use ngari_channel::{Descriptor, call_through_a_restart};
use ngari_error::{Fault, OrFault};
use ngari_notary_control::{Report, Started, TpmChoice};
use ngari_service::{StateFolder, make_folder};

use crate::SupervisorError;

/// How long a record waits for a notary that is being restarted.
const TIME_TO_RESTART: Duration = Duration::from_secs(15);

pub(crate) struct Notary {
    pub(crate) control: ngari_notary_control::Client,
    state: StateFolder,
    tpm: Option<TpmChoice>,
    /// The state folder's lock. The notary gets a copy, so that the lock outlasts the open log.
    lock: File,
    started: OnceLock<Started>,
    /// The notary's most recent report, which `status` uses while the notary does not answer.
    last_report: Mutex<Option<Report>>,
}

impl Notary {
    /// Locks the state folder, and makes the folders that the notary's sandbox will name.
    pub(crate) fn take_folder(state: &StateFolder, tpm: Option<TpmChoice>) -> Result<Self, Fault> {
        make_folder(&state.0)?;
        let lock = state.lock()?;
        let folder = state.0.display().to_string();
        let is_new = !state.custody().try_exists().cannot(format!("read {folder}"))?;
        if is_new && state.private("approval").exists() {
            return Err(SupervisorError::KeyAndLogAreGone { folder }.into());
        }
        if is_new && state.restoring().0.exists() {
            return Err(SupervisorError::RestoreWasCutShort { folder }.into());
        }
        let notary = Self {
            control: ngari_notary_control::Client::default(),
            state: state.clone(),
            tpm,
            lock,
            started: OnceLock::new(),
            last_report: Mutex::default(),
        };
        let _ = fs::remove_dir_all(state.new_node().0);
        if is_new {
            make_folder(&state.new_node().custody())?;
        }
        make_folder(&state.marks())?;
        make_folder(&state.run())?;
        Ok(notary)
    }

    fn copy_of_the_lock(&self) -> Result<Descriptor, Fault> {
        Ok(Descriptor(self.lock.try_clone().cannot("share the state folder's lock")?.into()))
    }

    /// Makes the node if the folder has none, and has the notary open it.
    pub(crate) async fn start_node(&self) -> Result<(), Fault> {
        let (state, draft) = (&self.state, self.state.new_node());
        if draft.0.exists() {
            self.control.create_node(self.tpm.clone()).await?;
            // Landlock's rule follows the folder, so the notary can still write to it afterwards.
            let put_in_place = || {
                File::open(draft.custody())?.sync_all()?;
                fs::rename(draft.custody(), state.custody())?;
                fs::remove_dir(&draft.0)?;
                File::open(&state.0)?.sync_all()
            };
            put_in_place().cannot(format!("write to {}", state.0.display()))?;
        }
        let started = self.control.start_node(self.copy_of_the_lock()?, self.tpm.clone()).await?;
        self.started.get_or_init(|| started);
        Ok(())
    }

    /// What the notary told of the node as it started. Nothing before that.
    pub(crate) fn started(&self) -> Option<&Started> {
        self.started.get()
    }

    /// For a notary that was started again while the node ran.
    pub(crate) async fn resume(&self) -> Result<(), Fault> {
        let device = self.tpm.as_ref().map(|tpm| tpm.device.clone());
        Ok(self.control.resume(self.copy_of_the_lock()?, device).await?)
    }

    /// For what has already happened, and cannot be held back if the log fails.
    pub(crate) async fn note(&self, entry: Entry) {
        let record = || self.control.record(entry.clone());
        if let Err(error) = call_through_a_restart(TIME_TO_RESTART, record).await {
            tracing::error!("{}", Fault::from(error));
        }
    }

    /// The latest that the notary has given, if it gives none `within` that time.
    pub(crate) async fn report(&self, within: Duration) -> Option<Report> {
        let fresh = tokio::time::timeout(within, self.control.report()).await;
        let mut last = self.last_report.lock().unwrap_or_else(PoisonError::into_inner);
        if let Ok(Ok(report)) = fresh {
            *last = Some(report);
        }
        let from_the_start =
            |it: &Started| Report { identity: it.identity.clone(), warnings: vec![] };
        last.clone().or_else(|| self.started().map(from_the_start))
    }
}

impl Drop for Notary {
    /// A node that could not be made leaves its folder empty, as `ngari restore` needs it.
    fn drop(&mut self) {
        if !self.state.custody().exists() {
            let _ = fs::remove_dir_all(self.state.new_node().0);
            let _ = fs::remove_dir_all(self.state.run());
            let _ = fs::remove_dir(self.state.marks());
        }
    }
}
