//! The one file that holds the keys. It is only ever replaced whole.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::Path;

use age::pq::Recipient;
use ngari_error::{Fault, OrFault};
use ngari_notary_control::{KeyPlace, Tpm};
use serde::{Deserialize, Serialize};
use zeroize::Zeroizing;

use crate::{KeyError, RecoveryCode, Secrets, TpmAccess};

const FORMAT: u32 = 1;

#[derive(Clone)]
pub struct Keyring {
    pub secrets: Secrets,
    /// Without one, the file holds the keys in the clear.
    pub tpm: Option<Tpm>,
    /// What `systemd-creds` said when it sealed them.
    pub tpm_warning: Option<String>,
    /// The public half of the recovery code. The code itself is never stored.
    pub recovery: Option<Recipient>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    kept: KeyStorage,
    recovery: Option<Recovery>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum KeyStorage {
    File(Zeroizing<String>),
    Tpm { tpm: Tpm, sealed: String, warning: Option<String> },
}

#[derive(Serialize, Deserialize)]
struct Recovery {
    recipient: String,
    #[serde(with = "hex")]
    copy: Vec<u8>,
}

#[derive(Deserialize)]
struct Versioned {
    format: u32,
}

fn damaged(path: &Path) -> Fault {
    KeyError::Damaged { path: path.display().to_string() }.into()
}

impl Stored {
    fn read(path: &Path) -> Result<Self, Fault> {
        let name = || path.display().to_string();
        let metadata = fs::metadata(path)
            .map_err(|error| KeyError::Unreadable { path: name(), cause: error.to_string() })?;
        if metadata.permissions().mode() & 0o077 != 0 {
            return Err(KeyError::Exposed { path: name() }.into());
        }
        let bytes = Zeroizing::new(fs::read(path).cannot(format!("read {}", path.display()))?);
        match serde_json::from_slice(&bytes).map_err(|_| damaged(path))? {
            Versioned { format: FORMAT } => {
                serde_json::from_slice(&bytes).map_err(|_| damaged(path))
            }
            Versioned { format } => {
                Err(KeyError::NewerFormat { path: name(), found: format, known: FORMAT }.into())
            }
        }
    }

    fn keyring(&self, path: &Path, bytes: &[u8], tpm: Option<Tpm>) -> Result<Keyring, Fault> {
        let recovery = self.recovery.as_ref().map(|recovery| recovery.recipient.parse());
        Ok(Keyring {
            secrets: Secrets::from_bytes(bytes).ok_or_else(|| damaged(path))?,
            recovery: recovery.transpose().map_err(|_| damaged(path))?,
            tpm,
            tpm_warning: None,
        })
    }
}

impl Keyring {
    pub fn generate(tpm: Option<Tpm>) -> io::Result<Self> {
        Ok(Self { secrets: Secrets::generate()?, tpm, tpm_warning: None, recovery: None })
    }

    /// `device` is where the TPM is now, if it has moved. A sealed key opens in no other way.
    pub fn unlock(path: &Path, device: Option<&str>, access: &TpmAccess) -> Result<Self, Fault> {
        let stored = Stored::read(path)?;
        match &stored.kept {
            KeyStorage::File(text) => {
                let bytes = Zeroizing::new(hex::decode(text).map_err(|_| damaged(path))?);
                stored.keyring(path, &bytes, None)
            }
            KeyStorage::Tpm { tpm, sealed, warning } => {
                let tpm = Tpm { device: device.unwrap_or(&tpm.device).into(), ..tpm.clone() };
                let opened = access.unseal(&tpm, sealed).map_err(|error| {
                    KeyError::NotReleased { device: tpm.device.clone(), cause: error.to_string() }
                })?;
                let keys = stored.keyring(path, &opened.bytes, Some(tpm))?;
                Ok(Self { tpm_warning: warning.clone(), ..keys })
            }
        }
    }

    /// Needs no TPM, and changes nothing until it is saved.
    pub fn recover(path: &Path, code: &RecoveryCode, place: KeyPlace) -> Result<Self, Fault> {
        let stored = Stored::read(path)?;
        let recovery = stored.recovery.as_ref().ok_or(KeyError::NoRecoveryCode)?;
        let bytes = age::decrypt(&code.identity(), &recovery.copy)
            .map_err(|_| KeyError::WrongRecoveryCode)?;
        let before = match &stored.kept {
            KeyStorage::Tpm { tpm, .. } => Some(tpm),
            KeyStorage::File(_) => None,
        };
        let tpm = match place {
            KeyPlace::Tpm(choice) => Some(choice.after(before)),
            KeyPlace::AsBefore => before.cloned(),
            KeyPlace::File => None,
        };
        stored.keyring(path, &Zeroizing::new(bytes), tpm)
    }

    pub fn save(&mut self, path: &Path, access: &TpmAccess) -> Result<(), Fault> {
        let bytes = self.secrets.to_bytes();
        let kept = match self.tpm.clone() {
            None => KeyStorage::File(Zeroizing::new(hex::encode(&*bytes))),
            Some(tpm) => {
                let (sealed, warning) = access.seal(&tpm, &bytes).map_err(|error| {
                    KeyError::NotSealed { device: tpm.device.clone(), cause: error.to_string() }
                })?;
                self.tpm_warning.clone_from(&warning);
                KeyStorage::Tpm { tpm, sealed, warning }
            }
        };
        let write = || {
            let recovery = self.recovery.as_ref().map(|recipient| {
                let copy = age::encrypt(recipient, &bytes).map_err(io::Error::other)?;
                io::Result::Ok(Recovery { recipient: recipient.to_string(), copy })
            });
            let mut json = Zeroizing::new(Vec::with_capacity(32 << 10));
            let stored = Stored { format: FORMAT, kept, recovery: recovery.transpose()? };
            serde_json::to_writer(&mut *json, &stored)?;

            // Always the same name, so that what a crash leaves there is gone after the next save.
            let draft = path.with_extension("new");
            let mut file =
                File::options().write(true).create(true).truncate(true).mode(0o600).open(&draft)?;
            file.write_all(&json)?;
            file.sync_all()?;
            fs::rename(draft, path)?;
            File::open(path.parent().unwrap_or(Path::new(".")))?.sync_all()
        };
        write().cannot(format!("write {}", path.display()))
    }
}
