//! Answers about notes, folders and PDFs.

use std::collections::BTreeMap;

use jiff::Timestamp;
use ngari_channel::Descriptor;
use ngari_note_types::{Folder, FolderContents, NoteDetails};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Time;

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "{T}")]
pub struct Built<T> {
    /// When the index was last brought up to date.
    pub built_at: Time,
    #[serde(flatten)]
    pub answer: T,
}

impl<T> Built<T> {
    /// The index is brought up to date for each answer.
    pub fn now(answer: T) -> Self {
        Self { built_at: Time(Timestamp::now()), answer }
    }
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TreeAnswer {
    pub tree: Folder,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Listing {
    pub folder: FolderContents,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NoteAnswer {
    pub built_at: Time,
    pub content_hash: String,
    pub note: NoteDetails,
    /// The path of each picture or other file that the note links to, by the link's target.
    pub attachments: BTreeMap<String, String>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NoteBySlug {
    #[serde(flatten)]
    pub answer: NoteAnswer,
    /// The paths of all the notes that have the slug, if several do.
    pub collisions: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NoteCreated {
    #[serde(flatten)]
    pub answer: NoteAnswer,
    pub created: bool,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NoteUpdated {
    #[serde(flatten)]
    pub answer: NoteAnswer,
    pub updated: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub migration: Option<Migration>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NoteMoved {
    #[serde(flatten)]
    pub answer: NoteAnswer,
    pub moved: bool,
    pub from_path: String,
    pub to_path: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub migration: Option<Migration>,
}

/// Asks a client that sent no revision to send one from now on.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Migration {
    pub code: String,
    pub message: String,
    pub next_action: String,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NoteDeleted {
    pub deleted: bool,
    pub note: NotePath,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NotePath {
    pub rel_path: String,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FolderCreated {
    pub folder: NewFolder,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NewFolder {
    pub path: String,
    /// False if the folder was there already.
    pub created: bool,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FolderDeleted {
    pub deleted: bool,
    pub folder: FolderPath,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FolderPath {
    pub path: String,
}

/// A file, whose bytes are the answer.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Download {
    pub path: String,
    #[schemars(skip)]
    pub file: Descriptor,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Pdf {
    pub document: PdfHistory,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PdfHistory {
    pub rel_path: String,
    /// The number of the latest version.
    pub version: u32,
    pub archived: bool,
    pub versions: Vec<PdfVersion>,
}

// The agent's store and the trash's records hold this too.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PdfVersion {
    pub version: u32,
    pub sha256: String,
    pub size: u64,
    /// Null for a version that was put into the vault's folder directly.
    #[schemars(with = "Option<String>")]
    pub uploaded_at: Option<Timestamp>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum PdfOrVersion {
    History(Pdf),
    #[schemars(skip)]
    Version(Download),
}
