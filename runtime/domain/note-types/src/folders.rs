//! Folders, and the vault as a whole.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Brief;

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Folder {
    pub path: String,
    pub name: String,
    pub direct_note_count: usize,
    pub note_count: usize,
    /// Only in a tree.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub children: Option<Vec<Folder>>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct FolderContents {
    pub path: String,
    pub name: String,
    pub folders: Vec<Folder>,
    pub notes: Vec<Brief>,
    /// The paths of the files that are not notes.
    pub files: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    pub stats: Stats,
    pub warnings: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folders: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub notes: Option<Vec<Brief>>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Stats {
    pub note_count: usize,
    pub folder_count: usize,
    pub tag_count: usize,
    pub collision_count: usize,
    pub warning_count: usize,
}
