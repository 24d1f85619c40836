//! `ngari documents`. The command opens the files, since no service can.

use std::fs;
use std::path::{Path, PathBuf};

use indicatif::{HumanBytes, ProgressBar, ProgressFinish, ProgressIterator};
use ngari_agent_api::listings::Listed;
use ngari_agent_api::requests::{Added, AddedStatus, DOCUMENT_BYTES};
use ngari_error::{Fault, OrFault};
use ngari_rendering::{counted, one_line};
use ngari_terminal::outcome::{Outcome, table};
use ngari_vault::is_clutter;
use serde_json::json;
use walkdir::WalkDir;

use crate::client::{Client, route};
use crate::command_errors::PathArgumentError;

/// The rest are in the JSON.
const MOST_OMISSIONS: usize = 10;

/// A file that was named, or found in a folder that was.
struct Offer {
    path: PathBuf,
    /// Its path in the vault, or why it cannot get there.
    name: Result<String, Fault>,
}

pub(super) async fn add(
    client: &Client,
    paths: &[PathBuf],
    into: Option<&str>,
    replace: bool,
) -> Result<Outcome, Fault> {
    client.status().await?;
    let offers: Vec<Offer> = paths.iter().flat_map(|path| offers(path)).collect();
    if offers.is_empty() {
        return Err(PathArgumentError::EmptyFolder.into());
    }
    let bar = ProgressBar::new(offers.len() as u64).with_finish(ProgressFinish::AndClear);
    let (mut files, mut error) = (Vec::new(), None);
    for Offer { path, name } in offers.into_iter().progress_with(bar) {
        let stored = async {
            let name = Path::new(into.unwrap_or_default()).join(name?);
            let name = name.to_string_lossy();
            let query = [("path", &*name), ("replace", &replace.to_string())];
            client.post(&route("/documents", &query), content(&path)?).await
        };
        files.push(stored.await.unwrap_or_else(|fault| {
            let reason = fault.to_string();
            error.get_or_insert(fault);
            Added::unreadable(path.to_string_lossy().into(), reason)
        }));
    }
    // A file that is in the vault is reported, whatever it holds. One that is not is an error.
    Ok(Outcome::new(json!({ "files": files }), describe(&files)).with_error(error))
}

/// A folder's files keep their paths below it, and a single file its name.
fn offers(root: &Path) -> impl Iterator<Item = Offer> {
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    let walk =
        walk.filter_entry(|entry| entry.depth() == 0 || !is_clutter(entry.file_name().as_ref()));
    walk.filter_map(move |entry| match entry {
        Ok(entry) if entry.file_type().is_dir() => None,
        Ok(entry) => {
            let below = entry.path().strip_prefix(root).ok().filter(|_| entry.depth() > 0);
            let name = below.map_or(entry.file_name(), Path::as_os_str).to_string_lossy();
            Some(Offer { name: Ok(name.into()), path: entry.into_path() })
        }
        Err(error) => {
            let path = error.path().unwrap_or(root).to_owned();
            let cause = error.into_io_error();
            let cause = cause.unwrap_or_else(|| std::io::Error::other("its links form a loop"));
            Some(Offer { name: Err(Fault::io(format!("read {}", path.display()), &cause)), path })
        }
    })
}

fn content(path: &Path) -> Result<Vec<u8>, Fault> {
    let (shown, metadata) = (path.display(), path.metadata());
    let metadata = metadata.cannot(format!("read {shown}"))?;
    if !metadata.is_file() {
        return Err(PathArgumentError::NotAFile { path: path.into() }.into());
    }
    if metadata.len() > DOCUMENT_BYTES {
        return Err(PathArgumentError::DocumentTooLarge {
            path: path.into(),
            limit_mib: DOCUMENT_BYTES >> 20,
        }
        .into());
    }
    fs::read(path).cannot(format!("read {shown}"))
}

pub(super) async fn list(client: &Client) -> Result<Outcome, Fault> {
    let documents: Vec<Listed> = client.get("/documents").await?;
    let row = |it: &Listed| {
        let about = match &it.reason {
            _ if it.unread => "not read yet".into(),
            Some(why) => format!("unreadable: {why}"),
            None => contents(it.invoices, it.passages),
        };
        vec![it.path.clone(), HumanBytes(it.bytes).to_string(), it.trust.as_str().into(), about]
    };
    let text = table(
        &["File", "Size", "Label", "Holds"],
        documents.iter().map(row).collect(),
        "The vault is empty.",
    );
    Ok(Outcome::new(json!({ "documents": documents }), text))
}

pub(super) async fn remove(client: &Client, path: String) -> Result<Outcome, Fault> {
    let removed: Vec<String> = client.post("/documents/remove", path).await?;
    let text = format!(
        "Moved {} to the trash. `ngari documents restore` undoes that.",
        counted(removed.len(), "file")
    );
    Ok(Outcome::new(json!({ "removed": removed }), text))
}

fn contents(invoices: usize, passages: usize) -> String {
    if invoices > 0 { counted(invoices, "invoice") } else { counted(passages, "passage") }
}

pub(super) fn describe(files: &[Added]) -> String {
    let mut lines = Vec::new();
    for file in files {
        let status = match file.status {
            AddedStatus::Read => "read",
            AddedStatus::Duplicate => "duplicate",
            AddedStatus::Unreadable => "unreadable",
        };
        let about = file.reason.clone().unwrap_or_else(|| contents(file.invoices, file.passages));
        lines.push(format!("{status:10}  {}: {}", one_line(&file.path), one_line(&about)));
        lines.extend(file.beside.iter().map(|other| {
            format!(
                "{:10}    {} is kept and counted too. If this file corrects it, `ngari documents \
                 remove` that one, and next time use --replace.",
                "",
                one_line(other)
            )
        }));
        let shown = file.left_out.iter().take(MOST_OMISSIONS);
        lines
            .extend(shown.map(|omission| format!("{:10}    left out: {}", "", one_line(omission))));
        if let Some(more @ 1..) = file.left_out.len().checked_sub(MOST_OMISSIONS) {
            lines.push(format!("{:10}    and {more} more, which --json shows", ""));
        }
    }
    lines.join("\n")
}
