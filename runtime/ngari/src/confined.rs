//! The start of every child: it confines itself, and only then becomes a service or a job.

use std::io::{self, BufWriter, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};
use std::sync::Arc;

use jiff::tz::TimeZone;
use ngari_a2a::A2a;
use ngari_agent::Agent;
use ngari_approval::Approvals;
use ngari_courier::Courier;
use ngari_discovery::Discovery;
use ngari_error::{Fault, OrFault};
use ngari_inference_service::Inference;
use ngari_intake::Intake;
use ngari_network::{Folder, gateway, validator};
use ngari_participant::Participant;
use ngari_sandbox::Layers;
use ngari_service::{ServiceName, Setup, run_service};
use ngari_supervisor_api::jobs::{Job, Program};
use ngari_supervisor_api::launch::{Launch, NetworkProcess, Role};
use ngari_update::Updater;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::files;

pub(crate) fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(fault) => {
            eprintln!("{fault}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Fault> {
    let launch = std::env::var(Launch::VARIABLE).unwrap_or_default();
    let launch: Launch = serde_json::from_str(&launch)
        .map_err(|_| Fault::new("only a node starts this command", "Run `ngari run`."))?;
    let (layers, socket) =
        ngari_sandbox::confine(&launch.policy, launch.parent).map_err(|error| {
            Fault::new(error, "Use Linux 5.13 or later, with seccomp and Landlock turned on.")
        })?;
    match launch.role {
        Role::Service(name, setup) => serve(name, *setup, layers, socket),
        Role::Network(part, folder) => join_the_network(part, Folder(folder)),
        Role::Job(job) => work(job).cannot("run the job"),
        Role::InspectStore => inspect_store().cannot("inspect the store"),
    }
}

fn inspect_store() -> io::Result<()> {
    let store = io::stdin().as_fd().try_clone_to_owned()?;
    let inspection = ngari_store::inspect(store.into()).map_err(io::Error::other)?;
    serde_json::to_writer(io::stdout(), &inspection)?;
    io::stdout().flush()
}

fn write_warnings() {
    // The supervisor adds the time and the service's name to each line.
    let lines = tracing_subscriber::fmt().with_writer(io::stderr).without_time();
    // rmcp warns of each bad request, and anyone can send those.
    let levels = Targets::new().with_default(Level::WARN).with_target("rmcp", Level::ERROR);
    lines.with_level(false).with_target(false).finish().with(levels).init();
}

fn join_the_network(part: NetworkProcess, folder: Folder) -> Result<(), Fault> {
    write_warnings();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let public = io::stdin().as_fd().try_clone_to_owned().cannot("listen")?;
    runtime.cannot("start the event loop")?.block_on(async {
        let NetworkProcess::Gateway { origin, certificate } = part else {
            return validator::run(folder, public).await;
        };
        let certified =
            certificate.map(|[chain, key]| files::certified(&chain, &key)).transpose()?;
        let operator = io::stdout().as_fd().try_clone_to_owned().cannot("listen")?;
        gateway::run(folder, origin, gateway::Listeners { public, certified, operator }).await
    })
}

fn serve(
    name: ServiceName,
    setup: Setup,
    layers: Layers,
    socket: Option<UnixStream>,
) -> Result<(), Fault> {
    write_warnings();
    match name {
        ServiceName::Intake => run_service(layers, || Ok(Arc::new(Intake::default()))),
        ServiceName::A2a => run_service(layers, || Ok(A2a::start(setup))),
        ServiceName::Discovery => run_service(layers, || Discovery::start(setup)),
        ServiceName::Participant => run_service(layers, || Participant::start(setup)),
        ServiceName::Agent => run_service(layers, || Agent::start(setup)),
        ServiceName::Approval => run_service(layers, || Approvals::start(setup)),
        ServiceName::Courier => run_service(layers, || {
            Courier::start(setup, ngari_inference_service::check_description)
        }),
        ServiceName::Update => run_service(layers, || Updater::start(setup, socket)),
        ServiceName::Inference => {
            run_service(layers, || Ok(Inference::start(setup, ngari_agent::preamble())))
        }
    }
}

fn work(job: Job) -> io::Result<()> {
    let input = || {
        let mut bytes = Vec::new();
        io::stdin().read_to_end(&mut bytes).map(|_| bytes)
    };
    let mut output = BufWriter::new(io::stdout().lock());
    match job {
        Job::Read { name, hints, recognised, room } => {
            let input = input()?;
            let (words, bytes) = input.split_at(recognised);
            let words =
                if words.is_empty() { Default::default() } else { serde_json::from_slice(words)? };
            serde_json::to_writer(
                &mut output,
                &ngari_extract::extract(&name, bytes, &words, &hints).within(room),
            )?;
        }
        Job::Derive { hints } => {
            let texts: Vec<Option<ngari_readings::Text>> = serde_json::from_slice(&input()?)?;
            let derive =
                |text: Option<ngari_readings::Text>| ngari_extract::derive(&text?, &hints).ok();
            serde_json::to_writer(&mut output, &Vec::from_iter(texts.into_iter().map(derive)))?;
        }
        Job::ListEvents { from, to, zone, addresses } => {
            let text = ngari_documents::text(&input()?).unwrap_or_default();
            let zone = TimeZone::get(&zone).map_err(io::Error::other)?;
            let owner = ngari_calendar_reader::Owner { zone, addresses };
            serde_json::to_writer(
                &mut output,
                &ngari_calendar_reader::events(&text, (from, to), &owner),
            )?;
        }
        Job::OpenLetter => serde_json::to_writer(&mut output, &ngari_extract::letter(&input()?))?,
        Job::Glimpse { name, place } => {
            let glimpse = ngari_extract::glimpse(&name, &input()?, &place.unwrap_or_default());
            serde_json::to_writer(&mut output, &glimpse)?;
        }
        Job::Run(program) => {
            let mut command = Command::new(program.path().ok_or(io::ErrorKind::NotFound)?);
            command.args(program.arguments()).env_clear().env("OMP_THREAD_LIMIT", "1");
            if program == Program::Python {
                command.stderr(io::stdout());
            }
            return Err(command.exec());
        }
    }
    output.flush()
}
