//! Answers `approval`: it carries out approved actions, and defines the agent's settings.

use std::sync::Arc;

use ngari_agent_callbacks::{Renewal, SettingDefinition, Waiting};
use ngari_agent_settings::Preferences;
use ngari_approvals::{Delivery, Frozen};
use ngari_audit::Hash;
use ngari_channel::Answer;

use crate::actions::{self, ActionContext, Approved};
use crate::grants::Grants;

pub(crate) struct ApprovalServer {
    pub(crate) context: ActionContext,
    pub(crate) grants: Arc<Grants>,
    pub(crate) preferences: Preferences,
}

impl ngari_agent_callbacks::Serve for ApprovalServer {
    async fn carry_out(&self, approval: String, digest: Hash, action: Frozen) -> Answer<Delivery> {
        let approved = Approved { id: approval, digest };
        actions::carry_out(&self.context, action.thaw(digest)?, approved).await.map(Delivery::Done)
    }

    async fn honour_claim(
        &self,
        approval: String,
        claim: String,
        to: Vec<String>,
    ) -> Answer<Option<Renewal>> {
        self.context.issuer.honour(&approval, &claim, &to).await
    }

    async fn revoked(&self, waiting: Vec<Waiting>) -> Answer<Vec<String>> {
        self.grants.revoked_among(waiting).await
    }

    async fn setting_definitions(&self) -> Answer<Vec<SettingDefinition>> {
        Ok(ngari_agent_settings::definitions())
    }

    async fn check_setting(&self, key: String, text: String) -> Answer<String> {
        ngari_agent_settings::check(&key, &text)
    }

    async fn settings_changed(&self) -> Answer<()> {
        self.preferences.forget();
        Ok(())
    }
}
