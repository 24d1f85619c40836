//! Takes possession of a state folder, and makes a new node in one.

use std::fs::{self, DirBuilder, File, Permissions, TryLockError};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::Path;

use ngari_audit::{Error, Log, SUPERVISOR};
use ngari_error::{Fault, OrFault};
use ngari_keys::{Keyring, Tpm};
use ngari_service::StateFolder;
use ngari_service::setbacks::repair_advice;
use tempfile::TempDir;

const RESTORE: &str = "Keep a copy of the state folder, and use `ngari restore` with a backup.";

/// Where a restore unpacks, inside the state folder.
pub(crate) const RESTORING: &str = ".restoring";

pub fn make_folder(path: &Path) -> Result<(), Fault> {
    let made = DirBuilder::new().recursive(true).mode(0o700).create(path);
    made.cannot(format!("make the folder {}", path.display()))
}

/// The kernel frees the lock however its holder ends, so there is never a stale one.
pub(crate) fn lock(state: &StateFolder) -> Result<File, Fault> {
    let doing = format!("lock {}", state.0.display());
    let folder = File::open(&state.0).cannot(&doing)?;
    match folder.try_lock() {
        Ok(()) => Ok(folder),
        Err(TryLockError::Error(error)) => Err(Fault::io(doing, &error)),
        Err(TryLockError::WouldBlock) => Err(Fault::new(
            format!("the state folder {} is in use by another node or command", state.0.display()),
            "Wait for the command or stop the node (`ngari status` shows it), or choose another \
             folder with --state.",
        )),
    }
}

pub(crate) fn lock_existing(state: &StateFolder) -> Result<File, Fault> {
    if !state.private(SUPERVISOR).exists() {
        return Err(Fault::new(
            format!("there is no audit log in {}", state.0.display()),
            "Name the node's folder with --state, or start a new node with `ngari run`.",
        ));
    }
    lock(state)
}

/// For the account alone. It is removed, with all in it, when it is dropped.
pub(crate) fn scratch_in(folder: &Path) -> Result<TempDir, Fault> {
    let mut builder = tempfile::Builder::new();
    let made =
        builder.prefix(".ngari-").permissions(Permissions::from_mode(0o700)).tempdir_in(folder);
    made.cannot(format!("write to {}", folder.display()))
}

/// Key and log appear together or not at all. So where one is missing later, it has been lost.
pub(crate) fn create_node(state: &StateFolder, tpm: Option<Tpm>) -> Result<(), Fault> {
    // A node with a history never gets a new key silently: it would be another node.
    if state.private("approval").exists() {
        let message = format!("{} holds a node's data but not its key and log", state.0.display());
        return Err(Fault::new(message, RESTORE));
    }
    if state.0.join(RESTORING).exists() {
        let message = format!("a restore into {} was cut short", state.0.display());
        return Err(Fault::new(message, "Run `ngari restore` again."));
    }
    let scratch = scratch_in(&state.0)?;
    let draft = StateFolder(scratch.path().into());
    make_folder(&draft.private(SUPERVISOR))?;
    let mut keys = Keyring::generate(tpm).cannot("draw a key")?;
    keys.save(&draft.keys())?;
    Log::create(&draft.audit_log(), keys.secrets.signing_key())
        .map_err(|error| explain(state, "make", &error))?;
    let put_in_place = || {
        File::open(draft.private(SUPERVISOR))?.sync_all()?;
        fs::rename(draft.private(SUPERVISOR), state.private(SUPERVISOR))?;
        File::open(&state.0)?.sync_all()
    };
    put_in_place().cannot(format!("write to {}", state.0.display()))
}

pub(crate) fn explain(state: &StateFolder, verb: &str, error: &Error) -> Fault {
    let doing = format!("{verb} the audit log at {}", state.audit_log().display());
    let next_step = match error {
        Error::Io(error) => return Fault::io(doing, error),
        Error::Output(error) => return Fault::io("write the export", error),
        Error::Refused(cause) => return Fault::new(cause, "`ngari audit show` lists the records."),
        Error::Format(_) => "Run the release of ngari that wrote it, or a later one.",
        Error::Damaged(_) => repair_advice(false),
    };
    Fault::new(format!("cannot {doing}: {error}"), next_step)
}
