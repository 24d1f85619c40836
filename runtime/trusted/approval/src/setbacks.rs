//! Brings the courier's accounts in line with the settings, after either's store has lost changes.

use std::sync::Arc;
use std::time::Duration;

use ngari_error::Fault;
use ngari_service::ServiceName;

use crate::{Approvals, accounts};

const BETWEEN_TRIES: Duration = Duration::from_secs(5);

impl Approvals {
    /// Else the node could read an account that the settings do not show, or miss one that they do.
    pub(crate) async fn reconcile_accounts(self: Arc<Self>) {
        let has_setback = |service| self.setup.setbacks_of(service).next().is_some();
        if !has_setback(ServiceName::Approval) && !has_setback(ServiceName::Courier) {
            return;
        }
        while let Err(fault) = self.hand_accounts_to_the_courier().await {
            tracing::error!("{fault}");
            tokio::time::sleep(BETWEEN_TRIES).await;
        }
    }

    async fn hand_accounts_to_the_courier(&self) -> Result<(), Fault> {
        // A courier that is down must not keep the queue locked.
        self.courier.hosts().await?;
        let _changing = self.changing.lock().await;
        Ok(self.courier.configure(accounts::of(|key| self.settings.setting(key))?, None).await?)
    }
}
