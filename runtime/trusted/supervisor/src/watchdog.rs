//! Tells systemd that the node has started, and feeds its watchdog while the supervisor is healthy.

use std::sync::Arc;
use std::time::Duration;

use ngari_service::ServiceName;
use sd_notify::NotifyState;
use tokio::task::AbortHandle;
use tokio::time::sleep;

use crate::Supervisor;

/// Outside systemd it does nothing.
fn tell(state: NotifyState) {
    if let Err(error) = sd_notify::notify(&[state]) {
        tracing::error!("cannot reach systemd: {error}");
    }
}

pub(crate) fn stopping() {
    tell(NotifyState::Stopping);
}

/// A service that fails is the supervisor's to restart, so it does not count here. The notary is the
/// exception: if it cannot open the log, the whole node must start again, and is repaired as it does.
pub(crate) async fn feed(supervisor: Arc<Supervisor>, keepers: Vec<AbortHandle>) {
    while !supervisor.wanted().all(|slot| slot.has_started_or_failed()) {
        sleep(Duration::from_millis(10)).await;
    }
    tell(NotifyState::Ready);

    let Some(period) = sd_notify::watchdog_enabled() else { return };
    while !keepers.iter().any(AbortHandle::is_finished) {
        // This waits for as long as the log's disk hangs.
        let can_log = match supervisor.notary.control.is_writing().await {
            Ok(is_writing) => is_writing,
            Err(_) => supervisor.slot(ServiceName::Notary).is_some_and(|it| !it.keeps_failing()),
        };
        if !can_log {
            return;
        }
        tell(NotifyState::Watchdog);
        sleep(period / 4).await;
    }
}
