//! What only the supervisor holds: the state folder's lock, the keys and the audit log.
//!
//! Every call here may block. While no node runs, a command takes custody in its place.

mod authority;
mod backup;
mod folder;
mod holding;
mod keys;
mod log_file;
mod pin;
mod private_ranges;
mod recovery_code;
mod repair;
mod restore;
mod signing;

use std::fs::File;
use std::sync::{Arc, Mutex, PoisonError};

use ngari_audit::{Checkpoint, Entry, Error, Log, SUPERVISOR};
use ngari_custody_api::owner_commands::Identity;
use ngari_error::{Fault, OrFault};
use ngari_keys::Keyring;
use ngari_service::StateFolder;
use ngari_service::setbacks::{Loss, repair_advice};

pub use folder::make_folder;
pub use holding::{FoundStore, History};
pub use keys::recover;
pub use log_file::find_broken_record;
pub use ngari_keys::{Place, RecoveryCode, TpmChoice};
pub use repair::{Finding, Report, examine, repair};
pub use restore::{Opened, Source, restore, verify_backup};

pub struct Custody {
    state: StateFolder,
    pub log: Arc<Log>,
    /// Where the TPM is, if not where the key file says.
    device: Option<String>,
    /// Unlocked at first use, so that the log can be read while the TPM refuses.
    keys: Mutex<Option<Keyring>>,
    /// Apart from the keys, so that `status` never waits for a TPM or a backup.
    identity: Mutex<Option<Identity>>,
    /// Read at first use.
    authority: Mutex<Option<authority::Authority>>,
    /// What the log has lost, if it is an older copy, until that has been treated as a restore.
    log_loss: Mutex<Option<Loss>>,
    unconfirmed_code: Mutex<Option<recovery_code::UnconfirmedCode>>,
    /// Last, so that the lock on the folder outlives the log.
    _lock: File,
}

impl Custody {
    /// Of a node that exists.
    pub fn take(state: &StateFolder) -> Result<Self, Fault> {
        Self::under(folder::lock_existing(state)?, state)
    }

    /// For a node that is to run: makes it if the folder has none, and unlocks its keys. With a
    /// TPM, they are sealed to it from now on.
    pub fn take_to_run(state: &StateFolder, tpm: Option<TpmChoice>) -> Result<Self, Fault> {
        make_folder(&state.0)?;
        let lock = folder::lock(state)?;
        if !state.private(SUPERVISOR).try_exists().cannot(format!("read {}", state.0.display()))? {
            folder::create_node(state, tpm.clone().map(|tpm| tpm.after(None)))?;
        }
        let device = tpm.as_ref().map(|tpm| tpm.device.clone());
        let custody = Self { device, ..Self::under(lock, state)? };
        // An older log may not know the node's present key.
        let sealed_to = custody.tpm().map_err(|fault| match custody.log_loss() {
            Some(_) => Fault::new(fault.message, repair_advice(false)),
            None => fault,
        })?;
        match (tpm, sealed_to) {
            (Some(choice), None) => custody.seal(choice)?,
            (Some(TpmChoice { pcrs: Some(pcrs), .. }), Some(sealed)) if pcrs != sealed.pcrs => {
                return Err(Fault::new(
                    format!("the node key is sealed to PCRs {}, and not to {pcrs}", sealed.pcrs),
                    "Leave --pcrs out, or change them with `ngari key seal`.",
                ));
            }
            _ => {}
        }
        custody.replace_unlimited_authority()?;
        Ok(custody)
    }

    fn under(lock: File, state: &StateFolder) -> Result<Self, Fault> {
        let (state, log) = (state.clone(), Arc::new(log_file::open_log(state)?));
        let log_loss = holding::loss_of_log(&state, &log);
        let log_loss =
            Mutex::new(log_loss.map_err(|error| folder::explain(&state, "read", &error))?);
        let (keys, identity, authority, unconfirmed_code) = Default::default();
        Ok(Self {
            state,
            log,
            device: None,
            keys,
            identity,
            authority,
            log_loss,
            unconfirmed_code,
            _lock: lock,
        })
    }

    /// An error of the log's, with its next step.
    pub fn explain(&self, verb: &str, error: &Error) -> Fault {
        folder::explain(&self.state, verb, error)
    }

    pub fn read<T>(&self, read: impl FnOnce(&Log) -> Result<T, Error>) -> Result<T, Fault> {
        read(&self.log).map_err(|error| self.explain("read", &error))
    }

    fn write<T>(&self, write: impl FnOnce(&Log) -> Result<T, Error>) -> Result<T, Fault> {
        // It would sign a second history under one origin.
        if self.log_loss().is_some() {
            return Err(Fault::new(
                format!("the audit log at {} is an older copy", self.state.audit_log().display()),
                "Run `ngari repair`, which treats that as a restore.",
            ));
        }
        let value = write(&self.log).map_err(|error| self.explain("write to", &error))?;
        self.mark_log();
        Ok(value)
    }

    fn record(&self, entry: Entry) -> Result<(), Fault> {
        self.write(|log| log.append(&[(SUPERVISOR, entry.by("owner"))]))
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
