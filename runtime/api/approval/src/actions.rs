//! The actions that wait for a person.

use ngari_approvals::peers::{Delegation, Peer};
use ngari_calendar::write::CalendarWrite;
use ngari_formats::passkey::Passkey;
use ngari_mail::Mail;
use ngari_update_api::installs::Bundle;
use serde::{Deserialize, Serialize};

use crate::agent_actions::AgentAction;

/// The names of the variants and of their fields are stored, so they must not change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    SendEmail(Mail),
    InstallUpdate(Bundle),
    Delegate(Delegation),
    WriteCalendar(Box<CalendarWrite>),
    Somewhere(ngari_somewhere_api::LedgerAction),
    /// From the command line, and only under `approval.button_only`.
    ChangeSetting(SettingChange),
    /// From the console. The changes are made in their order.
    ChangeSettings(Vec<SettingChange>),
    ConnectAccount(AccountChanges),
    AddPeer(Peer),
    AddGrant(NewGrant),
    Enrol(Enrolment),
    /// The browser that asked may do this once, and soon.
    Permit(Permission),
    /// Every other kind. `approval` hands it to the agent, and to no service that can send.
    #[serde(untagged)]
    InAgent(AgentAction),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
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
pub struct NewGrant {
    pub name: String,
    /// In words.
    pub terms: String,
    /// What its holder could see and do, in whole sentences.
    #[serde(default)]
    pub reach: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SettingChange {
    pub key: String,
    /// As it is shown, so with no password.
    pub value: Option<String>,
    pub has_secret: bool,
}

/// The changes of settings that connect one account.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AccountChanges {
    pub address: ngari_mail::Address,
    pub changes: Vec<SettingChange>,
}
