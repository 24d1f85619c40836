//! The audit log: a hash chain and a Merkle tree over every call, refusal and decision.
//!
//! `docs/reference/audit-formats.md` gives the formats.

mod chain;
mod checkpoint;
mod error;
mod export;
mod index;
mod lineage;
mod log;
mod merkle;
mod reading;
mod rebuilding;
mod receipt;
mod record;
mod reserve;
mod run;
mod scanning;
mod storage;
mod tail;
mod verdict;
mod walk;
mod writer;

pub use checkpoint::Checkpoint;
pub use error::Error;
pub use export::verify_file;
pub use index::Filter;
pub use lineage::{Lineage, PublicKey, Rotation};
pub use log::{Log, Standing};
pub use ngari_audit_entry::{Entry, Epoch, Hash, SUPERVISOR, Value};
pub use reading::Page;
pub use rebuilding::UnbrokenStart;
pub use receipt::{Content, Disclosure, Receipt};
pub use record::{Record, Shown};
pub use scanning::{End, Heading};
pub use storage::Files;
pub use verdict::{Break, Verdict};
pub use writer::Writer;
