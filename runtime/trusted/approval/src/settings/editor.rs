//! Changes the settings, and keeps the courier's accounts and secrets in line with them.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use ngari_approval_api::actions::{AccountChanges, Action, SettingChange};
use ngari_approvals::Approval;
use ngari_audit::Value;
use ngari_courier_api::accounts::Secret;
use ngari_courier_api::release;
use ngari_error::Fault;
use ngari_events::AuditEvent;
use ngari_mail::{Address, Server};
use ngari_rendering::one_line;
use tokio::sync::MutexGuard;

use super::kinds::{Kind, SET};
use super::mail_url::{MailUrl, SMTP};
use super::{AgentSettings, EPOCHS, Key, SETTINGS, Settings, accounts};
use crate::errors::SettingError;
use crate::owner::Asker;
use crate::panel::PanelState;
use crate::queue::{InProgress, Queue};
use crate::records::Recorder;

const MOST_CHANGES: usize = 50;
const VALUE_BYTES: usize = 4096;
const BETWEEN_TRIES: Duration = Duration::from_secs(5);

/// Each pair is a setting's key and its new value as it was typed. `None` restores the default.
pub(crate) type Changes = Vec<(String, Option<String>)>;

pub(crate) struct SettingsEditor {
    settings: Settings,
    agent: AgentSettings,
    queue: Arc<Queue>,
    recorder: Arc<Recorder>,
    courier: release::Client,
    panel: Arc<PanelState>,
    state_folder: PathBuf,
}

/// A change whose value is valid in itself.
struct Checked {
    /// `None` for a setting of the agent's.
    key: Option<Key>,
    /// As it was typed, so with any secret.
    text: Option<String>,
    /// As it is stored and shown.
    shown: SettingChange,
}

/// A change that also fits the other settings, with what it means for the courier.
struct Plan {
    key: Key,
    value: Option<String>,
    /// The password for sending mail that the courier is to keep or forget.
    password: Option<(Server, Option<String>)>,
    /// The same, for an account that is read.
    secret: Option<(Secret, Option<String>)>,
}

impl SettingsEditor {
    pub(crate) fn new(
        settings: Settings,
        agent: AgentSettings,
        queue: Arc<Queue>,
        recorder: Arc<Recorder>,
        courier: release::Client,
        panel: Arc<PanelState>,
        state_folder: PathBuf,
    ) -> Self {
        Self { settings, agent, queue, recorder, courier, panel, state_folder }
    }

    /// Makes the changes if the asker needs no approval. Otherwise it returns their approval.
    pub(crate) async fn request(
        &self,
        asker: Asker,
        changes: Changes,
    ) -> Result<Option<Approval>, Fault> {
        if !(1..=MOST_CHANGES).contains(&changes.len()) {
            return Err(SettingError::WrongCount { limit: MOST_CHANGES }.into());
        }
        let checked = self.check_all(changes).await;
        // A browser has proved nothing yet, so its refusals must not fill the log.
        let checked =
            if asker.is_command() { self.log_if_refused(checked).await? } else { checked? };

        let changing = self.queue.lock().await;
        if asker.needs_no_approval(&self.settings)? {
            return self.make_all(changing, checked).await.map(|_| None);
        }
        let action = match checked.as_slice() {
            [only] if asker.is_command() => {
                self.plan_if_own(only).await?;
                Action::ChangeSetting(only.shown.clone())
            }
            all => Action::ChangeSettings(all.iter().map(|change| change.shown.clone()).collect()),
        };
        drop(changing);
        self.enqueue(asker, action, checked).await.map(Some)
    }

    /// For the changes that connect an account. They wait for an approval, whoever asks.
    pub(crate) async fn propose(
        &self,
        asker: Asker,
        address: Address,
        changes: Changes,
    ) -> Result<Approval, Fault> {
        let checked = self.log_if_refused(self.check_all(changes).await).await?;
        let changes = checked.iter().map(|change| change.shown.clone()).collect();
        self.enqueue(asker, Action::ConnectAccount(AccountChanges { address, changes }), checked)
            .await
    }

    async fn enqueue(
        &self,
        asker: Asker,
        action: Action,
        checked: Vec<Checked>,
    ) -> Result<Approval, Fault> {
        let secret = |change: Checked| change.text.filter(|_| change.shown.has_secret);
        let volatile = asker.volatile(checked.into_iter().filter_map(secret).collect());
        self.queue.enqueue_with(asker.origin()?, action, volatile).await
    }

    /// For changes that a person has approved. Returns a sentence that names them.
    pub(crate) async fn change_approved(&self, changes: Changes) -> Result<String, Fault> {
        let checked = self.log_if_refused(self.check_all(changes).await).await?;
        self.make_all(self.queue.lock().await, checked).await
    }

    /// For each start, since a store may have lost changes, or be of an earlier release. The node could
    /// otherwise read an account that the settings do not show, or miss one that they do.
    pub(crate) async fn reconcile_accounts(self: Arc<Self>) {
        while let Err(fault) = self.hand_accounts_to_the_courier().await {
            tracing::error!("{fault}");
            tokio::time::sleep(BETWEEN_TRIES).await;
        }
    }

    async fn hand_accounts_to_the_courier(&self) -> Result<(), Fault> {
        // A courier that is down must not keep the queue locked.
        self.courier.hosts().await?;
        let _changing = self.queue.lock().await;
        Ok(self.courier.configure(accounts::of(|key| self.settings.setting(key))?, None).await?)
    }

    /// It may ask the agent, so the caller must not hold the queue's lock.
    async fn check_all(&self, changes: Changes) -> Result<Vec<Checked>, Fault> {
        let mut checked = Vec::new();
        for (name, text) in changes {
            let text = text.filter(|text| !text.trim().is_empty());
            if text.as_ref().is_some_and(|text| text.len() > VALUE_BYTES) {
                return Err(SettingError::TooLong { limit: VALUE_BYTES }.into());
            }
            checked.push(match Key::named(&name) {
                Some(key) => check_own(key, text)?,
                None => self.check_with_the_agent(name, text).await?,
            });
        }
        Ok(checked)
    }

    async fn check_with_the_agent(
        &self,
        name: String,
        text: Option<String>,
    ) -> Result<Checked, Fault> {
        if !self.agent.definitions().await?.iter().any(|definition| definition.key == name) {
            let known =
                self.settings.list(&self.agent).await?.into_iter().map(|it| it.key).collect();
            return Err(SettingError::Unknown { key: one_line(&name), known }.into());
        }
        let value = match &text {
            Some(text) => Some(self.agent.check(&name, text.trim()).await?),
            None => None,
        };
        Ok(Checked {
            key: None,
            text,
            shown: SettingChange { key: name, value, has_secret: false },
        })
    }

    async fn log_if_refused<T>(&self, outcome: Result<T, Fault>) -> Result<T, Fault> {
        if outcome.is_err() {
            self.recorder.append(AuditEvent::SettingRefused.entry().by("owner")).await?;
        }
        outcome
    }

    /// Releases the lock before it tells the agent.
    async fn make_all(
        &self,
        changing: MutexGuard<'_, InProgress>,
        changes: Vec<Checked>,
    ) -> Result<String, Fault> {
        let concerns_the_agent = changes.iter().any(|change| change.key.is_none());
        let outcome = self.make_in_order(changes).await;
        drop(changing);
        if concerns_the_agent {
            self.agent.announce_change().await;
        }
        outcome
    }

    /// A change that fails ends the rest, and the error names those that were made before it.
    async fn make_in_order(&self, changes: Vec<Checked>) -> Result<String, Fault> {
        let mut made = Vec::new();
        for change in changes {
            match self.make(&change).await {
                Ok(()) => made.push(change.shown.key),
                Err(cause) if made.is_empty() => return Err(cause),
                Err(cause) => {
                    let changed = sentence_on(&made);
                    return Err(SettingError::PartlyChanged { cause, changed }.into());
                }
            }
        }
        Ok(sentence_on(&made))
    }

    async fn make(&self, change: &Checked) -> Result<(), Fault> {
        let plan = self.plan_if_own(change).await?;
        let SettingChange { key, value, .. } = &change.shown;
        let mut entry =
            AuditEvent::SettingChanged.entry().by("owner").with("key", Value::public(key));
        if let Some(value) = value {
            entry = entry.with("value", Value::private(value));
        }
        let store = async || match (plan, value) {
            (Some(plan), _) => self.apply(plan).await,
            (None, Some(value)) => self.settings.store.put(&SETTINGS, key, value),
            (None, None) => self.settings.store.remove(&SETTINGS, key),
        };
        self.recorder.logged(entry, store).await
    }

    /// The agent's settings depend on no other, and so need no plan.
    async fn plan_if_own(&self, change: &Checked) -> Result<Option<Plan>, Fault> {
        self.log_if_refused(change.key.map(|key| self.plan(key, change)).transpose()).await
    }

    fn plan(&self, key: Key, change: &Checked) -> Result<Plan, Fault> {
        let (text, value) = (change.text.as_deref(), change.shown.value.clone());
        let inside = |folder: &String| Path::new(folder).starts_with(&self.state_folder);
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
        Ok(Plan { key, value, password, secret })
    }

    async fn apply(&self, change: Plan) -> Result<(), Fault> {
        let name = change.key.name();
        let has_password = change.password.as_ref().map(|(_, password)| password.is_some());
        if let Some((server, password)) = change.password {
            self.courier.keep_password(server, password).await?;
        }
        let before = accounts::of(|key| self.settings.setting(key))?;
        let mut after = self.settings.accounts_with(change.key, &change.value)?;
        let outdated_hosts = accounts::drop_hosts_of_other_account(&before, &mut after);
        let secret = change.secret.as_ref().map(|(which, value)| (*which, value.is_some()));
        if before != after || secret.is_some() {
            self.courier.configure(after.clone(), change.secret).await?;
        }
        self.settings.store.write(|batch| {
            batch.put(&EPOCHS, name, &self.settings.epoch)?;
            for (key, which) in Key::account_secrets() {
                if secret == Some((which, true)) {
                    batch.put(&SETTINGS, key.name(), &SET.into())?;
                } else if before.destination(which) != after.destination(which) {
                    batch.remove(&SETTINGS, key.name())?;
                }
            }
            outdated_hosts.iter().try_for_each(|key| batch.remove(&SETTINGS, key.name()))?;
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
        self.settings.changed.notify_one();
        Ok(())
    }
}

fn check_own(key: Key, text: Option<String>) -> Result<Checked, Fault> {
    let name = key.name();
    let value = text.as_ref().map(|text| key.kind().check(name, text.trim())).transpose()?;
    let has_secret = match (key.kind(), &text) {
        (Kind::MailUrl(protocol), Some(url)) => {
            MailUrl::parse(protocol, url.trim())?.password.is_some()
        }
        (kind, Some(_)) => kind.is_secret(),
        (_, None) => false,
    };
    Ok(Checked {
        key: Some(key),
        text,
        shown: SettingChange { key: name.into(), value, has_secret },
    })
}

fn sentence_on(changed: &[String]) -> String {
    match changed {
        [only] => format!("{only} is changed."),
        several => format!("These are changed: {}.", several.join(", ")),
    }
}
