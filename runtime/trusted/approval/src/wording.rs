//! What is kept of an action once its bytes are gone, and the sentences that report on it. No I/O.

use ngari_approval_api::actions::{NewGrant, SettingChange};
use ngari_approvals::Delivery;
use ngari_approvals::peers::Peer;
use ngari_error::Fault;
use ngari_mail::Route;
use ngari_rendering::one_line;
use ngari_somewhere_api::{Id, Kind, credits};
use serde::{Deserialize, Serialize};

use crate::errors::OutcomeError;
use crate::ticket::{ApprovalMethod, Stage};

pub(crate) const UPDATE: &str = "Update";
/// The tool of a request for a new PIN.
pub(crate) const SET_PIN: &str = "set_pin";

/// It is stored. A new kind of action uses `Request`, so that the release before can still read it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Heading {
    Mail {
        from: String,
        to: String,
        #[serde(default, skip_serializing_if = "String::is_empty")]
        cc: String,
        subject: String,
        route: Route,
    },
    Update {
        version: String,
    },
    Setting(SettingChange),
    Memory {
        origin: String,
    },
    Task(Peer),
    Message {
        to: Id,
    },
    Transfer {
        to: Id,
        amount: u64,
    },
    /// `purpose` follows the word "to".
    Order {
        tool: String,
        #[serde(rename = "deed")]
        purpose: String,
        most: u64,
    },
    Peer(Peer),
    Grant(NewGrant),
    /// `purpose` follows the words "request to".
    Request {
        tool: String,
        #[serde(rename = "wish")]
        purpose: String,
    },
}

pub(crate) fn setting(SettingChange { key, value, has_secret }: &SettingChange) -> String {
    let aside = if *has_secret { ", with a new password" } else { "" };
    format!("{key} = {}{aside}", value.as_deref().unwrap_or("(not set)"))
}

impl Heading {
    pub(crate) fn request(tool: &str, purpose: &str) -> Self {
        Self::Request { tool: tool.into(), purpose: one_line(purpose) }
    }

    pub(crate) fn tool(&self) -> &str {
        match self {
            Self::Mail { .. } => "send_email",
            Self::Update { .. } => "install_update",
            Self::Setting(_) => "change_setting",
            Self::Memory { .. } => "memory_save",
            Self::Task(_) => "delegate",
            Self::Message { .. } => Kind::Sent.tool(),
            Self::Transfer { .. } => Kind::Transfer.tool(),
            Self::Peer(_) => "add_peer",
            Self::Grant(_) => "add_grant",
            Self::Order { tool, .. } | Self::Request { tool, .. } => tool,
        }
    }

    /// A noun for the action, such as "Mail", and the words that follow it, such as "to ADDRESS".
    pub(crate) fn name(&self) -> (&'static str, String) {
        match self {
            Self::Mail { to, cc, .. } if cc.is_empty() => ("Mail", format!("to {to}")),
            Self::Mail { to, cc, .. } => ("Mail", format!("to {to} (copy to {cc})")),
            Self::Memory { origin } => ("Memory", format!("from {origin}")),
            Self::Task(peer) => ("Task", format!("to {peer}")),
            Self::Message { to } => ("Message", format!("to {to}")),
            Self::Transfer { to, amount } => {
                ("Transfer", format!("of {} to {to}", credits(*amount)))
            }
            // The cost comes first, so that a small display shows it.
            Self::Order { purpose, most: 0, .. } => ("Order", format!("(no cost) to {purpose}")),
            Self::Order { purpose, most, .. } => {
                ("Order", format!("(at most {}) to {purpose}", credits(*most)))
            }
            // The key is shown, since it is what the node will trust. Nothing checks the id.
            Self::Peer(peer) => {
                ("Peer", format!("{}, key {:.16}", peer.name, peer.key.to_string()))
            }
            Self::Grant(NewGrant { name, terms, .. }) => ("Grant", format!("{name} ({terms})")),
            Self::Update { version } => (UPDATE, format!("to version {version}")),
            Self::Setting(change) => ("Setting", setting(change)),
            Self::Request { purpose, .. } => ("Request", format!("to {purpose}")),
        }
    }

    /// The verb for having carried it out, such as "sent".
    pub(crate) fn done(&self) -> &'static str {
        match self {
            Self::Mail { .. } | Self::Task(_) | Self::Message { .. } => "sent",
            Self::Transfer { .. } => "paid",
            Self::Order { .. } => "carried out",
            Self::Peer(_) | Self::Grant(_) => "added",
            Self::Update { .. } => "installed",
            Self::Setting(_) => "stored",
            Self::Memory { .. } => "saved",
            Self::Request { tool, .. } if tool.ends_with("_event") => "carried out",
            Self::Request { .. } => "granted",
        }
    }

    pub(crate) fn error(&self, stage: &Stage) -> Option<Fault> {
        let action = self.name().0.to_lowercase();
        match stage {
            Stage::Finished(Delivery::Failed(fault) | Delivery::Unknown(fault)) => {
                Some(fault.clone())
            }
            Stage::Finished(Delivery::Returned(returned)) => returned.error.clone(),
            Stage::Expired => Some(OutcomeError::Expired { action }.into()),
            Stage::Void => Some(OutcomeError::Restored { action, done: self.done() }.into()),
            _ => None,
        }
    }

    /// The words that lead up to the error of that stage, if it has one.
    pub(crate) fn error_intro(&self, stage: &Stage, is_revoked: bool) -> Option<String> {
        let (kind, rest) = self.name();
        let (it, done) = (format!("{} {rest}", kind.to_lowercase()), self.done());
        match (stage, is_revoked) {
            (_, true) | (Stage::Finished(Delivery::Failed(_)) | Stage::Expired, _) => {
                Some(format!("The {it} was not {done}:"))
            }
            (Stage::Finished(Delivery::Unknown(_)) | Stage::Void, _) => {
                Some(format!("It is unknown whether the {it} was {done}:"))
            }
            (Stage::Finished(Delivery::Returned(returned)), _) if returned.error.is_some() => {
                Some(format!("The {it} was {done}, but"))
            }
            _ => None,
        }
    }

    pub(crate) fn error_when_revoked(&self) -> Fault {
        OutcomeError::Revoked { action: self.name().0.to_lowercase() }.into()
    }

    pub(crate) fn summary_when_revoked(&self) -> String {
        let (kind, rest) = self.name();
        format!(
            "The {} {rest} was not {}: the access that it depended on was revoked or has ended.",
            kind.to_lowercase(),
            self.done()
        )
    }

    pub(crate) fn summary_when_edited(&self) -> String {
        let (kind, rest) = self.name();
        format!(
            "The {} {rest} was edited, so it was not {} as written. The edited one has an approval of its own.",
            kind.to_lowercase(),
            self.done()
        )
    }

    /// One sentence on where it stands. `how` names the command or the button that approves it.
    pub(crate) fn summary(
        &self,
        stage: &Stage,
        how: &str,
        decided: Option<ApprovalMethod>,
    ) -> String {
        let (kind, rest) = self.name();
        let (it, done) = (format!("{} {rest}", kind.to_lowercase()), self.done());
        match stage {
            Stage::Pending => {
                let aside = match self {
                    Self::Mail { route: Route::Maildir, .. } => {
                        " No mail server is set, so it will go to the Maildir in the state folder."
                    }
                    _ => "",
                };
                format!("The {it} has not been {done}. It waits for your approval: {how}.{aside}")
            }
            Stage::Sending => format!("The {it} is approved, and is being {done}."),
            Stage::Finished(Delivery::Done(sentence)) => sentence.clone(),
            Stage::Finished(Delivery::Failed(fault)) => {
                format!("The {it} was not {done}: {fault}")
            }
            Stage::Finished(Delivery::Unknown(fault)) => {
                format!("It is unknown whether the {it} was {done}: {fault}")
            }
            Stage::Finished(Delivery::Returned(returned)) => match &returned.error {
                None => format!("The {it} was {done} and completed. Its result verifies."),
                Some(fault) => format!("The {it} was {done}, but {fault}"),
            },
            Stage::Void => format!(
                "The {it} was still waiting when the backup was made. It is unknown whether it was \
                 {done} after that, and this node does nothing more with it."
            ),
            // It does not say "you", since anyone who has the password can deny.
            Stage::Denied if decided == Some(ApprovalMethod::Console) => {
                format!("The {it} was declined in the console. It was not {done}.")
            }
            Stage::Denied => format!("You declined the {it}. It was not {done}."),
            Stage::Expired => {
                format!("The {it} was not {done}: its approval expired. Ask for it again.")
            }
        }
    }
}
