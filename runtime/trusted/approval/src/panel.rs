//! Puts the next action on the panel, and carries out what the button decides.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use ngari_approval_api::errors::OwnerError;
use ngari_approval_api::owner::PanelView;
use ngari_approvals::{Approval, ApprovalState};
use ngari_error::Fault;
use ngari_panel::{Card, Choice, Decision, Node, Screen, Trouble, World};
use ngari_panel_drivers::{Running, now};
use ngari_service::control::Condition;
use ngari_supervisor_api::status::Status;
use ngari_update_api::installs::UpdateState;
use tokio::sync::{Notify, mpsc};
use tokio::time::{sleep, timeout};

use crate::Approvals;
use crate::errors::PanelError;
use crate::ticket::{ApprovalMethod, Decider};
use crate::wording::UPDATE;

const BETWEEN_LOOKS: Duration = Duration::from_secs(1);
const OUTCOME_SHOWN: Duration = Duration::from_secs(2);
/// After that, a press is no longer taken to be about what was selected.
const SELECTION: Duration = Duration::from_secs(120);
const ANNOUNCEMENT: Duration = Duration::from_secs(20);
const SIMULATOR_GONE: Duration = Duration::from_secs(2);

pub(crate) struct PanelState {
    pub(crate) running: Arc<Running>,
    /// The queue or the selection has changed.
    pub(crate) changed: Notify,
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
    pub(crate) fn new(running: Arc<Running>) -> Self {
        Self { running, changed: Notify::new(), state: Mutex::default() }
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
}

fn condition_of(status: &Status) -> Node {
    match status.services.iter().any(|it| matches!(it.condition, Condition::Failed { .. })) {
        true => Node::Fault(Trouble::Node),
        false if status.ready => Node::Ready,
        false => Node::Starting,
    }
}

impl Approvals {
    fn is_wired(&self) -> bool {
        self.setup.panel.devices().next().is_some()
    }

    /// Whether there is a panel to keep up to date.
    fn is_watched(&self) -> bool {
        let mut state = self.panel.state();
        if state.simulator.take_if(|it| now() > it.called + SIMULATOR_GONE).is_some() {
            self.panel.running.panel().display_gone(now());
        }
        self.is_wired() || state.simulator.is_some()
    }

    pub(crate) async fn select(&self, id: &str) -> Result<Approval, Fault> {
        if !self.panel.has_button() {
            let error =
                if self.is_wired() { PanelError::ButtonBroken } else { PanelError::NoButton };
            return Err(error.into());
        }
        if self.settings.is_button_only()? && !self.panel.has_display() {
            return Err(PanelError::DisplayNeeded.into());
        }
        let approval = self.find(id).await?;
        if approval.state != ApprovalState::Pending {
            return Err(OwnerError::NotPending { state: approval.state }.into());
        }
        self.panel.state().selected = Some((approval.id.clone(), now()));
        self.panel.changed.notify_one();
        Ok(approval)
    }

    /// The owner's account stands in for a panel only where there is none.
    pub(crate) fn simulate(
        &self,
        id: String,
        down: bool,
        shown: &Screen,
    ) -> Result<PanelView, Fault> {
        if self.is_wired() || self.setup.appliance {
            return Err(PanelError::NotSimulated.into());
        }
        let (running, time, mut state) = (&self.panel.running, now(), self.panel.state());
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
                self.panel.changed.notify_one();
            }
        }
        state.simulator = Some(Simulator { id, called: time, down });
        running.panel().drawn(shown, time);
        running.pass_on_a_decision(time);
        let mut panel = running.panel();
        Ok(PanelView { screen: panel.screen(time), signal: panel.signal(time) })
    }

    /// Apart from the cards, which must not wait for a service that is slow to answer.
    pub(crate) async fn watch_the_node_forever(self: Arc<Self>) {
        loop {
            if self.is_watched() {
                let status = self.node.status().await.ok();
                let node = status.as_ref().map_or(Node::Fault(Trouble::Node), condition_of);
                let invitation = status
                    .filter(|_| !matches!(node, Node::Fault(_)))
                    .and_then(|it| self.invitation(&it));
                let found = (node, self.update_notice().await.or(invitation));
                let mut state = self.panel.state();
                (state.node, state.notice) = found;
            }
            sleep(BETWEEN_LOOKS).await;
        }
    }

    /// Until the console has a way of approving, the display says where it is.
    fn invitation(&self, status: &Status) -> Option<String> {
        let address = status.endpoints.console.strip_prefix("https://")?;
        let state = if status.ready { "Ready" } else { "Starting" };
        self.proofs
            .approvers()
            .ok()?
            .pin
            .is_none()
            .then(|| format!("{state}. Set up at https:// {address}"))
    }

    async fn update_notice(&self) -> Option<String> {
        let update = self.installer().ok()?.status().await.ok()?;
        Some(match update.state {
            UpdateState::Idle | UpdateState::Confirmed => return None,
            UpdateState::Checking => "Checking the update".into(),
            UpdateState::Installing => format!("Installing: {}%", update.percent.unwrap_or(0)),
            UpdateState::Restarting => "Restarting".into(),
            UpdateState::Trial => "Trying the new version".into(),
            UpdateState::Failed => "The last update failed".into(),
        })
    }

    fn tell(&self, card: Option<Card>, outcome: Option<&str>, working: bool) {
        let state = self.panel.state();
        let fresh = state.announcement.clone().filter(|(_, made)| now() < *made + ANNOUNCEMENT);
        let notice = outcome.map(String::from).or(fresh.map(|it| it.0)).or(state.notice.clone());
        self.panel.running.panel().hear(World { node: state.node, card, notice, working }, now());
    }

    pub(crate) async fn attend_forever(
        self: Arc<Self>,
        mut decided: mpsc::UnboundedReceiver<Decision>,
    ) {
        loop {
            if self.is_watched() {
                let selected = self.panel.state().selected.clone();
                let selected = selected.filter(|(_, since)| now() < *since + SELECTION);
                let (card, working) =
                    self.next_card(selected.map(|it| it.0)).await.unwrap_or_default();
                self.tell(card, None, working);
            }
            tokio::select! {
                Some(decision) = decided.recv() => self.act_on(decision).await,
                _ = timeout(BETWEEN_LOOKS, self.panel.changed.notified()) => {}
            }
        }
    }

    async fn act_on(&self, Decision { choice, card }: Decision) {
        self.panel.state().selected = None;
        let way =
            if self.is_wired() { ApprovalMethod::Button } else { ApprovalMethod::SimulatedButton };
        let deciding = async {
            match choice {
                Choice::Approve => {
                    self.approve_and_carry_out(
                        &card.id,
                        card.digest.parse().ok(),
                        Decider::Owner(way),
                    )
                    .await
                }
                Choice::Deny => self.decline(&card.id, Decider::Owner(way)).await,
            }
        };
        let showing = async {
            loop {
                // An update shows its own progress.
                let of_its_own = (card.title != UPDATE).then_some("Working");
                self.tell(None, of_its_own, true);
                sleep(BETWEEN_LOOKS).await;
            }
        };
        let outcome = tokio::select! { outcome = deciding => outcome, never = showing => never };
        let words = match outcome {
            Ok(decision) if decision.approval.is_only_in_the_maildir() => {
                "Not sent: no mail server is set".into()
            }
            Ok(decision) => format!("{}: {}", card.title, decision.approval.state.as_str()),
            Err(fault) => format!("Not done: {}", fault.message),
        };
        self.tell(None, Some(&words), false);
        sleep(OUTCOME_SHOWN).await;
    }
}
