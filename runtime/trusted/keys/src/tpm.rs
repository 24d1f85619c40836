//! Seals bytes to a TPM 2.0 through `systemd-creds`, so that ngari needs no TPM library.

use std::io::{self, Read, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use zeroize::Zeroizing;

const SECURE_BOOT_PCR: &str = "7";
/// A slow chip takes seconds to derive its storage key.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tpm {
    /// Such as `/dev/tpmrm0` or `swtpm:path=SOCKET`. It is never left to a default.
    pub device: String,
    /// Such as `7` or `0+7`.
    pub pcrs: String,
}

/// A TPM as the owner names it.
#[derive(Clone, Debug)]
pub struct TpmChoice {
    pub device: String,
    pub pcrs: Option<String>,
}

impl TpmChoice {
    /// Where no PCRs are named, those that held `before` go on holding.
    pub fn after(self, before: Option<&Tpm>) -> Tpm {
        let usual = || before.map_or(SECURE_BOOT_PCR, |tpm| &tpm.pcrs).to_owned();
        Tpm { device: self.device, pcrs: self.pcrs.unwrap_or_else(usual) }
    }
}

pub(crate) struct Answer {
    pub(crate) bytes: Zeroizing<Vec<u8>>,
    /// Such as that the firmware has measured nothing into the PCRs.
    pub(crate) warning: Option<String>,
}

impl Tpm {
    /// The result has been unsealed once, so it is known to open. It comes with any warning.
    pub(crate) fn seal(&self, bytes: &[u8]) -> io::Result<(String, Option<String>)> {
        let pcrs = format!("--tpm2-pcrs={}", self.pcrs);
        let answer = self.run(&["encrypt", "--with-key=tpm2", &pcrs], bytes)?;
        let sealed = String::from_utf8_lossy(&answer.bytes).split_whitespace().collect::<String>();
        match *self.unseal(&sealed)?.bytes == bytes {
            true => Ok((sealed, answer.warning)),
            false => Err(io::Error::other("it gave back other bytes than were sealed")),
        }
    }

    pub(crate) fn unseal(&self, sealed: &str) -> io::Result<Answer> {
        let answer = self.run(&["decrypt"], sealed.as_bytes());
        // systemd 252 leaves these behind, and a TPM has room for three. The kernel clears them from
        // a real one.
        if self.device.starts_with("swtpm:") {
            for leftovers in ["--loaded-session", "--transient-object"] {
                let mut flush = Command::new("tpm2_flushcontext");
                let _ = finish(flush.args([leftovers, "--tcti", &self.device]), &[]);
            }
        }
        answer
    }

    fn run(&self, arguments: &[&str], input: &[u8]) -> io::Result<Answer> {
        let mut command = Command::new("systemd-creds");
        command.args(arguments).arg(format!("--tpm2-device={}", self.device));
        finish(command.args(["--name=ngari-keys", "-", "-"]), input)
    }
}

/// Secrets go through pipes only. All that passes is far smaller than a pipe's buffer.
fn finish(command: &mut Command, input: &[u8]) -> io::Result<Answer> {
    let program = command.get_program().display().to_string();
    command.env_clear().env("TSS2_LOG", "all+none");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child =
        command.spawn().map_err(|e| io::Error::other(format!("{program} cannot be run: {e}")))?;
    // If it has exited already, its own words say why.
    let _ = child.stdin.take().map(|mut stdin| stdin.write_all(input));

    let began = Instant::now();
    while child.try_wait()?.is_none() {
        if began.elapsed() > PATIENCE {
            child.kill().and_then(|()| child.wait())?;
            return Err(io::Error::other("it gives no answer"));
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    let mut bytes = Zeroizing::new(Vec::with_capacity(16 << 10));
    child.stdout.take().map(|mut stdout| stdout.read_to_end(&mut bytes)).transpose()?;
    let output = child.wait_with_output()?;
    let said =
        String::from_utf8_lossy(&output.stderr).lines().last().map(ngari_rendering::one_line);
    if output.status.success() {
        return Ok(Answer { bytes, warning: said });
    }
    Err(io::Error::other(said.unwrap_or(format!("{program} failed")).trim_end_matches('.')))
}
