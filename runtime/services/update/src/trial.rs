//! After a restart: confirms a new system once its node is healthy, or reports that it is not running.

use std::sync::Arc;
use std::time::Duration;

use ngari_error::Fault;
use ngari_service::control::Condition;
use ngari_supervisor_api::status::{ServiceStatus, Status};

use crate::attempt::{Attempt, Next, Stage};
use crate::errors::UpdateError;
use crate::{NEWEST_CONFIRMED, Updater, VERSIONS};

const POLL_INTERVAL: Duration = Duration::from_secs(2);
/// How many checks in a row must pass, so that a service which keeps crashing cannot pass between
/// two crashes.
const HEALTHY_CHECKS: u32 = 5;

/// What must work in the new system: every service and device that has not failed in this one.
pub(crate) fn needs(status: &Status) -> Vec<String> {
    let alive = |it: &&ServiceStatus| !matches!(it.condition, Condition::Failed { .. });
    status.services.iter().filter(alive).flat_map(names).collect()
}

fn names(service: &ServiceStatus) -> impl Iterator<Item = String> {
    service.parts.iter().cloned().chain([service.name.as_str().into()])
}

/// The ids of the processes that provide `needed`, if all of it works. The panel is included,
/// because no later update could be approved without it.
fn working(status: &Status, needed: &[String]) -> Option<Vec<Option<u32>>> {
    let process = |name: &String| {
        let service = status.services.iter().find(|it| names(it).any(|has| has == *name))?;
        (service.condition == Condition::Ready).then_some(service.pid)
    };
    needed.iter().map(process).collect()
}

impl Updater {
    pub(crate) async fn finish_last_attempt(self: Arc<Self>) {
        let _busy = self.busy.lock().await;
        while let Err(fault) = self.resume().await {
            tracing::error!("{fault}");
            tokio::time::sleep(POLL_INTERVAL * HEALTHY_CHECKS).await;
        }
    }

    async fn resume(&self) -> Result<(), Fault> {
        let Some(attempt) = self.last_attempt()? else { return Ok(()) };
        self.rauc.until_idle(drop).await?;
        let next = attempt.next(&self.rauc.booted_slot().await?, &self.boot);
        if next != Next::Nothing {
            // Remove any bundle that a power cut has left. Nothing else is staged during an update.
            let staged = self.setup.cache.updates().read_dir().into_iter().flatten().flatten();
            staged.for_each(|bundle| drop(std::fs::remove_file(bundle.path())));
        }
        match next {
            Next::Nothing => Ok(()),
            Next::Reboot => Ok(self.power.reboot().await?),
            Next::Try => self.try_out(attempt).await,
            Next::Confirm => self.confirm(attempt).await,
            Next::GiveUp(cause) => {
                let error = UpdateError::RolledBack {
                    version: attempt.version.to_string(),
                    running: self.version.to_string(),
                    cause: cause.to_string(),
                };
                self.give_up(attempt, error.into()).await
            }
        }
    }

    /// Waits until the new system is healthy, with no time limit. `ngari-trial.timer` ends a trial
    /// that fails.
    async fn try_out(&self, attempt: Attempt) -> Result<(), Fault> {
        self.record(&Attempt { stage: Stage::Trial, ..attempt.clone() }).await?;
        let is_as_labelled = self.version.to_string() == attempt.version;
        let (mut passed, mut before) = (0, None);
        while passed < HEALTHY_CHECKS {
            tokio::time::sleep(POLL_INTERVAL).await;
            let now = self.node.status().await.ok().and_then(|it| working(&it, &attempt.needed));
            passed = if is_as_labelled && now.is_some() && now == before { passed + 1 } else { 0 };
            before = now;
        }
        self.record(&Attempt { stage: Stage::Healthy, ..attempt.clone() }).await?;
        self.confirm(attempt).await
    }

    async fn confirm(&self, attempt: Attempt) -> Result<(), Fault> {
        self.rauc.mark_booted_slot_good().await?;
        self.store.put(&VERSIONS, NEWEST_CONFIRMED, &self.floor()?)?;
        self.record(&Attempt { stage: Stage::Confirmed, ..attempt }).await
    }
}
