//! `ngari vault`.

mod borrowing;
mod error;
mod lending;
mod mcp;

use ngari_contract::Reply;
use ngari_error::{Fault, OrFault};
use ngari_terminal::outcome::{Outcome, Style};
use ngari_vault_api::{Answer, Credential, Malformed, Refusal, Request};
use serde_json::Value;

use crate::arguments::Vault;
use crate::client::Client;

pub(super) async fn run(client: Client, command: Vault, style: Style) -> Result<Outcome, Fault> {
    match command {
        Vault::Share(share) => lending::share(&client, share, style).await,
        Vault::Spaces => lending::list(&client).await,
        Vault::Revoke { id } => lending::revoke(&client, id.trim()).await,
        Vault::Invite { space } => lending::invite(&client, &space).await,
        Vault::Link { space, days, revoke } => {
            lending::link(&client, &space, (!revoke).then_some(days)).await
        }
        Vault::Extend { space, days } => lending::extend(&client, &space, days).await,
        Vault::Connect { write } => lending::connect(&client, write).await,
        Vault::Redeem { invite } => borrowing::redeem(invite),
        Vault::Profiles => borrowing::list(),
        Vault::Read { path, out, far } => borrowing::read(&path, out, far.url),
        Vault::Endorse { path } => lending::endorse(&client, &path).await,
        Vault::Mcp { far, folder } => mcp::serve(client, far.url, folder).await,
    }
}

/// Performs an operation on this machine's node.
async fn perform(
    client: &Client,
    credential: &Credential,
    request: Result<Request, Malformed>,
) -> Result<Result<Answer, Refusal>, Fault> {
    client.post("/vault", serde_json::to_vec(&(credential, request)).cannot("ask")?).await
}

fn succeeded(reply: &Reply) -> Result<Value, Fault> {
    if reply.is_success() { Ok(reply.json()) } else { Err(ngari_collaborator::fault_of(reply)) }
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|it| it.trim().to_owned()).filter(|it| !it.is_empty())
}
