//! What Linux says of memory.

use std::fs;
use std::path::Path;

fn kibibytes(file: &str, key: &str) -> Option<usize> {
    let text = fs::read_to_string(file).ok()?;
    let value = text.lines().find_map(|line| line.strip_prefix(key))?;
    Some(value.trim().strip_suffix(" kB")?.parse::<usize>().ok()? << 10)
}

/// The most that this process has held, in bytes, mapped files included.
pub fn peak_memory() -> Option<usize> {
    kibibytes("/proc/self/status", "VmHWM:")
}

/// What the process can have without swapping or meeting its cgroup's limit. Cached files count as
/// free, which they do not in what a Jetson's GPU reports.
pub(crate) fn available() -> usize {
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let own = groups.lines().find_map(|line| line.strip_prefix("0::/")).unwrap_or_default();
    let limit = |group: &Path| {
        let file = Path::new("/sys/fs/cgroup").join(group).join("memory.max");
        fs::read_to_string(file).ok()?.trim().parse().ok()
    };
    let limits = Path::new(own).ancestors().filter_map(limit);
    limits.chain(kibibytes("/proc/meminfo", "MemAvailable:")).min().unwrap_or(usize::MAX)
}
