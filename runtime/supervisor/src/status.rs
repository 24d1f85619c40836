//! The node's status, asked of the services at the moment it is wanted.

use std::time::Duration;

use ngari_channel::Answer;
use ngari_messages::ServiceName;
use ngari_messages::control::Condition;
use ngari_messages::status::{self, Endpoints, ServiceStatus, Status};
use tokio::time::timeout;

use crate::Supervisor;
use crate::keeper::SlotState;

/// A service that takes longer is shown as not answering. The keeper decides whether to end it.
const PATIENCE: Duration = Duration::from_secs(1);

impl Supervisor {
    pub(crate) async fn status(&self) -> Status {
        let mut services = Vec::new();
        for slot in &self.slots {
            let state = slot.state().clone();
            services.push(service(slot.row.name, state).await);
        }
        let mut warnings = self.warnings.clone();
        if services.iter().filter_map(|service| service.sandbox).any(|layers| !layers.landlock) {
            warnings.push(
                "This kernel has no Landlock, so the services can open any file that your account \
                 can. Use Linux 5.13 or later with Landlock turned on."
                    .into(),
            );
        }
        Status {
            node_id: self.home.key.node_id(),
            ready: services.iter().all(|service| service.condition == Condition::Ready),
            pid: std::process::id(),
            state_folder: self.setup.state.0.clone(),
            public_key: self.home.key.public_pem(),
            key_storage: "an owner-only file, not protected by a TPM".into(),
            model: self.setup.model.to_string(),
            device: "cpu".into(),
            endpoints: Endpoints {
                console: format!("http://{}", self.listeners.console_address),
                a2a: None,
                mcp: None,
            },
            services,
            warnings,
        }
    }
}

async fn service(name: ServiceName, state: SlotState) -> ServiceStatus {
    let pid = state.running.as_ref().and_then(|running| running.pid);
    let (condition, sandbox) = match (state.running, state.failure) {
        (Some(running), _) if running.wired => {
            match timeout(PATIENCE, running.control.health()).await {
                Ok(Ok(health)) => (health.condition, Some(health.sandbox)),
                _ => (Condition::starting("not answering"), None),
            }
        }
        (_, Some(error)) => (Condition::Failed { error }, None),
        (_, None) => (Condition::starting("starting"), None),
    };
    ServiceStatus { name, pid, condition, restarts: state.restarts, sandbox }
}

impl status::Serve for Supervisor {
    async fn status(&self) -> Answer<Status> {
        Ok(Supervisor::status(self).await)
    }
}
