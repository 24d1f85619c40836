//! An action as the exact bytes that a person approves.

use ngari_audit::Hash;
use ngari_channel::Fault;
use ngari_wire::passkey::Passkey;
use serde::{Deserialize, Serialize};

use crate::Mail;
use crate::installs::Bundle;
use crate::peers::{Delegation, Peer};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    SendEmail(Mail),
    InstallUpdate(Bundle),
    /// Only under `approval.button_only`.
    ChangeSetting(SettingChange),
    /// Only from a tainted conversation.
    SaveMemory(NewMemory),
    Delegate(Delegation),
    Somewhere(crate::somewhere::Errand),
    /// From the console or under `approval.button_only`, as is the next.
    AddPeer(Peer),
    AddGrant(NewGrant),
    EmptyTrash(crate::trash::Purge),
    /// Only from the console, as are the rest. They are made in their order.
    ChangeSettings(Vec<SettingChange>),
    AddRoutine(NewRoutine),
    Endorse(Endorsement),
    Enrol(Enrolment),
    /// The browser that asked may do this once, and soon.
    Permit(Deed),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Deed {
    Claim,
    ResetPassword,
    ChangePassword,
    ConfirmLogin,
    MakeRecoveryCode,
    DownloadBackup,
    RestoreBackup,
}

/// A change to the ways of approving.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Enrolment {
    Pin { hash: String },
    Passkey { name: String, passkey: Passkey },
    RemovePasskey { name: String, id: String },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NewRoutine {
    /// As it was typed, with its schedule.
    pub text: String,
    pub when: String,
    pub plan: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Endorsement {
    pub memory: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NewGrant {
    pub name: String,
    /// In words.
    pub terms: String,
    /// What its holder could see and do, in whole sentences.
    #[serde(default)]
    pub reach: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NewMemory {
    pub text: String,
    pub origin: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SettingChange {
    pub key: String,
    /// As it is shown, so with no password.
    pub value: Option<String>,
    pub has_secret: bool,
}

/// What is shown and what is sent are both drawn from these bytes, and from nothing else.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frozen(String);

#[derive(Serialize, Deserialize)]
struct Content {
    /// The digest stands in the audit log. This keeps a short mail from being guessed from it.
    salt: Hash,
    action: Action,
}

impl Frozen {
    pub fn new(action: Action) -> Result<Self, Fault> {
        let failed =
            |cause: String| Fault::new(format!("cannot freeze the action: {cause}"), "Ask again.");
        let mut salt = Hash::default();
        getrandom::fill(&mut salt.0).map_err(|error| failed(error.to_string()))?;
        let bytes = serde_json::to_string(&Content { salt, action });
        bytes.map(Self).map_err(|error| failed(error.to_string()))
    }

    pub fn digest(&self) -> Hash {
        Hash::of(&self.0)
    }

    /// Gives the action only if the bytes still have `digest`.
    pub fn thaw(&self, digest: Hash) -> Result<Action, Fault> {
        match serde_json::from_str::<Content>(&self.0) {
            Ok(content) if self.digest() == digest => Ok(content.action),
            _ => Err(Fault::new(
                "the action is not the one with that digest, so nothing was sent",
                "Look at it again with `ngari approvals list`.",
            )),
        }
    }
}
