//! What a check of a log, an export or a receipt found.

use serde::{Deserialize, Serialize};

use crate::{Disclosure, Epoch, Hash};

#[derive(Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Verdict {
    pub ok: bool,
    pub node_id: Option<String>,
    /// How many records were checked.
    pub records: u64,
    /// The hash of the last of them.
    pub head: Hash,
    /// How many of the log's records its own checkpoint signs.
    pub signed: u64,
    /// How many of them a checkpoint from outside vouches for.
    pub held: Option<u64>,
    /// The records at which the key changed.
    pub rotations: Vec<u64>,
    pub epochs: Vec<Epoch>,
    /// Whether the node was ever restored from a backup. A receipt does not show when.
    pub restored: bool,
    /// Only for a receipt: the action that it is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub receipt: Option<Vec<crate::Record>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub disclosures: Vec<Disclosure>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub broken: Option<Break>,
}

/// The first place where the evidence does not hold.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Break {
    pub seq: u64,
    /// The line number, counting from 1, if the evidence is a file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u64>,
    pub reason: String,
}

impl Break {
    pub(crate) fn at(seq: u64, reason: impl ToString) -> Self {
        Self { seq, line: None, reason: reason.to_string() }
    }
}
