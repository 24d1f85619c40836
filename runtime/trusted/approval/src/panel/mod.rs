//! The front panel: which parts work, what it shows, and the simulator that can stand in for it.

mod attendant;
pub(crate) mod card;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use ngari_approval_api::errors::OwnerError;
use ngari_approval_api::owner::PanelView;
use ngari_approvals::{Approval, ApprovalState};
use ngari_error::Fault;
use ngari_panel::{Card, Node, Screen, World};
use ngari_panel_drivers::{Running, now};
use ngari_service::Setup;
use tokio::sync::Notify;

use crate::errors::PanelError;

pub(crate) use attendant::PanelAttendant;

const ANNOUNCEMENT: Duration = Duration::from_secs(20);
const SIMULATOR_GONE: Duration = Duration::from_secs(2);

pub(crate) struct PanelState {
    pub(crate) running: Arc<Running>,
    /// Whether the node has a real panel.
    is_wired: bool,
    is_appliance: bool,
    /// Signalled when an approval is selected, or a simulator appears.
    changed: Notify,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// With the time at which it was selected.
    selected: Option<(String, Duration)>,
    simulator: Option<Simulator>,
    /// With the time at which it was made.
    announcement: Option<(String, Duration)>,
    node: Node,
    notice: Option<String>,
}

struct Simulator {
    id: String,
    called: Duration,
    down: bool,
}

impl PanelState {
    pub(crate) fn new(running: Arc<Running>, setup: &Setup) -> Self {
        Self {
            running,
            is_wired: setup.panel.devices().next().is_some(),
            is_appliance: setup.appliance,
            changed: Notify::new(),
            state: Mutex::default(),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn announce(&self, words: String) {
        self.state().announcement = Some((words, now()));
    }

    pub(crate) fn working_parts(&self) -> Vec<String> {
        let parts = self.running.parts().named().into_iter();
        parts.filter(|(_, part)| *part == Some(Ok(()))).map(|(name, _)| name.into()).collect()
    }

    pub(crate) fn has_display(&self) -> bool {
        self.running.panel().has_display()
    }

    pub(crate) fn has_button(&self) -> bool {
        self.running.parts().button == Some(Ok(())) || self.state().simulator.is_some()
    }

    pub(crate) fn warnings(&self) -> Vec<String> {
        let parts = self.running.parts().named().into_iter();
        let broken = parts.filter_map(|(name, part)| Some((name, part?.err()?)));
        broken.map(|(name, cause)| format!("The panel's {name} does not work: {cause}")).collect()
    }

    /// Whether there is a panel to keep up to date.
    fn is_watched(&self) -> bool {
        let mut state = self.state();
        if state.simulator.take_if(|it| now() > it.called + SIMULATOR_GONE).is_some() {
            self.running.panel().display_gone(now());
        }
        self.is_wired || state.simulator.is_some()
    }

    /// The owner's account stands in for a panel only where there is none.
    pub(crate) fn simulate(
        &self,
        id: String,
        down: bool,
        shown: &Screen,
    ) -> Result<PanelView, Fault> {
        if self.is_wired || self.is_appliance {
            return Err(PanelError::NotSimulated.into());
        }
        let (running, time, mut state) = (&self.running, now(), self.state());
        match &state.simulator {
            // Refuse a second simulator: its released button would cut the first one's long press
            // short, which would count as approval.
            Some(other) if other.id != id => {
                return Err(PanelError::OtherSimulator.into());
            }
            Some(same) if same.down == down => {}
            Some(_) => running.panel().edge(down, time),
            None => {
                running.panel().button_found(down, time);
                self.changed.notify_one();
            }
        }
        state.simulator = Some(Simulator { id, called: time, down });
        running.panel().drawn(shown, time);
        running.pass_on_a_decision(time);
        let mut panel = running.panel();
        Ok(PanelView { screen: panel.screen(time), signal: panel.signal(time) })
    }

    fn show(&self, card: Option<Card>, outcome: Option<&str>, working: bool) {
        let state = self.state();
        let fresh = state.announcement.clone().filter(|(_, made)| now() < *made + ANNOUNCEMENT);
        let notice = outcome.map(String::from).or(fresh.map(|it| it.0)).or(state.notice.clone());
        self.running.panel().hear(World { node: state.node, card, notice, working }, now());
    }

    /// Refuses unless a press could decide a selected approval.
    pub(crate) fn check_ready_for_a_press(&self, is_button_only: bool) -> Result<(), PanelError> {
        if !self.has_button() {
            return Err(if self.is_wired {
                PanelError::ButtonBroken
            } else {
                PanelError::NoButton
            });
        }
        if is_button_only && !self.has_display() {
            return Err(PanelError::DisplayNeeded);
        }
        Ok(())
    }

    /// Makes a pending approval the one that the button decides.
    pub(crate) fn select(&self, approval: &Approval) -> Result<(), OwnerError> {
        if approval.state != ApprovalState::Pending {
            return Err(OwnerError::NotPending { state: approval.state });
        }
        self.state().selected = Some((approval.id.clone(), now()));
        self.changed.notify_one();
        Ok(())
    }
}
