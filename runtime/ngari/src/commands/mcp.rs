//! `ngari mcp`: MCP on standard input and output, which therefore carries nothing else.

use ngari_agent_api::grants::Granted;
use ngari_agent_api::mcp_tools::Offer;
use ngari_agent_api::requests::ToolOutcome;
use ngari_error::{Fault, OrFault};
use ngari_mcp::{Node, Server};
use ngari_terminal::outcome::Outcome;
use rmcp::model::Extensions;

use super::stdio::over_stdio;
use crate::client::Client;
use crate::command_errors::InputError;

pub(super) const TOKEN: &str = "NGARI_TOKEN";

/// It connects for each call, so the client outlasts a restart of the node.
struct Bridge {
    client: Client,
    token: String,
}

impl Node for Bridge {
    fn token(&self, _: &Extensions) -> String {
        self.token.clone()
    }

    async fn tools(&self, token: String) -> Result<Granted<Vec<Offer>>, Fault> {
        self.client.post("/granted/tools", token).await
    }

    async fn call(
        &self,
        token: String,
        name: String,
        arguments: String,
    ) -> Result<Granted<ToolOutcome>, Fault> {
        let body = serde_json::to_vec(&[token, name, arguments]).cannot("ask")?;
        self.client.post("/granted/call", body).await
    }
}

pub(super) fn token() -> Option<String> {
    std::env::var(TOKEN).ok().map(|token| token.trim().to_owned()).filter(|token| !token.is_empty())
}

pub(super) async fn serve(client: Client) -> Result<Outcome, Fault> {
    let token = token().ok_or(InputError::NoMcpToken { variable: TOKEN })?;
    let bridge = Bridge { client, token: token.clone() };
    bridge.tools(token).await?.map_err(|refusal| refusal.fault())?;
    over_stdio(Server(bridge)).await
}
