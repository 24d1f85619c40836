//! `intake` to the notary: read the audit log, for the console.

use ngari_audit::{Filter, Page, Receipt, Verdict};
use ngari_channel::{Descriptor, MIB};

use crate::owner_commands::Tls;

/// The most records in one page.
pub const PAGE: u64 = 2000;

ngari_channel::protocol! {
    peer "the notary", limit 16 * MIB;
    /// The newest that match.
    fn page(filter: Filter, count: u64) -> Page, within 600;
    fn verify() -> Verdict, within 3600;
    /// Returns the exported log as a finished file.
    fn export() -> Descriptor, within 3600;
    /// Returns the receipt for the action with this id. It discloses no private value.
    fn receipt(id: String) -> Receipt, within 600;
    fn tls() -> Tls, within 30;
}
