//! Changes of settings.

use ngari_approval_api::actions::{AccountChanges, SettingChange};
use ngari_audit::{Entry, Value};
use ngari_rendering::File;
use percent_encoding::percent_decode_str;
use url::Url;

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

/// The heading is all that the box's display shows, so it names every host, and any user other than
/// the account's own.
impl Approvable for AccountChanges {
    fn heading(&self) -> Heading {
        let address = self.address.as_str();
        let server = |change: &SettingChange| {
            let url = Url::parse(change.value.as_ref()?).ok()?;
            let (host, user) =
                (url.host_str()?, percent_decode_str(url.username()).decode_utf8_lossy());
            let is_own =
                ["", address].contains(&&*user) || address.split('@').next() == Some(&user);
            Some(if is_own { host.into() } else { format!("{host} (as {user})") })
        };
        let mut servers = Vec::from_iter(self.changes.iter().filter_map(server));
        servers.dedup();
        let purpose = format!("connect the account {address} at {}", servers.join(", "));
        Heading::request("change_setting", &purpose)
    }

    fn body(&self) -> Option<String> {
        let line = |SettingChange { key, value, .. }: &SettingChange| {
            format!("{key} = {}", value.as_deref().unwrap_or("(not set)"))
        };
        let lines = Vec::from_iter(self.changes.iter().map(line)).join("\n");
        Some(format!("Those servers get the account's password or its sign-in.\n\n{lines}"))
    }

    fn attachments(&self) -> &[File] {
        &[]
    }

    fn describe_in(&self, entry: Entry) -> Entry {
        self.changes.describe_in(entry)
    }

    fn lifetime(&self) -> Lifetime {
        Lifetime::Usual
    }
}
