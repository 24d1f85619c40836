//! Seals and unseals through `systemd-creds`, so that ngari needs no TPM library.
//!
//! The bytes go through two pipes that the caller hands over. The process that starts the program,
//! which is the supervisor while a node runs, therefore never sees them.

use std::ffi::OsStr;
use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use ngari_channel::{Answer, Descriptor, ServingTask};
use ngari_error::OrFault;
use ngari_notary_control::Tpm;
use ngari_supervisor_api::tpm::{self, Ending, Operation};

/// A slow chip takes seconds to derive its storage key.
const TIME_TO_ANSWER: Duration = Duration::from_secs(60);

/// The TSS drivers that only speak to a software TPM or a resource manager. Others run a command or
/// write a file, which a confined caller, or the key file in a backup, must not be able to cause.
const SOCKET_DRIVERS: [&str; 3] = ["mssim", "swtpm", "tabrmd"];

/// Which TPMs the holder of a channel may use.
pub enum Reach {
    Any,
    Only(String),
    None,
}

/// Answers the `tpm` protocol on `socket`.
pub fn serve(socket: OwnedFd, reach: Reach) -> io::Result<ServingTask> {
    tpm::serve(socket, Arc::new(reach))
}

/// Gives the calling end of a new channel that this process answers.
pub fn channel(reach: Reach) -> io::Result<Descriptor> {
    let (ours, theirs) = Descriptor::pair()?;
    serve(ours.0, reach).map(|_| theirs)
}

impl tpm::Serve for Reach {
    async fn run(
        &self,
        operation: Operation,
        tpm: Tpm,
        input: Descriptor,
        output: Descriptor,
    ) -> Answer<Ending> {
        let is_within_reach = match self {
            Self::Any => true,
            Self::Only(device) => *device == tpm.device,
            Self::None => false,
        };
        if !is_within_reach {
            return Ok(Ending::Failed { cause: "it is not the TPM that was chosen".into() });
        }
        let work = move || run(operation, &tpm, input.0, output.0);
        tokio::task::spawn_blocking(work).await.cannot("use the TPM")
    }
}

/// It blocks. The input and the output must each fit in a pipe's buffer.
pub fn run(operation: Operation, tpm: &Tpm, input: OwnedFd, output: OwnedFd) -> Ending {
    if !is_a_tpm(&tpm.device) {
        let cause = "it is neither a device, such as /dev/tpmrm0, nor a software TPM";
        return Ending::Failed { cause: cause.into() };
    }
    let mut command = Command::new("systemd-creds");
    match operation {
        Operation::Seal => {
            command.args(["encrypt", "--with-key=tpm2"]).arg(format!("--tpm2-pcrs={}", tpm.pcrs))
        }
        Operation::Unseal => command.arg("decrypt"),
    };
    command.arg(format!("--tpm2-device={}", tpm.device)).args(["--name=ngari-keys", "-", "-"]);
    let outcome = finish(command.stdin(input).stdout(output));

    // systemd 252 leaves these behind, and a TPM has room for three. The kernel clears them from a
    // real one.
    if operation == Operation::Unseal && tpm.device.starts_with("swtpm:") {
        for leftovers in ["--loaded-session", "--transient-object"] {
            let mut flush = Command::new("tpm2_flushcontext");
            flush.args([leftovers, "--tcti", &tpm.device]);
            let _ = finish(flush.stdin(Stdio::null()).stdout(Stdio::null()));
        }
    }
    match outcome {
        Ok(warning) => Ending::Done { warning },
        Err(error) => Ending::Failed { cause: error.to_string() },
    }
}

fn is_a_tpm(device: &str) -> bool {
    match device.split_once(':') {
        Some(("device", path)) => is_a_tpms_path(Path::new(path)),
        Some((driver, _)) => SOCKET_DRIVERS.contains(&driver),
        None => device == "auto" || is_a_tpms_path(Path::new(device)),
    }
}

/// The driver writes to whatever it opens. Linux names its TPMs `/dev/tpmN` and `/dev/tpmrmN`.
fn is_a_tpms_path(path: &Path) -> bool {
    let target = path.canonicalize().unwrap_or_else(|_| path.into());
    let name = target.file_name().and_then(OsStr::to_str).unwrap_or_default();
    target.parent() == Some(Path::new("/dev")) && name.starts_with("tpm")
}

/// Gives the last line that the program wrote to standard error.
fn finish(command: &mut Command) -> io::Result<Option<String>> {
    let program = command.get_program().display().to_string();
    command.env_clear().env("TSS2_LOG", "all+none").stderr(Stdio::piped());
    let mut child =
        command.spawn().map_err(|e| io::Error::other(format!("{program} cannot be run: {e}")))?;

    let began = Instant::now();
    while child.try_wait()?.is_none() {
        if began.elapsed() > TIME_TO_ANSWER {
            child.kill().and_then(|()| child.wait())?;
            return Err(io::Error::other("it gives no answer"));
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    let output = child.wait_with_output()?;
    let said =
        String::from_utf8_lossy(&output.stderr).lines().last().map(ngari_rendering::one_line);
    if output.status.success() {
        return Ok(said);
    }
    Err(io::Error::other(said.unwrap_or(format!("{program} failed")).trim_end_matches('.')))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tpm_is_used_and_neither_another_file_nor_a_driver_that_runs_a_command() {
        for device in ["/dev/tpmrm0", "device:/dev/tpm0", "swtpm:path=/run/tpm", "auto"] {
            assert!(is_a_tpm(device), "{device}");
        }
        for device in [
            "cmd:true",
            "pcap:swtpm",
            "../../tmp/x:",
            "device:/etc/passwd",
            "/dev/../etc/passwd",
            "/dev/null",
            "",
        ] {
            assert!(!is_a_tpm(device), "{device}");
        }
    }
}
