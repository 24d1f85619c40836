//! After a restart: confirms a new system once its node is healthy, or reports that it is not running.

use std::sync::Arc;
use std::time::Duration;

use ngari_error::Fault;
use ngari_service::control::Condition;
use ngari_supervisor_api::status::{ServiceStatus, Status};

use crate::attempt::{Attempt, Next, Stage};
use crate::errors::UpdateError;
use crate::{NEWEST_CONFIRMED, Updater, VERSIONS};

const BETWEEN_LOOKS: Duration = Duration::from_secs(2);
/// In a row, so that a service that keeps crashing does not pass between two crashes.
const HEALTHY_LOOKS: u32 = 5;

/// What a new system must have working: all that has not failed in this one.
pub(crate) fn needs(status: &Status) -> Vec<String> {
    let alive = |it: &&ServiceStatus| !matches!(it.condition, Condition::Failed { .. });
    status.services.iter().filter(alive).flat_map(names).collect()
}

fn names(service: &ServiceStatus) -> impl Iterator<Item = String> {
    service.parts.iter().cloned().chain([service.name.as_str().into()])
}

/// The processes behind what is needed, if all of it works. The panel counts, since without it no
/// later update could be approved.
fn working(status: &Status, needed: &[String]) -> Option<Vec<Option<u32>>> {
    let process = |name: &String| {
        let service = status.services.iter().find(|it| names(it).any(|has| has == *name))?;
        (service.condition == Condition::Ready).then_some(service.pid)
    };
    needed.iter().map(process).collect()
}

impl Updater {
    pub(crate) async fn see_the_last_attempt_through(self: Arc<Self>) {
        let _busy = self.busy.lock().await;
        while let Err(fault) = self.resume().await {
            tracing::error!("{fault}");
            tokio::time::sleep(BETWEEN_LOOKS * HEALTHY_LOOKS).await;
        }
    }

    async fn resume(&self) -> Result<(), Fault> {
        let Some(attempt) = self.last_attempt()? else { return Ok(()) };
        self.rauc.until_idle(drop).await?;
        let next = attempt.next(&self.rauc.booted_slot().await?, &self.boot);
        if next != Next::Nothing {
            // A power cut has left it. Nothing else is staged while an update is under way.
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

    /// It waits for ever. `ngari-trial.timer` is what ends a trial that fails.
    async fn try_out(&self, attempt: Attempt) -> Result<(), Fault> {
        self.record(&Attempt { stage: Stage::Trial, ..attempt.clone() }).await?;
        let is_as_labelled = self.version.to_string() == attempt.version;
        let (mut looks, mut before) = (0, None);
        while looks < HEALTHY_LOOKS {
            tokio::time::sleep(BETWEEN_LOOKS).await;
            let now = self.node.status().await.ok().and_then(|it| working(&it, &attempt.needed));
            looks = if is_as_labelled && now.is_some() && now == before { looks + 1 } else { 0 };
            before = now;
        }
        self.record(&Attempt { stage: Stage::Healthy, ..attempt.clone() }).await?;
        self.confirm(attempt).await
    }

    async fn confirm(&self, attempt: Attempt) -> Result<(), Fault> {
        self.rauc.confirm_this_slot().await?;
        self.store.put(&VERSIONS, NEWEST_CONFIRMED, &self.floor()?)?;
        self.record(&Attempt { stage: Stage::Confirmed, ..attempt }).await
    }
}
