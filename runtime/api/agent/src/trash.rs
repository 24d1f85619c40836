//! The vault's trash, as its owner sees it.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// One deletion, with what the trash still holds of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Deletion {
    pub id: String,
    /// The path that the file or folder had.
    pub path: String,
    pub is_folder: bool,
    pub cause: Cause,
    #[cfg_attr(feature = "typescript", ts(as = "String"))]
    pub deleted_at: Timestamp,
    /// Who deleted it, as the audit log names them. `None` if the deletion's record cannot be read.
    pub deleted_by: Option<String>,
    pub files: usize,
    /// The size of those files, including the earlier versions of PDFs.
    pub bytes: u64,
}

/// How something came into the trash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "DeletionCause"))]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Deleted,
    /// It was overwritten by other content.
    Replaced,
}

/// What to bring back.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct RestoreRequest {
    /// A file or a folder, by the path that it had.
    pub path: String,
    /// The deletion to take it from. Without one, the latest.
    pub id: Option<String>,
}

/// What came back.
#[derive(Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct RestoreReport {
    /// The files' paths in the vault.
    pub restored: Vec<String>,
    /// What came back under another name, because its own was taken.
    pub renamed: Vec<Renamed>,
    /// How many deletions still hold something at or under that path.
    pub still_in_trash: usize,
}

#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Renamed {
    pub from: String,
    pub to: String,
}

/// The items that an approval deletes permanently. Items that enter the trash later are not among
/// them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Purge {
    pub ids: Vec<String>,
    pub files: usize,
    /// A line for each deletion, for the person who approves.
    pub listing: String,
}
