//! `ngari memories`, `ngari routines` and `ngari accounts`.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use ngari_agent_api::listings::{AccountCheck, Memory, Routine};
use ngari_error::Fault;
use ngari_terminal::outcome::{Outcome, labelled, table};
use serde_json::json;

use super::approvals::set_off;
use super::turn;
use crate::arguments::{Memories, Routines};
use crate::client::Client;
use crate::progress::until_settled;

pub(super) async fn memories(client: &Client, command: Memories) -> Result<Outcome, Fault> {
    let (route, id, done) = match command {
        Memories::Endorse { id } => ("/memories/endorse", id, "Now trusted"),
        Memories::Delete { id } => ("/memories/delete", id, "Forgotten"),
        Memories::List => {
            let memories: Vec<Memory> = client.get("/memories").await?;
            let row = |it: &Memory| {
                vec![it.id.clone(), it.trust.as_str().into(), it.origin.clone(), it.text.clone()]
            };
            let text = table(
                &["Id", "Label", "Origin", "Memory"],
                memories.iter().map(row).collect(),
                "Nothing is remembered.",
            );
            return Ok(Outcome::new(json!({ "memories": memories }), text));
        }
    };
    let memory: Memory = client.post(route, id).await?;
    Ok(Outcome::new(&memory, format!("{done}: {}", memory.text)))
}

fn describe(routine: &Routine) -> String {
    let zone = routine.timezone.as_ref().and_then(|name| TimeZone::get(name).ok());
    let shown = |time: Timestamp| {
        time.to_zoned_datetime(zone.clone().unwrap_or_else(TimeZone::system))
            .strftime("%a %Y-%m-%d %H:%M %Z")
            .to_string()
    };
    let mut text = labelled(&[
        ("Routine", &routine.id),
        ("When", &routine.when),
        ("Request", &routine.request),
        ("Plan", &routine.plan),
        ("Next", &routine.next.map(shown).unwrap_or_default()),
    ]);
    if let Some(last) = &routine.last {
        text += &format!("\nLast     {}\n{}", shown(last.at), set_off(&last.reply));
    }
    text
}

pub(super) async fn routines(client: &Client, command: Routines) -> Result<Outcome, Fault> {
    match command {
        Routines::List => {
            let routines: Vec<Routine> = client.get("/routines").await?;
            let text = routines.iter().map(describe).collect::<Vec<_>>().join("\n\n");
            let text = if text.is_empty() { "There is no routine.".into() } else { text };
            Ok(Outcome::new(json!({ "routines": routines }), text))
        }
        Routines::Add { text } => {
            until_settled(async || client.status().await).await?;
            let routine: Routine = client.post("/routines", text.join(" ")).await?;
            Ok(Outcome::new(&routine, describe(&routine)))
        }
        Routines::Run { id } => turn::take(client, "/routines/run", id, false).await,
        Routines::Remove { id } => {
            let routine: Routine = client.post("/routines/remove", id).await?;
            Ok(Outcome::new(&routine, format!("Ended: {}, {}", routine.when, routine.request)))
        }
    }
}

pub(super) async fn accounts(client: &Client) -> Result<Outcome, Fault> {
    let accounts: Vec<AccountCheck> = client.get("/accounts").await?;
    let text = labelled(&accounts.iter().map(|it| (&*it.name, &*it.detail)).collect::<Vec<_>>());
    let failed = accounts.iter().any(|account| account.ok == Some(false));
    Ok(Outcome::new(json!({ "accounts": accounts }), text).failed_if(failed))
}
