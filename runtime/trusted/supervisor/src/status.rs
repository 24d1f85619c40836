//! The node's status, asked of the services at the moment it is wanted.

use std::time::Duration;

use ngari_channel::Answer;
use ngari_error::OrFault;
use ngari_service::ServiceName;
use ngari_service::control::{Condition, GPU};
use ngari_supervisor_api::status::{self, Gauges, ServiceStatus, Status};
use tokio::time::timeout;

use crate::keeper::SlotState;
use crate::{Supervisor, SupervisorError, gauges};

/// A service that takes longer is shown as not answering. The keeper decides whether to end it.
const PATIENCE: Duration = Duration::from_secs(1);

impl Supervisor {
    pub(crate) async fn status(&self) -> Answer<Status> {
        let (mut services, mut warnings) = (Vec::new(), Vec::new());
        for slot in Vec::from_iter(self.wanted()) {
            let state = slot.state().clone();
            services.push(service(slot.row.name, state, &mut warnings).await);
        }
        let now = jiff::Timestamp::now();
        let started = self.notary.started().ok_or(SupervisorError::NotStarted)?;
        let setbacks = Vec::from_iter(started.setbacks.iter().filter(|it| it.is_recent(now)));
        warnings.extend(setbacks.iter().map(|setback| setback.warning()));
        let report = self.notary.report(PATIENCE).await.ok_or(SupervisorError::NotStarted)?;
        warnings.extend(report.warnings);
        if services.iter().filter_map(|service| service.sandbox).any(|layers| !layers.landlock) {
            warnings.push(
                "This kernel has no Landlock, so the services can open any file that your account \
                 can. Use Linux 5.13 or later with Landlock turned on."
                    .into(),
            );
        }
        let on_the_gpu =
            services.iter().any(|service| service.parts.iter().any(|part| part == GPU));
        Ok(Status {
            identity: report.identity,
            ready: services.iter().all(|service| service.condition == Condition::Ready),
            pid: std::process::id(),
            state_folder: self.setup.state.0.clone(),
            model: self.setup.model.to_string(),
            device: if on_the_gpu { "cuda" } else { "cpu" }.into(),
            endpoints: self.listeners.endpoints(),
            services,
            set_back: setbacks.iter().map(|setback| setback.loss.file_name()).collect(),
            warnings,
        })
    }
}

async fn service(name: ServiceName, state: SlotState, warnings: &mut Vec<String>) -> ServiceStatus {
    let pid = state.running.as_ref().and_then(|running| running.pid);
    let (mut parts, mut note) = Default::default();
    let (condition, sandbox) = match (state.running, state.failure) {
        (Some(running), _) if running.wired => {
            match timeout(PATIENCE, running.control.health()).await {
                Ok(Ok(health)) => {
                    warnings.extend(health.warnings);
                    (parts, note) = (health.parts, health.note);
                    (health.condition, Some(health.sandbox))
                }
                _ => (Condition::starting("not answering"), None),
            }
        }
        (_, Some(error)) => (Condition::Failed { error }, None),
        (_, None) => (Condition::starting("starting"), None),
    };
    ServiceStatus { name, pid, condition, restarts: state.restarts, sandbox, parts, note }
}

impl status::Serve for Supervisor {
    async fn status(&self) -> Answer<Status> {
        Supervisor::status(self).await
    }

    async fn gauges(&self) -> Answer<Gauges> {
        let state = self.setup.state.0.clone();
        tokio::task::spawn_blocking(move || gauges::read(&state)).await.cannot("read the gauges")
    }
}
