//! The rules that an owner may set for agents: two guides to read first, and a continuity folder.

use ngari_notes::is_beneath;

use crate::Spaces;
use crate::refusal::{Outcome, Refusal};
use crate::request::Request;

impl Request {
    fn has_read(&self, field: &str, guide: Option<&String>) -> bool {
        !self.who.is_agent()
            || guide.is_none_or(|guide| self.text(field).is_ok_and(|said| said == guide))
    }

    pub(crate) fn may_publish(&self) -> Outcome<()> {
        if self.has_read("publishingGuideRead", self.rules.publishing_guide.as_ref()) {
            return Ok(());
        }
        let next_action =
            "Read the guide that /agents.md names, then send x-nabu-publishing-guide-read.";
        Err(Refusal::new(
            428,
            "PUBLISHING_GUIDE_REQUIRED",
            "An agent reads the publishing guide first.",
            next_action,
        ))
    }

    /// Whether the engineering guide stands before it.
    pub(crate) fn is_closed(&self, path: &str) -> bool {
        let Some(folder) = self.rules.engineering_folder.as_ref().filter(|it| is_beneath(path, it))
        else {
            return false;
        };
        let is_entrypoint =
            self.rules.engineering_entrypoints.iter().any(|it| *it == path[folder.len() + 1..]);
        !is_entrypoint
            && !self.has_read("engineeringGuideRead", self.rules.engineering_guide.as_ref())
    }

    pub(crate) fn may_open(&self, path: &str) -> Outcome<()> {
        if !self.is_closed(path) {
            return Ok(());
        }
        let next_action =
            "Read the notes that /agents.md names, then send x-nabu-engineering-guide-read.";
        Err(Refusal::new(
            428,
            "ENGINEERING_GUIDE_REQUIRED",
            "An agent reads this folder's entrypoints first.",
            next_action,
        ))
    }
}

impl Spaces {
    /// By the node's own record of who wrote it, which no frontmatter changes.
    pub(crate) fn may_change(&self, request: &Request, path: &str) -> Outcome<()> {
        let is_guarded = request.who.is_agent()
            && request.rules.continuity_folder.as_ref().is_some_and(|it| is_beneath(path, it));
        if !is_guarded || self.author_of(path)?.as_ref() == Some(&request.who.id) {
            return Ok(());
        }
        let error = "In the continuity folder, an agent changes only what it wrote itself.";
        Err(Refusal::new(403, "CONTINUITY_NOTE_PROTECTED", error, "Write a note of your own."))
    }
}
