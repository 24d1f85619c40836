//! One operation's fields, and its paths as far as its caller may name them.

use jiff::Timestamp;
use ngari_agent_api::vault::{Operation, Reply};
use ngari_agent_api::vault_rules::Rules;
use ngari_audit::Entry;
use ngari_events::AuditEvent;
use ngari_notes::{Index, Note, is_beneath, is_note};
use ngari_vault::VaultPath;
use serde::{Deserialize, Serialize};

use crate::principal::{Principal, Role};
use crate::refusal::{Outcome, Refusal};

const DEEPEST: usize = 32;

#[derive(Clone)]
pub(crate) struct Request {
    pub(crate) operation: Operation,
    pub(crate) who: Principal,
    pub(crate) rules: Rules,
    pub(crate) input: serde_json::Value,
}

/// As JavaScript writes it.
pub(crate) fn iso(time: Timestamp) -> String {
    format!("{time:.3}")
}

/// With `builtAt`. The index is brought up to date for each answer, so that is now.
pub(crate) fn built(status: u16, fields: impl Serialize) -> Reply {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Built<T> {
        built_at: String,
        #[serde(flatten)]
        fields: T,
    }
    Reply::new(status, &Built { built_at: iso(Timestamp::now()), fields })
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

impl Request {
    pub(crate) fn fields<'a, T: Deserialize<'a>>(&'a self) -> Outcome<T> {
        let invalid = |cause: String| {
            Refusal::bad("INVALID_REQUEST", format!("Invalid request body: {cause:.200}"))
        };
        match self.input.is_object() {
            true => T::deserialize(&self.input).map_err(|error| invalid(error.to_string())),
            false => Err(invalid("it is no JSON object, or is more than 32 deep".into())),
        }
    }

    /// Empty if it is left out.
    pub(crate) fn text(&self, name: &str) -> Outcome<&str> {
        self.fields::<serde::de::IgnoredAny>()?;
        match &self.input[name] {
            serde_json::Value::Null => Ok(""),
            serde_json::Value::String(text) => Ok(text.trim()),
            _ => Err(Refusal::bad(
                "INVALID_REQUEST",
                format!("Invalid request body: {name} is no text"),
            )),
        }
    }

    pub(crate) fn entry(&self, event: AuditEvent) -> Entry {
        event.entry().by(&self.who.id)
    }

    /// The same whether or not anything is there.
    fn unavailable(&self) -> Refusal {
        let error = match self.who.role {
            Role::Visitor => "Shared space unavailable",
            _ => "The requested vault resource is not available.",
        };
        Refusal::new(404, "NOT_FOUND", error, "Stay within the shared folder.")
    }

    /// `what` begins with a capital.
    pub(crate) fn missing(&self, what: &str) -> Refusal {
        match self.who.role {
            Role::Visitor => self.unavailable(),
            _ => Refusal::new(
                404,
                "NOT_FOUND",
                format!("{what} not found"),
                "List its folder to see what is there.",
            ),
        }
    }

    /// The note at `path`, if the caller may open it.
    pub(crate) fn note<'a>(&'a self, index: &'a Index, path: &str) -> Outcome<&'a Note> {
        self.may_open(path)?;
        let view = self.who.view(index);
        let is_too_large = self.who.role != Role::Visitor && is_note(path) && view.has_file(path);
        view.note(path).ok_or_else(|| match is_too_large {
            true => Refusal::new(
                404,
                "NOT_FOUND",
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
                Err(Refusal::bad("INVALID_PATH", format!("Invalid path: {cause}")))
            }
            _ => Err(self.unavailable()),
        }
    }

    pub(crate) fn path(&self) -> Outcome<VaultPath> {
        self.within(self.text("path")?)
    }

    /// Of a file, which the shared folder's own name can never be.
    pub(crate) fn file_path(&self, text: &str) -> Outcome<VaultPath> {
        Some(self.within(text)?)
            .filter(|path| path.as_str() != self.who.root)
            .ok_or_else(|| self.unavailable())
    }

    /// `.md` may be left out.
    pub(crate) fn note_path(&self, field: &str) -> Outcome<VaultPath> {
        match self.within(self.text(field)?)? {
            path if is_note(path.as_str()) => self.file_path(path.as_str()),
            path => self.file_path(&format!("{path}.md")),
        }
    }

    /// The caller's root, if none is named.
    pub(crate) fn folder(&self) -> Outcome<String> {
        match self.text("path")? {
            "" => Ok(self.who.root.clone()),
            text => Ok(self.within(text)?.to_string()),
        }
    }
}
