//! Confines the calling process: no capabilities, `no_new_privs`, Landlock, a seccomp allow-list.

mod files;
mod process;
mod syscalls;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// All that a confined process may do, beyond computing and using the descriptors that it holds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Policy {
    /// Files and folders that it may read. One that does not exist grants nothing.
    pub read: Vec<PathBuf>,
    /// Folders that it may read and change.
    pub write: Vec<PathBuf>,
    pub abilities: Vec<Ability>,
    pub limits: Option<Limits>,
}

/// A group of system calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ability {
    /// Run threads, an event loop and channels.
    Serve,
    /// Open paths, as far as Landlock lets it.
    Files,
    /// Accept connections on listeners that it was given.
    Accept,
    /// Open TCP and UDP connections.
    Connect,
    /// Make files that live in memory only.
    MemoryFiles,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    pub memory_bytes: u64,
    pub cpu_seconds: u64,
    pub output_bytes: u64,
}

/// The layers in force.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layers {
    pub no_capabilities: bool,
    pub no_new_privs: bool,
    /// False on a kernel without Landlock, the one layer whose absence is not an error.
    pub landlock: bool,
    pub seccomp: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot {step}: {cause}")]
pub struct Error {
    step: &'static str,
    cause: String,
}

fn during<E: ToString>(step: &'static str) -> impl Fn(E) -> Error {
    move |cause| Error { step, cause: cause.to_string() }
}

/// Confines this process for good, and ties its life to that of the process `parent`.
///
/// Call it first in `main`. It closes every descriptor above standard error, and it refuses to
/// run beside a second thread, which would stay unconfined. Later threads inherit every layer.
pub fn confine(policy: &Policy, parent: u32) -> Result<Layers, Error> {
    process::require_one_thread()?;
    process::close_inherited_descriptors()?;
    process::limit(policy.limits)?;
    process::drop_privileges()?;
    process::die_with(parent)?;
    let landlock = files::restrict(policy)?;
    syscalls::restrict(&policy.abilities)?;
    Ok(Layers { no_capabilities: true, no_new_privs: true, landlock, seccomp: true })
}
