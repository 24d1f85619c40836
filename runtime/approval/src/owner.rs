//! The socket on which the owner's Unix account decides. No other service can reach it.

use ngari_audit::Hash;
use ngari_channel::{Answer, Descriptor};
use ngari_messages::Approval;
use ngari_messages::installs::UpdateStatus;
use ngari_messages::owner::{self, Decision, Face, Setting};
use ngari_panel::{Parts, Screen};

use crate::Approvals;
use crate::queue::Way;

impl owner::Serve for Approvals {
    async fn pending(&self) -> Answer<Vec<Approval>> {
        self.list_pending().await
    }

    async fn show(&self, id: String) -> Answer<Approval> {
        self.find(&id).await
    }

    async fn approve(&self, id: String, digest: Option<Hash>) -> Answer<Decision> {
        self.grant(&id, digest, Way::Account).await
    }

    async fn deny(&self, id: String) -> Answer<Decision> {
        self.decline(&id, Way::Account).await
    }

    async fn select(&self, id: String) -> Answer<Approval> {
        self.select(&id).await
    }

    async fn panel_parts(&self) -> Answer<Parts> {
        Ok(self.front.running.parts())
    }

    async fn simulate_panel(&self, simulator: String, down: bool, shown: Screen) -> Answer<Face> {
        self.simulate(simulator, down, &shown)
    }

    async fn offer_update(&self, bundle: Descriptor, if_newer: bool) -> Answer<Approval> {
        self.propose_update(bundle, if_newer).await
    }

    async fn update_status(&self) -> Answer<UpdateStatus> {
        Ok(self.installer()?.status().await?)
    }

    async fn settings(&self) -> Answer<Vec<Setting>> {
        self.list_settings()
    }

    async fn set(&self, key: String, value: Option<String>) -> Answer<Setting> {
        self.change_setting(&key, value.as_deref()).await
    }
}
