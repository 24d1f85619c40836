//! `ngari mcp config`: what common clients want in their settings.

use std::collections::BTreeMap;
use std::io::ErrorKind;

use clap::ValueEnum;
use ngari_approval_api::pin::PinState;
use ngari_error::{Fault, OrFault};
use ngari_terminal::outcome::{Outcome, remark};
use serde_json::{Value, json};

use super::mcp::{TOKEN, token};
use crate::arguments::McpClient;
use crate::client::Client;

/// Where it goes, and the text. `server` says how `ngari mcp` is started.
fn settings(client: McpClient, server: &Value) -> (&'static str, String) {
    let usual = format!("{:#}", json!({ "mcpServers": { "ngari": server } }));
    match client {
        McpClient::ClaudeDesktop => ("Claude Desktop, in claude_desktop_config.json", usual),
        McpClient::Cursor => ("Cursor, in ~/.cursor/mcp.json", usual),
        McpClient::ClaudeCode => {
            let quoted = server.to_string().replace('\'', r"'\''");
            ("Claude Code, as a command", format!("claude mcp add-json ngari '{quoted}'"))
        }
        McpClient::Vscode => {
            let mut server = server.clone();
            server["type"] = "stdio".into();
            ("VS Code, in mcp.json", format!("{:#}", json!({ "servers": { "ngari": server } })))
        }
        // TOML reads these texts and lists as JSON does.
        McpClient::Codex => (
            "Codex, in ~/.codex/config.toml",
            format!(
                "[mcp_servers.ngari]\ncommand = {}\nargs = {}\nenv = {{ {TOKEN} = {} }}",
                server["command"], server["args"], server["env"][TOKEN]
            ),
        ),
    }
}

/// Most of these clients can also run commands and edit files, as the account that starts them.
async fn advice(client: &Client) -> Vec<&'static str> {
    let mut advice = Vec::new();
    let pin_state = async { Ok::<_, Fault>(client.owner()?.pin_state().await?) };
    if pin_state.await == Ok(PinState::NotSet) {
        advice.push(
            "This node has no PIN, so an assistant that can run commands can approve its own mail. \
             Set one with `ngari owner pin`.",
        );
    }
    // The system service's folder cannot be listed by the accounts that use it.
    let is_out_of_reach =
        client.state.0.read_dir().is_err_and(|it| it.kind() == ErrorKind::PermissionDenied);
    if !is_out_of_reach {
        advice.push(
            "An assistant that runs under this account can edit the node's state folder, and no PIN \
             stops that. We recommend the package's system service, which runs the node under an \
             account of its own: see /usr/share/doc/ngari/docs/guide/installing.md.",
        );
    }
    advice.push("Never give an assistant the PIN, and keep NGARI_PIN out of its environment.");
    advice
}

pub(super) async fn show(client: &Client, only: Option<McpClient>) -> Result<Outcome, Fault> {
    let token = token().unwrap_or_else(|| "PUT_THE_TOKEN_HERE".into());
    let program = std::env::current_exe().cannot("find this program")?;
    let server = json!({
        "command": program.to_string_lossy(),
        "args": ["mcp", "--state", client.state.0.to_string_lossy()],
        "env": { TOKEN: token },
    });
    let (mut texts, mut clients) = (Vec::new(), BTreeMap::new());
    for one in McpClient::value_variants().iter().filter(|it| only.is_none_or(|only| only == **it))
    {
        let (place, text) = settings(*one, &server);
        texts.push(if only.is_some() { text.clone() } else { format!("{place}:\n\n{text}") });
        clients.extend(one.to_possible_value().map(|name| (name.get_name().to_owned(), text)));
    }
    let url = client.status().await.ok().and_then(|status| status.endpoints.mcp);
    if let (None, Some(url)) = (only, &url) {
        texts.push(format!("Any client, over HTTP:\n\n{url}\nAuthorization: Bearer {token}"));
    }
    let advice = advice(client).await;
    match only {
        // Standard output is then just what goes into the client's settings.
        Some(_) => advice.iter().for_each(|paragraph| remark(paragraph)),
        None => texts.extend(advice.iter().map(|paragraph| paragraph.to_string())),
    }
    Ok(Outcome::new(
        json!({ "server": server, "url": url, "clients": clients, "advice": advice }),
        texts.join("\n\n"),
    ))
}
