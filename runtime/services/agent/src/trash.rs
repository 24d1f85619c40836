//! Restoring from the vault's trash, and asking for approval to empty it.

use std::sync::Arc;

use ngari_agent_api::trash::{Cause, Deletion, RestoreReport, RestoreRequest};
use ngari_approval_api::proposals;
use ngari_approvals::{Approval, Origin};
use ngari_error::Fault;
use ngari_rendering::{counted, one_line};
use ngari_spaces::Spaces;

use crate::actions::{self, Purge};
use crate::errors::TrashError;
use crate::library::{Library, vault_path};

/// How many items one approval may delete permanently. The oldest are deleted first.
const MAX_PURGED: usize = 10_000;
/// How many of those the approval lists by name. It only counts the rest.
const MAX_LISTED: usize = 200;

fn line_of(deletion: &Deletion) -> String {
    let path = format!("{:.300}", one_line(&deletion.path));
    let day = deletion.deleted_at.strftime("%Y-%m-%d");
    match deletion.cause {
        Cause::Replaced => format!("{path}, as it was until {day}"),
        Cause::Deleted if deletion.is_folder => {
            format!("{path}/ with {}, deleted on {day}", counted(deletion.files, "file"))
        }
        Cause::Deleted => format!("{path}, deleted on {day}"),
    }
}

/// The action that deletes `deletions`, which are ordered with the latest first.
fn purge_of(deletions: &[Deletion]) -> Purge {
    let oldest = &deletions[deletions.len().saturating_sub(MAX_PURGED)..];
    let mut lines = Vec::from_iter(oldest.iter().take(MAX_LISTED).map(line_of));
    if oldest.len() > MAX_LISTED {
        lines.push(format!("And {}.", counted(oldest.len() - MAX_LISTED, "older item")));
    }
    if deletions.len() > oldest.len() {
        let left = counted(deletions.len() - oldest.len(), "newer item");
        lines.push(format!("The trash keeps {left} until it is emptied again."));
    }
    Purge {
        ids: oldest.iter().map(|deletion| deletion.id.clone()).collect(),
        files: oldest.iter().map(|deletion| deletion.files).sum(),
        listing: lines.join("\n"),
    }
}

/// The owner's view of the vault's trash.
#[derive(Clone)]
pub(crate) struct Trash {
    spaces: Arc<Spaces>,
    library: Arc<Library>,
    approvals: proposals::Client,
}

impl Trash {
    pub(crate) fn new(
        spaces: Arc<Spaces>,
        library: Arc<Library>,
        approvals: proposals::Client,
    ) -> Self {
        Self { spaces, library, approvals }
    }

    /// It returns once the restored files have been read, as adding a file does.
    pub(crate) async fn restore(&self, request: RestoreRequest) -> Result<RestoreReport, Fault> {
        let report = self.spaces.restore(vault_path(&request.path)?, request.id, "owner").await?;
        // The files are back whether or not they can be read now.
        if let Err(fault) = self.library.list_documents().await {
            tracing::error!("{fault}");
        }
        Ok(report)
    }

    /// Asks for approval to delete permanently everything that is in the trash now, or only the
    /// item `id`.
    pub(crate) async fn propose_emptying(
        &self,
        origin: Origin,
        id: Option<String>,
    ) -> Result<Approval, Fault> {
        let mut deletions = self.spaces.deletions().await?;
        deletions.retain(|deletion| id.as_ref().is_none_or(|id| deletion.id == id.trim()));
        if deletions.is_empty() {
            return Err(match id {
                Some(_) => TrashError::NoSuchItem.into(),
                None => TrashError::Empty.into(),
            });
        }
        Ok(actions::propose(&self.approvals, origin, purge_of(&deletions)).await?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_approval_takes_the_oldest_ten_thousand_deletions_and_says_what_it_leaves() {
        let deletion = |number: usize| Deletion {
            id: number.to_string(),
            path: "a.md".into(),
            is_folder: false,
            cause: Cause::Deleted,
            deleted_at: jiff::Timestamp::UNIX_EPOCH,
            deleted_by: None,
            files: 1,
            bytes: 1,
        };
        let all = Vec::from_iter((0..=10_000).map(deletion));
        assert!(!purge_of(&all[1..]).listing.contains("The trash keeps"));
        let purge = purge_of(&all);
        assert_eq!((purge.files, purge.ids[0].as_str()), (10_000, "1"));
        assert!(purge.listing.contains("And 9800 older items.\nThe trash keeps 1 newer item"));
    }
}
