//! `ngari confined NAME`: this program as a child of the supervisor.

use std::ffi::OsStr;
use std::io;
use std::os::fd::AsFd;
use std::path::PathBuf;
use std::process::ExitCode;

use ngari_error::{Fault, OrFault};
use ngari_network::{Folder, gateway, validator};
use ngari_service::{block_on, child, service_main};
use ngari_supervisor_api::launch::NetworkProcess;

use crate::files;

pub(crate) fn main(name: Option<&OsStr>) -> ExitCode {
    match name.and_then(OsStr::to_str) {
        Some("notary") => ngari_notary::main(),
        Some("backup") => ngari_backup::main(),
        Some("approval") => service_main(ngari_approval::Approvals::start),
        Some("intake") => ngari_programs::intake(),
        Some("a2a") => ngari_programs::a2a(),
        Some("agent") => ngari_programs::agent(),
        Some("courier") => ngari_programs::courier(),
        Some("inference") => ngari_programs::inference(),
        Some("update") => ngari_programs::update(),
        Some("discovery") => ngari_programs::discovery(),
        Some("participant") => ngari_programs::participant(),
        Some("gateway" | "validator") => child::run(|input, _| block_on(join_the_network(input))),
        _ => ngari_programs::job(),
    }
}

async fn join_the_network((part, folder): (NetworkProcess, PathBuf)) -> Result<(), Fault> {
    let public = io::stdin().as_fd().try_clone_to_owned().cannot("listen")?;
    let NetworkProcess::Gateway { origin, certificate } = part else {
        return validator::run(Folder(folder), public).await;
    };
    let certified = certificate.map(|[chain, key]| files::certified(&chain, &key)).transpose()?;
    let operator = io::stdout().as_fd().try_clone_to_owned().cannot("listen")?;
    gateway::run(Folder(folder), origin, gateway::Listeners { public, certified, operator }).await
}
