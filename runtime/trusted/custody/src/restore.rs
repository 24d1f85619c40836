//! Opens a backup in a scratch folder, checks all of it, and only then makes it a node.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use jiff::Timestamp;
use ngari_audit::{Epoch, SUPERVISOR};
use ngari_custody_api::owner_commands::Identity;
use ngari_error::{Fault, OrFault};
use ngari_keys::{Keyring, Place, RecoveryCode};
use ngari_service::StateFolder;
use walkdir::WalkDir;

use crate::Custody;
use crate::folder::{self, RESTORING, make_folder, scratch_in};
use crate::holding::log_mark_file;
use crate::repair::log::ExaminedLog;

/// A backup that is to be opened.
pub struct Source<'a> {
    pub file: &'a Path,
    pub code: &'a RecoveryCode,
    /// Once it is set, reading stops, and what was unpacked is removed.
    pub interrupted: &'a AtomicBool,
}

/// What a backup was found to hold.
pub struct Opened {
    pub node_id: String,
    pub time: Timestamp,
    pub records: u64,
    pub files: u64,
    /// What was broken already when the backup was made.
    pub flaws: Vec<Fault>,
}

fn flaw(what: String) -> Fault {
    Fault::new(what, "It was so when the backup was made. An earlier backup may hold it whole.")
}

fn open(
    source: &Source,
    place: Place,
    draft: &StateFolder,
    wanted: impl Fn(&Path) -> bool,
) -> Result<(Opened, Custody, Keyring), Fault> {
    let identity = source.code.identity();
    let (manifest, files) =
        ngari_backup::unpack(source.file, &identity, &draft.0, wanted, source.interrupted)?;
    let mut keys = Keyring::recover(&draft.keys(), source.code, place)?;
    let found = WalkDir::new(&draft.0).max_depth(2).into_iter().flatten().map(|it| it.into_path());
    let is_store = |path: &PathBuf| {
        !path.starts_with(draft.vault()) && path.extension().is_some_and(|it| it == "redb")
    };
    let damaged = found.filter(is_store).filter(|store| ngari_store::check(store).is_err());
    let name = |path: PathBuf| path.strip_prefix(&draft.0).unwrap_or(&path).display().to_string();
    let mut flaws: Vec<_> = damaged.map(|it| flaw(format!("{} is damaged", name(it)))).collect();

    if ngari_store::check(&draft.audit_log()).is_err() {
        ExaminedLog::of(draft)?.mend(draft, &mut keys)?;
        // The restore starts an epoch in any case.
        let _ = fs::remove_file(log_mark_file(draft).0);
    }
    let custody = Custody::take(draft)?;
    let keys = custody.matched(keys)?;
    let verdict = custody.read(|log| log.verify(Some(&manifest.checkpoint)))?;
    flaws.extend(verdict.broken.map(|broken| {
        flaw(format!("the audit log is broken at record {}: {}", broken.seq, broken.reason))
    }));
    let (node_id, records) = (custody.identity()?.node_id, verdict.records);
    Ok((Opened { node_id, time: manifest.time, records, files, flaws }, custody, keys))
}

/// Reads every byte. Only the stores are unpacked, into a temporary folder.
pub fn verify_backup(source: &Source) -> Result<Opened, Fault> {
    let scratch = scratch_in(&std::env::temp_dir())?;
    let draft = StateFolder(scratch.path().into());
    let is_plain =
        |path: &Path| path.starts_with(draft.vault()) || path.starts_with(draft.maildir());
    Ok(open(source, Place::AsBefore, &draft, |name| !is_plain(&draft.0.join(name)))?.0)
}

/// What was broken before the backup stays broken, and the owner still gets the rest back.
pub fn restore(
    source: &Source,
    place: Place,
    state: &StateFolder,
) -> Result<(Opened, Identity, Epoch), Fault> {
    let ignored = |entry: &fs::DirEntry| {
        [RESTORING, "lost+found"].map(Some).contains(&entry.file_name().to_str())
    };
    if state.0.read_dir().is_ok_and(|entries| !entries.flatten().all(|entry| ignored(&entry))) {
        return Err(Fault::new(
            format!("{} is not empty, and a restore replaces nothing", state.0.display()),
            "Stop its node and move that folder aside, or name a new one with --state.",
        ));
    }
    let new_folders: Vec<&Path> = state.0.ancestors().take_while(|it| !it.exists()).collect();
    make_folder(&state.0)?;
    let _lock = folder::lock(state)?;
    // Inside the state folder, which may be a disk of its own.
    let draft = StateFolder(state.0.join(RESTORING));
    let _ = fs::remove_dir_all(&draft.0);
    let outcome = restore_through(&draft, source, place, state);
    let _ = fs::remove_dir_all(&draft.0);
    if outcome.is_err() {
        let _ = new_folders.into_iter().try_for_each(fs::remove_dir);
    }
    outcome
}

fn restore_through(
    draft: &StateFolder,
    source: &Source,
    place: Place,
    state: &StateFolder,
) -> Result<(Opened, Identity, Epoch), Fault> {
    make_folder(&draft.0)?;
    let (opened, custody, keys) = open(source, place, draft, |_| true)?;
    let epoch = custody.write(|log| log.start_epoch(keys.secrets.signing_key()))?;
    let identity = custody.adopt(keys)?;
    drop(custody);

    // No node starts until the key and the log are there, so they go last.
    let put_in_place = || {
        let bring = |name: &Path| fs::rename(draft.0.join(name), state.0.join(name));
        for entry in draft.0.read_dir()?.collect::<Result<Vec<_>, _>>()? {
            if entry.file_name() != SUPERVISOR {
                bring(entry.file_name().as_ref())?;
            }
        }
        rustix::fs::syncfs(File::open(&state.0)?)?;
        bring(SUPERVISOR.as_ref())?;
        File::open(&state.0)?.sync_all()
    };
    put_in_place().cannot(format!("write to {}", state.0.display()))?;
    Ok((opened, identity, epoch))
}
