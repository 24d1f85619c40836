//! `ngari run`, once its arguments are read: runs a node until a signal or a restore ends it.

use std::cell::RefCell;
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Duration;

use ngari_error::{Fault, OrFault};
use ngari_service::control::{Condition, Progress};
use ngari_service::{block_on, stop_signal};
use serde::{Deserialize, Serialize};

use crate::executables::packaged_supervisor;
use crate::{Executables, Node, Options, SupervisorError};

/// The environment variable that carries a [`Handover`], as JSON.
const VARIABLE: &str = "NGARI_SUPERVISOR";

/// What `ngari run` tells the packaged supervisor that it becomes.
#[derive(Serialize, Deserialize)]
struct Handover<O> {
    options: O,
    /// The program to run again after a restore.
    ngari: PathBuf,
}

/// If `ngari` is installed with a supervisor's executable, this process becomes that one, and keeps its
/// id and its command line. Otherwise it returns.
pub fn become_packaged_supervisor(options: &Options, ngari: &Path) -> Result<(), Fault> {
    let Some(supervisor) = packaged_supervisor(ngari) else { return Ok(()) };
    let handover = serde_json::to_string(&Handover { options, ngari: ngari.into() });
    let mut command = Command::new(&supervisor);
    command.arg0("ngari").args(std::env::args_os().skip(1));
    command.env(VARIABLE, handover.cannot("start the supervisor")?);
    Err(command.exec()).cannot(format!("run {}", supervisor.display()))
}

/// The `main` of the packaged supervisor.
pub fn main() -> ExitCode {
    let handover = std::env::var(VARIABLE).unwrap_or_default();
    let Ok(Handover::<Options> { options, ngari }) = serde_json::from_str(&handover) else {
        eprintln!("{}", SupervisorError::NotStartedByNgari);
        return ExitCode::FAILURE;
    };
    let prints_json = options.prints_json;
    let outcome = block_on(async {
        // Another program of the account could otherwise trace it, and so get out of every sandbox.
        nix::sys::prctl::set_dumpable(false).cannot("protect this process")?;
        let executables = Executables::beside_this_program().cannot("open the node's programs")?;
        run(options, executables, &ngari, in_lines()).await
    });
    let Err(fault) = outcome else { return ExitCode::SUCCESS };
    let _ = match prints_json {
        true => writeln!(io::stdout(), "{}", serde_json::json!({ "error": fault })),
        false => {
            writeln!(io::stderr(), "ngari: {}", ngari_rendering::printable(&fault.to_string()))
        }
    };
    ExitCode::FAILURE
}

/// Shows progress as one line for each tenth of it.
fn in_lines() -> impl Fn(&Condition) {
    let last_line = RefCell::new(String::new());
    move |condition| {
        if let Condition::Starting { doing, progress: Some(Progress { done, total, .. }) } =
            condition
        {
            let line = format!("{doing}, {}%", done * 10 / total.max(&1) * 10);
            if last_line.replace(line.clone()) != line {
                tracing::info!("{line}");
            }
        }
    }
}

/// `show` is given what the node waits for while it starts. After a restore from the console, this
/// process becomes the program `ngari` again, with the same arguments.
pub async fn run(
    options: Options,
    executables: Executables,
    ngari: &Path,
    show: impl Fn(&Condition),
) -> Result<(), Fault> {
    let stop = stop_signal()?;
    let (prints_json, is_appliance) = (options.prints_json, options.appliance);
    let node = Node::start(options, executables).await?;

    let status = node.status().await?;
    if prints_json {
        let _ = writeln!(io::stdout(), "{}", serde_json::to_string(&status).unwrap_or_default());
    }
    tracing::info!("{} is starting in {}", status.identity.node_id, status.state_folder.display());
    tracing::info!("its console is at {}", status.endpoints.console);
    tokio::select! {
        () = stop => {}
        () = narrate(&node, show) => {}
        () = node.until_restored() => {
            node.give_way_to_the_restored_node().await?;
            // systemd has been told that the appliance's node is stopping, and starts it again.
            if is_appliance {
                return Ok(());
            }
            let error = Command::new(ngari).args(std::env::args_os().skip(1)).exec();
            return Err(Fault::io("start anew", &error));
        }
    }
    tracing::info!("stopping");
    node.stop().await;
    Ok(())
}

/// Says when the node is first ready, and until then why it is not. It never returns.
async fn narrate(node: &Node, show: impl Fn(&Condition)) {
    let (mut last_failure, mut pause) = (None, Duration::from_millis(5));
    while let Ok(status) = node.status().await {
        let hindrance = status.hindrance();
        show(hindrance.unwrap_or(&Condition::Ready));
        match hindrance {
            None => {
                status.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
                tracing::info!(
                    "ready, with the model {} on {}",
                    status.model,
                    status.device_in_words()
                );
                break;
            }
            Some(Condition::Failed { error }) => {
                if last_failure.replace(error.clone()).as_ref() != Some(error) {
                    tracing::error!("{error}");
                }
                pause = Duration::from_secs(1);
            }
            Some(_) => pause = (pause * 2).min(Duration::from_millis(200)),
        }
        tokio::time::sleep(pause).await;
    }
    std::future::pending().await
}
