//! `ngari run`.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

use ngari_error::{Fault, OrFault};
use ngari_service::control::Condition;
use ngari_service::{ModelSource, StateFolder};
use ngari_supervisor::{Node, Options};
use tokio::signal::unix::{SignalKind, signal};
use tracing_subscriber::filter::LevelFilter;
use tracing_subscriber::prelude::*;

use super::status::device_of;
use crate::arguments::{Model, Run, model_cache};
use crate::outcome::{Outcome, Style};
use crate::progress::{hindrance, until_settled};

pub(super) async fn run(state: StateFolder, options: Run, style: Style) -> Result<Outcome, Fault> {
    let (stop, model) = (stop_signal()?, options.model.source(&state)?);
    let node = start(Options {
        embedder: options.model.embedder(&model)?,
        model,
        running: options.model.running(),
        state,
        cache: model_cache()?,
        console: options.console,
        a2a: options.a2a,
        mcp: options.mcp,
        announce: !options.no_discovery,
        tpm: options.sealing.tpm(),
        panel: options.wires.into(),
        appliance: options.appliance,
        group_access: options.group_access,
    })
    .await?;

    let status = node.status().await?;
    if style == Style::Json {
        Outcome::new(&status, "").print(style);
    }
    tracing::info!("{} is starting in {}", status.identity.node_id, status.state_folder.display());
    tracing::info!("its console is at {}", status.endpoints.console);
    tokio::select! {
        () = stop => {}
        () = narrate(&node) => {}
        () = node.restored() => {
            node.give_way().await?;
            return start_anew(options.appliance);
        }
    }
    tracing::info!("stopping");
    node.stop().await;
    Ok(Outcome::default())
}

/// systemd has been told that the appliance's node is stopping, and starts it again by itself.
fn start_anew(is_appliance: bool) -> Result<Outcome, Fault> {
    if is_appliance {
        return Ok(Outcome::default());
    }
    let program = std::env::current_exe().cannot("find this program")?;
    Err(Command::new(program).args(std::env::args_os().skip(1)).exec()).cannot("start anew")
}

/// For a trial of the model: it has no TPM and no panel, and takes any free port.
pub(super) async fn start_scratch(
    state: StateFolder,
    model: ModelSource,
    given: &Model,
) -> Result<Node, Fault> {
    let any_port = Some(([127, 0, 0, 1], 0).into());
    start(Options {
        state,
        cache: model_cache()?,
        embedder: given.embedder(&model)?,
        model,
        running: given.running(),
        console: any_port,
        a2a: any_port,
        mcp: any_port,
        announce: false,
        tpm: None,
        panel: Default::default(),
        appliance: false,
        group_access: false,
    })
    .await
}

async fn start(options: Options) -> Result<Node, Fault> {
    // systemd sets this variable when standard error leads to the journal.
    let journal = std::env::var_os("JOURNAL_STREAM").and_then(|_| tracing_journald::layer().ok());
    let journal = journal.map(|layer| layer.with_field_prefix(Some("NGARI".into())));
    let lines = tracing_subscriber::fmt::layer().with_writer(io::stderr).with_target(false);
    let lines = journal.is_none().then_some(lines.log_internal_errors(false));
    tracing_subscriber::registry().with(LevelFilter::INFO).with(journal).with(lines).init();
    Node::start(options).await
}

/// Listens from this call on, so that no signal ends the node without its stopping in order.
pub(super) fn stop_signal() -> Result<impl Future<Output = ()>, Fault> {
    let listen = |kind| signal(kind).cannot("listen for signals");
    let mut interrupt = listen(SignalKind::interrupt())?;
    let mut terminate = listen(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

/// Ctrl-C ends the work and not the process, so that the caller clears up.
pub(super) async fn unless_interrupted<T>(work: impl Future<Output = T>) -> Result<T, Fault> {
    tokio::select! {
        () = stop_signal()? => Err(Fault::new("it was interrupted", "Run it again.")),
        done = work => Ok(done),
    }
}

/// Says when the node is first ready, and until then why it is not. It never returns.
async fn narrate(node: &Node) {
    let mut told = None;
    while let Ok(status) = until_settled(async || node.status().await).await {
        let Some(Condition::Failed { error }) = hindrance(&status) else {
            status.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
            tracing::info!("ready, with the model {} on {}", status.model, device_of(&status));
            break;
        };
        if told.replace(error.clone()).as_ref() != Some(error) {
            tracing::error!("{error}");
        }
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
    std::future::pending().await
}
