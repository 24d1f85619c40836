//! Errors, from the library that finds them to the person who reads them.
//!
//! Each library declares its failures as an enum, with [`errors!`]. An error that leaves its
//! library becomes a [`Fault`], which is what crosses channels, is stored, and is sent as JSON.
//!
//! A fault has a kind, its fields, and its wording for a terminal. The console words it anew from
//! the kind and the fields. Code that reacts to an error asks [`Fault::is`], and never reads the
//! words.

mod declare;
mod io;

use std::collections::BTreeMap;

pub use io::{IoError, OrFault};
use serde::{Deserialize, Serialize};

/// Helpers for the code that [`errors!`] generates.
#[doc(hidden)]
pub mod support {
    pub use crate::declare::{fault, field, kind};
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[error("{message}. {next_step}")]
pub struct Fault {
    /// What went wrong, with no full stop.
    pub message: String,
    /// What to do about it at a terminal, in one or more whole sentences.
    pub next_step: String,
    /// Such as `pin.wrong`. It is empty in an error that release 0.1.0 stored.
    #[serde(default)]
    kind: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[cfg_attr(feature = "typescript", ts(type = "Record<string, any>"))]
    fields: BTreeMap<String, serde_json::Value>,
}

/// An enum that [`errors!`] has declared.
pub trait Kinds {
    /// What each of the enum's kinds begins with, such as `pin`.
    const FAMILY: &str;

    /// Such as `pin.wrong`.
    fn kind(&self) -> String;
}

impl Fault {
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// The fault that this one wraps, if its field `cause` holds one.
    pub fn cause(&self) -> Option<Fault> {
        Self::deserialize(self.fields.get("cause")?).ok()
    }

    /// Whether it was made from the same variant as `error`. Fields are not compared.
    pub fn is(&self, error: impl Kinds) -> bool {
        self.kind == error.kind()
    }

    /// Whether it was made from any variant of the enum `E`.
    pub fn is_any<E: Kinds>(&self) -> bool {
        self.kind.split_once('.').is_some_and(|(family, _)| family == E::FAMILY)
    }
}
