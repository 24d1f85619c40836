//! The audit log: a hash chain of every call, refusal and decision.
//!
//! `docs/audit-log.md` gives the format.

mod log;
mod record;
mod verify;
mod writer;

pub use log::{Error, Log, Page};
pub use record::{Entry, Hash, Record, Shown, Value};
pub use verify::{Break, Verdict};
pub use writer::Writer;
