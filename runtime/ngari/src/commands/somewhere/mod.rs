//! `ngari somewhere`.

mod explorer;
mod handover;
mod holdings;
mod identity;
mod market;
mod operator;
mod participant;
mod portable;
mod program;
mod running;
mod simulation;

use std::path::Path;

use ngari_approval_api::owner::Caller;
use ngari_approval_api::owner::Setting;
use ngari_approvals::{Approval, ApprovalState};
use ngari_error::{Fault, OrFault};
use ngari_somewhere::{Flaw, Id, Instruction, Object, Stored, parse};
use ngari_somewhere_api::orders::Order;
use ngari_somewhere_api::{Asked, Membership, not_joined};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::approvals::describe;
use crate::arguments::Somewhere;
use crate::client::Client;
use crate::files;
use crate::outcome::{Outcome, Style};

/// Of a program or a value, as a person has saved it.
const FILE_BYTES: u64 = 1 << 20;

pub(super) async fn run(
    client: &Client,
    command: Somewhere,
    style: Style,
) -> Result<Outcome, Fault> {
    match command {
        Somewhere::Participate(command) => participant::run(client, command, style).await,
        Somewhere::Program(command) => program::run(client, command).await,
        Somewhere::Market(command) => market::run(client, command).await,
        Somewhere::Identify(command) => identity::run(client, command).await,
        Somewhere::Operate(command) => operator::run(client, command, style).await,
    }
}

async fn ask<T: DeserializeOwned>(client: &Client, asked: Asked) -> Result<T, Fault> {
    client.post("/somewhere", serde_json::to_string(&asked).cannot("write the request")?).await
}

async fn membership(client: &Client) -> Result<Membership, Fault> {
    ask::<Option<_>>(client, Asked::Membership).await?.ok_or_else(not_joined)
}

/// The network's fingerprint, and the node's identity on it.
async fn own(client: &Client) -> Result<(Id, Id), Fault> {
    let Membership { genesis, identity, hindrance, .. } = membership(client).await?;
    genesis.zip(identity).ok_or_else(|| hindrance.unwrap_or_else(not_joined))
}

async fn object(client: &Client, id: Id) -> Result<Option<Object>, Fault> {
    Ok(ask::<Vec<_>>(client, Asked::Objects(vec![id])).await?.pop().flatten())
}

/// `what` follows the words "there is no such".
async fn proved<T: Stored>(client: &Client, id: Id, what: &str) -> Result<T, Fault> {
    let found = object(client, id).await?.as_ref().and_then(T::within).cloned();
    found.ok_or_else(|| Fault::new(format!("there is no such {what}"), "Check what you gave."))
}

fn waiting(approval: &Approval) -> Outcome {
    let fields = json!({ "state": "pending_approval", "approval_id": approval.id });
    Outcome::new(fields, describe(approval))
}

async fn propose(client: &Client, order: Order) -> Result<Outcome, Fault> {
    Ok(waiting(&client.owner()?.order(Caller::COMMAND, order).await?))
}

/// One that the ledger would refuse troubles nobody for an approval.
async fn write(client: &Client, instruction: Instruction) -> Result<Outcome, Fault> {
    let upon = ask(client, Asked::Rehearse(instruction.clone().into())).await?;
    propose(client, Order::Write { instruction, upon }).await
}

/// The owner's account has asked, and so approves too. Nothing, if only the button may.
async fn approve_at_once(client: &Client, asked: &Approval) -> Result<Option<Approval>, Fault> {
    let node = client.owner()?;
    let is_button_only =
        |it: &Setting| it.key == "approval.button_only" && it.value.as_deref() == Some("true");
    if node.settings().await?.iter().any(is_button_only) {
        return Ok(None);
    }
    let approve = async |pin| {
        node.approve(Caller::Command { pin }, asked.id.clone(), Some(asked.digest), None).await
    };
    let decided = match crate::pin::with_pin(approve).await {
        Ok(decision) => decision.approval,
        Err(fault) => {
            // The command has failed, so it leaves nothing waiting.
            let _ = node.deny(Caller::COMMAND, asked.id.clone()).await;
            return Err(fault);
        }
    };
    match decided.state {
        ApprovalState::Done => Ok(Some(decided)),
        _ => Err(decided.error.unwrap_or_else(|| Fault::new(decided.summary, "Ask again."))),
    }
}

fn text_of(path: &Path) -> Result<String, Fault> {
    let unread = |cause: String| {
        Fault::new(format!("cannot read {}: {cause}", path.display()), "Name another file.")
    };
    match files::start_of(path, FILE_BYTES)? {
        bytes if bytes.len() as u64 > FILE_BYTES => Err(unread("it is over 1 MiB".into())),
        bytes => ngari_documents::text(&bytes).map_err(|cause| unread(cause.to_string())),
    }
}

/// `what` starts the sentence that says what is wrong with it.
fn flawed(what: impl std::fmt::Display) -> impl Fn(Flaw) -> Fault {
    move |flaw| Fault::new(format!("{what} is refused: {flaw}"), "Correct it.")
}

/// JSON, or `@FILE`.
fn value(what: &str, typed: &str) -> Result<Value, Fault> {
    let text = typed.strip_prefix('@').map_or(Ok(typed.into()), |path| text_of(Path::new(path)))?;
    parse(text.as_bytes()).map_err(flawed(format!("{what}, as JSON,")))
}

fn moment(seconds: u64) -> String {
    crate::outcome::local_time(
        jiff::Timestamp::from_second(seconds.cast_signed()).unwrap_or_default(),
    )
}
