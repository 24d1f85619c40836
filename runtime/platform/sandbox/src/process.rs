//! What a process inherits and must give up: descriptors, privileges, resources.

use caps::{CapSet, Capability};
use nix::sys::prctl;
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::signal::Signal;
use nix::sys::stat::{Mode, umask};
use nix::unistd::{setgid, setgroups, setuid};

use crate::{Error, Limits, User, during};

pub(crate) fn require_one_thread() -> Result<(), Error> {
    let threads = std::fs::read_dir("/proc/self/task").map_err(during("count threads"))?.count();
    match threads {
        1 => Ok(()),
        _ => Err(during("confine")("another thread is running")),
    }
}

/// Whatever started the node may have left it descriptors that no policy grants.
pub(crate) fn close_inherited_descriptors() -> Result<(), Error> {
    // SAFETY: this runs first in `main`, on the only thread, so no Rust value owns any of them.
    match unsafe { libc::syscall(libc::SYS_close_range, 3u32, u32::MAX, 0u32) } {
        0 => Ok(()),
        _ => Err(during("close inherited descriptors")(std::io::Error::last_os_error())),
    }
}

pub(crate) fn limit(limits: Option<Limits>, is_foreign: bool) -> Result<(), Error> {
    let set = |resource, soft: u64, hard: u64| {
        getrlimit(resource)
            .and_then(|(_, most)| setrlimit(resource, soft.min(most), hard.min(most)))
            .map_err(during("set a limit"))
    };
    // A core file would hold passwords and documents.
    set(Resource::RLIMIT_CORE, 0, 0)?;
    if let Some(limits) = limits {
        set(Resource::RLIMIT_DATA, limits.memory_bytes, limits.memory_bytes)?;
        // Shared mappings do not count as data, and neither do open pipes.
        if is_foreign {
            set(Resource::RLIMIT_AS, limits.memory_bytes, limits.memory_bytes)?;
            set(Resource::RLIMIT_NOFILE, 64, 64)?;
        }
        // SIGXCPU comes first, and tells the parent which limit it was.
        set(Resource::RLIMIT_CPU, limits.cpu_seconds, limits.cpu_seconds + 1)?;
        set(Resource::RLIMIT_FSIZE, limits.output_bytes, limits.output_bytes)?;
    }
    Ok(())
}

pub(crate) fn drop_privileges(user: Option<User>, keeps_reading: bool) -> Result<(), Error> {
    let failed = during("drop capabilities");
    // Emptying the bounding set takes this capability. Without it, `no_new_privs` is what keeps
    // the set from ever being drawn on.
    if caps::has_cap(None, CapSet::Effective, Capability::CAP_SETPCAP).map_err(&failed)? {
        caps::clear(None, CapSet::Bounding).map_err(&failed)?;
    }
    if let Some(User { uid, gid }) = user {
        let changed =
            setgroups(&[]).and_then(|()| setgid(gid.into())).and_then(|()| setuid(uid.into()));
        changed.map_err(during("become its user"))?;
        // Its private folders keep the other users out, and the model's folder is meant to be read.
        umask(Mode::S_IWGRP | Mode::S_IWOTH);
    }
    let mut kept = caps::read(None, CapSet::Effective).map_err(&failed)?;
    kept.retain(|capability| keeps_reading && *capability == Capability::CAP_DAC_READ_SEARCH);
    for set in [CapSet::Ambient, CapSet::Inheritable] {
        caps::clear(None, set).map_err(&failed)?;
    }
    for set in [CapSet::Effective, CapSet::Permitted] {
        caps::set(None, set, &kept).map_err(&failed)?;
    }
    prctl::set_no_new_privs().map_err(during("set no_new_privs"))
}

pub(crate) fn forbid_tracing() -> Result<(), Error> {
    prctl::set_dumpable(false).map_err(during("protect its memory"))
}

pub(crate) fn die_with(parent: u32) -> Result<(), Error> {
    prctl::set_pdeathsig(Signal::SIGKILL).map_err(during("follow the supervisor"))?;
    // The parent may have died before the line above.
    if std::os::unix::process::parent_id() != parent {
        return Err(during("follow the supervisor")("it has gone"));
    }
    Ok(())
}
