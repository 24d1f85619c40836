//! What a process hands to the audit log.
//!
//! It is a crate of its own so that the supervisor can make entries without linking the log's
//! storage or its signatures. `ngari-audit` exports all of it again.

mod hash;

use std::collections::BTreeMap;

pub use hash::Hash;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// The source of the records about the node itself: its starts, its keys and its restores. No
/// service can write under this name.
pub const SUPERVISOR: &str = "supervisor";

/// A value as a service hands it in. Private content itself never reaches the log's process.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "LoggedValue"))]
#[serde(rename_all = "snake_case")]
pub enum Value {
    Public(String),
    Private(Hash),
}

impl Value {
    pub fn public(text: impl ToString) -> Self {
        Self::Public(text.to_string())
    }

    pub fn private(content: impl AsRef<[u8]>) -> Self {
        Self::Private(Hash::of(content))
    }
}

/// One event. Its names are strings, so that an old release can read a log that a newer one wrote.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "LogEntry"))]
#[serde(bound(deserialize = "V: Deserialize<'de>"))]
pub struct Entry<V = Value> {
    pub event: String,
    /// Who asked or decided.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub identity: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub turn: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub arguments: BTreeMap<String, V>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tainted: Option<bool>,
    /// What the gate decided.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verdict: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub result: Option<V>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub approval: Option<String>,
    /// The digest of the action that an approval froze.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digest: Option<Hash>,
    /// Words of the node's own, never of a user, a file or a server.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
}

impl Entry {
    pub fn new(event: &str) -> Self {
        Self {
            event: event.into(),
            identity: None,
            turn: None,
            tool: None,
            arguments: BTreeMap::new(),
            tainted: None,
            verdict: None,
            status: None,
            result: None,
            approval: None,
            digest: None,
            detail: None,
        }
    }

    pub fn by(self, identity: impl ToString) -> Self {
        Self { identity: Some(identity.to_string()), ..self }
    }

    pub fn with(mut self, name: &str, value: Value) -> Self {
        self.arguments.insert(name.into(), value);
        self
    }

    pub fn status(self, status: impl ToString) -> Self {
        Self { status: Some(status.to_string()), ..self }
    }

    pub fn detail(self, detail: impl ToString) -> Self {
        Self { detail: Some(detail.to_string()), ..self }
    }
}

/// The node was restored from a backup, and what it had logged since that backup is gone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Epoch {
    pub seq: u64,
    #[cfg_attr(feature = "typescript", ts(as = "String"))]
    pub time: Timestamp,
    /// Of its record. It tells two restores of one backup apart.
    pub hash: Hash,
}
