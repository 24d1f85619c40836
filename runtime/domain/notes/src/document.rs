//! A note given as fields, and the Markdown that is written for it.

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::PUBLISHER;
use crate::note::{list, tags, text};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Document {
    title: Value,
    summary: Value,
    tags: Value,
    authors: Value,
    source: Value,
    references: Value,
    body: Value,
}

/// What the node says of a note, whatever its writer says.
pub struct Stamps<'a> {
    pub created_at: &'a str,
    pub updated_at: &'a str,
    /// Nothing for a person.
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

impl Document {
    /// The fields that it lacks. A person need give only a title and a body.
    pub fn missing(&self, is_an_agents: bool) -> Vec<&'static str> {
        let given = [
            ("title", text(&self.title).is_some()),
            ("summary", !is_an_agents || text(&self.summary).is_some()),
            ("tags", !is_an_agents || !tags(&self.tags).is_empty()),
            ("authors", !is_an_agents || !list(&self.authors).is_empty()),
            ("source", !is_an_agents || text(&self.source).is_some()),
            ("body", text(&self.body).is_some()),
        ];
        given.into_iter().filter(|(_, is_given)| !is_given).map(|(name, _)| name).collect()
    }

    pub fn to_markdown(&self, stamps: &Stamps) -> String {
        let one =
            |key: &str, value: Option<&str>| value.map(|it| format!("{key}: {}\n", quoted(it)));
        let many = |key: &str, items: Vec<String>| {
            let lines =
                String::from_iter(items.iter().map(|it| format!("  - {}\n", quoted(&**it))));
            (!items.is_empty()).then(|| format!("{key}:\n{lines}"))
        };
        let fields = [
            one("title", text(&self.title).as_deref()),
            one("summary", text(&self.summary).as_deref()),
            many("tags", tags(&self.tags)),
            many("authors", list(&self.authors)),
            one("source", text(&self.source).as_deref()),
            many("references", list(&self.references)),
            one("createdAt", Some(stamps.created_at)),
            one("updatedAt", Some(stamps.updated_at)),
            one(PUBLISHER, stamps.publisher),
        ];
        let others = stamps
            .earlier
            .into_iter()
            .flatten()
            .filter(|(key, _)| !OWN_KEYS.contains(&key.as_str()));
        let others =
            others.map(|(key, value)| format!("{}: {}\n", quoted(&**key), quoted(value.clone())));
        let fields = String::from_iter(fields.into_iter().flatten().chain(others));
        let body =
            self.body.as_str().unwrap_or_default().trim_start_matches(['\r', '\n']).trim_end();
        format!("---\n{fields}---\n{body}")
    }
}
