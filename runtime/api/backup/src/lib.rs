//! The notary, or a command, to the backup helper.
//!
//! The helper is started for one folder, and is confined to it. It either writes a backup of that
//! folder or unpacks one into it, and it ends when its channel closes.

use jiff::Timestamp;
use ngari_audit::{Checkpoint, Epoch};
use ngari_channel::{Descriptor, MIB};
use ngari_error::Fault;
use ngari_notary_control::{Identity, KeyPlace};
use serde::{Deserialize, Serialize};

ngari_channel::protocol! {
    peer "the backup helper", limit 64 * MIB;
    /// Begins a backup with the stores and the log, which the caller holds still meanwhile.
    /// `recipient` is the public half of the recovery code.
    fn write_stores(out: Descriptor, recipient: String, manifest: Manifest) -> (), within 86400;
    /// Adds the documents and the mail, and completes the backup.
    fn write_documents() -> Written, within 86400;
    /// Reads every byte, and unpacks and checks only the stores.
    fn verify(source: Source) -> Opened, within 86400;
    /// Leaves a whole node in the folder. `tpm` is a channel on which its keys can be sealed.
    /// `replaces_a_pin` says that it will take the place of a node that has had a PIN.
    fn restore(source: Source, place: KeyPlace, tpm: Descriptor, replaces_a_pin: bool) -> RestoredNode, within 86400;
}

/// The first entry of a backup.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub node_id: String,
    pub time: Timestamp,
    /// The log in the backup must extend it.
    pub checkpoint: Checkpoint,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Written {
    pub files: u64,
    /// Links and devices, which the node does not read either.
    pub skipped: Vec<String>,
}

/// A backup that is to be opened.
#[derive(Serialize, Deserialize)]
pub struct Source {
    pub file: Descriptor,
    /// What errors call the file.
    pub name: String,
    pub recovery_code: String,
}

/// What a backup was found to hold.
#[derive(Debug, Serialize, Deserialize)]
pub struct Opened {
    pub node_id: String,
    pub time: Timestamp,
    pub records: u64,
    pub files: u64,
    /// What was broken already when the backup was made.
    pub flaws: Vec<Fault>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct RestoredNode {
    pub opened: Opened,
    pub identity: Identity,
    pub epoch: Epoch,
    /// If so, it approves nothing until it has a new one.
    pub has_had_pin: bool,
}
