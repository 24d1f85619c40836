//! The owner's Unix account to `approval`: decide, and change settings.

use ngari_audit::Hash;
use serde::{Deserialize, Serialize};

use crate::{Approval, MIB};

ngari_channel::protocol! {
    peer "the approval service", limit 64 * MIB;
    /// Oldest first.
    fn pending() -> Vec<Approval>, within 30;
    fn show(id: String) -> Approval, within 30;
    /// Waits for the outcome. With a digest, it approves only the action that has that digest.
    fn approve(id: String, digest: Option<Hash>) -> Decision, within 330;
    fn deny(id: String) -> Decision, within 30;
    fn settings() -> Vec<Setting>, within 30;
    /// No value restores the default.
    fn set(key: String, value: Option<String>) -> Setting, within 60;
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Decision {
    pub approval: Approval,
    /// It had been decided before, so this call changed nothing.
    pub repeated: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Setting {
    pub key: String,
    /// Never a secret.
    pub value: Option<String>,
    pub about: String,
}
