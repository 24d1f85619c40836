//! The answers, with the names and the order of fields that Nabu's clients know.

use std::borrow::Cow;

use serde::Serialize;
use serde_json::{Map, Value};

use crate::Note;
use crate::links::Kind;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Payload<'a> {
    pub(crate) id: &'a str,
    pub(crate) rel_path: &'a str,
    pub(crate) slug: &'a str,
    pub(crate) title: &'a str,
    pub(crate) summary: Option<&'a str>,
    pub(crate) tags: &'a [String],
    pub(crate) authors: &'a [String],
    pub(crate) source: Option<&'a str>,
    pub(crate) references: &'a [String],
    pub(crate) created_at: Option<&'a str>,
    pub(crate) updated_at: Option<&'a str>,
    pub(crate) frontmatter: Cow<'a, Map<String, Value>>,
    pub(crate) body: Cow<'a, str>,
    #[serde(flatten)]
    pub(crate) file: Option<File<'a>>,
    pub(crate) outgoing_links: Vec<Outgoing<'a>>,
    pub(crate) backlinks: Vec<Backlink<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct File<'a> {
    pub(crate) revision: String,
    pub(crate) raw_markdown: Cow<'a, str>,
    pub(crate) raw_content_hash: String,
}

impl Payload<'_> {
    pub fn revision(&self) -> String {
        self.file.as_ref().map(|file| file.revision.clone()).unwrap_or_default()
    }

    /// The SHA-256 of its JSON without the three fields that are about its file.
    pub fn content_hash(&mut self) -> String {
        let file = self.file.take();
        let hash = Note::revision_of(&serde_json::to_vec(self).unwrap_or_default());
        self.file = file;
        hash
    }
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Outgoing<'a> {
    pub(crate) raw: &'a str,
    pub(crate) kind: Kind,
    pub(crate) text: Option<&'a str>,
    pub(crate) target: &'a str,
    pub(crate) resolved: bool,
    pub(crate) target_rel_path: Option<&'a str>,
    pub(crate) target_slug: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) target_title: Option<&'a str>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Backlink<'a> {
    pub(crate) source_rel_path: &'a str,
    pub(crate) source_slug: &'a str,
    pub(crate) source_title: &'a str,
    pub(crate) kind: Kind,
    pub(crate) text: Option<&'a str>,
    pub(crate) raw: &'a str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Brief<'a> {
    id: &'a str,
    rel_path: &'a str,
    slug: &'a str,
    title: &'a str,
    summary: &'a Option<String>,
    tags: &'a [String],
    created_at: &'a Option<String>,
    updated_at: &'a Option<String>,
}

impl<'a> From<&'a Note> for Brief<'a> {
    fn from(note: &'a Note) -> Self {
        let Note { path, slug, title, summary, tags, created_at, updated_at, .. } = note;
        Self { id: path, rel_path: path, slug, title, summary, tags, created_at, updated_at }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Folder<'a> {
    pub(crate) path: &'a str,
    pub(crate) name: &'a str,
    pub(crate) direct_note_count: usize,
    pub(crate) note_count: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) children: Option<Vec<Folder<'a>>>,
}

#[derive(Serialize)]
pub struct Listing<'a> {
    pub(crate) path: &'a str,
    pub(crate) name: &'a str,
    pub(crate) folders: Vec<Folder<'a>>,
    pub(crate) notes: Vec<Brief<'a>>,
    /// The paths of those that are no notes.
    pub(crate) files: Vec<&'a String>,
}

#[derive(Serialize)]
pub struct Overview<'a> {
    pub(crate) stats: Stats,
    pub(crate) warnings: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) folders: Option<Vec<&'a str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) notes: Option<Vec<Brief<'a>>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Stats {
    pub(crate) note_count: usize,
    pub(crate) folder_count: usize,
    pub(crate) tag_count: usize,
    pub(crate) collision_count: usize,
    pub(crate) warning_count: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Neighbourhood<'a> {
    pub(crate) note: Named<'a>,
    pub(crate) outgoing: Vec<Outgoing<'a>>,
    pub(crate) backlinks: Vec<Backlink<'a>>,
    pub(crate) unresolved_outgoing: Vec<Outgoing<'a>>,
    pub(crate) related_notes: Vec<Related<'a>>,
    pub(crate) stats: LinkCounts,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Named<'a> {
    pub(crate) rel_path: &'a str,
    pub(crate) slug: &'a str,
    pub(crate) title: &'a str,
}

impl<'a> From<&'a Note> for Named<'a> {
    fn from(note: &'a Note) -> Self {
        Self { rel_path: &note.path, slug: &note.slug, title: &note.title }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Related<'a> {
    #[serde(flatten)]
    pub(crate) note: Named<'a>,
    pub(crate) connection_count: usize,
    pub(crate) reasons: Vec<&'static str>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct LinkCounts {
    pub(crate) outgoing_resolved_count: usize,
    pub(crate) backlink_count: usize,
    pub(crate) unresolved_outgoing_count: usize,
}
