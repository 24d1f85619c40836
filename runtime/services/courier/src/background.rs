//! Runs a fetch in the background, so that a slow or silent server cannot delay an answer for long.

use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};

/// How long after its start a fetch is waited for. A question that comes after that does not wait.
const MAX_WAIT: Duration = Duration::from_secs(10);

/// What the fetches so far have found, and whether one is under way. Only one runs at a time.
#[derive(Default)]
pub(crate) struct Background<T> {
    state: watch::Sender<State<T>>,
}

#[derive(Default)]
struct State<T> {
    running_since: Option<Instant>,
    found: T,
}

impl<T> Background<T> {
    /// Marks a fetch as started, unless one is under way. If it returns true, the caller must fetch
    /// and then call [`Self::finish`].
    pub(crate) fn begin(&self) -> bool {
        self.state.send_if_modified(|state| {
            let is_idle = state.running_since.is_none();
            state.running_since.get_or_insert_with(Instant::now);
            is_idle
        })
    }

    pub(crate) fn finish(&self) {
        self.state.send_modify(|state| state.running_since = None);
    }

    pub(crate) fn update(&self, change: impl FnOnce(&mut T)) {
        self.state.send_modify(|state| change(&mut state.found));
    }

    pub(crate) fn read<R>(&self, look: impl FnOnce(&T) -> R) -> R {
        look(&self.state.borrow().found)
    }

    /// Waits until the fetch under way has finished, or has run for `MAX_WAIT`.
    pub(crate) async fn wait(&self) {
        let mut changes = self.state.subscribe();
        let Some(since) = changes.borrow().running_since else { return };
        let finished = changes.wait_for(|state| state.running_since != Some(since));
        let _ = timeout_at(since + MAX_WAIT, finished).await;
    }
}
