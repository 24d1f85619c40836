//! A note given as fields, and the Markdown that is written for it.

use ngari_note_types::NoteDocument;
use serde_json::{Map, Value};

use crate::PUBLISHER;

/// What the node says of a note, whatever its writer says.
pub struct Stamps<'a> {
    pub created_at: &'a str,
    pub updated_at: &'a str,
    /// The note's publisher, or `None` if a person writes it.
    pub publisher: Option<&'a str>,
    /// The frontmatter that it had. What a document has no field for is kept.
    pub earlier: Option<&'a Map<String, Value>>,
}

const OWN_KEYS: [&str; 10] = [
    "title",
    "summary",
    "tags",
    "author",
    "authors",
    "source",
    "references",
    "createdAt",
    "updatedAt",
    PUBLISHER,
];

/// As JSON writes it, but for the characters that YAML reads as line breaks or refuses.
fn quoted(value: impl Into<Value>) -> String {
    let escaped = |c: char| match c {
        '\u{7F}'..='\u{9F}' | '\u{2028}' | '\u{2029}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}' => {
            format!("\\u{:04x}", c as u32)
        }
        c => c.into(),
    };
    value.into().to_string().chars().map(escaped).collect()
}

/// The fields that a document lacks. A person need give only a title and a body.
pub fn missing_fields(document: &NoteDocument, is_an_agents: bool) -> Vec<&'static str> {
    let lacking = [
        ("title", document.title.is_empty()),
        ("summary", is_an_agents && document.summary.is_empty()),
        ("tags", is_an_agents && document.tags.is_empty()),
        ("authors", is_an_agents && document.authors.is_empty()),
        ("source", is_an_agents && document.source.is_empty()),
        ("body", document.body.trim().is_empty()),
    ];
    lacking.into_iter().filter(|(_, is_lacking)| *is_lacking).map(|(name, _)| name).collect()
}

pub fn to_markdown(document: &NoteDocument, stamps: &Stamps) -> String {
    let one =
        |key: &str, text: &str| (!text.is_empty()).then(|| format!("{key}: {}\n", quoted(text)));
    let many = |key: &str, items: &[String]| {
        let lines = String::from_iter(items.iter().map(|it| format!("  - {}\n", quoted(&**it))));
        (!items.is_empty()).then(|| format!("{key}:\n{lines}"))
    };
    let fields = [
        one("title", &document.title),
        one("summary", &document.summary),
        many("tags", &document.tags),
        many("authors", &document.authors),
        one("source", &document.source),
        many("references", &document.references),
        one("createdAt", stamps.created_at),
        one("updatedAt", stamps.updated_at),
        one(PUBLISHER, stamps.publisher.unwrap_or_default()),
    ];
    let others =
        stamps.earlier.into_iter().flatten().filter(|(key, _)| !OWN_KEYS.contains(&key.as_str()));
    let others =
        others.map(|(key, value)| format!("{}: {}\n", quoted(&**key), quoted(value.clone())));
    let fields = String::from_iter(fields.into_iter().flatten().chain(others));
    let body = document.body.trim_start_matches(['\r', '\n']).trim_end();
    format!("---\n{fields}---\n{body}")
}
