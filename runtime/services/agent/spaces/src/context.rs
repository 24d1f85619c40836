//! Who asks for an operation, and which paths they may name.

use ngari_audit::Entry;
use ngari_events::AuditEvent;
use ngari_notes::{Index, Note, is_beneath, is_note};
use ngari_vault::VaultPath;
use ngari_vault_api::rules::Rules;
use ngari_vault_api::{Code, Operation};

use crate::principal::{Principal, Role};
use crate::refusal::{Outcome, Refusal};

const DEEPEST: usize = 32;

#[derive(Clone)]
pub(crate) struct Context {
    pub(crate) operation: Operation,
    pub(crate) who: Principal,
    pub(crate) rules: Rules,
}

/// Backslashes count as slashes, as they do for a client on Windows.
pub(crate) fn parse_path(text: &str) -> Result<VaultPath, String> {
    let text = text.trim().replace('\\', "/");
    if matches!(text.as_bytes(), [letter, b':', b'/', ..] if letter.is_ascii_alphabetic()) {
        return Err("it begins with a drive".into());
    }
    let path = VaultPath::parse(&text).map_err(|error| error.to_string())?;
    match path.as_str().split('/').count() <= DEEPEST {
        true => Ok(path),
        false => Err(format!("it has more than {DEEPEST} parts")),
    }
}

impl Context {
    pub(crate) fn entry(&self, event: AuditEvent) -> Entry {
        event.entry().by(&self.who.id)
    }

    /// The refusal for a path outside the shared folder. It is the same whether or not anything is there.
    fn unavailable(&self) -> Refusal {
        let error = match self.who.role {
            Role::Visitor => "Shared space unavailable",
            _ => "The requested vault resource is not available.",
        };
        Refusal::new(404, Code::NotFound, error, "Stay within the shared folder.")
    }

    /// The refusal for something that is not there. `what` is a word such as "Note".
    pub(crate) fn missing(&self, what: &str) -> Refusal {
        match self.who.role {
            Role::Visitor => self.unavailable(),
            _ => Refusal::new(
                404,
                Code::NotFound,
                format!("{what} not found"),
                "List its folder to see what is there.",
            ),
        }
    }

    /// The note at `path`, if the caller may open it.
    pub(crate) fn note<'a>(
        &'a self,
        index: &'a Index,
        path: &str,
        guide_read: &str,
    ) -> Outcome<&'a Note> {
        self.may_open(path, guide_read)?;
        let view = self.who.view(index);
        let is_too_large = self.who.role != Role::Visitor && is_note(path) && view.has_file(path);
        view.note(path).ok_or_else(|| match is_too_large {
            true => Refusal::new(
                404,
                Code::NotFound,
                "It is not read as a note: it is over 8 MiB, or the vault's notes are over 128 MiB.",
                "Download it as a file, or split it.",
            ),
            false => self.missing("Note"),
        })
    }

    /// The one way from a caller's text to a path. It is judged by its names, before any look at the disk.
    pub(crate) fn within(&self, text: &str) -> Outcome<VaultPath> {
        let root = &self.who.root;
        match parse_path(text) {
            Ok(path) if path.as_str() == root || is_beneath(path.as_str(), root) => Ok(path),
            Err(cause) if self.who.role != Role::Visitor => {
                Err(Refusal::bad(Code::InvalidPath, format!("Invalid path: {cause}")))
            }
            _ => Err(self.unavailable()),
        }
    }

    /// The path of a file, which cannot be that of the shared folder itself.
    pub(crate) fn file_path(&self, text: &str) -> Outcome<VaultPath> {
        Some(self.within(text)?)
            .filter(|path| path.as_str() != self.who.root)
            .ok_or_else(|| self.unavailable())
    }

    /// The path of a note, whose `.md` may be left out.
    pub(crate) fn note_path(&self, text: &str) -> Outcome<VaultPath> {
        match self.within(text)? {
            path if is_note(path.as_str()) => self.file_path(path.as_str()),
            path => self.file_path(&format!("{path}.md")),
        }
    }

    /// The caller's root, if none is named.
    pub(crate) fn folder(&self, text: &str) -> Outcome<String> {
        match text {
            "" => Ok(self.who.root.clone()),
            text => Ok(self.within(text)?.to_string()),
        }
    }
}
