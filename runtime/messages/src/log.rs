//! Any service to supervisor: write to the audit log.

use ngari_audit::{Checkpoint, Entry};

use crate::KIB;

ngari_channel::protocol! {
    peer "the audit log", limit 64 * KIB;
    /// Answers once the record is synced.
    fn append(entry: Entry) -> (), within 30;
    /// Signs all records so far. The caller chooses no byte of it.
    fn checkpoint() -> Checkpoint, within 120;
}
