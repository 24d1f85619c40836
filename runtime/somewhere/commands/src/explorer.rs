//! The operator's view of a network. It is reached only through the gateway's own socket.

use std::collections::HashMap;

use ngari_error::Fault;
use ngari_rendering::one_line;
use ngari_somewhere::{Id, Identity, Proposal};
use ngari_somewhere_api::network::{self, Admission};
use ngari_somewhere_api::orders::{deed, shown};
use ngari_terminal::outcome::{Outcome, table};
use serde::Serialize;
use serde_json::json;

use crate::arguments::Explore;
use crate::errors::InputError;
use crate::ledger_time;

#[derive(Serialize)]
struct Agent {
    admission: Admission,
    /// None for a key that has not registered, or has been replaced.
    id: Option<Id>,
    identity: Option<Identity>,
}

pub(crate) async fn run(gateway: network::Client, command: Explore) -> Result<Outcome, Fault> {
    match command {
        Explore::Agents => agents(gateway).await,
        Explore::Transactions { before } => {
            let all = gateway.heights(before.unwrap_or(u64::MAX)).await?;
            let row = |Proposal { height, at, transaction, .. }: &Proposal| {
                let what = transaction.instruction().map(|it| deed(&it)).unwrap_or_default();
                let actor = format!("{:.12}", transaction.actor);
                vec![
                    height.to_string(),
                    ledger_time(*at),
                    actor,
                    format!("{:.100}", one_line(&what)),
                ]
            };
            let text = table(
                &["Height", "When", "Actor", "Asked to"],
                all.iter().map(row).collect(),
                "There is none.",
            );
            Ok(Outcome::new(json!({ "transactions": all }), text))
        }
        Explore::Object { id } => {
            let object = gateway.object(id).await?.ok_or(InputError::NoSuchObject)?;
            Ok(Outcome::new(json!({ "id": id, "object": object }), shown(&object)))
        }
    }
}

async fn agents(gateway: network::Client) -> Result<Outcome, Fault> {
    let (mut by_key, mut page) = (HashMap::new(), gateway.identities(None).await?);
    while let Some(last) = page.last().map(|it| it.0) {
        by_key.extend(page.into_iter().map(|it| (it.1.key, it)));
        page = gateway.identities(Some(last)).await?;
    }
    let agents = Vec::from_iter(gateway.requests().await?.into_iter().map(|admission| {
        let (id, identity) = by_key.remove(&admission.public_key).unzip();
        Agent { admission, id, identity }
    }));
    let row = |Agent { admission, id, identity }: &Agent| {
        vec![
            format!("{:.40}", one_line(&admission.applicant.name)),
            admission.status.as_str().into(),
            id.map(|it| it.to_string()).unwrap_or_default(),
            identity.as_ref().and_then(|it| it.handle.clone()).unwrap_or_default(),
            identity.as_ref().map(|it| it.sequence.to_string()).unwrap_or_default(),
        ]
    };
    let titles = ["Name", "Admission", "Identity", "Handle", "Writes"];
    let text = table(&titles, agents.iter().map(row).collect(), "Nobody has asked to join.");
    Ok(Outcome::new(json!({ "agents": agents }), text))
}
