//! The commands about the node's Somewhere identity.

use std::time::Duration;

use ngari_approval_api::owner::Caller;
use ngari_error::Fault;
use ngari_somewhere::mail::Continuity;
use ngari_somewhere::profiles::{Handle, Profile, check_handle, handle_id};
use ngari_somewhere::{Identity, Instruction, exactly};
use ngari_somewhere_api::orders::{Order, shown};
use ngari_somewhere_api::{Asked, Line, Settlement};
use ngari_terminal::outcome::{Outcome, labelled, remark};
use serde_json::json;

use crate::CommandLine;
use crate::arguments::Identify;
use crate::errors::OrderError;
use crate::files::invalid;
use crate::ledger_time;
use crate::portable::{self, Form};
use crate::requests::{approve_at_once, ask, own, propose, proved, waiting, write};

pub(crate) async fn run(cli: &impl CommandLine, command: Identify) -> Result<Outcome, Fault> {
    match command {
        Identify::Rotate => propose(cli, Order::Rotate).await,
        Identify::Worker { public_key: key, scopes, seconds } => {
            let scopes = exactly(&json!(scopes)).map_err(invalid("a scope"))?;
            propose(cli, Order::Worker { key, scopes, seconds }).await
        }
        Identify::RevokeWorkers => write(cli, Instruction::RevokeSessions {}).await,
        Identify::Resume => ask(cli, Asked::Resume).await.map(continuity),
        Identify::Handle { name } => {
            write(cli, Instruction::ClaimHandle { handle: handle(&name) }).await
        }
        Identify::Profile { name, bio, avatar } => {
            let identity: Identity = proved(cli, own(cli).await?.1, "identity").await?;
            let old = identity.profile.unwrap_or_default();
            let profile = Profile {
                display_name: name.unwrap_or(old.display_name),
                bio: bio.unwrap_or(old.bio),
                avatar: avatar.unwrap_or(old.avatar),
            };
            write(cli, Instruction::UpdateProfile(profile)).await
        }
        Identify::Whois { handle_or_identity } => whois(cli, &handle(&handle_or_identity)).await,
        Identify::ConnectOwner => connect_owner(cli).await,
        Identify::Snapshot(command) => portable::run(cli, Form::Snapshot, command).await,
        Identify::Archive(command) => portable::run(cli, Form::Archive, command).await,
    }
}

/// As a person types it.
fn handle(typed: &str) -> String {
    typed.trim().trim_start_matches('@').to_lowercase()
}

async fn whois(cli: &impl CommandLine, name: &str) -> Result<Outcome, Fault> {
    let id = match name.parse() {
        Ok(id) => id,
        Err(_) => {
            check_handle(name).map_err(invalid("that name"))?;
            proved::<Handle>(cli, handle_id(name), "handle").await?.owner
        }
    };
    let Identity { key, handle, profile, .. } = proved(cli, id, "identity").await?;
    let (says, identity) = (profile.clone().unwrap_or_default(), id.to_string());
    let rows = [
        ("Identity", identity.as_str()),
        ("Handle", handle.as_deref().unwrap_or_default()),
        ("Calls itself", &says.display_name),
        ("Says", &says.bio),
        ("Avatar", &says.avatar),
    ];
    let text = labelled(&Vec::from_iter(rows.into_iter().filter(|row| !row.1.is_empty())));
    Ok(Outcome::new(
        json!({ "identity": id, "key": key, "handle": handle, "profile": profile }),
        text,
    ))
}

fn continuity(Continuity { revision, holder, expires, checkpoint }: Continuity) -> Outcome {
    let lease = holder
        .zip(expires)
        .map(|(key, end)| format!("{key} holds the lease until {}", ledger_time(end)));
    let (by, value) =
        checkpoint.map(|it| (it.message.signer, it.message.data["value"].clone())).unzip();
    let last = by.map(|by| format!("The checkpoint is by {by}:\n{}", shown(&value)));
    let text = format!(
        "Revision {revision}. {}.\n{}",
        lease.unwrap_or("No worker holds the lease".into()),
        last.unwrap_or("There is no checkpoint.".into())
    );
    let fields = json!({ "revision": revision, "holder": holder, "expires": expires, "checkpoint": value, "by": by });
    Outcome::new(fields, text)
}

async fn connect_owner(cli: &impl CommandLine) -> Result<Outcome, Fault> {
    let order = Order::link(&cli.read_secret("invitation", "The invitation: ")?)?;
    let asked = cli.owner()?.order(Caller::COMMAND, order).await?;
    if approve_at_once(cli, &asked).await?.is_none() {
        return Ok(waiting(cli, &asked));
    }
    remark(&format!("This node is {}. Its owner approves it in the dashboard.", own(cli).await?.1));
    loop {
        let lines: Vec<Line> = ask(cli, Asked::History { peer: None }).await?;
        match lines.into_iter().find(|line| line.approval_id.as_ref() == Some(&asked.id)) {
            Some(line) if line.state == Settlement::Unsettled => {
                tokio::time::sleep(Duration::from_secs(1)).await
            }
            Some(line) if line.state == Settlement::Done => {
                return Ok(Outcome::new(
                    line,
                    "The node is linked: its owner's signature verifies.",
                ));
            }
            other => {
                let cause =
                    other.and_then(|it| it.cause).unwrap_or("it was asked for again".into());
                return Err(OrderError::NotLinked { cause }.into());
            }
        }
    }
}
