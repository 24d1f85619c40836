//! Checks an unpacked backup and makes it a node, and then moves that node into a state folder.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use ngari_backup_api::{Manifest, Opened, RestoredNode};
use ngari_error::{Fault, OrFault};
use ngari_keys::{Keyring, RecoveryCode, TpmAccess};
use ngari_notary_control::KeyPlace;
use ngari_service::{StateFolder, make_folder};
use walkdir::WalkDir;

use crate::error::RepairError;
use crate::repair::log::ExaminedLog;
use crate::store_marks::log_mark_file;
use crate::{Custody, folder};

/// A backup that has been unpacked and checked. Its files may be anyone's making, so only the confined
/// backup helper opens them.
pub struct Unpacked {
    pub opened: Opened,
    custody: Custody,
    keys: Keyring,
}

impl Unpacked {
    /// What was broken before the backup stays broken, and the owner still gets the rest back.
    pub fn check(
        draft: &StateFolder,
        (manifest, files): (Manifest, u64),
        code: &RecoveryCode,
        place: KeyPlace,
        tpm_access: TpmAccess,
    ) -> Result<Self, Fault> {
        let mut keys = Keyring::recover(&draft.keys(), code, place)?;
        let mut flaws = damaged_stores(draft);
        if ngari_store::check(&draft.audit_log()).is_err() {
            ExaminedLog::of(draft)?.mend(draft, &mut keys)?;
            // The restore starts an epoch in any case.
            let _ = fs::remove_file(log_mark_file(draft).0);
        }
        let custody = Custody::open(draft, folder::lock_existing(draft)?, None, tpm_access)?;
        let keys = custody.matched(keys)?;
        let verdict = custody.read(|log| log.verify(Some(&manifest.checkpoint)))?;
        if let Some(broken) = verdict.broken {
            let flaw = RepairError::BrokenLogInBackup { record: broken.seq, reason: broken.reason };
            flaws.push(flaw.into());
        }
        let (node_id, records) = (custody.identity()?.node_id, verdict.records);
        let opened = Opened { node_id, time: manifest.time, records, files, flaws };
        Ok(Self { opened, custody, keys })
    }

    /// Starts an epoch, which voids whatever may have been spent or revoked since the backup.
    pub fn into_node(self, replaces_a_pin: bool) -> Result<RestoredNode, Fault> {
        let Self { opened, custody, keys } = self;
        let epoch = custody.write(|log| log.start_epoch(keys.secrets.signing_key()))?;
        let identity = custody.adopt(keys)?;
        // The backup may be from before the first PIN. It must not open the command line again.
        if replaces_a_pin {
            custody.note_pin_lost()?;
        }
        let has_had_pin = custody.has_had_pin().unwrap_or(true);
        Ok(RestoredNode { opened, identity, epoch, has_had_pin })
    }
}

fn damaged_stores(draft: &StateFolder) -> Vec<Fault> {
    let mut flaws = Vec::new();
    for entry in WalkDir::new(&draft.0).max_depth(2).into_iter().flatten() {
        let path = entry.path();
        let is_a_store =
            !path.starts_with(draft.vault()) && path.extension().is_some_and(|it| it == "redb");
        if is_a_store && ngari_store::check(path).is_err() {
            let store = path.strip_prefix(&draft.0).unwrap_or(path).display().to_string();
            flaws.push(RepairError::DamagedStoreInBackup { store }.into());
        }
    }
    flaws
}

/// An empty state folder, locked for `ngari restore`. Dropping it removes what is still in its
/// [`draft`](Self::draft), and the folders that were made for it if they are empty.
pub struct RestoreTarget {
    state: StateFolder,
    made_folders: Vec<PathBuf>,
    _lock: File,
}

impl RestoreTarget {
    pub fn prepare(state: &StateFolder) -> Result<Self, Fault> {
        let draft = state.restoring();
        let is_ignored = |path: PathBuf| path == draft.0 || path.ends_with("lost+found");
        let mut entries = state.0.read_dir().into_iter().flatten().flatten();
        if !entries.all(|entry| is_ignored(entry.path())) {
            let folder = state.0.display().to_string();
            return Err(RepairError::FolderNotEmpty { folder }.into());
        }
        let missing = state.0.ancestors().take_while(|folder| !folder.exists());
        let made_folders = missing.map(Path::to_owned).collect();
        make_folder(&state.0)?;
        let target = Self { state: state.clone(), made_folders, _lock: state.lock()? };
        let _ = fs::remove_dir_all(&draft.0);
        make_folder(&draft.0)?;
        Ok(target)
    }

    /// Where the backup is to be unpacked.
    pub fn draft(&self) -> StateFolder {
        self.state.restoring()
    }

    /// No node starts until the keys and the log are there, so they go last.
    pub fn put_in_place(self) -> Result<(), Fault> {
        let (draft, state) = (self.draft(), &self.state);
        let move_all = || {
            for entry in draft.0.read_dir()?.collect::<Result<Vec<_>, _>>()? {
                if entry.path() != draft.custody() {
                    fs::rename(entry.path(), state.0.join(entry.file_name()))?;
                }
            }
            rustix::fs::syncfs(File::open(&state.0)?)?;
            fs::rename(draft.custody(), state.custody())?;
            File::open(&state.0)?.sync_all()
        };
        move_all().cannot(format!("write to {}", state.0.display()))
    }
}

impl Drop for RestoreTarget {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(self.draft().0);
        let _ = self.made_folders.iter().try_for_each(fs::remove_dir);
    }
}
