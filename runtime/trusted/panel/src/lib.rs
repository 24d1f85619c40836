//! Keeps each part's driver running, and opens a part again when it comes back.

mod gpio;
mod serial;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use ngari_panel::{Decision, Panel, Parts, Trouble};
use ngari_service::PanelWiring;
use nix::time::{ClockId, clock_gettime};
use tokio::sync::mpsc;

pub(crate) const TICK: Duration = Duration::from_millis(20);
const BETWEEN_TRIES: Duration = Duration::from_millis(500);

/// The clock on which the kernel stamps a line's edges.
pub fn now() -> Duration {
    clock_gettime(ClockId::CLOCK_MONOTONIC).map_or(Duration::ZERO, Duration::from)
}

pub struct Running {
    panel: Mutex<Panel>,
    parts: Mutex<Parts>,
    decisions: mpsc::UnboundedSender<Decision>,
}

impl Running {
    pub fn start(wiring: PanelWiring) -> (Arc<Self>, mpsc::UnboundedReceiver<Decision>) {
        let (decisions, decided) = mpsc::unbounded_channel();
        let panel = Mutex::new(Panel::new(wiring.size));
        let running = Arc::new(Self { panel, parts: Mutex::default(), decisions });
        if let (Some(line), running) = (wiring.button, running.clone()) {
            tokio::spawn(async move {
                loop {
                    let Err(cause) = gpio::watch(&line, &running).await;
                    running.failed(|parts| &mut parts.button, format!("{line}: {cause}")).await;
                }
            });
        }
        if let (Some(line), running) = (wiring.led, running.clone()) {
            tokio::spawn(async move {
                loop {
                    let Err(cause) = gpio::light(&line, &running).await;
                    running.failed(|parts| &mut parts.led, format!("{line}: {cause}")).await;
                }
            });
        }
        if let (Some(path), running) = (wiring.display, running.clone()) {
            tokio::spawn(async move {
                loop {
                    let Err(cause) = serial::draw(&path, &running).await;
                    running.panel().display_gone(now());
                    let cause = format!("{}: {cause}", path.display());
                    running.failed(|parts| &mut parts.display, cause).await;
                }
            });
        }
        (running, decided)
    }

    pub fn panel(&self) -> MutexGuard<'_, Panel> {
        self.panel.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn parts(&self) -> Parts {
        self.parts.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// All of the button's edges up to `until` must have been given.
    pub fn pass_on_a_decision(&self, until: Duration) {
        if let Some(decision) = self.panel().decide(until) {
            let _ = self.decisions.send(decision);
        }
    }

    pub(crate) fn report(&self, change: impl FnOnce(&mut Parts)) {
        let mut parts = self.parts.lock().unwrap_or_else(PoisonError::into_inner);
        change(&mut parts);
        let needed = [(&parts.button, Trouble::Button), (&parts.display, Trouble::Display)];
        let missing = needed.into_iter().find(|(part, _)| matches!(part, Some(Err(_))));
        self.panel().set_missing(missing.map(|(_, trouble)| trouble));
    }

    async fn failed(&self, part: fn(&mut Parts) -> &mut Option<Result<(), String>>, cause: String) {
        self.report(|parts| *part(parts) = Some(Err(cause)));
        tokio::time::sleep(BETWEEN_TRIES).await;
    }
}
