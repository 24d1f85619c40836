//! The commands of whoever runs a network.

use ngari_error::Fault;
use ngari_rendering::one_line;
use ngari_somewhere::admission::Status;
use ngari_somewhere::{Key, Network};
use ngari_somewhere_api::network::{Admission, random_id};
use serde_json::json;

use super::{explorer, handover, running};
use crate::arguments::Operate;
use crate::client::Client;
use crate::outcome::{Outcome, Style, labelled, table};

pub(super) async fn run(client: &Client, command: Operate, style: Style) -> Result<Outcome, Fault> {
    let state = &client.state;
    match command {
        Operate::Testnet(public) => running::testnet(state, public, style).await,
        Operate::Gateway(public) => running::gateway(state, public, style).await,
        Operate::Validator { listen, which } => {
            running::validator(state, which.number, listen, style).await
        }
        Operate::Requests => {
            let requests = client.operator()?.requests().await?;
            let titles = ["Key", "Status", "Name", "Purpose"];
            let text =
                table(&titles, requests.iter().map(row).collect(), "Nobody has asked to join.");
            Ok(Outcome::new(json!({ "requests": requests }), text))
        }
        Operate::Admit { public_key, note } => {
            decide(client, public_key, Status::Approved, note).await
        }
        Operate::Reject { public_key, note } => {
            decide(client, public_key, Status::Rejected, note).await
        }
        Operate::Invite { name } => {
            let url = client.operator()?.invite(ngari_approvals::checked_name(&name)?).await?;
            let text = format!("Give this to that person alone. It works once, for a week:\n{url}");
            Ok(Outcome::new(json!({ "url": url }), text))
        }
        Operate::Explore(command) => explorer::run(client.operator()?, command).await,
        Operate::Key { gateway, which } => {
            let folder = running::folder(state, (!gateway).then_some(which.number));
            let key = folder.key()?;
            let text =
                labelled(&[("Key", &key.to_string()), ("Folder", &folder.0.to_string_lossy())]);
            Ok(Outcome::new(json!({ "public_key": key, "folder": folder.0 }), text))
        }
        Operate::Genesis { validators } => {
            let four = std::array::from_fn(|index| validators[index]);
            let network = found(four)?;
            Ok(Outcome::new(&network, serde_json::to_string_pretty(&network).unwrap_or_default()))
        }
        Operate::Handover(command) => handover::run(client, command).await,
    }
}

pub(super) fn found(validators: [Key; 4]) -> Result<Network, Fault> {
    Network::found(validators, random_id()?).map_err(|flaw| Fault::new(flaw, "Give four keys."))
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

async fn decide(client: &Client, key: Key, status: Status, note: String) -> Result<Outcome, Fault> {
    let admission = client.operator()?.decide(key, status, note).await?;
    let text = format!("\"{}\" is {}.", one_line(&admission.applicant.name), status.as_str());
    Ok(Outcome::new(admission, text))
}
