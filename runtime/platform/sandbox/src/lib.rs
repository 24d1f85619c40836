//! Confines the calling process: no capabilities, `no_new_privs`, Landlock, a seccomp allow-list.

mod files;
mod process;
mod syscalls;

use std::os::unix::net::UnixStream;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// All that a confined process may do, beyond computing and using the descriptors that it holds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Policy {
    /// Files and folders that it may read. One that does not exist grants nothing.
    pub read: Vec<PathBuf>,
    /// Folders that it may read and change.
    pub write: Vec<PathBuf>,
    /// Folders in which it may use the devices that its user may. One that is plugged in later is
    /// a new file, so Landlock can name only its folder.
    pub devices: Vec<PathBuf>,
    /// A Unix socket that it is connected to, as its own user, before it loses the means.
    pub socket: Option<PathBuf>,
    /// The one program that it may become, and the folders of its loader.
    pub execute: Vec<PathBuf>,
    pub abilities: Vec<Ability>,
    pub limits: Option<Limits>,
    /// With a user of its own, it does not run without Landlock either.
    pub user: Option<User>,
    /// No other program of its account may trace it or read its memory.
    pub holds_keys: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct User {
    pub uid: u32,
    pub gid: u32,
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
    /// Send and take UDP datagrams, and list the machine's addresses.
    Multicast,
    /// Make files that live in memory only.
    MemoryFiles,
    /// Drive GPIO lines, and set up a serial port.
    Panel,
    /// Load a library, and make the calls that NVIDIA's driver makes.
    Gpu,
    /// Hear of changes to folders.
    Watch,
    /// Become another program, which can start no process and no thread.
    Program,
    /// Reserve disk space for a file, and drop a file's cached pages.
    AuditLog,
    /// Make pipes.
    Pipes,
    /// Set the modification time of a file that it has open.
    FileTimes,
    /// Keep `CAP_DAC_READ_SEARCH`, if it has it, and so read other users' files where Landlock lets it.
    ReadOthersFiles,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    pub memory_bytes: u64,
    pub cpu_seconds: u64,
    pub output_bytes: u64,
}

/// The layers in force.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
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
pub fn confine(policy: &Policy, parent: u32) -> Result<(Layers, Option<UnixStream>), Error> {
    process::require_one_thread()?;
    process::close_inherited_descriptors()?;
    process::limit(policy.limits, !policy.execute.is_empty())?;
    let keeps_reading = policy.abilities.contains(&Ability::ReadOthersFiles);
    process::drop_privileges(policy.user, keeps_reading)?;
    if policy.holds_keys {
        process::forbid_tracing()?;
    }
    process::die_with(parent)?;
    let socket = policy.socket.as_ref().map(UnixStream::connect).transpose();
    let socket = socket.map_err(during("connect to its socket"))?;
    let landlock = files::restrict(policy)?;
    if !landlock && (policy.user.is_some() || !policy.execute.is_empty()) {
        return Err(during("apply Landlock")("this kernel has none"));
    }
    syscalls::restrict(&policy.abilities)?;
    let no_capabilities = !keeps_reading;
    Ok((Layers { no_capabilities, no_new_privs: true, landlock, seccomp: true }, socket))
}
