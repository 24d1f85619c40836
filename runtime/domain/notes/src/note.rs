//! One note: its frontmatter, and what is derived from that and from its body.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use ngari_note_types::loose::{list, tags, text};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use crate::links::{self, Link};
use crate::search::Words;
use crate::{name_of, stem};

/// The key of the frontmatter under which the node says which agent wrote a note.
pub const PUBLISHER: &str = "publishedBy";

pub struct Note {
    pub path: String,
    /// The SHA-256 of its file.
    pub revision: String,
    pub frontmatter: Map<String, Value>,
    pub created_at: Option<String>,
    pub(crate) updated_at: Option<String>,
    pub(crate) raw: String,
    body_at: usize,
    /// How much of its body is frontmatter that could not be read.
    pub(crate) unread_front: usize,
    pub(crate) slug: String,
    /// Quicker to compare than the slug, among thousands.
    pub(crate) slug_hash: u64,
    pub(crate) title: String,
    pub(crate) summary: Option<String>,
    pub(crate) tags: Vec<String>,
    pub(crate) authors: Vec<String>,
    pub(crate) aliases: Vec<String>,
    pub(crate) source: Option<String>,
    pub(crate) references: Vec<String>,
    pub(crate) links: Vec<Link>,
    pub(crate) warnings: Vec<String>,
    pub(crate) words: Words,
}

pub fn is_note(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, ending)| ending.eq_ignore_ascii_case("md"))
}

/// ASCII only, as Nabu's are.
pub fn slug_of(text: &str) -> String {
    let lower = text.to_lowercase();
    let runs = lower.split(|c: char| !c.is_ascii_alphanumeric()).filter(|run| !run.is_empty());
    Vec::from_iter(runs).join("-")
}

/// A day stays a day, and a time without a zone is in UTC.
fn date(value: &Value) -> Option<String> {
    let text = text(value)?;
    if text.len() == "2026-01-01".len() {
        return text.parse::<Date>().ok().map(|_| text);
    }
    let in_utc = || TimeZone::UTC.to_timestamp(text.parse::<DateTime>().ok()?).ok();
    text.parse::<Timestamp>().ok().or_else(in_utc).map(|time| format!("{time:.3}"))
}

/// The YAML between two lines of dashes at the start, and where the body begins.
fn split(raw: &str) -> (Option<&str>, usize) {
    let start = raw.len() - raw.trim_start_matches('\u{FEFF}').len();
    let mut lines = raw[start..].split_inclusive('\n');
    let Some(first) = lines.next().filter(|line| line.trim_end() == "---") else {
        return (None, start);
    };
    let (from, mut at) = (start + first.len(), start + first.len());
    for line in lines {
        if line.trim_end() == "---" {
            return (Some(&raw[from..at]), at + line.len());
        }
        at += line.len();
    }
    (None, start)
}

fn yaml(text: &str) -> Result<Map<String, Value>, String> {
    let options = serde_saphyr::options! {
        strict_booleans: true,
        with_snippet: false,
        budget: serde_saphyr::budget! { max_depth: 24, max_nodes: 20_000, max_total_scalar_bytes: 4 << 20, },
    };
    match serde_saphyr::from_str_with_options(text, options) {
        Ok(Value::Object(fields)) => Ok(fields),
        Ok(Value::Null) => Ok(Map::new()),
        Ok(_) => Err("it is no list of keys and values".into()),
        Err(error) => Err(error.to_string()),
    }
}

/// What follows `**Label:**` on its line.
fn labelled(body: &str, label: &str) -> Value {
    let after = |(at, _): (usize, &str)| {
        let rest = &body[at + 2..];
        let is_it = rest.get(..label.len())?.eq_ignore_ascii_case(label);
        rest.get(label.len()..)?.strip_prefix(":**").filter(|_| is_it)?.lines().next()
    };
    body.match_indices("**").find_map(after).unwrap_or_default().into()
}

fn title_from_name(name: &str) -> String {
    let capitalised = |word: &str| {
        let mut letters = word.chars();
        String::from_iter(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters))
    };
    Vec::from_iter(name.replace(['-', '_'], " ").split_whitespace().map(capitalised)).join(" ")
}

impl Note {
    pub fn revision_of(bytes: &[u8]) -> String {
        hex::encode(Sha256::digest(bytes))
    }

    /// Any bytes give a note. What is wrong with them is among its warnings.
    pub fn parse(path: &str, bytes: &[u8]) -> Self {
        let mut warnings = Vec::new();
        let raw = String::from_utf8(bytes.into()).unwrap_or_else(|_| {
            let mut detector =
                chardetng::EncodingDetector::new(chardetng::Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            let (text, encoding, _) =
                detector.guess(None, chardetng::Utf8Detection::Allow).decode(bytes);
            warnings.push(format!("\"{path}\" is not UTF-8, and was read as {}", encoding.name()));
            text.into()
        });
        let mut unread_front = 0;
        let (frontmatter, body_at) = match split(&raw) {
            (None, at) => (Map::new(), at),
            (Some(text), at) => yaml(text).map(|fields| (fields, at)).unwrap_or_else(|cause| {
                warnings.push(format!("The frontmatter of \"{path}\" cannot be read: {cause}"));
                unread_front = at;
                (Map::new(), 0)
            }),
        };
        let (body, name) = (&raw[body_at..], stem(name_of(path)));
        let field = |name: &str| frontmatter.get(name).unwrap_or(&Value::Null);
        let either = |value: &Value, label| match list(value).is_empty() {
            true => labelled(body, label),
            false => value.clone(),
        };
        let (links, heading) = links::in_body(body);
        let slug = slug_of(&text(field("slug")).unwrap_or(name.into()));
        let slug = if slug.is_empty() { "note".into() } else { slug };
        let references = match either(field("references"), "References") {
            Value::String(text) => text.replace("[[", "").replace("]]", "").into(),
            other => other,
        };
        let mut note = Self {
            path: path.into(),
            revision: Self::revision_of(bytes),
            created_at: date(field("createdAt")),
            updated_at: date(field("updatedAt")),
            slug_hash: BuildHasherDefault::<DefaultHasher>::new().hash_one(&slug),
            slug,
            unread_front,
            title: text(field("title")).or(heading).unwrap_or_else(|| title_from_name(name)),
            summary: text(field("summary")).or_else(|| text(&labelled(body, "TL;DR"))),
            tags: tags(&either(field("tags"), "Tags")),
            authors: list(&either(frontmatter.get("authors").unwrap_or(field("author")), "Author")),
            aliases: list(field("aliases")),
            source: text(field("source")).or_else(|| text(&labelled(body, "Source"))),
            references: list(&references),
            words: Words::default(),
            links,
            warnings,
            frontmatter,
            body_at,
            raw,
        };
        note.words = Words::of(&note, note.body());
        note
    }

    /// Its length, and more for each link, which takes more memory than its text.
    pub fn weight(&self) -> u64 {
        (self.raw.len() + self.links.len() * size_of::<Link>()) as u64
    }

    pub(crate) fn body(&self) -> &str {
        &self.raw[self.body_at..]
    }
}
