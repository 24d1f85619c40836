//! The supervisor to the notary: start, record, and report.
//!
//! It is apart from the notary's other protocols, so that the supervisor links no code for keys,
//! signatures or the log's storage.

mod key_storage;

pub use key_storage::{KeyPlace, Tpm, TpmChoice};
use ngari_audit_entry::{Entry, Epoch};
use ngari_channel::{Descriptor, MIB};
use ngari_service::setbacks::Setback;
use serde::{Deserialize, Serialize};

ngari_channel::protocol! {
    peer "the notary", limit MIB;
    /// Makes the keys and the log of a new node, in the folder for that.
    fn create_node(tpm: Option<TpmChoice>) -> (), within 600;
    /// For a node that starts. It opens the log and the keys, seals the keys to `tpm` if they are not
    /// sealed yet, and compares each store with the log. `lock` is the state folder's.
    fn start_node(lock: Descriptor, tpm: Option<TpmChoice>) -> Started, within 3600;
    /// For a notary that was restarted while the node ran.
    fn resume(lock: Descriptor, tpm_device: Option<String>) -> (), within 3600;
    /// Answers once the record is synced.
    fn record(entry: Entry) -> (), within 60;
    /// Signs all records so far. The notary also does so each minute, and as it stops.
    fn sign() -> (), within 120;
    /// A checkpoint of all records so far.
    fn checkpoint_file() -> CheckpointFile, within 120;
    /// It waits for neither the keys nor the TPM.
    fn report() -> Report, within 10;
    /// Reads from the log, and says whether the thread that writes it is alive.
    fn is_writing() -> bool, within 3600;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "NodeIdentity"))]
pub struct Identity {
    pub node_id: String,
    /// The key that signs now, in PEM form.
    pub public_key: String,
    /// The key from which the id is derived.
    pub first_public_key: String,
    /// The current key, for other readers of signed notes.
    pub verifier_key: String,
    /// How the private key is kept, in words.
    pub key_storage: String,
    /// Whether the keys are sealed to a TPM.
    pub sealed: bool,
    pub tpm_warning: Option<String>,
    pub has_recovery_code: bool,
}

/// What the services must know of the node and its past.
#[derive(Debug, Serialize, Deserialize)]
pub struct Started {
    pub identity: Identity,
    /// The last restore.
    pub epoch: Option<Epoch>,
    pub setbacks: Vec<Setback>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct CheckpointFile {
    /// The log's origin and size, from which the supervisor makes a file name.
    pub name: String,
    pub text: String,
}

/// The notary's part of the node's status.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub identity: Identity,
    pub warnings: Vec<String>,
}
