//! A TPM 2.0 in software, on a socket of its own.

use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use crate::eventually;

pub struct Tpm {
    process: Child,
    folder: TempDir,
    /// What `--tpm` takes.
    pub device: String,
}

fn power_on(folder: &TempDir) -> Child {
    let (path, control) = (folder.path().display(), folder.path().join("socket.ctrl"));
    let _ = std::fs::remove_file(&control);
    let mut command = Command::new("swtpm");
    command.args(["socket", "--tpm2", "--flags", "not-need-init,startup-clear"]);
    command.arg(format!("--tpmstate=dir={path}"));
    command.arg(format!("--server=type=unixio,path={path}/socket"));
    command.arg(format!("--ctrl=type=unixio,path={}", control.display()));
    let process = command.stderr(Stdio::null()).spawn().expect("swtpm; `tests/run` installs it");
    eventually("swtpm listens", || control.exists().then_some(()));
    process
}

impl Tpm {
    pub fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let device = format!("swtpm:path={}/socket", folder.path().display());
        Self { process: power_on(&folder), folder, device }
    }

    pub fn power_off(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }

    /// It keeps its secrets, and its PCRs start anew.
    pub fn reboot(&mut self) {
        self.power_off();
        self.process = power_on(&self.folder);
    }

    /// As other firmware would.
    pub fn extend(&self, pcr: u8) {
        let mut command = Command::new("tpm2_pcrextend");
        command.args(["--tcti", &self.device]).arg(format!("{pcr}:sha256={}", "ab".repeat(32)));
        assert!(command.status().expect("tpm2-tools; `tests/run` installs them").success());
    }
}

impl Drop for Tpm {
    fn drop(&mut self) {
        self.power_off();
    }
}
