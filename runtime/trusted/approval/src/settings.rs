//! The owner's settings. They are kept here because they decide where approved mail goes.

use std::path::Path;
use std::sync::Arc;

use jiff::SignedDuration;
use ngari_approval_api::actions::{Action, SettingChange};
use ngari_approval_api::owner::Setting;
use ngari_audit::{Hash, Value};
use ngari_book_types::{Currency, DateOrder, Hints};
use ngari_courier_api::accounts::{Accounts, Secret};
use ngari_error::Fault;
use ngari_events::AuditEvent;
use ngari_mail::Server;
use ngari_rendering::one_line;
use ngari_store::{Store, Table};

use crate::errors::SettingError;
use crate::mail_url::{IMAP, MailUrl, SMTP};
use crate::setting_keys::Key;
use crate::setting_kinds::{Kind, SET, lifetime};
use crate::{Approvals, accounts};

const SETTINGS: Table<String> = Table::new("settings");
/// For each setting, the last restore before it was made.
const EPOCHS: Table<Option<Hash>> = Table::new("epochs");
const VALUE_BYTES: usize = 4096;
const DEFAULT_LIFETIME: SignedDuration = SignedDuration::from_hours(24);

/// The setting, the text unless it is blank, and that as it is stored.
fn checked<'a>(
    name: &str,
    text: Option<&'a str>,
) -> Result<(Key, Option<&'a str>, Option<String>), Fault> {
    let key = Key::ALL.iter().copied().find(|key| key.name() == name).ok_or_else(|| {
        let known = Key::ALL.iter().map(|key| key.name().into()).collect();
        SettingError::Unknown { key: one_line(name), known }
    })?;
    let text = text.filter(|text| !text.trim().is_empty());
    if text.is_some_and(|text| text.len() > VALUE_BYTES) {
        return Err(SettingError::TooLong { limit: VALUE_BYTES }.into());
    }
    let value = text.map(|text| key.kind().check(name, text.trim())).transpose()?;
    Ok((key, text, value))
}

/// As a person is asked to approve it, so without its secret.
pub(crate) fn as_shown(name: &str, text: Option<&str>) -> Result<SettingChange, Fault> {
    let (key, text, value) = checked(name, text)?;
    let has_secret = match (key.kind(), text) {
        (Kind::MailUrl(protocol), Some(url)) => {
            MailUrl::parse(protocol, url.trim())?.password.is_some()
        }
        (kind, Some(_)) => kind.is_secret(),
        (_, None) => false,
    };
    Ok(SettingChange { key: key.name().into(), value, has_secret })
}

/// Reads the settings. Changing one takes the queue's lock, and so is left to [`Approvals`].
pub(crate) struct Settings {
    store: Arc<Store>,
    epoch: Option<Hash>,
}

impl Settings {
    pub(crate) fn new(store: Arc<Store>, epoch: Option<Hash>) -> Self {
        Self { store, epoch }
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

    pub(crate) fn period(&self, key: Key) -> Result<SignedDuration, Fault> {
        Ok(self.setting(key)?.and_then(|text| lifetime(&text)).unwrap_or(DEFAULT_LIFETIME))
    }

    pub(crate) fn invoice_hints(&self) -> Result<Hints, Fault> {
        Ok(Hints {
            date_order: self.setting(Key::DateOrder)?.and_then(|text| DateOrder::parse(&text)),
            currency: self.setting(Key::Currency)?.and_then(|text| Currency::from_code(&text)),
            business: self.setting(Key::Business)?,
        })
    }

    pub(crate) fn list_settings(&self) -> Result<Vec<Setting>, Fault> {
        Key::ALL.iter().copied().map(|key| self.shown(key)).collect()
    }

    fn shown(&self, key: Key) -> Result<Setting, Fault> {
        Ok(Setting {
            key: key.name().into(),
            value: self.setting(key)?,
            about: key.about().into(),
            secret: key.kind().is_secret(),
            choices: key.kind().choices().iter().map(ToString::to_string).collect(),
            approval_id: None,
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
                _ => "mail.imap, mail.oauth_url and mail.oauth_client",
            };
            return Err(SettingError::NoAccount { key: key.name(), needed }.into());
        }
        Ok(Some((which, text.map(String::from))))
    }
}

impl Approvals {
    pub(crate) async fn change_setting(
        &self,
        name: &str,
        text: Option<&str>,
    ) -> Result<Setting, Fault> {
        let changing = self.changing.lock().await;
        let change = self.checked_change(name, text).await?;
        if !self.settings.is_button_only()? {
            return self.make(change).await;
        }
        drop(changing);
        let (key, asked) = (change.key, as_shown(name, text)?);
        let secret = text.filter(|_| asked.has_secret).map(String::from);
        let approval = self.propose_with_secret(Action::ChangeSetting(asked), secret).await?;
        Ok(Setting { approval_id: Some(approval.id), ..self.settings.shown(key)? })
    }

    /// For a change that a person has approved.
    pub(crate) async fn store_setting(&self, name: &str, text: Option<&str>) -> Result<(), Fault> {
        let _changing = self.changing.lock().await;
        self.make(self.checked_change(name, text).await?).await.map(drop)
    }

    async fn checked_change(&self, name: &str, text: Option<&str>) -> Result<Change, Fault> {
        let change = self.plan_change(name, text);
        if change.is_err() {
            self.log.append(AuditEvent::SettingRefused.entry().by("owner")).await?;
        }
        change
    }

    async fn make(&self, change: Change) -> Result<Setting, Fault> {
        let name = change.key.name();
        let mut entry =
            AuditEvent::SettingChanged.entry().by("owner").with("key", Value::public(name));
        if let Some(value) = &change.value {
            entry = entry.with("value", Value::private(value));
        }
        self.recorder.logged(entry, async || self.apply(change).await).await
    }

    async fn apply(&self, change: Change) -> Result<Setting, Fault> {
        let name = change.key.name();
        let has_password = change.password.as_ref().map(|(_, password)| password.is_some());
        if let Some((server, password)) = change.password {
            self.courier.keep_password(server, password).await?;
        }
        let (before, after) = (
            accounts::of(|key| self.settings.setting(key))?,
            self.settings.accounts_with(change.key, &change.value)?,
        );
        let secret = change.secret.as_ref().map(|(which, value)| (*which, value.is_some()));
        if before != after || secret.is_some() {
            self.courier.configure(after.clone(), change.secret).await?;
        }
        self.store.write(|batch| {
            batch.put(&EPOCHS, name, &self.epoch())?;
            for (key, which) in Key::account_secrets() {
                if secret == Some((which, true)) {
                    batch.put(&SETTINGS, key.name(), &SET.into())?;
                } else if before.destination(which) != after.destination(which) {
                    batch.remove(&SETTINGS, key.name())?;
                }
            }
            match has_password {
                Some(true) => batch.put(&SETTINGS, Key::Password.name(), &SET.into())?,
                Some(false) => batch.remove(&SETTINGS, Key::Password.name())?,
                None => {}
            }
            match &change.value {
                Some(value) => batch.put(&SETTINGS, name, value),
                None => batch.remove(&SETTINGS, name),
            }
        })?;
        self.settings_changed.notify_one();
        self.settings.shown(change.key)
    }

    fn plan_change(&self, name: &str, text: Option<&str>) -> Result<Change, Fault> {
        let (key, text, value) = checked(name, text)?;
        let inside = |folder: &String| Path::new(folder).starts_with(&self.setup.state.0);
        if key == Key::CheckpointFolder && value.as_ref().is_some_and(inside) {
            return Err(SettingError::InsideStateFolder.into());
        }
        let turns_on = key == Key::ButtonOnly && value.as_deref() == Some("true");
        if turns_on && !(self.panel.has_display() && self.panel.has_button()) {
            return Err(SettingError::NoPanel.into());
        }

        let current = self.settings.mail_server()?;
        let password = match (key, text) {
            (Key::Password, _) => {
                let server = current
                    .filter(|server| server.user.is_some())
                    .ok_or(SettingError::NoSmtpUser)?;
                Some((server, text.map(String::from)))
            }
            (Key::Smtp, _) => {
                match text.map(|text| MailUrl::parse(&SMTP, text.trim())).transpose()? {
                    Some(url) if url.password.is_some() => Some((url.server, url.password)),
                    Some(url) if current.as_ref() == Some(&url.server) => None,
                    // A password is for one server, and goes with it.
                    _ => current.map(|server| (server, None)),
                }
            }
            _ => None,
        };
        let secret = self.settings.account_secret(key, text)?;
        Ok(Change { key, value, password, secret })
    }
}

struct Change {
    key: Key,
    value: Option<String>,
    /// What the courier is to keep or forget.
    password: Option<(Server, Option<String>)>,
    /// The same, for an account that is read.
    secret: Option<(Secret, Option<String>)>,
}
