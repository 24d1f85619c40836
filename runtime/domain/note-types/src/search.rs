//! What a search found.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ParsedQuery {
    pub query: String,
    pub normalized_query: String,
    /// The phrases in quotes. A note must have each.
    pub exact_phrases: Vec<String>,
    pub tokens: Vec<String>,
    pub path: String,
    pub tag: Option<String>,
    pub limit: usize,
    pub offset: usize,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Findings {
    #[serde(flatten)]
    pub query: ParsedQuery,
    pub total: usize,
    pub has_more: bool,
    pub results: Vec<Hit>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Hit {
    pub id: String,
    pub rel_path: String,
    pub slug: String,
    pub title: String,
    pub summary: Option<String>,
    pub tags: Vec<String>,
    pub score: usize,
    pub reasons: Vec<String>,
    pub snippet: String,
}
