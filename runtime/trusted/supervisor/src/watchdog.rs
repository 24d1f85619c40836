//! Tells systemd that the node has started, and feeds its watchdog while the supervisor is healthy.

use std::sync::Arc;
use std::time::Duration;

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

/// A service that fails is the supervisor's to restart, so it does not count against it here.
pub(crate) async fn feed(supervisor: Arc<Supervisor>, keepers: Vec<AbortHandle>) {
    while !supervisor.wanted().all(|slot| slot.has_started_or_failed()) {
        sleep(Duration::from_millis(10)).await;
    }
    tell(NotifyState::Ready);

    let Some(period) = sd_notify::watchdog_enabled() else { return };
    while !keepers.iter().any(AbortHandle::is_finished) {
        // The watchdog goes hungry while the log's disk hangs, and for good if its writer has died.
        if let Ok(false) = supervisor.notary.control.is_writing().await {
            return;
        }
        tell(NotifyState::Watchdog);
        sleep(period / 4).await;
    }
}
