//! The socket on which the owner's Unix account decides. No other service can reach it.

use ngari_audit::Hash;
use ngari_channel::Answer;
use ngari_messages::Approval;
use ngari_messages::owner::{self, Decision, Setting};

use crate::Approvals;

impl owner::Serve for Approvals {
    async fn pending(&self) -> Answer<Vec<Approval>> {
        self.list_pending().await
    }

    async fn show(&self, id: String) -> Answer<Approval> {
        self.find(&id).await
    }

    async fn approve(&self, id: String, digest: Option<Hash>) -> Answer<Decision> {
        self.grant(&id, digest).await
    }

    async fn deny(&self, id: String) -> Answer<Decision> {
        self.decline(&id).await
    }

    async fn settings(&self) -> Answer<Vec<Setting>> {
        self.list_settings()
    }

    async fn set(&self, key: String, value: Option<String>) -> Answer<Setting> {
        let setting = self.change_setting(&key, value.as_deref()).await?;
        self.settings_changed.notify_one();
        Ok(setting)
    }
}
