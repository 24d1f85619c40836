//! The machine's memory, disk and temperatures.

use std::fs;
use std::path::Path;

use ngari_supervisor_api::status::{Gauges, Room};

pub(crate) fn read(state: &Path) -> Gauges {
    let disk = rustix::fs::statvfs(state).ok();
    let zones = fs::read_dir("/sys/class/thermal").into_iter().flatten().flatten();
    Gauges {
        memory: fs::read_to_string("/proc/meminfo").ok().as_deref().and_then(memory),
        disk: disk.map(|it| Room {
            total: it.f_blocks * it.f_frsize,
            available: it.f_bavail * it.f_frsize,
        }),
        temperatures: zones.filter_map(|zone| temperature(&zone.path())).collect(),
    }
}

fn memory(meminfo: &str) -> Option<Room> {
    let bytes = |name: &str| {
        let line = meminfo.lines().find_map(|line| line.strip_prefix(name))?;
        Some(line.trim_end_matches("kB").trim().parse::<u64>().ok()? << 10)
    };
    Some(Room { total: bytes("MemTotal:")?, available: bytes("MemAvailable:")? })
}

/// A sensor that is powered down fails, or reads far below anything that a room can be.
fn temperature(zone: &Path) -> Option<(String, f32)> {
    let value = |name| fs::read_to_string(zone.join(name)).ok().map(|it| it.trim().to_owned());
    let degrees = value("temp")?.parse::<f32>().ok()? / 1000.0;
    Some((value("type")?, degrees)).filter(|_| degrees > -100.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_kernels_units_become_bytes_and_degrees() {
        let room = memory("MemTotal:    8 kB\nMemFree:  1 kB\nMemAvailable:   5 kB\n").unwrap();
        assert_eq!((room.total, room.available), (8192, 5120));
        let zone = tempfile::tempdir().unwrap();
        fs::write(zone.path().join("type"), "cpu-thermal\n").unwrap();
        for (text, degrees) in [("48500\n", Some(48.5)), ("-256000\n", None)] {
            fs::write(zone.path().join("temp"), text).unwrap();
            assert_eq!(temperature(zone.path()).map(|it| it.1), degrees);
        }
    }
}
