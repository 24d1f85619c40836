//! Puts a new mail in the place of one that the owner edits or tries again, or whose claim is renewed.
//!
//! An approval's digest never changes, so the new mail always gets a new approval. The old one has
//! stopped waiting before the new one is stored, so a crash cannot leave both to be sent.

use jiff::{SignedDuration, Timestamp};
use ngari_approval_api::actions::Action;
use ngari_approval_api::owner::MailEdit;
use ngari_approvals::{Approval, ApprovalState, Frozen, Origin};
use ngari_error::Fault;
use ngari_mail::Mail;
use ngari_store::{Batch, Table};

use super::{ACTIONS, OPEN, Queue, SETTLED, put_open};
use crate::actions::approvable;
use crate::errors::QueueError;
use crate::mail::{edited, for_another_try};
use crate::ticket::{Decider, Stage, Ticket};

/// The mails that failed or whose outcome is unknown, by the ids of their approvals.
const UNSENT: Table<Frozen> = Table::new("unsent mail");
/// When each of those was settled. It is apart, so that a sweep reads no attachment.
const UNSENT_SINCE: Table<Timestamp> = Table::new("unsent since");

const UNSENT_DAYS: i64 = 7;
const MOST_UNSENT: usize = 20;

pub(super) fn keep_unsent(
    batch: &Batch,
    id: &str,
    frozen: &Frozen,
) -> Result<(), ngari_store::Error> {
    batch.put(&UNSENT, id, frozen)?;
    batch.put(&UNSENT_SINCE, id, &Timestamp::now())
}

fn forget_unsent(batch: &Batch, id: &str) -> Result<(), ngari_store::Error> {
    batch.remove(&UNSENT, id)?;
    batch.remove(&UNSENT_SINCE, id)
}

impl Queue {
    /// `origin` and `by` are both the editor's.
    pub(crate) async fn edit_mail(
        &self,
        id: &str,
        edit: MailEdit,
        origin: Origin,
        by: Decider,
    ) -> Result<Approval, Fault> {
        let _changing = self.lock_and_sweep().await?;
        let mut old = self.ticket(id)?;
        let (Some((_, Action::SendEmail(before))), true) =
            (self.action(&mut old).await?, old.is_pending())
        else {
            return Err(QueueError::NoWaitingMail.into());
        };
        let mail = edited(&self.settings, &before, edit)?;
        if mail == before {
            return self.presented(&old, Some(Action::SendEmail(before)));
        }
        let replacement = self.replacement_for(&mut old, mail, origin)?;
        old.decide(by);
        self.advance(&mut old, Stage::Denied).await?;
        self.store_replacement(Some(&old), replacement).await
    }

    /// A second call gives the approval that the first one made, if that still waits.
    pub(crate) async fn retry_mail(&self, id: &str, origin: Origin) -> Result<Approval, Fault> {
        let _changing = self.lock_and_sweep().await?;
        let mut old = self.ticket(id)?;
        if let Some(next) = old.replaced_by.as_ref().filter(|_| old.stage != Stage::Denied) {
            let next = self.ticket(next)?;
            return match next.is_pending() {
                true => self.view(next).await,
                false => Err(QueueError::TriedAgain { approval: next.id }.into()),
            };
        }
        let kept = self.store.get(&UNSENT, &old.id)?.filter(|_| old.epoch == self.epoch);
        let Some(Ok(Action::SendEmail(before))) = kept.map(|frozen| frozen.thaw(old.digest)) else {
            return Err(QueueError::CannotRetry { days: UNSENT_DAYS }.into());
        };
        let may_have_arrived = old.state() == ApprovalState::Unknown;
        let mail = for_another_try(&self.settings, before, may_have_arrived)?;
        let replacement = self.replacement_for(&mut old, mail, origin)?;
        self.store_replacement(Some(&old), replacement).await
    }

    /// For a mail that is approved and will not be released. It is linked to the new one when it is
    /// settled.
    pub(crate) async fn renew_mail(&self, id: &str, mail: Mail) -> Result<Approval, Fault> {
        let _changing = self.lock_and_sweep().await?;
        let mut old = self.ticket(id)?;
        let origin = old.origin.clone();
        let replacement = self.replacement_for(&mut old, mail, origin)?;
        self.store_replacement(None, replacement).await
    }

    /// The open approval that has taken the place of this one.
    pub(super) fn open_replacement_of(&self, id: &str) -> Result<Option<String>, Fault> {
        let mut open = self.store.values(&OPEN)?.into_iter();
        Ok(open.find(|ticket| ticket.replaces.as_deref() == Some(id)).map(|ticket| ticket.id))
    }

    /// It stores nothing. The new approval stays marked if outside text shaped the old one.
    fn replacement_for(
        &self,
        old: &mut Ticket,
        mail: Mail,
        origin: Origin,
    ) -> Result<Replacement, Fault> {
        let origin = Origin { tainted: origin.tainted || old.origin.tainted, ..origin };
        let mut others = self.store.all(&OPEN)?;
        others.retain(|(id, _)| *id != old.id);
        Self::check_room(&others, &origin)?;
        let action = Action::SendEmail(mail);
        let (mut ticket, frozen) = self.freeze(origin, &action)?;
        ticket.replaces = Some(old.id.clone());
        old.replaced_by = Some(ticket.id.clone());
        Ok(Replacement { ticket, frozen, action })
    }

    async fn store_replacement(
        &self,
        settled: Option<&Ticket>,
        new: Replacement,
    ) -> Result<Approval, Fault> {
        let Replacement { ticket, frozen, action } = new;
        let store = async || {
            self.store.write(|batch| {
                if let Some(old) = settled {
                    batch.put(&SETTLED, &old.id, old)?;
                    forget_unsent(batch, &old.id)?;
                }
                put_open(batch, &ticket, &frozen)
            })
        };
        self.recorder.logged(approvable(&action).describe_in(ticket.entry()), store).await?;
        self.changed.notify_one();
        self.presented(&ticket, Some(action))
    }

    /// After a restore, nobody can tell whether a mail has been tried again since the backup.
    pub(super) fn can_retry(&self, ticket: &Ticket) -> Result<bool, Fault> {
        Ok(ticket.epoch == self.epoch && self.store.get(&UNSENT_SINCE, &ticket.id)?.is_some())
    }

    /// The bytes of a mail that is being settled, if the owner may want to try it again.
    pub(super) fn worth_keeping(&self, ticket: &Ticket) -> Result<Option<Frozen>, Fault> {
        let is_unsent = matches!(ticket.state(), ApprovalState::Failed | ApprovalState::Unknown);
        if !(is_unsent && ticket.is_a_mail() && ticket.replaced_by.is_none()) {
            return Ok(None);
        }
        Ok(self.store.get(&ACTIONS, &ticket.id)?.filter(|frozen| frozen.digest() == ticket.digest))
    }

    pub(super) fn forget_old_unsent(&self) -> Result<(), Fault> {
        let mut kept = self.store.all(&UNSENT_SINCE)?;
        kept.sort_by_key(|(_, since)| std::cmp::Reverse(*since));
        let oldest = Timestamp::now() - SignedDuration::from_hours(24 * UNSENT_DAYS);
        for (index, (id, since)) in kept.iter().enumerate() {
            if index >= MOST_UNSENT || *since < oldest {
                self.store.write(|batch| forget_unsent(batch, id))?;
            }
        }
        Ok(())
    }
}

struct Replacement {
    ticket: Ticket,
    frozen: Frozen,
    action: Action,
}
