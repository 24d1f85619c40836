//! Takes possession of a state folder: its lock, its key and its log.

use std::fs::{DirBuilder, File, TryLockError};
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;

use ngari_audit::{Entry, Log, Value};
use ngari_channel::{Fault, OrFault};
use ngari_identity::NodeKey;
use ngari_messages::StateFolder;

use crate::log::{AuditLog, SUPERVISOR, failure, read_failure};

const RESTORE: &str =
    "Restore it from a backup, or start a new node in another folder with --state.";

pub(crate) struct Home {
    pub(crate) key: NodeKey,
    _lock: File,
}

impl Home {
    pub(crate) fn open(state: &StateFolder) -> Result<(Self, AuditLog), Fault> {
        make_folder(&state.private(SUPERVISOR))?;
        make_folder(&state.run())?;
        let lock = lock(state)?;
        let path = state.audit_log();
        // The log is made before the key, so this is no first start that was cut short.
        if !path.exists() && state.node_key().exists() {
            return Err(Fault::new(
                format!("the audit log at {} is missing", path.display()),
                RESTORE,
            ));
        }
        let log = Log::open(&path).map_err(|error| failure("open", &path, &error))?;
        let is_new = log.size().map_err(|error| read_failure(&path, &error))? == 0;
        let key = key(&state.node_key(), is_new)?;
        if is_new {
            let created = Entry::new("node_created")
                .with("node_id", Value::public(key.node_id()))
                .with("public_key", Value::public(key.public_pem()));
            log.append(vec![(SUPERVISOR, created)]).map_err(|e| failure("write to", &path, &e))?;
        }
        Ok((Self { key, _lock: lock }, AuditLog::start(log, path)?))
    }
}

/// Lets `read` see the log while no node runs, and keeps one from starting meanwhile.
pub fn read_log_of_stopped_node<T>(
    state: &StateFolder,
    read: impl FnOnce(&Log) -> Result<T, ngari_audit::Error>,
) -> Result<T, Fault> {
    let path = state.audit_log();
    if !path.exists() {
        return Err(Fault::new(
            format!("there is no audit log in {}", state.0.display()),
            "Name the node's folder with --state, or start a new node with `ngari run`.",
        ));
    }
    let _lock = lock(state)?;
    Log::open(&path).and_then(|log| read(&log)).map_err(|error| read_failure(&path, &error))
}

pub(crate) fn make_folder(path: &Path) -> Result<(), Fault> {
    let made = DirBuilder::new().recursive(true).mode(0o700).create(path);
    made.cannot(format!("make the folder {}", path.display()))
}

/// The kernel frees the lock however its holder ends, so there is never a stale one.
fn lock(state: &StateFolder) -> Result<File, Fault> {
    let doing = format!("lock {}", state.0.display());
    let folder = File::open(state.private(SUPERVISOR)).cannot(&doing)?;
    match folder.try_lock() {
        Ok(()) => Ok(folder),
        Err(TryLockError::Error(error)) => Err(Fault::io(doing, &error)),
        Err(TryLockError::WouldBlock) => Err(Fault::new(
            format!("the state folder {} is in use by another node", state.0.display()),
            "Use that node (`ngari status` shows it), stop it, or choose another folder with --state.",
        )),
    }
}

/// A node with a history never gets a new key silently: it would be another node.
fn key(path: &Path, is_new_node: bool) -> Result<NodeKey, Fault> {
    use ngari_identity::Error;
    let create = is_new_node && !path.exists();
    let key = if create { NodeKey::create(path) } else { NodeKey::load(path) };
    key.map_err(|error| {
        let message = format!("cannot use the node key at {}: {error}", path.display());
        match error {
            Error::Io(error) if create => Fault::io(format!("write {}", path.display()), &error),
            Error::Exposed => {
                Fault::new(message, "Set its mode to 600, then start the node again.")
            }
            _ => Fault::new(message, RESTORE),
        }
    })
}
