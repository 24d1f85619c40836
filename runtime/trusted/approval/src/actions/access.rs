//! Changes to who may reach the node, and to who may approve.

use ngari_approval_api::actions::{Enrolment, NewGrant, Permission};
use ngari_approvals::peers::Peer;
use ngari_audit::{Entry, Value};
use ngari_rendering::File;

use super::{Approvable, Lifetime};
use crate::wording::{Heading, SET_PIN};

impl Approvable for Peer {
    fn heading(&self) -> Heading {
        Heading::Peer(self.clone())
    }

    fn body(&self) -> Option<String> {
        Some(format!("{}\n{}", self.destination(), self.key.pem()))
    }

    fn attachments(&self) -> &[File] {
        &[]
    }

    fn describe_in(&self, entry: Entry) -> Entry {
        entry.with("key", Value::public(self.key))
    }

    fn lifetime(&self) -> Lifetime {
        Lifetime::Usual
    }
}

impl Approvable for NewGrant {
    fn heading(&self) -> Heading {
        Heading::Grant(self.clone())
    }

    fn body(&self) -> Option<String> {
        (!self.reach.is_empty()).then(|| self.reach.join("\n"))
    }

    fn attachments(&self) -> &[File] {
        &[]
    }

    fn describe_in(&self, entry: Entry) -> Entry {
        entry.with("grant", Value::public(&self.name))
    }

    fn lifetime(&self) -> Lifetime {
        Lifetime::Usual
    }
}

impl Approvable for Enrolment {
    fn heading(&self) -> Heading {
        match self {
            Self::Pin { .. } => Heading::request(SET_PIN, "set a new PIN"),
            Self::Passkey { name, .. } => {
                Heading::request("add_passkey", &format!("let the passkey {name} approve"))
            }
            Self::RemovePasskey { name, .. } => {
                Heading::request("remove_passkey", &format!("remove the passkey {name}"))
            }
        }
    }

    fn body(&self) -> Option<String> {
        None
    }

    fn attachments(&self) -> &[File] {
        &[]
    }

    fn describe_in(&self, entry: Entry) -> Entry {
        entry
    }

    fn lifetime(&self) -> Lifetime {
        Lifetime::Minutes
    }
}

impl Approvable for Permission {
    fn heading(&self) -> Heading {
        match self {
            Self::Claim => Heading::request("claim", "become this box's owner"),
            Self::ResetPassword => Heading::request("reset_password", "reset the password"),
            Self::ChangePassword => Heading::request("change_password", "change the password"),
            Self::ConfirmLogin => Heading::request("confirm_login", "count a browser as yours"),
            Self::MakeRecoveryCode => {
                Heading::request("make_recovery_code", "make a new recovery code and see it")
            }
            Self::DownloadBackup => Heading::request("download_backup", "download a backup"),
            Self::RestoreBackup => Heading::request(
                "restore_backup",
                "replace everything with a backup, and remove the PIN and all passkeys",
            ),
        }
    }

    fn body(&self) -> Option<String> {
        None
    }

    fn attachments(&self) -> &[File] {
        &[]
    }

    fn describe_in(&self, entry: Entry) -> Entry {
        entry
    }

    fn lifetime(&self) -> Lifetime {
        Lifetime::Minutes
    }
}
