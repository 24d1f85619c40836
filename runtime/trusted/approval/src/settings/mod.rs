//! The owner's settings.
//!
//! This service defines those that choose a destination or a way of approving, in [`keys`]. It also
//! stores the values of the agent's settings, whose meaning it does not know: see [`agent`].

mod accounts;
mod agent;
mod connection;
mod editor;
mod keys;
mod kinds;
mod mail_url;

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::SignedDuration;
use ngari_approval_api::owner::Setting;
use ngari_audit::Hash;
use ngari_courier_api::accounts::{Accounts, Secret};
use ngari_error::Fault;
use ngari_mail::Server;
use ngari_store::{Store, Table};
use tokio::sync::Notify;

use self::kinds::{Kind, lifetime};
use self::mail_url::{IMAP, MailUrl, SMTP};
use crate::errors::SettingError;

pub(crate) use agent::AgentSettings;
pub(crate) use editor::SettingsEditor;
pub(crate) use keys::Key;

const SETTINGS: Table<String> = Table::new("settings");
/// For each setting, the last restore before it was made.
const EPOCHS: Table<Option<Hash>> = Table::new("epochs");

const DEFAULT_LIFETIME: SignedDuration = SignedDuration::from_hours(24);

/// Reads the settings. [`SettingsEditor`] changes them.
#[derive(Clone)]
pub(crate) struct Settings {
    store: Arc<Store>,
    epoch: Option<Hash>,
    /// Signalled after each change.
    pub(crate) changed: Arc<Notify>,
}

impl Settings {
    pub(crate) fn new(store: Arc<Store>, epoch: Option<Hash>) -> Self {
        Self { store, epoch, changed: Arc::default() }
    }

    pub(crate) fn setting(&self, key: Key) -> Result<Option<String>, Fault> {
        self.store.get(&SETTINGS, key.name())
    }

    /// Returns whether the setting predates the last restore, in which case the owner may have
    /// changed it after the backup was made.
    pub(crate) fn came_out_of_a_backup(&self, key: Key) -> Result<bool, Fault> {
        Ok(self.store.get(&EPOCHS, key.name())?.flatten() != self.epoch)
    }

    pub(crate) fn is_button_only(&self) -> Result<bool, Fault> {
        Ok(self.setting(Key::ButtonOnly)?.is_some_and(|value| value == "true"))
    }

    pub(crate) fn mail_server(&self) -> Result<Option<Server>, Fault> {
        self.setting(Key::Smtp)?.map(|url| Ok(MailUrl::parse(&SMTP, &url)?.server)).transpose()
    }

    pub(crate) fn mailbox_server(&self) -> Result<Option<Server>, Fault> {
        self.setting(Key::Imap)?.map(|url| Ok(MailUrl::parse(&IMAP, &url)?.server)).transpose()
    }

    pub(crate) fn period(&self, key: Key) -> Result<SignedDuration, Fault> {
        Ok(self.setting(key)?.and_then(|text| lifetime(&text)).unwrap_or(DEFAULT_LIFETIME))
    }

    /// Every stored value whose key this service does not define.
    pub(crate) fn calendar_account(&self) -> Result<Option<String>, Fault> {
        Ok(accounts::of(|key| self.setting(key))?.calendar_account())
    }

    pub(crate) fn values_of_the_agent(&self) -> Result<BTreeMap<String, String>, Fault> {
        let all = self.store.all(&SETTINGS)?.into_iter();
        Ok(all.filter(|(name, _)| Key::named(name).is_none()).collect())
    }

    /// This service's settings and the agent's. Keys that begin with the same word stand together.
    pub(crate) async fn list(&self, agent: &AgentSettings) -> Result<Vec<Setting>, Fault> {
        let of_the_agent = agent.list(self.values_of_the_agent()?).await;
        let mut all = Key::ALL.iter().map(|key| self.shown(*key)).collect::<Result<Vec<_>, _>>()?;
        for setting in of_the_agent {
            let is_related =
                |other: &Setting| other.key.split('.').next() == setting.key.split('.').next();
            let place = all.iter().rposition(is_related).map_or(all.len(), |last| last + 1);
            all.insert(place, setting);
        }
        Ok(all)
    }

    fn shown(&self, key: Key) -> Result<Setting, Fault> {
        Ok(Setting {
            key: key.name().into(),
            value: self.setting(key)?,
            about: key.about().into(),
            secret: key.kind().is_secret(),
            choices: key.kind().choices().iter().map(ToString::to_string).collect(),
        })
    }

    fn accounts_with(&self, changed: Key, value: &Option<String>) -> Result<Accounts, Fault> {
        accounts::of(|key| if key == changed { Ok(value.clone()) } else { self.setting(key) })
    }

    fn account_secret(
        &self,
        key: Key,
        text: Option<&str>,
    ) -> Result<Option<(Secret, Option<String>)>, Fault> {
        if let (Key::Imap, Some(url)) = (key, text) {
            return Ok(MailUrl::parse(&IMAP, url.trim())?
                .password
                .map(|it| (Secret::MailPassword, Some(it))));
        }
        let Kind::AccountSecret(which) = key.kind() else {
            return Ok(None);
        };
        if text.is_some() && accounts::of(|key| self.setting(key))?.destination(which).is_none() {
            let needed = match which {
                Secret::MailPassword => "mail.imap",
                Secret::CalendarPassword => "calendar.url",
                Secret::ContactsPassword => "contacts.url",
                Secret::GoogleSecret => "signin.google_client",
                _ => "mail.imap, mail.oauth_url and mail.oauth_client",
            };
            return Err(SettingError::NoAccount { key: key.name(), needed }.into());
        }
        Ok(Some((which, text.map(String::from))))
    }
}
