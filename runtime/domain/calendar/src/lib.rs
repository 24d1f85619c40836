//! Events, and which version of each counts.

pub mod versions;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use crate::versions::{Version, current};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Event {
    /// When it starts, by which events are sorted.
    #[serde(rename = "starts_at")]
    pub at: Timestamp,
    pub summary: String,
    /// RFC 3339 in the owner's zone, or a date if it lasts all day.
    pub start: String,
    /// As in iCalendar, an event that lasts all day ends on the day after its last.
    pub end: String,
    pub location: Option<String>,
    /// The owner was invited, and has said no.
    pub declined: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Listing {
    pub versions: Vec<Version>,
    /// What could not be read, and why.
    pub left_out: Vec<String>,
}

impl Listing {
    pub fn unreadable(cause: impl Into<String>) -> Self {
        Self { versions: Vec::new(), left_out: vec![cause.into()] }
    }
}
