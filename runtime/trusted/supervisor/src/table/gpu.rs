//! What NVIDIA's driver opens, on a Jetson and on a machine with a card.

use std::path::{Path, PathBuf};

use ngari_service::{Device, ModelSource, Setup};

/// Otherwise the sandbox stays as tight as for the CPU.
pub(super) fn may_be_used(setup: &Setup) -> bool {
    let has_one = || ["/dev/nvmap", "/dev/nvidiactl"].iter().any(|node| Path::new(node).exists());
    let wanted = match setup.running.device {
        Device::Cuda => true,
        Device::Auto => has_one(),
        Device::Cpu | Device::Reference => false,
    };
    wanted && setup.model != ModelSource::None
}

pub(super) fn operated() -> Vec<PathBuf> {
    let nodes = Path::new("/dev").read_dir().into_iter().flatten().flatten().filter(|node| {
        let name = node.file_name().to_string_lossy().into_owned();
        ["nvidia", "nvgpu", "nvhost-", "nvmap", "host1x-fence", "dri"]
            .iter()
            .any(|start| name.starts_with(start))
    });
    // It names its threads through the last.
    nodes.map(|node| node.path()).chain(["/proc/self/task".into()]).collect()
}

pub(super) fn read() -> Vec<PathBuf> {
    let libraries = ["/etc/ld.so.cache", "/lib", "/lib64", "/usr/lib", "/usr/lib64"];
    let facts =
        ["/sys", "/proc/self", "/proc/driver", "/proc/devices", "/proc/modules", "/proc/sys/vm"];
    let chosen = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let chosen = std::env::split_paths(&chosen).filter(|folder| folder.is_absolute());
    libraries.into_iter().chain(facts).map(PathBuf::from).chain(chosen).collect()
}
