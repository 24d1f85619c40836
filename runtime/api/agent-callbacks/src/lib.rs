//! What `approval` asks of the agent: to carry out what a person has approved, such as a memory or a
//! routine, to say which approvals depend on something revoked, and to define its own settings.
//!
//! It is apart from the rest of the agent's API, so that `approval` links none of that.

use jiff::Timestamp;
use ngari_approvals::{Delivery, Frozen, Origin};
use ngari_audit::Hash;
use ngari_channel::MIB;
use ngari_rendering::File;
use serde::{Deserialize, Serialize};

ngari_channel::protocol! {
    peer "the agent", limit MIB;
    fn carry_out(approval: String, digest: Hash, action: Frozen) -> Delivery, within 600;
    /// A mail with this claim is approved. It is released only if the answer is `None`. Asking a
    /// second time has no further effect. The owner may have edited its recipients, so they are given.
    fn honour_claim(approval: String, claim: String, to: Vec<String>) -> Option<Renewal>, within 600;
    /// The ids of those that must become void.
    fn revoked(waiting: Vec<Waiting>) -> Vec<String>, within 60;
    fn setting_definitions() -> Vec<SettingDefinition>, within 5;
    /// Returns the value in the form in which it is stored and shown.
    fn check_setting(key: String, text: String) -> String, within 30;
    /// One of the agent's settings has a new value.
    fn settings_changed() -> (), within 10;
}

/// Says that a mail's claim no longer holds, and what to change in the mail that takes its place.
#[derive(Debug, Serialize, Deserialize)]
pub struct Renewal {
    /// For the owner. It follows the words "The mail was not sent:".
    pub reason: String,
    pub claim: Option<String>,
    /// Phrases of the subject and the text, each with its replacement.
    pub phrases: Vec<(String, String)>,
    /// The digests of attachments, each with the file that replaces it.
    pub attachments: Vec<(Hash, File)>,
}

/// An approval that depends on something that the agent keeps, and can revoke.
#[derive(Debug, Serialize, Deserialize)]
pub struct Waiting {
    pub id: String,
    pub origin: Origin,
    pub created_at: Timestamp,
    /// It would let a grant, a share, a link or a connection begin. Otherwise a grant has asked for it.
    pub gives_access: bool,
}

/// A setting that only the agent uses. None is secret.
#[derive(Debug, Serialize, Deserialize)]
pub struct SettingDefinition {
    pub key: String,
    pub about: String,
    /// All the values that it can have, if they are few.
    pub choices: Vec<String>,
}
