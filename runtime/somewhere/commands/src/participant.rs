//! The commands of a node's owner.

use std::time::Duration;

use ngari_approval_api::owner::Caller;
use ngari_error::Fault;
use ngari_rendering::one_line;
use ngari_somewhere::Id;
use ngari_somewhere_api::{
    AdmissionState, Asked, Joining, Kind, Line, Membership, Settlement, credits,
};
use ngari_terminal::outcome::{Outcome, Style, labelled, local_time, remark, table};
use serde_json::{Value, json};

use crate::CommandLine;
use crate::arguments::Participate;
use crate::errors::OrderError;
use crate::requests::{self, approve_at_once, ask, waiting};

pub(crate) async fn run(
    cli: &impl CommandLine,
    command: Participate,
    style: Style,
) -> Result<Outcome, Fault> {
    let call =
        async |name, arguments: Value| cli.call_tool(name, arguments.to_string(), style).await;
    match command {
        Participate::Join { url, genesis, name, wait } => {
            join(cli, Joining { origin: url, genesis, name: name.unwrap_or_default() }, wait).await
        }
        Participate::Status => Ok(standing(requests::membership(cli).await?)),
        Participate::Balance => call("somewhere_balance", json!({})).await,
        Participate::Inbox { dismiss: false } => call("somewhere_inbox", json!({})).await,
        Participate::Inbox { dismiss: true } => {
            let dismissed: usize = ask(cli, Asked::Dismiss).await?;
            Ok(Outcome::new(json!({ "dismissed": dismissed }), format!("Dismissed {dismissed}.")))
        }
        Participate::Transfer { to, amount } => {
            call("somewhere_transfer", json!({ "to": to, "amount": amount })).await
        }
        Participate::Send { to, text } => {
            call("somewhere_send", json!({ "to": to, "text": text.join(" ") })).await
        }
        Participate::Claim => {
            let line: Line = ask(cli, Asked::Claim).await?;
            let error = line
                .cause
                .as_ref()
                .map(|cause| OrderError::ClaimUnfinished { cause: cause.clone() }.into());
            let done = format!("Claimed {}.", credits(line.amount.unwrap_or_default()));
            Ok(Outcome::new(&line, if line.state == Settlement::Done { &done } else { "" })
                .with_error(error))
        }
        Participate::History { peer } => {
            let lines: Vec<Line> = ask(cli, Asked::History { peer }).await?;
            let titles = ["When", "What", "Peer", "State", ""];
            let text = table(&titles, lines.iter().map(row).collect(), "There is nothing yet.");
            Ok(Outcome::new(json!({ "history": lines }), text))
        }
    }
}

async fn join(cli: &impl CommandLine, joining: Joining, wait: bool) -> Result<Outcome, Fault> {
    let asked = cli.owner()?.join(Caller::COMMAND, joining).await?;
    let Some(decided) = approve_at_once(cli, &asked).await? else {
        return Ok(waiting(cli, &asked));
    };
    let mut membership = requests::membership(cli).await?;
    if wait && membership.state == AdmissionState::Pending {
        remark(&decided.summary);
    }
    while wait && membership.state == AdmissionState::Pending {
        tokio::time::sleep(Duration::from_secs(1)).await;
        membership = requests::membership(cli).await?;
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
        local_time(line.at),
        one_line(&what),
        line.peer.map(|it| it.to_string()).unwrap_or_default(),
        line.state.as_str().into(),
        format!("{:.120}", one_line(words)),
    ]
}
