//! The actions that wait for a person.

use ngari_approvals::peers::{Delegation, Peer};
use ngari_formats::passkey::Passkey;
use ngari_mail::Mail;
use ngari_update_api::installs::Bundle;
use serde::{Deserialize, Serialize};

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
    Somewhere(ngari_somewhere_api::LedgerAction),
    /// From the console or under `approval.button_only`, as is the next.
    AddPeer(Peer),
    AddGrant(NewGrant),
    EmptyTrash(Purge),
    /// Only from the console, as are the rest. They are made in their order.
    ChangeSettings(Vec<SettingChange>),
    AddRoutine(NewRoutine),
    Endorse(Endorsement),
    Enrol(Enrolment),
    /// The browser that asked may do this once, and soon.
    Permit(Permission),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Permission {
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

/// The deletions that an approval makes final. What comes into the trash later is not among them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Purge {
    pub ids: Vec<String>,
    pub files: usize,
    /// A line for each deletion, for the person who approves.
    pub listing: String,
}
