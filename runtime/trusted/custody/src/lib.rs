//! The keys and the audit log of a state folder, and all that is done with them.
//!
//! While a node runs, only its notary has custody. Otherwise a command may take it, and the backup
//! helper takes custody of what it has unpacked. Every call here may block.

mod authority;
mod backup;
mod error;
mod folder;
mod keys;
mod log_file;
mod pin;
mod private_ranges;
mod recovery_code;
mod repair;
mod restore;
mod signing;
mod store_marks;

use std::fs::File;
use std::sync::{Arc, Mutex, PoisonError};

use jiff::Timestamp;
use ngari_audit::{Checkpoint, Entry, Error, Log, SUPERVISOR};
use ngari_error::Fault;
use ngari_keys::Keyring;
use ngari_notary_control::{Identity, TpmChoice};
use ngari_service::StateFolder;
use ngari_service::setbacks::Loss;

use error::CustodyError;
pub use error::LogError;
pub use folder::create_node;
pub use keys::recover;
pub use log_file::find_broken_record;
pub use ngari_keys::{RecoveryCode, TpmAccess, in_a_pipe};
pub use repair::{Finding, Report, examine, repair};
pub use restore::{RestoreTarget, Unpacked};
pub use store_marks::FoundStore;

pub struct Custody {
    state: StateFolder,
    pub log: Arc<Log>,
    /// Where the TPM is, if not where the key file says.
    device: Option<String>,
    tpm_access: TpmAccess,
    /// Unlocked at first use, so that the log can be read while the TPM refuses.
    keys: Mutex<Option<Keyring>>,
    /// Apart from the keys, so that `status` never waits for a TPM or a backup.
    identity: Mutex<Option<Identity>>,
    /// Read at first use.
    authority: Mutex<Option<authority::Authority>>,
    /// What the log has lost, if it is an older copy, until that has been treated as a restore.
    log_loss: Mutex<Option<Loss>>,
    unconfirmed_code: Mutex<Option<recovery_code::UnconfirmedCode>>,
    /// When the CA took the place of an earlier one. `status` asks often, and must not wait.
    authority_replaced_at: Mutex<Option<Timestamp>>,
    /// Known once the log has been searched for it.
    has_had_pin: Mutex<Option<bool>>,
    /// Last, so that the lock on the folder outlives the log.
    _lock: File,
}

impl Custody {
    /// Locks and opens the state folder for a command. Fails while a node is running in it.
    pub fn take(state: &StateFolder) -> Result<Self, Fault> {
        Self::open(state, folder::lock_existing(state)?, None, TpmAccess::Direct)
    }

    /// `lock` is the state folder's. `device` is where the TPM is, if not where the key file says.
    pub fn open(
        state: &StateFolder,
        lock: File,
        device: Option<String>,
        tpm_access: TpmAccess,
    ) -> Result<Self, Fault> {
        let log = Arc::new(log_file::open_log(state)?);
        let log_loss = store_marks::loss_of_log(state, &log);
        let log_loss = log_loss.map_err(|error| folder::explain(state, "read", &error))?;
        Ok(Self {
            state: state.clone(),
            log,
            device,
            tpm_access,
            keys: Mutex::default(),
            identity: Mutex::default(),
            authority: Mutex::default(),
            log_loss: Mutex::new(log_loss),
            unconfirmed_code: Mutex::default(),
            authority_replaced_at: Mutex::default(),
            has_had_pin: Mutex::default(),
            _lock: lock,
        })
    }

    /// Unlocks the keys for a running node. If `tpm` is given, they are sealed to it from now on.
    pub fn prepare_to_run(&self, tpm: Option<TpmChoice>) -> Result<(), Fault> {
        let sealed_to = self.tpm().map_err(|cause| match self.log_loss() {
            Some(_) => LogError::OlderThanTheKey { cause }.into(),
            None => cause,
        })?;
        match (tpm, sealed_to) {
            (Some(choice), None) => self.seal(choice)?,
            (Some(TpmChoice { pcrs: Some(given), .. }), Some(sealed)) if given != sealed.pcrs => {
                return Err(CustodyError::OtherPcrs { sealed_to: sealed.pcrs, given }.into());
            }
            _ => {}
        }
        self.log.keep_reserve();
        self.review_authority()
    }

    /// Writing to an older copy of the log would sign a second history under one origin.
    pub fn refuse_an_older_log(&self) -> Result<(), Fault> {
        let path = || self.state.audit_log().display().to_string();
        self.log_loss().map_or(Ok(()), |_| Err(LogError::OlderCopy { path: path() }.into()))
    }

    /// An error of the log's, with its next step.
    pub fn explain(&self, verb: &str, error: &Error) -> Fault {
        folder::explain(&self.state, verb, error)
    }

    pub fn read<T>(&self, read: impl FnOnce(&Log) -> Result<T, Error>) -> Result<T, Fault> {
        read(&self.log).map_err(|error| self.explain("read", &error))
    }

    fn write<T>(&self, write: impl FnOnce(&Log) -> Result<T, Error>) -> Result<T, Fault> {
        self.refuse_an_older_log()?;
        let value = write(&self.log).map_err(|error| self.explain("write to", &error))?;
        self.mark_log();
        Ok(value)
    }

    fn record(&self, entry: Entry) -> Result<(), Fault> {
        let appended = self.on_appended(&entry);
        self.write(|log| log.append(&[(SUPERVISOR, entry.by("owner"))])).map(|()| appended(self))
    }

    fn lock_keys(&self) -> std::sync::MutexGuard<'_, Option<Keyring>> {
        self.keys.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Signs all records so far. It needs the key only if there are new ones.
    pub fn checkpoint(&self) -> Result<Checkpoint, Fault> {
        let standing = self.read(Log::standing)?;
        if standing.checkpoint.size == standing.size {
            return Ok(standing.checkpoint);
        }
        self.with_keys(|keys| self.write(|log| log.checkpoint(keys.secrets.signing_key())))
    }
}
