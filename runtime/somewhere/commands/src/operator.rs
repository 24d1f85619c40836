//! The commands of whoever runs a network.

use std::os::unix::net::UnixStream;

use ngari_error::{Fault, OrFault};
use ngari_rendering::one_line;
use ngari_service::{LocalSocket, StateFolder};
use ngari_somewhere::admission::Status;
use ngari_somewhere::{Key, Network};
use ngari_somewhere_api::network::{self, Admission, random_id};
use ngari_terminal::outcome::{Outcome, Style, labelled, table};
use serde_json::json;

use crate::CommandLine;
use crate::arguments::Operate;
use crate::errors::NetworkError;
use crate::{explorer, handover, running};

pub(crate) async fn run(
    cli: &impl CommandLine,
    command: Operate,
    style: Style,
) -> Result<Outcome, Fault> {
    let state = cli.state();
    match command {
        Operate::Testnet(public) => running::testnet(cli, public, style).await,
        Operate::Gateway(public) => running::gateway(cli, public, style).await,
        Operate::Validator { listen, which } => {
            running::validator(cli, which.number, listen, style).await
        }
        Operate::Requests => {
            let requests = connect_to_gateway(state)?.requests().await?;
            let titles = ["Key", "Status", "Name", "Purpose"];
            let text =
                table(&titles, requests.iter().map(row).collect(), "Nobody has asked to join.");
            Ok(Outcome::new(json!({ "requests": requests }), text))
        }
        Operate::Admit { public_key, note } => {
            decide(cli, public_key, Status::Approved, note).await
        }
        Operate::Reject { public_key, note } => {
            decide(cli, public_key, Status::Rejected, note).await
        }
        Operate::Invite { name } => {
            let url =
                connect_to_gateway(state)?.invite(ngari_approvals::checked_name(&name)?).await?;
            let text = format!("Give this to that person alone. It works once, for a week:\n{url}");
            Ok(Outcome::new(json!({ "url": url }), text))
        }
        Operate::Explore(command) => explorer::run(connect_to_gateway(state)?, command).await,
        Operate::Key { gateway, which } => {
            let folder = running::folder(state, (!gateway).then_some(which.number));
            let key = folder.key()?;
            let text =
                labelled(&[("Key", &key.to_string()), ("Folder", &folder.0.to_string_lossy())]);
            Ok(Outcome::new(json!({ "public_key": key, "folder": folder.0 }), text))
        }
        Operate::Genesis { validators } => {
            let four = std::array::from_fn(|index| validators[index]);
            let network = new_network(four)?;
            Ok(Outcome::new(&network, serde_json::to_string_pretty(&network).unwrap_or_default()))
        }
        Operate::Handover(command) => handover::run(cli, command).await,
    }
}

/// Connects to the operator's socket of the gateway that runs in this state folder.
pub(crate) fn connect_to_gateway(state: &StateFolder) -> Result<network::Client, Fault> {
    let socket = state
        .with_socket(LocalSocket::Operator, |path| UnixStream::connect(path))
        .map_err(|_| NetworkError::NoGateway { state: state.0.clone() })?;
    let gateway = network::Client::default();
    gateway.attach(socket.into()).cannot("reach the gateway")?;
    Ok(gateway)
}

/// The genesis of a new network with these validators.
pub(crate) fn new_network(validators: [Key; 4]) -> Result<Network, Fault> {
    Network::found(validators, random_id()?)
        .map_err(|flaw| NetworkError::BadValidators { cause: flaw.to_string() }.into())
}

fn row(Admission { public_key, status, applicant, .. }: &Admission) -> Vec<String> {
    let short = |text: &str| format!("{:.60}", one_line(text));
    vec![
        public_key.to_string(),
        status.as_str().into(),
        short(&applicant.name),
        short(&applicant.purpose),
    ]
}

async fn decide(
    cli: &impl CommandLine,
    key: Key,
    status: Status,
    note: String,
) -> Result<Outcome, Fault> {
    let admission = connect_to_gateway(cli.state())?.decide(key, status, note).await?;
    let text = format!("\"{}\" is {}.", one_line(&admission.applicant.name), status.as_str());
    Ok(Outcome::new(admission, text))
}
