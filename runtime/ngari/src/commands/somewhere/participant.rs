//! The commands of a node's owner.

use std::time::Duration;

use ngari_approval_api::owner::Caller;
use ngari_error::Fault;
use ngari_rendering::one_line;
use ngari_somewhere::Id;
use ngari_somewhere_api::{
    AdmissionState, Asked, Joining, Kind, Line, Membership, Settlement, credits,
};
use serde_json::{Value, json};

use super::{approve_at_once, ask, waiting};
use crate::arguments::Participate;
use crate::client::Client;
use crate::commands::turn::tool;
use crate::outcome::{Outcome, Style, labelled, remark, table};

pub(super) async fn run(
    client: &Client,
    command: Participate,
    style: Style,
) -> Result<Outcome, Fault> {
    let call =
        async |name, arguments: Value| tool(client, name, arguments.to_string(), style).await;
    match command {
        Participate::Join { url, genesis, name, wait } => {
            join(client, Joining { origin: url, genesis, name: name.unwrap_or_default() }, wait)
                .await
        }
        Participate::Status => Ok(standing(super::membership(client).await?)),
        Participate::Balance => call("somewhere_balance", json!({})).await,
        Participate::Inbox { dismiss: false } => call("somewhere_inbox", json!({})).await,
        Participate::Inbox { dismiss: true } => {
            let dismissed: usize = ask(client, Asked::Dismiss).await?;
            Ok(Outcome::new(json!({ "dismissed": dismissed }), format!("Dismissed {dismissed}.")))
        }
        Participate::Transfer { to, amount } => {
            call("somewhere_transfer", json!({ "to": to, "amount": amount })).await
        }
        Participate::Send { to, text } => {
            call("somewhere_send", json!({ "to": to, "text": text.join(" ") })).await
        }
        Participate::Claim => {
            let line: Line = ask(client, Asked::Claim).await?;
            let next_step = "`ngari somewhere history` shows how it stands.";
            let error = line.cause.as_ref().map(|cause| Fault::new(cause, next_step));
            let done = format!("Claimed {}.", credits(line.amount.unwrap_or_default()));
            Ok(Outcome::new(&line, if line.state == Settlement::Done { &done } else { "" })
                .with_error(error))
        }
        Participate::History { peer } => {
            let lines: Vec<Line> = ask(client, Asked::History { peer }).await?;
            let titles = ["When", "What", "Peer", "State", ""];
            let text = table(&titles, lines.iter().map(row).collect(), "There is nothing yet.");
            Ok(Outcome::new(json!({ "history": lines }), text))
        }
    }
}

async fn join(client: &Client, joining: Joining, wait: bool) -> Result<Outcome, Fault> {
    let asked = client.owner()?.join(Caller::COMMAND, joining).await?;
    let Some(decided) = approve_at_once(client, &asked).await? else { return Ok(waiting(&asked)) };
    let mut membership = super::membership(client).await?;
    if wait && membership.state == AdmissionState::Pending {
        remark(&decided.summary);
    }
    while wait && membership.state == AdmissionState::Pending {
        tokio::time::sleep(Duration::from_secs(1)).await;
        membership = super::membership(client).await?;
    }
    Ok(standing(membership))
}

fn standing(membership: Membership) -> Outcome {
    let Membership { state, origin, public_key, genesis, identity, note, hindrance } = &membership;
    let shown = |id: &Option<Id>| id.map(|it| it.to_string()).unwrap_or_default();
    let (key, genesis, identity) = (public_key.to_string(), shown(genesis), shown(identity));
    let state_in_words = hindrance.as_ref().map_or("joined".into(), Fault::to_string);
    let rows = [
        ("Network", origin.as_str()),
        ("State", &state_in_words),
        ("Identity", &identity),
        ("Key", &key),
        ("Genesis", &genesis),
        ("Operator's note", note),
    ];
    let text = labelled(&Vec::from_iter(rows.into_iter().filter(|row| !row.1.is_empty())));
    Outcome::new(&membership, text).failed_if(*state == AdmissionState::Rejected)
}

fn row(line: &Line) -> Vec<String> {
    let amount = credits(line.amount.unwrap_or_default());
    let what: String = match line.kind {
        Kind::Register => "Registration".into(),
        Kind::Claim => format!("Claim of {amount}"),
        Kind::Transfer => format!("Transfer of {amount} to"),
        Kind::Sent => "Message to".into(),
        Kind::Received => "Message from".into(),
        Kind::Income => format!("Transfer of {amount} from"),
        Kind::Order => format!("Order to {}", line.text.as_deref().unwrap_or_default()),
        Kind::Notice => {
            format!("Another's order to {}, by", line.text.as_deref().unwrap_or_default())
        }
    };
    let is_a_message = matches!(line.kind, Kind::Sent | Kind::Received);
    let words =
        line.cause.as_deref().or(line.text.as_deref().filter(|_| is_a_message)).unwrap_or_default();
    vec![
        crate::outcome::local_time(line.at),
        one_line(&what),
        line.peer.map(|it| it.to_string()).unwrap_or_default(),
        line.state.as_str().into(),
        format!("{:.120}", one_line(words)),
    ]
}
