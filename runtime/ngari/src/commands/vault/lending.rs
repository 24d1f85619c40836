//! The owner's side. With `--json`, each command gives the contract's own answer.

use std::io::{self, IsTerminal};

use ngari_error::{Fault, OrFault};
use ngari_rendering::one_line;
use ngari_terminal::outcome::{Outcome, Style, labelled, local_time, say, table};
use ngari_vault_api::answers::{Invitation, ListedSpace, Preview, ReadLink};
use ngari_vault_api::{
    Access, CONTRACT_VERSION, Checked, Credential, Days, Permissions, TypedRequest, requests,
};
use serde::Serialize;
use serde_json::json;

use super::error::VaultCommandError;
use super::perform;
use crate::arguments::Share;
use crate::client::Client;

async fn ask<R: TypedRequest>(client: &Client, request: R) -> Result<R::Answer, Fault> {
    let owner = Credential::Account { is_agent: false };
    match perform(client, &owner, Ok(request.into())).await? {
        Ok(answer) => Ok(R::own_answer(answer).ok_or(VaultCommandError::AnswerToAnotherRequest)?),
        Err(refusal) => Err(ngari_collaborator::fault_of(&refusal.into())),
    }
}

fn permissions(may_write: bool) -> Checked<Permissions> {
    Checked::Valid(Permissions(if may_write { Access::Write } else { Access::Read }))
}

/// The outcome of a command that grants something, which may wait for the button.
fn granted(
    answer: impl Serialize,
    approval_id: &Option<String>,
    rows: &[(&str, &str)],
    advice: &str,
) -> Outcome {
    let mut paragraphs = vec![labelled(rows), advice.into()];
    if let Some(id) = approval_id {
        paragraphs.push(format!("It waits for the button, as approval {id}."));
    }
    Outcome::new(answer, paragraphs.join("\n\n"))
}

/// `answer` is what `--json` shows.
fn invited(invitation: &Invitation, answer: impl Serialize) -> Outcome {
    let space = &invitation.space;
    let rows = [
        ("Space", space.shared_space_id.as_str()),
        ("Folder", &space.root_path),
        ("May", &space.permissions.0.in_words()),
        ("Until", &local_time(space.shared_space_expires_at.0)),
        ("Invite", &invitation.invite_url),
    ];
    let advice = "The invite is shown only now, and works once within an hour, for an agent or \
                  `ngari vault redeem`.\nFor a browser, make a link with `ngari vault link SPACE`.";
    granted(answer, &space.approval_id, &rows, advice)
}

fn preview_text(preview: &Preview) -> String {
    let folders = preview.folders.iter().map(|path| format!("  {}/", one_line(path)));
    let files = preview.files.iter().map(|path| format!("  {}", one_line(path)));
    let mut paths = Vec::from_iter(folders.chain(files));
    paths.sort();
    let heading = labelled(&[
        ("Folder", &preview.root_path),
        ("May", &preview.permissions.map(|it| it.0.in_words()).unwrap_or_default()),
        ("Days", &preview.duration_days.unwrap_or_default().to_string()),
        ("Files", &format!("{}, of {} bytes in all", preview.file_count, preview.total_bytes)),
    ]);
    let warnings = preview.warnings.iter().map(|warning| one_line(warning));
    Vec::from_iter([heading].into_iter().chain(paths).chain(warnings)).join("\n")
}

pub(super) async fn share(client: &Client, asked: Share, style: Style) -> Result<Outcome, Fault> {
    let proposal = requests::Propose {
        path: asked.folder.as_str().into(),
        contract_version: Checked::Valid(CONTRACT_VERSION),
        duration_days: Checked::Valid(Days(asked.days)),
        permissions: permissions(asked.write),
    };
    let preview = ask(client, proposal).await?;
    let mut typed = String::new();
    if style == Style::Text {
        say(&format!("{}\n", preview_text(&preview)));
        if !asked.yes && io::stdin().is_terminal() {
            say("Share it? [y/N]");
            io::stdin().read_line(&mut typed).cannot("read the answer")?;
        }
    }
    if !asked.yes && !matches!(typed.trim().to_lowercase().as_str(), "y" | "yes") {
        return Ok(Outcome::new(
            json!({ "shared": false, "preview": preview }),
            "Nothing was shared. To share it, add --yes.",
        ));
    }
    let confirmation = requests::Confirm {
        proposal_id: preview.proposal_id.as_str().into(),
        confirmed: Checked::Valid(true),
        ..Default::default()
    };
    let invitation = ask(client, confirmation).await?;
    let mut answer = json!(invitation);
    answer["shared"] = invitation.space.approval_id.is_none().into();
    answer["preview"] = json!(preview);
    Ok(invited(&invitation, answer))
}

pub(super) async fn invite(client: &Client, space: &str) -> Result<Outcome, Fault> {
    let invitation = ask(client, requests::Invite { shared_space_id: space.into() }).await?;
    Ok(invited(&invitation, &invitation))
}

pub(super) async fn list(client: &Client) -> Result<Outcome, Fault> {
    let spaces = ask(client, requests::Spaces {}).await?.spaces;
    let agents = ask(client, requests::Connections {}).await?.agents;
    let mut rows = Vec::new();
    for ListedSpace { space, .. } in &spaces {
        rows.push(vec![
            space.shared_space_id.clone(),
            space.root_path.clone(),
            space.permissions.0.in_words(),
            space.state.name(),
            local_time(space.shared_space_expires_at.0),
        ]);
    }
    for agent in &agents {
        rows.push(vec![
            agent.agent_id.clone(),
            "(the whole vault)".into(),
            agent.permissions.0.in_words(),
            "active".into(),
            local_time(agent.expires_at.0),
        ]);
    }
    let shown = table(&["Id", "Folder", "May", "State", "Until"], rows, "Nothing is shared.");
    Ok(Outcome::new(json!({ "spaces": spaces, "agents": agents }), shown))
}

pub(super) async fn revoke(client: &Client, id: &str) -> Result<Outcome, Fault> {
    let answer = if id.starts_with("agent_") {
        ask(client, requests::Disconnect { agent_id: id.into() }).await?;
        json!({ "agentId": id })
    } else {
        json!(ask(client, requests::Revoke { shared_space_id: id.into() }).await?)
    };
    Ok(Outcome::new(answer, format!("{id} is revoked.")))
}

/// Without `days`, it ends the link.
pub(super) async fn link(
    client: &Client,
    space: &str,
    days: Option<i64>,
) -> Result<Outcome, Fault> {
    let shared_space_id = space.into();
    let Some(days) = days else {
        ask(client, requests::RevokeReadLink { shared_space_id }).await?;
        return Ok(Outcome::new(json!({ "ok": true }), "The space has no read-only link now."));
    };
    let duration_days = Checked::Valid(Days(days));
    let link = ask(client, requests::IssueReadLink { shared_space_id, duration_days }).await?;
    let rows = [
        ("Folder", link.root_path.as_str()),
        ("Until", &local_time(link.expires_at.0)),
        ("Link", &link.share_url),
    ];
    Ok(granted(&link, &link.approval_id, &rows, &link_advice(&link)))
}

/// What a new link does, and which other links to its folder still work.
fn link_advice(link: &ReadLink) -> String {
    let mut lines = vec![
        "The link is shown only now. Anyone who has it and can reach the node reads the folder."
            .to_owned(),
    ];
    if link.replaces_earlier_link {
        lines.push(match link.approval_id {
            None => "This space's earlier link no longer works.".into(),
            Some(_) => "This space's earlier link works until this one is approved.".into(),
        });
    }
    for other in &link.other_read_links {
        lines.push(format!(
            "Another share of {} has a link of its own, which still works. \
             `ngari vault link {} --revoke` ends it.",
            one_line(&other.root_path),
            other.shared_space_id
        ));
    }
    lines.join("\n")
}

pub(super) async fn extend(client: &Client, space: &str, days: i64) -> Result<Outcome, Fault> {
    let request = requests::Extend {
        shared_space_id: space.into(),
        confirmed: Checked::Valid(true),
        duration_days: Checked::Valid(Days(days)),
    };
    let space = ask(client, request).await?;
    let rows = [
        ("Folder", space.root_path.as_str()),
        ("Until", &local_time(space.shared_space_expires_at.0)),
    ];
    let advice =
        "A saved profile or a link keeps its own end. Give its holder a new invite or link.";
    Ok(granted(&space, &space.approval_id, &rows, advice))
}

pub(super) async fn connect(client: &Client, write: bool) -> Result<Outcome, Fault> {
    let link = ask(client, requests::Connect { permissions: permissions(write) }).await?;
    let rows = [("May", &*link.permissions.0.in_words()), ("Link", &link.connection_url)];
    let advice =
        "Give the link to your agent. It is shown only now, and works once within 10 minutes.";
    Ok(granted(&link, &link.approval_id, &rows, advice))
}

pub(super) async fn endorse(client: &Client, path: &str) -> Result<Outcome, Fault> {
    ask(client, requests::Endorse { path: path.into() }).await?;
    Ok(Outcome::new(json!({ "ok": true }), "It counts as yours, until an agent changes it again."))
}
