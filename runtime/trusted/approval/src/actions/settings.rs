//! Changes of settings.

use ngari_approval_api::actions::SettingChange;
use ngari_audit::{Entry, Value};
use ngari_rendering::File;

use super::{Approvable, Lifetime};
use crate::wording::{Heading, setting};

impl Approvable for SettingChange {
    fn heading(&self) -> Heading {
        Heading::Setting(self.clone())
    }

    fn body(&self) -> Option<String> {
        None
    }

    fn attachments(&self) -> &[File] {
        &[]
    }

    fn describe_in(&self, entry: Entry) -> Entry {
        entry.with("key", Value::public(&self.key))
    }

    fn lifetime(&self) -> Lifetime {
        Lifetime::Usual
    }
}

impl Approvable for Vec<SettingChange> {
    fn heading(&self) -> Heading {
        let each = Vec::from_iter(self.iter().map(setting));
        Heading::request("change_setting", &format!("set {}", each.join("; ")))
    }

    fn body(&self) -> Option<String> {
        None
    }

    fn attachments(&self) -> &[File] {
        &[]
    }

    fn describe_in(&self, entry: Entry) -> Entry {
        let keys = Vec::from_iter(self.iter().map(|change| change.key.as_str()));
        entry.with("key", Value::public(keys.join(",")))
    }

    fn lifetime(&self) -> Lifetime {
        Lifetime::Usual
    }
}
