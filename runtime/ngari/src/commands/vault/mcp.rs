//! `ngari vault mcp`. Both of its modes go through a running node, and neither opens a note itself.

use std::path::Path;

use ngari_collaborator::Remote;
use ngari_contract::{Gateway, Reply, Server, read_request};
use ngari_error::{Fault, OrFault};
use ngari_service::StateFolder;
use ngari_terminal::outcome::Outcome;
use ngari_vault_api::{Code, Credential, Operation, Refusal, owner_bearer};
use rmcp::model::Extensions;
use serde_json::{Value, json};

use super::borrowing::{profiles, their_path};
use super::error::VaultCommandError;
use super::{perform, succeeded, variable};
use crate::client::Client;
use crate::commands::stdio::over_stdio;

enum Bridge {
    Direct(Client, Credential),
    Remote(Remote),
}

impl Gateway for Bridge {
    fn has_a_credential(&self, _: &Extensions) -> bool {
        !matches!(self, Self::Remote(remote) if remote.bearer.is_none())
    }

    async fn perform(&self, _: &Extensions, operation: Operation, input: Value) -> Reply {
        let reply = match self {
            Self::Direct(client, credential) => {
                perform(client, credential, read_request(operation, input)).await.map(Reply::from)
            }
            Self::Remote(remote) => {
                let remote = remote.clone();
                tokio::task::spawn_blocking(move || remote.perform(operation, &input))
                    .await
                    .cannot("ask the vault")
                    .flatten()
            }
        };
        reply.unwrap_or_else(|fault| {
            Refusal::new(503, Code::Unavailable, fault.message, &fault.next_step).into()
        })
    }
}

/// `KNOWLEDGE_PATH` names a node by its vault.
fn direct(mut client: Client, token: Option<String>) -> Result<Bridge, Fault> {
    if let Some(vault) = variable("KNOWLEDGE_PATH") {
        client.state = StateFolder(Path::new(&vault).parent().unwrap_or(Path::new("/")).into());
        if client.state.vault() != Path::new(&vault) {
            return Err(VaultCommandError::NotANodesVault.into());
        }
    }
    Ok(Bridge::Direct(
        client,
        token.map_or(Credential::Account { is_agent: true }, Credential::Bearer),
    ))
}

fn remote(url: &str, token: Option<String>, folder: Option<String>) -> Result<Bridge, Fault> {
    let remote = Remote::new(url, token.or(variable("NABU_PASSWORD").map(|it| owner_bearer(&it))))?;
    if remote.bearer.is_some() || profiles()?.of(remote.base())?.is_empty() {
        return Ok(Bridge::Remote(remote));
    }
    let (folder, profiles) = (folder.as_deref().map(their_path).transpose()?, profiles()?);
    Remote::verified(&profiles.select(remote.base(), folder.as_ref(), false)?).map(Bridge::Remote)
}

pub(super) async fn serve(
    client: Client,
    url: Option<String>,
    folder: Option<String>,
) -> Result<Outcome, Fault> {
    let token = variable("NABU_AGENT_TOKEN");
    let bridge = match (variable("NABU_MCP_MODE").as_deref(), url) {
        (Some("direct"), _) | (None, None) => direct(client, token)?,
        (Some("remote") | None, Some(url)) => remote(&url, token, folder)?,
        _ => return Err(VaultCommandError::InvalidMcpMode.into()),
    };
    if bridge.has_a_credential(&Extensions::new()) {
        succeeded(&bridge.perform(&Extensions::new(), Operation::Identify, json!({})).await)?;
    }
    over_stdio(Server(bridge)).await
}
