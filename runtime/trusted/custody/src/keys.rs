//! What is done with the keys. Each change is logged first.

use std::sync::PoisonError;

use ngari_audit::{Checkpoint, Log, Value};
use ngari_error::{Fault, OrFault};
use ngari_events::AuditEvent;
use ngari_keys::{KeyError, Keyring, RecoveryCode, TpmAccess};
use ngari_notary_control::{Identity, KeyPlace, Tpm, TpmChoice};
use ngari_service::StateFolder;

use crate::error::CustodyError;
use crate::{Custody, folder};

impl Custody {
    /// Only keys that the log names are the node's.
    pub(crate) fn matched(&self, mut keys: Keyring) -> Result<Keyring, Fault> {
        let lineage = self.read(Log::standing)?.keys;
        if !keys.secrets.settle_on(lineage.current_key().0) {
            return Err(
                KeyError::NotInTheLog { path: self.state.keys().display().to_string() }.into()
            );
        }
        *self.identity.lock().unwrap_or_else(PoisonError::into_inner) = Some(Identity {
            node_id: lineage.node_id(),
            public_key: lineage.current_key().pem(),
            first_public_key: lineage.first_key.pem(),
            verifier_key: Checkpoint::verifier_key(&lineage),
            key_storage: match &keys.tpm {
                Some(Tpm { device, pcrs }) => format!("sealed to the TPM at {device}, PCRs {pcrs}"),
                None => "an owner-only file, not protected by a TPM".into(),
            },
            sealed: keys.tpm.is_some(),
            tpm_warning: keys
                .tpm_warning
                .as_ref()
                .map(|said| format!("systemd-creds says: {said}")),
            has_recovery_code: keys.recovery.is_some(),
        });
        Ok(keys)
    }

    pub(crate) fn unlock(&self) -> Result<Keyring, Fault> {
        self.matched(Keyring::unlock(&self.state.keys(), self.device.as_deref(), &self.tpm_access)?)
    }

    pub(crate) fn with_keys<T>(
        &self,
        work: impl FnOnce(&mut Keyring) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        match &mut *self.lock_keys() {
            Some(keys) => work(keys),
            locked => work(locked.insert(self.unlock()?)),
        }
    }

    /// The keys in use change only once the file has.
    pub(crate) fn change_keys<T>(
        &self,
        change: impl FnOnce(&mut Keyring) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.with_keys(|held| {
            let mut keys = held.clone();
            let value = change(&mut keys)?;
            keys.save(&self.state.keys(), &self.tpm_access)?;
            *held = self.matched(keys)?;
            Ok(value)
        })
    }

    /// It does not wait once the keys have been unlocked.
    pub fn identity(&self) -> Result<Identity, Fault> {
        let known = || self.identity.lock().unwrap_or_else(PoisonError::into_inner).clone();
        match known() {
            Some(identity) => Ok(identity),
            None => self.with_keys(|_| Ok(())).and_then(|()| self.identity()),
        }
    }

    /// Both keys are on the disk before the log names the new one, so a crash at any point leaves
    /// the node with the key that its log names.
    pub fn rotate(&self) -> Result<(), Fault> {
        self.with_keys(|held| {
            let mut keys = held.clone();
            let next = keys.secrets.begin_rotation().cannot("draw a key")?;
            keys.save(&self.state.keys(), &self.tpm_access)?;
            let logged = self.write(|log| log.rotate(keys.secrets.signing_key(), &next));
            *held = self.matched(keys)?;
            // If this fails, the file merely keeps the other key too.
            let _ = held.save(&self.state.keys(), &self.tpm_access);
            logged
        })
    }

    pub fn seal(&self, choice: TpmChoice) -> Result<(), Fault> {
        self.change_keys(|keys| {
            let tpm = choice.after(keys.tpm.as_ref());
            let tpm = keys.tpm.insert(tpm);
            self.record(AuditEvent::KeySealRequested.entry().with("pcrs", Value::public(&tpm.pcrs)))
        })?;
        self.record(AuditEvent::KeySealed.entry())
    }

    /// The one that the keys are sealed to.
    pub fn tpm(&self) -> Result<Option<Tpm>, Fault> {
        self.with_keys(|keys| Ok(keys.tpm.clone()))
    }

    /// Encrypts a secret for `holder` to keep in its store. The key never leaves this process.
    pub fn encrypt(&self, holder: &str, secret: &str) -> Result<String, Fault> {
        self.with_keys(|keys| keys.secrets.encrypt(holder, secret).cannot("encrypt the secret"))
    }

    pub fn decrypt(&self, holder: &str, encrypted: &str) -> Result<String, Fault> {
        let damaged = || CustodyError::DamagedPassword.into();
        self.with_keys(|keys| keys.secrets.decrypt(holder, encrypted).ok_or_else(damaged))
    }

    /// Saves keys that a recovery code has opened, and logs where they are kept now.
    pub(crate) fn adopt(&self, keys: Keyring) -> Result<Identity, Fault> {
        let mut keys = self.matched(keys)?;
        keys.save(&self.state.keys(), &self.tpm_access)?;
        let kept = if keys.tpm.is_some() { "tpm" } else { "file" };
        *self.lock_keys() = Some(self.matched(keys)?);
        self.record(AuditEvent::KeyRecovered.entry().with("kept", Value::public(kept)))?;
        self.checkpoint()?;
        self.identity()
    }
}

/// Recovers the keys with the recovery code, for a node whose TPM refuses to unseal them. A wrong
/// code changes nothing: the log is not even opened.
pub fn recover(
    state: &StateFolder,
    code: &RecoveryCode,
    place: KeyPlace,
) -> Result<Identity, Fault> {
    let lock = folder::lock_existing(state)?;
    let keys = Keyring::recover(&state.keys(), code, place)?;
    Custody::open(state, lock, None, TpmAccess::Direct)?.adopt(keys)
}
