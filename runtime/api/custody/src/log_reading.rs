//! `intake` to the supervisor: read the audit log and the gauges, for the console.

use ngari_audit::{Filter, Page, Receipt, Verdict};
use ngari_channel::{Descriptor, MIB};
use serde::{Deserialize, Serialize};

use crate::owner_commands::Tls;

/// The most records in one page.
pub const PAGE: u64 = 2000;

ngari_channel::protocol! {
    peer "the supervisor", limit 16 * MIB;
    /// The newest that match.
    fn page(filter: Filter, count: u64) -> Page, within 600;
    fn verify() -> Verdict, within 3600;
    /// A whole file.
    fn export() -> Descriptor, within 3600;
    /// It discloses no private value.
    fn receipt(id: String) -> Receipt, within 600;
    fn tls() -> Tls, within 30;
    fn gauges() -> Gauges, within 30;
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Gauges {
    pub memory: Option<Room>,
    /// Of the state folder.
    pub disk: Option<Room>,
    /// Each sensor's name, and its degrees Celsius.
    pub temperatures: Vec<(String, f32)>,
}

/// In bytes.
#[derive(Debug, Serialize, Deserialize)]
pub struct Room {
    pub total: u64,
    pub available: u64,
}
