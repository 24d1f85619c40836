//! The owner's Unix account to the notary: the audit log, the keys and backups.
//!
//! No service has this channel, but `approval` can make a few of the same calls through `recovery`.
//! A call with a `pin` is refused without the right one, once the node has had a PIN.

use jiff::SignedDuration;
use ngari_audit::{Checkpoint, Content, Filter, Page, Receipt, Verdict};
use ngari_channel::{Descriptor, MIB};
use ngari_error::Fault;
use ngari_formats::handoff::Sealed;
pub use ngari_notary_control::Identity;
use ngari_service::certificates::Certified;
use serde::{Deserialize, Serialize};

/// The most records in one page.
pub const PAGE: u64 = 100_000;

ngari_channel::protocol! {
    peer "the notary", limit 256 * MIB;
    /// Records from `from` on, or the newest ones.
    fn page(filter: Filter, from: Option<u64>, count: u64) -> Page, within 600;
    fn verify(held: Option<Checkpoint>) -> Verdict, within 3600;
    fn checkpoint() -> Checkpoint, within 600;
    fn export(out: Descriptor) -> Exported, within 3600;
    fn receipt(id: String, held: Option<Checkpoint>, disclose: Vec<Content>) -> Receipt, within 600;
    fn identity() -> Identity, within 600;
    fn rotate(pin: Option<String>) -> (), within 600;
    fn seal(device: String, pcrs: Option<String>, pin: Option<String>) -> (), within 600;
    /// The only time that the code is told. It counts for nothing until it is confirmed.
    fn new_recovery_code(replace: bool, pin: Option<String>) -> String, within 600;
    fn confirm_recovery_code(code: String) -> (), within 700;
    /// For the node `to`, or else for this one.
    fn sign_handoff(prompt: String, to: Option<String>, lifetime: SignedDuration, pin: Option<String>) -> Sealed, within 600;
    fn tls() -> Tls, within 600;
    /// Passing `None` removes the owner's certificate, so that the node uses only its own CA.
    fn use_certificate(certified: Option<Certified>, pin: Option<String>) -> (), within 600;
    fn back_up(out: Descriptor, pin: Option<String>) -> BackedUp, within 86400;
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Exported {
    pub records: u64,
    /// Why the newest records could not be signed, and are left out.
    pub unsigned: Option<Fault>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct BackedUp {
    pub node_id: String,
    pub records: u64,
    pub files: u64,
    /// What is neither a file nor a folder.
    pub skipped: Vec<String>,
    /// Why the log has no record of this backup.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unlogged: Option<Fault>,
}

#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Tls {
    /// The certificate of the node's own CA, in PEM form.
    pub authority: String,
    /// The hash of the CA certificate's DER form.
    pub fingerprint: ngari_audit::Hash,
    /// The name under which the node answers on the local network.
    pub name: String,
    pub has_owners_certificate: bool,
}
