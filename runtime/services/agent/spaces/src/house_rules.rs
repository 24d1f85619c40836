//! The rules that an owner may set for agents: two guides to read first, and a continuity folder.

use ngari_notes::is_beneath;
use ngari_vault_api::Code;

use crate::Spaces;
use crate::context::Context;
use crate::refusal::{Outcome, Refusal};

impl Context {
    /// `said` is the guide that the request says its agent has read.
    fn has_read(&self, said: &str, guide: Option<&String>) -> bool {
        !self.who.is_agent() || guide.is_none_or(|guide| said == guide)
    }

    pub(crate) fn may_publish(&self, guide_read: &str) -> Outcome<()> {
        if self.has_read(guide_read, self.rules.publishing_guide.as_ref()) {
            return Ok(());
        }
        let next_action =
            "Read the guide that /agents.md names, then send x-nabu-publishing-guide-read.";
        Err(Refusal::new(
            428,
            Code::PublishingGuideRequired,
            "An agent reads the publishing guide first.",
            next_action,
        ))
    }

    /// Whether the caller must read the engineering guide before it may open `path`.
    pub(crate) fn is_closed(&self, path: &str, guide_read: &str) -> bool {
        let Some(folder) = self.rules.engineering_folder.as_ref().filter(|it| is_beneath(path, it))
        else {
            return false;
        };
        let is_entrypoint =
            self.rules.engineering_entrypoints.iter().any(|it| *it == path[folder.len() + 1..]);
        !is_entrypoint && !self.has_read(guide_read, self.rules.engineering_guide.as_ref())
    }

    pub(crate) fn may_open(&self, path: &str, guide_read: &str) -> Outcome<()> {
        if !self.is_closed(path, guide_read) {
            return Ok(());
        }
        let next_action =
            "Read the notes that /agents.md names, then send x-nabu-engineering-guide-read.";
        Err(Refusal::new(
            428,
            Code::EngineeringGuideRequired,
            "An agent reads this folder's entrypoints first.",
            next_action,
        ))
    }
}

impl Spaces {
    /// Goes by the node's own record of who wrote the file, which no frontmatter changes.
    pub(crate) fn may_change(&self, context: &Context, path: &str) -> Outcome<()> {
        let is_guarded = context.who.is_agent()
            && context.rules.continuity_folder.as_ref().is_some_and(|it| is_beneath(path, it));
        if !is_guarded || self.author_of(path)?.as_ref() == Some(&context.who.id) {
            return Ok(());
        }
        let error = "In the continuity folder, an agent changes only what it wrote itself.";
        Err(Refusal::new(403, Code::ContinuityNoteProtected, error, "Write a note of your own."))
    }
}
