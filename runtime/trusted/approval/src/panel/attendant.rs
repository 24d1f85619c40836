//! Puts the next action on the panel, and carries out what the button decides.

use std::sync::Arc;
use std::time::Duration;

use ngari_panel::{Choice, Decision, Node, Trouble};
use ngari_panel_drivers::now;
use ngari_service::control::Condition;
use ngari_supervisor_api::status::{self, Status};
use ngari_update_api::installs::UpdateState;
use tokio::sync::mpsc;
use tokio::time::sleep;

use super::PanelState;
use crate::approver::Approver;
use crate::proofs::Proofs;
use crate::queue::Queue;
use crate::ticket::{ApprovalMethod, Decider};
use crate::updates::Updates;
use crate::wording::UPDATE;

const BETWEEN_LOOKS: Duration = Duration::from_secs(1);
const OUTCOME_SHOWN: Duration = Duration::from_secs(2);
/// After that, a press is no longer taken to be about what was selected.
const SELECTION: Duration = Duration::from_secs(120);

pub(crate) struct PanelAttendant {
    pub(crate) panel: Arc<PanelState>,
    pub(crate) queue: Arc<Queue>,
    pub(crate) approver: Arc<Approver>,
    pub(crate) proofs: Arc<Proofs>,
    pub(crate) updates: Updates,
    pub(crate) node: status::Client,
}

impl PanelAttendant {
    /// Follows the node's condition. This is a task of its own, so that a slow service does not hold
    /// up the approvals on the display.
    pub(crate) async fn watch_the_node_forever(self: Arc<Self>) {
        loop {
            if self.panel.is_watched() {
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
            .credentials()
            .ok()?
            .pin
            .is_none()
            .then(|| format!("{state}. Set up at https:// {address}"))
    }

    async fn update_notice(&self) -> Option<String> {
        let update = self.updates.status().await.ok()??;
        Some(match update.state {
            UpdateState::Idle | UpdateState::Confirmed => return None,
            UpdateState::Checking => "Checking the update".into(),
            UpdateState::Installing => format!("Installing: {}%", update.percent.unwrap_or(0)),
            UpdateState::Restarting => "Restarting".into(),
            UpdateState::Trial => "Trying the new version".into(),
            UpdateState::Failed => "The last update failed".into(),
        })
    }

    pub(crate) async fn attend_forever(
        self: Arc<Self>,
        mut decided: mpsc::UnboundedReceiver<Decision>,
    ) {
        loop {
            if self.panel.is_watched() {
                let selected = self.panel.state().selected.clone();
                let selected = selected.filter(|(_, since)| now() < *since + SELECTION);
                let (card, working) =
                    self.queue.next_card(selected.map(|it| it.0)).await.unwrap_or_default();
                self.panel.show(card, None, working);
            }
            tokio::select! {
                Some(decision) = decided.recv() => self.act_on(decision).await,
                () = self.panel.changed.notified() => {}
                () = self.queue.changed.notified() => {}
                () = sleep(BETWEEN_LOOKS) => {}
            }
        }
    }

    async fn act_on(&self, Decision { choice, card }: Decision) {
        self.panel.state().selected = None;
        let method = if self.panel.is_wired {
            ApprovalMethod::Button
        } else {
            ApprovalMethod::SimulatedButton
        };
        let deciding = async {
            match choice {
                Choice::Approve => {
                    self.approver
                        .approve_and_carry_out(
                            &card.id,
                            card.digest.parse().ok(),
                            Decider::Owner(method),
                        )
                        .await
                }
                Choice::Deny => self.queue.decline(&card.id, Decider::Owner(method)).await,
            }
        };
        let showing = async {
            loop {
                // An update shows its own progress.
                let notice = (card.title != UPDATE).then_some("Working");
                self.panel.show(None, notice, true);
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
        self.panel.show(None, Some(&words), false);
        sleep(OUTCOME_SHOWN).await;
    }
}

fn condition_of(status: &Status) -> Node {
    match status.services.iter().any(|it| matches!(it.condition, Condition::Failed { .. })) {
        true => Node::Fault(Trouble::Node),
        false if status.ready => Node::Ready,
        false => Node::Starting,
    }
}
