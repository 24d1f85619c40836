//! The settings that the agent defines.
//!
//! The agent says which there are, and checks their values. It is not trusted, so it cannot define a
//! key of this service's, and its words cannot add a line to what a person reads.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use ngari_agent_callbacks::SettingDefinition;
use ngari_approval_api::owner::Setting;
use ngari_error::Fault;
use ngari_rendering::one_line;

use super::Key;

const UNDEFINED: &str = "The agent describes this setting, and does not answer";

#[derive(Clone)]
pub(crate) struct AgentSettings {
    agent: ngari_agent_callbacks::Client,
    /// They are the same for as long as this release runs.
    definitions: Arc<OnceLock<Vec<SettingDefinition>>>,
}

impl AgentSettings {
    pub(crate) fn new(agent: ngari_agent_callbacks::Client) -> Self {
        Self { agent, definitions: Arc::default() }
    }

    pub(crate) async fn definitions(&self) -> Result<&[SettingDefinition], Fault> {
        if let Some(known) = self.definitions.get() {
            return Ok(known);
        }
        let definitions = admitted(self.agent.setting_definitions().await?);
        Ok(self.definitions.get_or_init(|| definitions))
    }

    /// If the agent has never answered, only the settings that have a value are listed.
    pub(super) async fn list(&self, mut values: BTreeMap<String, String>) -> Vec<Setting> {
        let shown =
            |key, value, about, choices| Setting { key, value, about, secret: false, choices };
        match self.definitions().await {
            Ok(definitions) => Vec::from_iter(definitions.iter().map(|it| {
                shown(it.key.clone(), values.remove(&it.key), it.about.clone(), it.choices.clone())
            })),
            Err(_) => Vec::from_iter(
                values
                    .into_iter()
                    .map(|(key, value)| shown(key, Some(value), UNDEFINED.into(), Vec::new())),
            ),
        }
    }

    /// Returns the value in the form in which it is stored and shown.
    pub(super) async fn check(&self, key: &str, text: &str) -> Result<String, Fault> {
        let value = self.agent.check_setting(key.into(), text.into()).await?;
        Ok(value.replace(char::is_control, " "))
    }

    /// An agent that is not running needs no notice, since it fetches the values when it starts.
    pub(super) async fn announce_change(&self) {
        if let Err(error) = self.agent.settings_changed().await {
            tracing::warn!("A setting has changed, and {error}");
        }
    }
}

fn admitted(definitions: Vec<SettingDefinition>) -> Vec<SettingDefinition> {
    let is_plain = |key: &str| key.chars().all(|it| it.is_ascii_lowercase() || "._".contains(it));
    definitions
        .into_iter()
        .filter(|it| is_plain(&it.key) && Key::named(&it.key).is_none())
        .map(|it| SettingDefinition { about: one_line(&it.about), ..it })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_agent_defines_its_own_settings_and_none_that_chooses_a_destination() {
        let keys = ["mail.smtp", "approval.button_only", "owner.business", "x\nmail.smtp"];
        let definitions = keys.map(|key| SettingDefinition {
            key: key.into(),
            about: "One\nTwo".into(),
            choices: Vec::new(),
        });
        let admitted = admitted(definitions.into());
        let found = Vec::from_iter(admitted.iter().map(|it| (it.key.as_str(), it.about.as_str())));
        assert_eq!(found, [("owner.business", "One Two")]);
    }
}
