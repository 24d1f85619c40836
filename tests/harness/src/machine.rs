//! A small disk and a clock of a test's own, in a mount namespace, which takes no privilege.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use crate::{Home, in_repository};

pub struct Machine {
    holder: Child,
    folder: TempDir,
}

/// `$0` is the folder, and `$1` the disk's size. Whatever is in `etc` lies over `/etc`.
const SCRIPT: &str = r#"mount -t tmpfs -o "size=$1m" disk "$0/disk" &&
    { [ ! -d "$0/etc" ] || mount -t overlay -o "lowerdir=$0/etc:/etc" etc /etc; } &&
    echo mounted && exec cat"#;

impl Machine {
    pub fn with_disk_of(mebibytes: u32) -> Self {
        Self::start(tempfile::tempdir().unwrap(), mebibytes)
    }

    pub fn with_clock_and_disk_of(mebibytes: u32) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (etc, library) = (folder.path().join("etc"), folder.path().join("clock.so"));
        let mut compiler = Command::new("c++");
        compiler
            .args(["-shared", "-fPIC", "-fno-exceptions", "-fno-threadsafe-statics", "-o"])
            .arg(&library);
        assert!(
            compiler.arg(in_repository("tests/harness/src/clock.cpp")).status().unwrap().success()
        );
        fs::create_dir(&etc).unwrap();
        fs::write(etc.join("clock-offset"), [0; 8]).unwrap();
        fs::write(etc.join("ld.so.preload"), library.to_str().unwrap()).unwrap();
        Self::start(folder, mebibytes)
    }

    fn start(folder: TempDir, mebibytes: u32) -> Self {
        fs::create_dir(folder.path().join("disk")).unwrap();
        let mut command = Command::new("unshare");
        command.args(["--map-root-user", "--mount", "sh", "-c", SCRIPT]).arg(folder.path());
        command.arg(mebibytes.to_string()).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut holder = command.spawn().unwrap();
        let said = BufReader::new(holder.stdout.take().unwrap()).lines().next();
        assert!(said.is_some(), "this test needs user namespaces");
        Self { holder, folder }
    }

    /// On its disk, as it is reached from outside the namespace.
    pub fn path(&self, below: &str) -> PathBuf {
        let root = format!("/proc/{}/root{}", self.holder.id(), self.folder.path().display());
        PathBuf::from(root).join("disk").join(below)
    }

    pub fn home(&self) -> Home {
        let state = self.folder.path().join("disk/state");
        Home::default().beside(self.holder.id()).with("NGARI_STATE", state)
    }

    pub fn fill(&self) {
        let mut filler = File::create(self.path("filler")).unwrap();
        let error = io::copy(&mut io::repeat(1), &mut filler).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::StorageFull);
    }

    pub fn free(&self) {
        fs::remove_file(self.path("filler")).unwrap();
    }

    /// From the true time. Every process there sees it at once.
    pub fn set_clock_ahead_by(&self, seconds: i64) {
        let file = File::options().write(true).open(self.folder.path().join("etc/clock-offset"));
        file.unwrap().write_all_at(&seconds.to_ne_bytes(), 0).unwrap();
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        let _ = self.holder.kill();
        let _ = self.holder.wait();
    }
}
