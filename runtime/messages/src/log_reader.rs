//! `agent` to supervisor: read the audit log.

use ngari_audit::{Page, Verdict};

use crate::MIB;

/// The most records in one page.
pub const PAGE: u64 = 200;

ngari_channel::protocol! {
    peer "the audit log", limit 16 * MIB;
    /// Records from `from` on, or the newest ones.
    fn page(from: Option<u64>, count: u64) -> Page, within 30;
    fn verify() -> Verdict, within 600;
}
