//! `ngari documents trash`, `restore` and `empty-trash`.

use indicatif::HumanBytes;
use ngari_agent_api::trash::{Cause, Deletion, Renamed, RestoreReport, RestoreRequest};
use ngari_approvals::Approval;
use ngari_error::Fault;
use ngari_rendering::{counted, one_line};
use ngari_terminal::outcome::{Outcome, local_time, table};
use serde_json::json;

use super::approvals::describe;
use crate::client::Client;

fn row_of(deletion: &Deletion) -> Vec<String> {
    let what = match deletion.cause {
        Cause::Replaced => "an earlier version".into(),
        Cause::Deleted if deletion.is_folder => {
            format!("a folder with {}", counted(deletion.files, "file"))
        }
        Cause::Deleted => "a file".into(),
    };
    vec![
        deletion.path.clone(),
        what,
        HumanBytes(deletion.bytes).to_string(),
        local_time(deletion.deleted_at),
        deletion.deleted_by.clone().unwrap_or_else(|| "unknown".into()),
        deletion.id.clone(),
    ]
}

pub(super) async fn list(client: &Client) -> Result<Outcome, Fault> {
    let deletions: Vec<Deletion> = client.get("/documents/trash").await?;
    let text = table(
        &["Path", "What", "Size", "Since", "By", "Id"],
        deletions.iter().map(row_of).collect(),
        "The trash is empty.",
    );
    Ok(Outcome::new(json!({ "trash": deletions }), text))
}

pub(super) async fn restore(
    client: &Client,
    path: String,
    id: Option<String>,
) -> Result<Outcome, Fault> {
    let request = json!(RestoreRequest { path, id }).to_string();
    let report: RestoreReport = client.post("/documents/restore", request).await?;
    let mut lines = vec![match report.restored.len() {
        0 => "Restored the folder, which holds no file.".into(),
        files => format!("Restored {}.", counted(files, "file")),
    }];
    for Renamed { from, to } in &report.renamed {
        lines.push(format!(
            "{} is in use, so the old one came back as {}. Both count until you remove one.",
            one_line(from),
            one_line(to)
        ));
    }
    if report.still_in_trash > 0 {
        lines.push(format!(
            "The trash still holds {} of that path, which `ngari documents trash` shows.",
            counted(report.still_in_trash, "item")
        ));
    }
    Ok(Outcome::new(&report, lines.join("\n")))
}

/// It only asks. The approval is what deletes.
pub(super) async fn empty(client: &Client, id: Option<String>) -> Result<Outcome, Fault> {
    let approval: Approval = client.post("/documents/empty-trash", json!(id).to_string()).await?;
    Ok(Outcome::new(&approval, describe(&approval)))
}
