//! Starts a child with nothing inherited that it was not given, and listens to what it says.

use std::io;
use std::process::Stdio;

use ngari_error::Fault;
use ngari_rendering::one_line;
use ngari_sandbox::Policy;
use ngari_service::child::{Launch, VARIABLE};
use serde::Serialize;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use tokio::process::{ChildStderr, Command};

use crate::Executables;

/// A longer line of a child's is split.
const LINE_BYTES: u64 = 8192;

/// The child confines itself to `policy` before it looks at `input`.
pub(crate) fn command(
    executables: &Executables,
    name: &str,
    policy: Policy,
    input: impl Serialize,
) -> io::Result<Command> {
    let launch = serde_json::to_string(&Launch { parent: std::process::id(), policy, input })?;
    let mut command = Command::new(executables.path_of(name)?);
    command
        .arg0("ngari")
        .args(["confined", name])
        .env_clear()
        .env(VARIABLE, launch)
        // Ctrl-C goes to the supervisor alone, which stops the children in order.
        .process_group(0)
        // No child holds the terminal, where it could read keys or draw a false prompt.
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .kill_on_drop(true);
    Ok(command)
}

/// The last line that a child wrote to standard error.
pub(crate) struct LastWords {
    pub(crate) text: String,
    /// The fault that the line held, if the child ended with one.
    pub(crate) fault: Option<Fault>,
}

impl LastWords {
    /// Nothing that a child writes can steer a terminal afterwards.
    fn of(line: &[u8]) -> Self {
        match serde_json::from_slice::<Fault>(line) {
            Ok(fault) => fault.into(),
            Err(_) => Self { text: one_line(&String::from_utf8_lossy(line)), fault: None },
        }
    }
}

impl From<Fault> for LastWords {
    fn from(mut fault: Fault) -> Self {
        fault.message = one_line(&fault.message);
        fault.next_step = one_line(&fault.next_step);
        Self { text: fault.to_string(), fault: Some(fault) }
    }
}

/// Hands on each line that a child writes, until it closes its standard error.
pub(crate) async fn relay(stderr: Option<ChildStderr>, each: impl Fn(&str)) -> Option<LastWords> {
    let mut stderr = BufReader::new(stderr?);
    let mut last = None;
    loop {
        let mut bytes = Vec::new();
        match (&mut stderr).take(LINE_BYTES).read_until(b'\n', &mut bytes).await {
            Ok(0) | Err(_) => return last,
            Ok(_) => {
                let line = LastWords::of(&bytes);
                // Rust adds this hint to a panic's message.
                if !line.text.is_empty() && !line.text.starts_with("note: run with") {
                    each(&line.text);
                    last = Some(line);
                }
            }
        }
    }
}
