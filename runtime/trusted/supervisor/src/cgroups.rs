//! Gives each service a cgroup below the unit's, so that one that runs out of memory ends alone.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

const MIB: u64 = 1 << 20;
/// What the model leaves to the kernel and to all other services.
const KEPT_FROM_THE_MODEL: u64 = 1536 * MIB;

#[derive(Clone, Copy)]
pub(crate) enum Share {
    /// The service may use at most this many MiB of memory.
    UpTo(u64),
    /// Like `UpTo`, with memory that is never reclaimed, and first call on the processors.
    Favoured(u64),
    /// The memory that the others leave, and last call on the processors.
    TheRest,
}

impl Share {
    pub(crate) const SUPERVISOR: Self = Self::Favoured(256);

    /// `memory.min`, `memory.max` and `cpu.weight`.
    pub(crate) fn limits(self, all_memory: u64) -> [u64; 3] {
        match self {
            Self::UpTo(most) => [0, most * MIB, 100],
            Self::Favoured(most) => [64 * MIB, most * MIB, 1000],
            Self::TheRest => {
                [0, all_memory.saturating_sub(KEPT_FROM_THE_MODEL).max(all_memory / 2), 50]
            }
        }
    }
}

pub(crate) struct Cgroups(PathBuf);

fn write(group: &Path, file: &str, value: impl ToString) -> io::Result<()> {
    let named = |e: io::Error| io::Error::new(e.kind(), format!("{}/{file}: {e}", group.display()));
    fs::write(group.join(file), value.to_string()).map_err(named)
}

impl Cgroups {
    /// The unit must have `Delegate=cpu memory`.
    pub(crate) fn make<'a>(shares: impl Iterator<Item = (&'a str, Share)>) -> io::Result<Self> {
        let own = fs::read_to_string("/proc/self/cgroup")?;
        let own = own.lines().find_map(|line| line.strip_prefix("0::/"));
        let groups = Self(Path::new("/sys/fs/cgroup").join(own.ok_or(io::ErrorKind::Unsupported)?));
        // A group that has limited groups below it can hold no process.
        fs::create_dir_all(groups.0.join("supervisor"))?;
        groups.admit("supervisor", std::process::id())?;
        write(&groups.0, "cgroup.subtree_control", "+cpu +memory")?;

        let all_memory = nix::sys::sysinfo::sysinfo()?.ram_total();
        for (name, share) in shares.chain([("supervisor", Share::SUPERVISOR)]) {
            let group = groups.0.join(name);
            fs::create_dir_all(&group)?;
            let files = ["memory.min", "memory.max", "cpu.weight"].into_iter();
            files.zip(share.limits(all_memory)).try_for_each(|(file, n)| write(&group, file, n))?;
        }
        Ok(groups)
    }

    pub(crate) fn admit(&self, name: &str, pid: u32) -> io::Result<()> {
        write(&self.0.join(name), "cgroup.procs", pid)
    }
}
