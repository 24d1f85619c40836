//! What the commands ask of the running node: reads of the ledger, and orders for approval.

use ngari_approval_api::owner::Caller;
use ngari_approval_api::owner::Setting;
use ngari_approvals::{Approval, ApprovalState};
use ngari_error::{Fault, OrFault};
use ngari_somewhere::{Id, Instruction, Object, Stored};
use ngari_somewhere_api::orders::Order;
use ngari_somewhere_api::{Asked, Membership, not_joined};
use ngari_terminal::outcome::Outcome;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::CommandLine;
use crate::errors::{InputError, OrderError};

pub(crate) async fn ask<T: DeserializeOwned>(
    cli: &impl CommandLine,
    asked: Asked,
) -> Result<T, Fault> {
    cli.post("/somewhere", serde_json::to_string(&asked).cannot("write the request")?).await
}

pub(crate) async fn membership(cli: &impl CommandLine) -> Result<Membership, Fault> {
    ask::<Option<_>>(cli, Asked::Membership).await?.ok_or_else(not_joined)
}

/// The network's fingerprint, and the node's identity on it.
pub(crate) async fn own(cli: &impl CommandLine) -> Result<(Id, Id), Fault> {
    let Membership { genesis, identity, hindrance, .. } = membership(cli).await?;
    genesis.zip(identity).ok_or_else(|| hindrance.unwrap_or_else(not_joined))
}

pub(crate) async fn object(cli: &impl CommandLine, id: Id) -> Result<Option<Object>, Fault> {
    Ok(ask::<Vec<_>>(cli, Asked::Objects(vec![id])).await?.pop().flatten())
}

/// Reads an object of the type `T`, with proof from the validators. `kind` names that type in an error.
pub(crate) async fn proved<T: Stored>(
    cli: &impl CommandLine,
    id: Id,
    kind: &'static str,
) -> Result<T, Fault> {
    let found = object(cli, id).await?.as_ref().and_then(T::within).cloned();
    found.ok_or_else(|| InputError::NotOnTheLedger { kind }.into())
}

pub(crate) fn waiting(cli: &impl CommandLine, approval: &Approval) -> Outcome {
    let fields = json!({ "state": "pending_approval", "approval_id": approval.id });
    Outcome::new(fields, cli.describe(approval))
}

pub(crate) async fn propose(cli: &impl CommandLine, order: Order) -> Result<Outcome, Fault> {
    Ok(waiting(cli, &cli.owner()?.order(Caller::COMMAND, order).await?))
}

/// Proposes a write. It is rehearsed first, so that nobody is asked to approve one that would fail.
pub(crate) async fn write(
    cli: &impl CommandLine,
    instruction: Instruction,
) -> Result<Outcome, Fault> {
    let upon = ask(cli, Asked::Rehearse(instruction.clone().into())).await?;
    propose(cli, Order::Write { instruction, upon }).await
}

/// Approves what the owner has just asked for. Returns `None` if only the box's button may approve.
pub(crate) async fn approve_at_once(
    cli: &impl CommandLine,
    asked: &Approval,
) -> Result<Option<Approval>, Fault> {
    let node = cli.owner()?;
    let is_button_only =
        |it: &Setting| it.key == "approval.button_only" && it.value.as_deref() == Some("true");
    if node.settings().await?.iter().any(is_button_only) {
        return Ok(None);
    }
    let decided = match cli.approve(asked).await {
        Ok(decided) => decided,
        Err(fault) => {
            // The command has failed, so it leaves nothing waiting.
            let _ = node.deny(Caller::COMMAND, asked.id.clone()).await;
            return Err(fault);
        }
    };
    match decided.state {
        ApprovalState::Done => Ok(Some(decided)),
        _ => Err(decided
            .error
            .unwrap_or_else(|| OrderError::NotCarriedOut { summary: decided.summary }.into())),
    }
}
