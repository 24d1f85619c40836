//! `ngari grants`.

use jiff::{SignedDuration, Timestamp};
use ngari_agent_api::grants::{Grant, Issued, Protocol, Terms};
use ngari_approval_api::pin::PinState;
use ngari_error::{Fault, OrFault};
use ngari_terminal::outcome::{Outcome, labelled, local_time, remark, table};
use serde_json::json;

use crate::arguments::{self, Grants, NewGrant};
use crate::client::Client;
use crate::pin;

pub(super) async fn run(client: &Client, command: Grants) -> Result<Outcome, Fault> {
    match command {
        Grants::Add(asked) => add(client, asked).await,
        Grants::List => {
            let grants: Vec<Grant> = client.get("/grants").await?;
            let titles = ["Name", "For", "State", "Tools", "Folder", "Also", "Until", "Rate"];
            let mut text = table(&titles, grants.iter().map(row).collect(), "There is no grant.");
            for Grant { terms, narrowed, .. } in &grants {
                text.extend(narrowed.iter().map(|note| format!("\n\n{}: {note}", terms.name)));
            }
            Ok(Outcome::new(json!({ "grants": grants }), text))
        }
        Grants::Revoke { name } => {
            let grant: Grant = client.post("/grants/revoke", name).await?;
            Ok(Outcome::new(
                &grant,
                format!("The grant {} is {}.", grant.terms.name, grant.state.as_str()),
            ))
        }
    }
}

fn row(Grant { terms, state, .. }: &Grant) -> Vec<String> {
    let scopes = [
        terms.memories.then_some("memories"),
        terms.calendar_account.then_some("calendar account"),
    ];
    vec![
        terms.name.clone(),
        terms.protocol.as_str().into(),
        state.as_str().into(),
        terms.tools.join(", "),
        terms.folder.clone().unwrap_or_default(),
        Vec::from_iter(scopes.into_iter().flatten()).join(", "),
        local_time(terms.expires_at),
        format!("{} a minute", terms.rate),
    ]
}

async fn add(client: &Client, asked: NewGrant) -> Result<Outcome, Fault> {
    let endpoints = client.status().await?.endpoints;
    let (protocol, usual_tools, endpoint) = match asked.protocol {
        arguments::Protocol::A2a => (Protocol::A2a, vec!["rag_search".into()], endpoints.a2a),
        arguments::Protocol::Mcp => (Protocol::Mcp, Vec::new(), endpoints.mcp),
    };
    let lifetime = SignedDuration::from_hours(24 * i64::from(asked.days));
    let terms = Terms {
        name: asked.name,
        protocol,
        tools: asked.tools.unwrap_or(usual_tools),
        folder: asked.folder,
        memories: asked.memories,
        calendar_account: asked.calendar_account,
        expires_at: asked.until.unwrap_or(Timestamp::now() + lifetime),
        rate: asked.rate,
    };
    let request = serde_json::to_vec(&terms).cannot("ask")?;
    // Typing the PIN gives the grant, so whoever will be asked for it first sees what it reaches.
    let will_ask = pin::can_ask() && pin::at_hand().is_none();
    if will_ask && client.owner()?.pin_state().await? == PinState::Set {
        let reach: Vec<String> = client.post("/grants/preview", request.clone()).await?;
        remark(&format!("With this grant:\n\n{}\n", reach.join("\n")));
    }
    let issued: Issued = client.post("/grants", request).await?;

    let Issued { grant, token, reach } = &issued;
    let heading = labelled(&[
        ("Grant", &grant.terms.name),
        ("Until", &local_time(grant.terms.expires_at)),
        ("At", &endpoint.unwrap_or_default()),
        ("Token", token),
    ]);
    let mut lines = vec!["The token is shown only now.".to_owned()];
    lines.extend(
        grant.approval_id.iter().map(|id| format!("It waits for the button, as approval {id}.")),
    );
    if protocol == Protocol::Mcp {
        lines
            .push("With it in NGARI_TOKEN, `ngari mcp config` shows what to give a client.".into());
    }
    Ok(Outcome::new(&issued, [heading, reach.join("\n"), lines.join(" ")].join("\n\n")))
}
