//! What a request expects a note to be, so that it does not overwrite a newer one.

use ngari_notes::Note;
use ngari_vault_api::answers::Migration;
use ngari_vault_api::requests::{DeleteNote, MoveNote, UpdateNote};
use ngari_vault_api::{Code, encoded};

use crate::context::Context;
use crate::principal::Role;
use crate::refusal::{Outcome, Refusal};

const MERGE: &str = "Read the note at readUrl, merge your change, and send it with that revision.";

/// A condition that the request does not give is empty.
pub(crate) struct Preconditions<'a> {
    if_match: &'a str,
    revision: &'a str,
    pub(crate) content_hash: &'a str,
    raw_content_hash: &'a str,
}

impl<'a> From<&'a UpdateNote> for Preconditions<'a> {
    fn from(request: &'a UpdateNote) -> Self {
        Self {
            if_match: &request.if_match,
            revision: &request.expected_revision,
            content_hash: &request.expected_content_hash,
            raw_content_hash: &request.expected_raw_content_hash,
        }
    }
}

impl<'a> From<&'a MoveNote> for Preconditions<'a> {
    fn from(request: &'a MoveNote) -> Self {
        Self {
            if_match: &request.if_match,
            revision: &request.expected_revision,
            content_hash: &request.expected_content_hash,
            raw_content_hash: &request.expected_raw_content_hash,
        }
    }
}

impl<'a> From<&'a DeleteNote> for Preconditions<'a> {
    fn from(request: &'a DeleteNote) -> Self {
        Self {
            if_match: &request.if_match,
            revision: &request.expected_revision,
            content_hash: "",
            raw_content_hash: "",
        }
    }
}

impl Preconditions<'_> {
    /// Refuses unless every condition holds. Gives a notice for a request that named no revision.
    pub(crate) fn check(
        &self,
        context: &Context,
        note: &Note,
        content_hash: &str,
    ) -> Outcome<Option<Migration>> {
        let refusal = |status, code, error: &str| {
            let mut refusal = Refusal::new(status, code, error, MERGE);
            let read_url = format!("/api/vault/notes/by-path?path={}", encoded(&note.path));
            refusal.0.body.read_url = Some(read_url);
            refusal
        };
        let etag = self.if_match.trim_start_matches("W/").trim_matches('"');
        let has_revision = !etag.is_empty() || !self.revision.is_empty();
        if !has_revision && context.who.role == Role::Collaborator {
            let error = "Send the note's revision in If-Match or expectedRevision.";
            return Err(refusal(428, Code::WriteRevisionRequired, error));
        }
        for (expected, current, code) in [
            (etag, note.revision.as_str(), Code::StaleNoteRevision),
            (self.revision, &note.revision, Code::StaleNoteRevision),
            (self.content_hash, content_hash, Code::StaleNoteContentHash),
            (self.raw_content_hash, &note.revision, Code::StaleNoteRawContentHash),
        ] {
            if !expected.is_empty() && expected != current {
                let mut refusal = refusal(409, code, "The note has changed since it was read.");
                refusal.0.body.current_revision = Some(note.revision.clone());
                return Err(refusal);
            }
        }
        Ok((!has_revision).then(migration_notice))
    }
}

fn migration_notice() -> Migration {
    let message = "This write named no revision, so it may have overwritten a newer note.";
    let next_action =
        "From now on, send the revision that you read in If-Match or expectedRevision.";
    Migration {
        code: "WRITE_REVISION_MIGRATION_REQUIRED".into(),
        message: message.into(),
        next_action: next_action.into(),
    }
}
