//! A mail, and a task for a peer.

use ngari_approvals::peers::Delegation;
use ngari_audit::{Entry, Value};
use ngari_mail::Mail;
use ngari_rendering::File;

use super::{Approvable, Lifetime};
use crate::wording::Heading;

impl Approvable for Mail {
    fn heading(&self) -> Heading {
        Heading::Mail {
            from: self.from.to_string(),
            to: self.to.to_string(),
            cc: self.cc.to_string(),
            subject: self.subject.clone(),
            route: self.route.clone(),
        }
    }

    fn body(&self) -> Option<String> {
        Some(self.text.clone())
    }

    fn attachments(&self) -> &[File] {
        &self.attachments
    }

    fn describe_in(&self, entry: Entry) -> Entry {
        let entry = match self.cc.is_empty() {
            true => entry,
            false => entry.with("cc", Value::private(self.cc.to_string())),
        };
        entry
            .with("to", Value::private(self.to.to_string()))
            .with("subject", Value::private(&self.subject))
            .with("body", Value::private(&self.text))
    }

    fn lifetime(&self) -> Lifetime {
        Lifetime::Usual
    }
}

impl Approvable for Delegation {
    fn heading(&self) -> Heading {
        Heading::Task(self.peer.clone())
    }

    fn body(&self) -> Option<String> {
        Some(self.text.clone())
    }

    fn attachments(&self) -> &[File] {
        &[]
    }

    fn describe_in(&self, entry: Entry) -> Entry {
        entry
            .with("to", Value::public(&self.peer.node_id))
            .with("request", Value::private(&self.text))
    }

    fn lifetime(&self) -> Lifetime {
        Lifetime::Usual
    }
}
