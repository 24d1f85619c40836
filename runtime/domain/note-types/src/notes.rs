//! One note, and its links.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Named {
    pub rel_path: String,
    pub slug: String,
    pub title: String,
}

/// A note as a listing shows it.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Brief {
    pub id: String,
    pub rel_path: String,
    pub slug: String,
    pub title: String,
    pub summary: Option<String>,
    pub tags: Vec<String>,
    pub created_at: Option<String>,
    pub updated_at: Option<String>,
}

/// All that is read from a note. Its `contentHash` is the SHA-256 of this JSON, in this order.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ParsedNote {
    pub id: String,
    pub rel_path: String,
    pub slug: String,
    pub title: String,
    pub summary: Option<String>,
    pub tags: Vec<String>,
    pub authors: Vec<String>,
    pub source: Option<String>,
    pub references: Vec<String>,
    pub created_at: Option<String>,
    pub updated_at: Option<String>,
    pub frontmatter: Map<String, Value>,
    pub body: String,
    pub outgoing_links: Vec<Link>,
    pub backlinks: Vec<Backlink>,
}

/// A note, with its file's text and revision.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Note")]
pub struct NoteDetails {
    #[serde(flatten)]
    pub parsed: ParsedNote,
    pub revision: String,
    pub raw_markdown: String,
    pub raw_content_hash: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum LinkKind {
    Wiki,
    Markdown,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Link {
    pub raw: String,
    pub kind: LinkKind,
    pub text: Option<String>,
    pub target: String,
    pub resolved: bool,
    pub target_rel_path: Option<String>,
    pub target_slug: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target_title: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Backlink {
    pub source_rel_path: String,
    pub source_slug: String,
    pub source_title: String,
    pub kind: LinkKind,
    pub text: Option<String>,
    pub raw: String,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Neighborhood {
    pub note: Named,
    pub outgoing: Vec<Link>,
    pub backlinks: Vec<Backlink>,
    pub unresolved_outgoing: Vec<Link>,
    pub related_notes: Vec<Related>,
    pub stats: LinkCounts,
}

/// A note that is linked with another, or is in the same folder.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Related {
    #[serde(flatten)]
    pub note: Named,
    pub connection_count: usize,
    pub reasons: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LinkCounts {
    pub outgoing_resolved_count: usize,
    pub backlink_count: usize,
    pub unresolved_outgoing_count: usize,
}
