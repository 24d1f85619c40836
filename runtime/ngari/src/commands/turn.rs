//! `ngari ask`, `ngari open` and `ngari tool`.

use std::time::Duration;

use ngari_agent_api::requests::{StepStatus, ToolOutcome, Turn, TurnState};
use ngari_error::Fault;
use ngari_terminal::outcome::{Outcome, Style, remark};

use crate::client::{Client, route};
use crate::progress::until_settled;

pub(super) async fn take(
    client: &Client,
    route: &str,
    request: String,
    wait: bool,
) -> Result<Outcome, Fault> {
    // If the model has failed, the turn says so.
    until_settled(async || client.status().await).await?;
    let turn = settled(client, client.post(route, request).await?, wait).await?;
    Ok(Outcome::new(&turn, &turn.reply).failed_if(has_failed(&turn)))
}

pub(super) fn has_failed(turn: &Turn) -> bool {
    matches!(turn.state, TurnState::Failed | TurnState::Refused)
}

/// With `wait`, once its approvals are decided.
pub(super) async fn settled(client: &Client, mut turn: Turn, wait: bool) -> Result<Turn, Fault> {
    if wait && turn.state == TurnState::PendingApproval {
        remark(&turn.reply);
        while turn.state == TurnState::PendingApproval {
            tokio::time::sleep(Duration::from_millis(250)).await;
            turn = client.get(&format!("/turns/{}", turn.id)).await?;
        }
    }
    Ok(turn)
}

pub(super) async fn tool(
    client: &Client,
    name: &str,
    arguments: String,
    style: Style,
) -> Result<Outcome, Fault> {
    let query = [("name", name), ("in_words", &(style == Style::Text).to_string())];
    let done: ToolOutcome = client.post(&route("/tool", &query), arguments).await?;
    let failed = !matches!(done.status, StepStatus::Ok | StepStatus::PendingApproval);
    Ok(Outcome::new(&done, &done.text).failed_if(failed))
}
