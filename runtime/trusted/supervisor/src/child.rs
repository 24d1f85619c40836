//! Starts this program anew as a service or a job, with nothing inherited that it was not given.

use std::io;
use std::process::Stdio;

use ngari_sandbox::Policy;
use ngari_supervisor_api::launch::{Launch, NetworkProcess, Role};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use tokio::process::{ChildStderr, Command};

/// A longer line of a child's is split.
const LINE_BYTES: u64 = 2048;

pub(crate) fn command(role: Role, policy: Policy, variables: &[&str]) -> io::Result<Command> {
    let title = match &role {
        Role::Service(name, _) => name.as_str(),
        Role::Job(_) => "job",
        Role::InspectStore => "inspection",
        Role::Network(NetworkProcess::Validator, _) => "validator",
        Role::Network(NetworkProcess::Gateway { .. }, _) => "gateway",
    };
    let launch = serde_json::to_string(&Launch { parent: std::process::id(), policy, role })?;
    let inherited = variables.iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
    // This path stays the running program even after an upgrade has replaced the file.
    let mut command = Command::new("/proc/self/exe");
    command
        .arg0("ngari")
        .args(["confined", title])
        .env_clear()
        .envs(inherited)
        .env(Launch::VARIABLE, launch)
        // Ctrl-C goes to the supervisor alone, which stops the children in order.
        .process_group(0)
        // No child holds the terminal, where it could read keys or draw a false prompt.
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .kill_on_drop(true);
    Ok(command)
}

/// Hands on each line that a child writes, made safe to show, and returns the last one.
pub(crate) async fn relay(stderr: Option<ChildStderr>, each: impl Fn(&str)) -> Option<String> {
    let mut stderr = BufReader::new(stderr?);
    let mut last = None;
    loop {
        let mut bytes = Vec::new();
        match (&mut stderr).take(LINE_BYTES).read_until(b'\n', &mut bytes).await {
            Ok(0) | Err(_) => return last,
            Ok(_) => {
                let line = ngari_rendering::one_line(&String::from_utf8_lossy(&bytes));
                if !line.is_empty() && !line.starts_with("note: run with") {
                    each(&line);
                    last = Some(line);
                }
            }
        }
    }
}
