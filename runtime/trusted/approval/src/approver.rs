//! The one place where an approval is given. An action is released only after that has been logged
//! and stored.

use std::sync::Arc;

use ngari_approval_api::actions::Action;
use ngari_approval_api::errors::PinError;
use ngari_approval_api::owner::Decision;
use ngari_approval_api::pin::PinState;
use ngari_approvals::Approval;
use ngari_audit::Hash;
use ngari_error::Fault;
use tokio::sync::RwLock;

use crate::errors::{OutcomeError, QueueError};
use crate::execution::Executor;
use crate::proofs::Proofs;
use crate::proofs::command_pin::leads_to_a_new_pin;
use crate::queue::Queue;
use crate::records::Recorder;
use crate::revocation::Revocations;
use crate::settings::Settings;
use crate::ticket::{ApprovalMethod, Decider, Stage};
use crate::updates::Updates;
use crate::volatile::VolatileTable;

/// Only the owner's API and the panel have it.
pub(crate) struct Approver {
    pub(crate) queue: Arc<Queue>,
    pub(crate) executor: Executor,
    pub(crate) revocations: Arc<Revocations>,
    pub(crate) proofs: Arc<Proofs>,
    pub(crate) settings: Settings,
    pub(crate) updates: Updates,
    pub(crate) volatile: Arc<VolatileTable>,
    pub(crate) recorder: Arc<Recorder>,
    /// Each delivery holds it for reading, so that shutting down can wait for them all.
    pub(crate) delivering: Arc<RwLock<()>>,
}

impl Approver {
    /// `by` says which proof the caller has checked. With a `digest`, only the action that has that
    /// digest is approved.
    pub(crate) async fn approve_and_carry_out(
        &self,
        id: &str,
        digest: Option<Hash>,
        by: Decider,
    ) -> Result<Decision, Fault> {
        self.revocations.void_if_revoked(id).await?;
        let _delivering = self.delivering.read().await;
        let trial = self.updates.refuse_on_trial().await;
        let pin_state = self.proofs.current_pin_state().await?;
        let mut changing = self.queue.lock_and_sweep().await?;
        let mut ticket = self.queue.ticket_to_decide(id, by).await?;
        let (Some((frozen, action)), Stage::Pending) =
            (self.queue.action(&mut ticket).await?, &ticket.stage)
        else {
            return self.queue.too_late(&ticket, by).await;
        };
        let method = by.method();
        let refusal = if let Err(fault) = frozen.thaw::<Action>(digest.unwrap_or(ticket.digest)) {
            Some(("the digest is not this action's", fault))
        } else if pin_state == PinState::Lost && !leads_to_a_new_pin(&action) {
            Some(("the PIN is lost", PinError::Lost.into()))
        } else if !method.is_the_button() && self.settings.is_button_only()? {
            Some(("only the button approves", QueueError::ButtonOnly.into()))
        } else if method.is_the_button() && self.volatile.is_not_for_the_button(&ticket.id) {
            Some(("it takes its code, and no press", QueueError::NeedsCode.into()))
        } else if method == ApprovalMethod::Account && pin_state != PinState::NotSet {
            Some(("the command did not show the PIN", PinError::Needed.into()))
        } else if method == ApprovalMethod::Console {
            Some(("a login alone does not approve", QueueError::NeedsProof.into()))
        } else {
            trial.err().map(|fault| ("the system may be on trial", fault))
        };
        if let Some((why, fault)) = refusal {
            self.recorder.refuse(Some(&ticket), by, why).await?;
            return Err(fault);
        }
        ticket.decide(by);
        self.queue.advance(&mut ticket, Stage::Sending).await?;
        changing.insert(ticket.id.clone(), None);
        drop(changing);

        let delivery = self.executor.carry_out(&ticket.id, ticket.digest, frozen).await;

        let (mut changing, sending) = (self.queue.lock().await, ticket.view(None, false));
        let recorded = self.queue.advance(&mut ticket, Stage::Finished(delivery.clone())).await;
        let mut approval = ticket.view(None, false);
        if let Err(cause) = recorded {
            // The owner is told the outcome. The approval stays `sending` until a sweep has stored
            // that, since after a crash it would be unknown.

            let error =
                Some(OutcomeError::NotStored { summary: approval.summary.clone(), cause }.into());
            approval = Approval { summary: approval.summary, error, ..sending };
            changing.insert(ticket.id, Some(delivery));
        } else {
            changing.remove(&ticket.id);
        }
        Ok(Decision { approval, repeated: false })
    }
}
