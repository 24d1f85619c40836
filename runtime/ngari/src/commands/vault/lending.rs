//! The owner's side. With `--json`, each command gives the contract's own answer.

use std::io::{self, IsTerminal};

use ngari_agent_api::vault::{Credential, Operation};
use ngari_error::{Fault, OrFault};
use ngari_rendering::one_line;
use serde_json::{Value, json};

use super::{items, perform, succeeded, text};
use crate::arguments::Share;
use crate::client::Client;
use crate::outcome::{Outcome, Style, labelled, local_time, say, table};

async fn ask(client: &Client, operation: Operation, input: Value) -> Result<Value, Fault> {
    succeeded(&perform(client, operation, &Credential::Account { is_agent: false }, input).await?)
}

fn permissions(write: bool) -> &'static [&'static str] {
    if write { &["read", "write"] } else { &["read"] }
}

fn may(answer: &Value) -> String {
    Vec::from_iter(items(answer, "permissions").filter_map(Value::as_str)).join(" and ")
}

fn when(answer: &Value, field: &str) -> String {
    text(answer, field).parse().map(local_time).unwrap_or_default()
}

fn told(answer: &Value, rows: &[(&str, &str)], advice: &str) -> Outcome {
    let mut lines = vec![labelled(rows), advice.into()];
    lines.extend(
        answer["approvalId"]
            .as_str()
            .map(|id| format!("It waits for the button, as approval {id}.")),
    );

    Outcome::new(answer, lines.join("\n\n"))
}

fn invitation(answer: &Value) -> Outcome {
    let rows = [
        ("Space", text(answer, "sharedSpaceId")),
        ("Folder", text(answer, "rootPath")),
        ("May", &may(answer)),
        ("Until", &when(answer, "sharedSpaceExpiresAt")),
        ("Invite", text(answer, "inviteUrl")),
    ];
    let advice = "The invite is shown only now, and works once within an hour, for an agent or `ngari vault redeem`.\nFor a browser, make a link with `ngari vault link SPACE`.";
    told(answer, &rows, advice)
}

fn preview(proposal: &Value) -> String {
    let lines = |field| items(proposal, field).filter_map(Value::as_str).map(one_line);
    let mut paths = Vec::from_iter(
        lines("folders")
            .map(|it| format!("  {it}/"))
            .chain(lines("files").map(|it| format!("  {it}"))),
    );
    paths.sort();
    let heading = labelled(&[
        ("Folder", text(proposal, "rootPath")),
        ("May", &may(proposal)),
        ("Days", &proposal["durationDays"].to_string()),
        (
            "Files",
            &format!("{}, of {} bytes in all", proposal["fileCount"], proposal["totalBytes"]),
        ),
    ]);
    Vec::from_iter([heading].into_iter().chain(paths).chain(lines("warnings"))).join("\n")
}

pub(super) async fn share(client: &Client, asked: Share, style: Style) -> Result<Outcome, Fault> {
    let terms = json!({ "contractVersion": 2, "path": asked.folder, "durationDays": asked.days, "permissions": permissions(asked.write) });
    let proposal = ask(client, Operation::Propose, terms).await?;
    let mut answer = String::new();
    if style == Style::Text {
        say(&format!("{}\n", preview(&proposal)));
        if !asked.yes && io::stdin().is_terminal() {
            say("Share it? [y/N]");
            io::stdin().read_line(&mut answer).cannot("read the answer")?;
        }
    }
    if !asked.yes && !matches!(answer.trim().to_lowercase().as_str(), "y" | "yes") {
        return Ok(Outcome::new(
            json!({ "shared": false, "preview": proposal }),
            "Nothing was shared. To share it, add --yes.",
        ));
    }
    let mut shared = ask(
        client,
        Operation::Confirm,
        json!({ "proposalId": proposal["proposalId"], "confirmed": true }),
    )
    .await?;
    (shared["shared"], shared["preview"]) = (shared["approvalId"].is_null().into(), proposal);
    Ok(invitation(&shared))
}

pub(super) async fn invite(client: &Client, space: &str) -> Result<Outcome, Fault> {
    Ok(invitation(&ask(client, Operation::Invite, json!({ "sharedSpaceId": space })).await?))
}

pub(super) async fn list(client: &Client) -> Result<Outcome, Fault> {
    let mut all = ask(client, Operation::Spaces, json!({})).await?;
    all["agents"] = ask(client, Operation::Connections, json!({})).await?["agents"].take();
    let row = |it: &Value, id, folder: &str, state: &str, until| {
        vec![text(it, id).into(), folder.into(), may(it), state.into(), when(it, until)]
    };
    let spaces = items(&all, "spaces").map(|it| {
        row(it, "sharedSpaceId", text(it, "rootPath"), text(it, "state"), "sharedSpaceExpiresAt")
    });
    let agents = items(&all, "agents")
        .map(|it| row(it, "agentId", "(the whole vault)", "active", "expiresAt"));
    let rows = spaces.chain(agents).collect();
    Ok(Outcome::new(
        &all,
        table(&["Id", "Folder", "May", "State", "Until"], rows, "Nothing is shared."),
    ))
}

pub(super) async fn revoke(client: &Client, id: &str) -> Result<Outcome, Fault> {
    let answer = match id.starts_with("agent_") {
        true => ask(client, Operation::Disconnect, json!({ "agentId": id }))
            .await
            .map(|_| json!({ "agentId": id }))?,
        false => ask(client, Operation::Revoke, json!({ "sharedSpaceId": id })).await?,
    };
    Ok(Outcome::new(answer, format!("{id} is revoked.")))
}

/// Without `days`, it ends the link.
pub(super) async fn link(
    client: &Client,
    space: &str,
    days: Option<i64>,
) -> Result<Outcome, Fault> {
    let input = json!({ "sharedSpaceId": space, "durationDays": days });
    if days.is_none() {
        ask(client, Operation::RevokeReadLink, input).await?;
        return Ok(Outcome::new(json!({ "ok": true }), "The space has no read-only link now."));
    }
    let answer = ask(client, Operation::IssueReadLink, input).await?;
    let rows = [
        ("Folder", text(&answer, "rootPath")),
        ("Until", &when(&answer, "expiresAt")),
        ("Link", text(&answer, "shareUrl")),
    ];
    Ok(told(&answer, &rows, &link_advice(&answer)))
}

/// What a new link does, and which other links to its folder still work.
fn link_advice(answer: &Value) -> String {
    let mut lines = vec![
        "The link is shown only now. Anyone who has it and can reach the node reads the folder."
            .to_owned(),
    ];
    if answer["replacesEarlierLink"] == true {
        lines.push(match answer["approvalId"].is_null() {
            true => "This space's earlier link no longer works.".into(),
            false => "This space's earlier link works until this one is approved.".into(),
        });
    }
    for other in items(answer, "otherReadLinks") {
        lines.push(format!(
            "Another share of {} has a link of its own, which still works. `ngari vault link {} --revoke` ends it.",
            one_line(text(other, "rootPath")),
            text(other, "sharedSpaceId")
        ));
    }
    lines.join("\n")
}

pub(super) async fn extend(client: &Client, space: &str, days: i64) -> Result<Outcome, Fault> {
    let answer = ask(
        client,
        Operation::Extend,
        json!({ "sharedSpaceId": space, "durationDays": days, "confirmed": true }),
    )
    .await?;
    Ok(told(
        &answer,
        &[("Folder", text(&answer, "rootPath")), ("Until", &when(&answer, "sharedSpaceExpiresAt"))],
        "A saved profile or a link keeps its own end. Give its holder a new invite or link.",
    ))
}

pub(super) async fn connect(client: &Client, write: bool) -> Result<Outcome, Fault> {
    let answer =
        ask(client, Operation::Connect, json!({ "permissions": permissions(write) })).await?;
    let advice =
        "Give the link to your agent. It is shown only now, and works once within 10 minutes.";
    Ok(told(&answer, &[("May", &may(&answer)), ("Link", text(&answer, "connectionUrl"))], advice))
}

pub(super) async fn endorse(client: &Client, path: &str) -> Result<Outcome, Fault> {
    ask(client, Operation::Endorse, json!({ "path": path })).await?;
    Ok(Outcome::new(json!({ "ok": true }), "It counts as yours, until an agent changes it again."))
}
