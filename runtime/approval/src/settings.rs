//! The owner's settings. They are kept here because they decide where approved mail goes.

use std::path::Path;

use jiff::SignedDuration;
use jiff::tz::TimeZone;
use ngari_audit::{Entry, Hash, Value};
use ngari_books::{Currency, DateOrder, Hints};
use ngari_channel::Fault;
use ngari_messages::owner::Setting;
use ngari_messages::{Address, Server, SettingChange};
use ngari_report::one_line;
use ngari_store::Table;

use crate::Approvals;
use crate::smtp_url::SmtpUrl;

const SETTINGS: Table<String> = Table::new("settings");
/// For each setting, the last restore before it was made.
const EPOCHS: Table<Option<Hash>> = Table::new("epochs");
const VALUE_BYTES: usize = 1024;
const DEFAULT_LIFETIME: SignedDuration = SignedDuration::from_hours(24);
const LONGEST_LIFETIME: SignedDuration = SignedDuration::from_hours(30 * 24);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Key {
    Email,
    Timezone,
    Business,
    Smtp,
    Password,
    From,
    Expiry,
    ButtonOnly,
    DateOrder,
    Currency,
    CheckpointMail,
    CheckpointFolder,
    CheckpointEvery,
}

struct Row {
    key: Key,
    name: &'static str,
    about: &'static str,
}

const fn row(key: Key, name: &'static str, about: &'static str) -> Row {
    Row { key, name, about }
}

const KEYS: &[Row] = &[
    row(Key::Email, "owner.email", "Your address: who \"me\" is"),
    row(Key::Timezone, "owner.timezone", "Such as Europe/Rome; the machine's by default"),
    row(Key::Business, "owner.business", "Your name on invoices, to tell issued from received"),
    row(Key::Smtp, "mail.smtp", "smtps://user@host for TLS, smtp://user@host for STARTTLS"),
    row(Key::Password, "mail.password", "The password for mail.smtp; never shown"),
    row(Key::From, "mail.from", "The sender; owner.email by default"),
    row(Key::Expiry, "approval.expiry", "How long an approval waits, such as 90m; 24h by default"),
    row(Key::ButtonOnly, "approval.button_only", "true: only the button approves, settings too"),
    row(
        Key::DateOrder,
        "invoices.date_order",
        "day-first or month-first, where a file does not show it",
    ),
    row(Key::Currency, "invoices.currency", "Such as EUR, where a file names none"),
    row(
        Key::CheckpointMail,
        "audit.checkpoint_mail",
        "An address that is mailed checkpoints, unasked",
    ),
    row(
        Key::CheckpointFolder,
        "audit.checkpoint_folder",
        "A folder that checkpoints are copied to",
    ),
    row(Key::CheckpointEvery, "audit.checkpoint_every", "How often, such as 7d; 24h by default"),
];

impl Key {
    pub(crate) fn name(self) -> &'static str {
        KEYS.iter().find(|row| row.key == self).map_or("", |row| row.name)
    }

    /// The value in the form in which it is stored and shown.
    fn check(self, text: &str) -> Result<String, Fault> {
        let bad = |what: &str, example: &str| {
            Fault::new(
                format!("\"{}\" is not {what}", one_line(text)),
                format!("Give a value such as {example}."),
            )
        };
        match self {
            Self::Email | Self::From | Self::CheckpointMail => {
                Ok(Address::parse(text)?.to_string())
            }
            Self::Timezone => TimeZone::get(text)
                .ok()
                .and_then(|zone| zone.iana_name().map(String::from))
                .ok_or_else(|| bad("a time zone", "Europe/Rome or America/New_York")),
            Self::Business => Ok(one_line(text)),
            Self::Smtp => Ok(SmtpUrl::parse(text)?.without_password()),
            Self::Password => Ok("(set)".into()),
            Self::CheckpointFolder => (text.starts_with('/') && one_line(text) == text)
                .then(|| text.into())
                .ok_or_else(|| bad("a full path", "/media/stick/checkpoints")),
            Self::Expiry | Self::CheckpointEvery => lifetime(text)
                .map(|time| format!("{time:#}"))
                .ok_or_else(|| bad("a time from 1 second to 30 days", "90m, 24h or 7d")),
            Self::ButtonOnly => text
                .to_lowercase()
                .parse::<bool>()
                .map(|on| on.to_string())
                .map_err(|_| bad("true or false", "true")),
            Self::DateOrder => DateOrder::parse(text)
                .map(|order| order.as_str().into())
                .ok_or_else(|| bad("an order", "day-first or month-first")),
            Self::Currency => Currency::from_code(text)
                .map(|currency| currency.to_string())
                .ok_or_else(|| bad("a currency code", "EUR or USD")),
        }
    }
}

fn lifetime(text: &str) -> Option<SignedDuration> {
    let span: jiff::Span = text.parse().ok()?;
    let time = span.to_duration(jiff::SpanRelativeTo::days_are_24_hours()).ok()?;
    (SignedDuration::from_secs(1)..=LONGEST_LIFETIME).contains(&time).then_some(time)
}

impl Approvals {
    pub(crate) fn setting(&self, key: Key) -> Result<Option<String>, Fault> {
        self.store.get(&SETTINGS, key.name())
    }

    /// Then the owner may have withdrawn it since.
    pub(crate) fn came_out_of_a_backup(&self, key: Key) -> Result<bool, Fault> {
        Ok(self.store.get(&EPOCHS, key.name())?.flatten() != self.epoch())
    }

    pub(crate) fn is_button_only(&self) -> Result<bool, Fault> {
        Ok(self.setting(Key::ButtonOnly)?.is_some_and(|value| value == "true"))
    }

    pub(crate) fn mail_server(&self) -> Result<Option<Server>, Fault> {
        self.setting(Key::Smtp)?.map(|url| Ok(SmtpUrl::parse(&url)?.server)).transpose()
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
        KEYS.iter().map(|row| self.shown(row)).collect()
    }

    fn shown(&self, row: &Row) -> Result<Setting, Fault> {
        Ok(Setting {
            key: row.name.into(),
            value: self.setting(row.key)?,
            about: row.about.into(),
            approval_id: None,
        })
    }

    pub(crate) async fn change_setting(
        &self,
        name: &str,
        text: Option<&str>,
    ) -> Result<Setting, Fault> {
        let changing = self.changing.lock().await;
        let change = self.checked_change(name, text).await?;
        if !self.is_button_only()? {
            return self.make(change).await;
        }
        drop(changing);
        let Change { row, value, password } = change;
        let has_secret = password.is_some_and(|(_, password)| password.is_some());
        let asked = SettingChange { key: row.name.into(), value, has_secret };
        let approval = self.propose_setting(asked, text).await?;
        Ok(Setting { approval_id: Some(approval.id), ..self.shown(row)? })
    }

    /// For a change that the button has approved.
    pub(crate) async fn store_setting(&self, name: &str, text: Option<&str>) -> Result<(), Fault> {
        let _changing = self.changing.lock().await;
        self.make(self.checked_change(name, text).await?).await.map(drop)
    }

    async fn checked_change(&self, name: &str, text: Option<&str>) -> Result<Change, Fault> {
        let change = self.plan_change(name, text);
        if change.is_err() {
            self.log.append(Entry::new("setting_refused").by("owner")).await?;
        }
        change
    }

    async fn make(&self, change: Change) -> Result<Setting, Fault> {
        let name = change.row.name;
        let mut entry = Entry::new("setting_changed").by("owner").with("key", Value::public(name));
        if let Some(value) = &change.value {
            entry = entry.with("value", Value::private(value));
        }
        self.log.append(entry).await?;

        let has_password = change.password.as_ref().map(|(_, password)| password.is_some());
        if let Some((server, password)) = change.password {
            self.courier.keep_password(server, password).await?;
        }
        self.store.write(|batch| {
            batch.put(&EPOCHS, name, &self.epoch())?;
            match has_password {
                Some(true) => batch.put(&SETTINGS, Key::Password.name(), &"(set)".into())?,
                Some(false) => batch.remove(&SETTINGS, Key::Password.name())?,
                None => {}
            }
            match &change.value {
                Some(value) => batch.put(&SETTINGS, name, value),
                None => batch.remove(&SETTINGS, name),
            }
        })?;
        self.settings_changed.notify_one();
        self.shown(change.row)
    }

    fn plan_change(&self, name: &str, text: Option<&str>) -> Result<Change, Fault> {
        let row = KEYS.iter().find(|row| row.name == name).ok_or_else(|| {
            let names: Vec<_> = KEYS.iter().map(|row| row.name).collect();
            Fault::new(
                format!("there is no setting \"{}\"", one_line(name)),
                format!("The settings are {}.", names.join(", ")),
            )
        })?;
        let text = text.filter(|text| !text.trim().is_empty());
        if text.is_some_and(|text| text.len() > VALUE_BYTES) {
            return Err(Fault::new(
                format!("the value has over {VALUE_BYTES} bytes"),
                "Shorten it.",
            ));
        }
        let value = text.map(|text| row.key.check(text.trim())).transpose()?;
        let inside = |folder: &String| Path::new(folder).starts_with(&self.setup.state.0);
        if row.key == Key::CheckpointFolder && value.as_ref().is_some_and(inside) {
            return Err(Fault::new("that is inside the state folder", "Name one on another disk."));
        }
        let turns_on = row.key == Key::ButtonOnly && value.as_deref() == Some("true");
        if turns_on && !(self.front.has_display() && self.front.has_button()) {
            return Err(Fault::new(
                "approval.button_only needs a working button and display",
                "`ngari doctor` says which is missing.",
            ));
        }

        let current = self.mail_server()?;
        let password = match (row.key, text) {
            (Key::Password, _) => {
                let server = current.filter(|server| server.user.is_some()).ok_or_else(|| {
                    Fault::new(
                        "mail.smtp names no user for that password",
                        "First run `ngari config set mail.smtp smtps://USER@HOST`.",
                    )
                })?;
                Some((server, text.map(String::from)))
            }
            (Key::Smtp, _) => match text.map(|text| SmtpUrl::parse(text.trim())).transpose()? {
                Some(url) if url.password.is_some() => Some((url.server, url.password)),
                Some(url) if current.as_ref() == Some(&url.server) => None,
                // A password is for one server, and goes with it.
                _ => current.map(|server| (server, None)),
            },
            _ => None,
        };
        Ok(Change { row, value, password })
    }
}

struct Change {
    row: &'static Row,
    value: Option<String>,
    /// What the courier is to keep or forget.
    password: Option<(Server, Option<String>)>,
}
