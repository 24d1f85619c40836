//! A backup: a tar archive, encrypted with age, whose first entry says what it is.

mod read;
mod write;

use jiff::Timestamp;
use ngari_audit::Checkpoint;
use serde::{Deserialize, Serialize};

pub use read::unpack;
pub use write::Archive;

/// Raised with the format of any store, so that an older release refuses the backup unopened.
const FORMAT: u32 = 1;
const MANIFEST: &str = "manifest.json";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub node_id: String,
    pub time: Timestamp,
    /// The log in the backup must extend it.
    pub checkpoint: Checkpoint,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u32,
    #[serde(flatten)]
    rest: T,
}
