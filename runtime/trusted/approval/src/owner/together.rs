//! Approves several mails with one proof.

use std::collections::HashSet;

use ngari_approval_api::console_requests::Proof;
use ngari_approval_api::owner::{Caller, Decision, Reviewed, digest_of_all};
use ngari_approvals::Approval;
use ngari_error::Fault;

use super::{Asker, OwnerParts};
use crate::errors::QueueError;
use crate::proofs::ProofSubject;

/// As many as a person may be expected to read in one go.
const MOST_TOGETHER: usize = 20;

impl OwnerParts {
    /// Each mail then goes the way of a single one, so it has its own records and its own outcome.
    pub(super) async fn approve_together(
        &self,
        caller: Caller,
        mails: &[Reviewed],
        proof: Option<Proof>,
    ) -> Result<Vec<Decision>, Fault> {
        if let Err(fault) = self.check_together(mails).await {
            let by = Asker::unproven(&caller).without_proof();
            self.approver.recorder.refuse(None, by, "these cannot be approved together").await?;
            return Err(fault);
        }
        let digest = digest_of_all(mails);
        let by =
            self.check_proof(caller, ProofSubject::Several(digest), Some(digest), proof).await?;

        let mut decisions = Vec::new();
        for Reviewed { id, digest } in mails {
            match self.approver.approve_and_carry_out(id, Some(*digest), by).await {
                Ok(decision) => decisions.push(decision),
                Err(fault) if decisions.is_empty() => return Err(fault),
                // Earlier mails have left, and the owner must be told of those too.
                Err(fault) => {
                    let approval = self.queue.ticket(id)?.view(None, false);
                    let approval = Approval { error: Some(fault), ..approval };
                    decisions.push(Decision { approval, repeated: false });
                }
            }
        }
        Ok(decisions)
    }

    /// It comes before the proof, so that no try of the PIN is spent on what cannot be approved.
    async fn check_together(&self, mails: &[Reviewed]) -> Result<(), Fault> {
        let digests: HashSet<_> = mails.iter().map(|mail| mail.digest.0).collect();
        if digests.len() != mails.len() || !(1..=MOST_TOGETHER).contains(&mails.len()) {
            return Err(QueueError::WrongNumberOfMails { limit: MOST_TOGETHER }.into());
        }
        if self.settings.is_button_only()? {
            return Err(QueueError::ButtonOnly.into());
        }
        let _changing = self.queue.lock_and_sweep().await?;
        for Reviewed { id, digest } in mails {
            let ticket = self.queue.ticket(id)?;
            if !(ticket.is_pending() && ticket.is_a_mail() && ticket.digest == *digest) {
                return Err(QueueError::NoWaitingMail.into());
            }
        }
        Ok(())
    }
}
