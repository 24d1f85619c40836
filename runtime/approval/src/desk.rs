//! Moves approvals from stage to stage. Each move is logged first and stored second, and an
//! action is released only after both.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use ngari_audit::{Entry, Hash, Value};
use ngari_channel::{CallError, Fault};
use ngari_messages::owner::Decision;
use ngari_messages::proposals::Origin;
use ngari_messages::release::Delivery;
use ngari_messages::{Action, Approval, ApprovalState, Frozen, Mail};
use ngari_store::Table;
use tokio::sync::MutexGuard;

use crate::Approvals;
use crate::queue::{Stage, Ticket, altered, interrupted};
use crate::settings::Key;

const OPEN: Table<Ticket> = Table::new("open");
const ACTIONS: Table<Frozen> = Table::new("actions");
const SETTLED: Table<Ticket> = Table::new("settled");

const MOST_PENDING: usize = 100;
const BETWEEN_SWEEPS: Duration = Duration::from_secs(30);

impl Approvals {
    pub(crate) async fn enqueue(&self, origin: Origin, mail: Mail) -> Result<Approval, Fault> {
        let _changing = self.swept().await?;
        let mut open = self.store.all(&OPEN)?;
        for (_, earlier) in open.iter_mut().filter(|(_, one)| one.origin.turn == origin.turn) {
            if self.action(earlier).await?.is_some_and(|(_, other)| other == mail) {
                return Ok(earlier.view(Some(mail)));
            }
        }
        if open.len() >= MOST_PENDING {
            return Err(Fault::new(
                format!("{MOST_PENDING} approvals are waiting already"),
                "Approve or deny some of them (`ngari approvals list`), then ask again.",
            ));
        }
        let frozen = Frozen::new(Action::SendEmail(mail.clone()))?;
        let (id, lifetime) = (ngari_messages::new_id()?, self.period(Key::Expiry)?);
        let mut ticket =
            Ticket::new(id, origin, (&mail, frozen.digest()), Timestamp::now(), lifetime);
        ticket.epoch = self.epoch();
        let entry = ticket.entry().with("to", Value::private(mail.to.as_str()));
        let entry = entry.with("subject", Value::private(&mail.subject));
        self.log.append(entry.with("body", Value::private(&mail.text))).await?;
        self.store.write(|batch| {
            batch.put(&OPEN, &ticket.id, &ticket)?;
            batch.put(&ACTIONS, &ticket.id, &frozen)
        })?;
        Ok(ticket.view(Some(mail)))
    }

    pub(crate) async fn list_pending(&self) -> Result<Vec<Approval>, Fault> {
        let _changing = self.swept().await?;
        let mut pending = Vec::new();
        for (_, ticket) in self.store.all(&OPEN)? {
            pending.push(self.view(ticket).await?);
        }
        pending.retain(|approval| approval.state == ApprovalState::Pending);
        pending.sort_by_key(|approval| approval.created_at);
        Ok(pending)
    }

    pub(crate) async fn find(&self, id: &str) -> Result<Approval, Fault> {
        let _changing = self.swept().await?;
        self.view(self.ticket(id)?).await
    }

    pub(crate) async fn decline(&self, id: &str) -> Result<Decision, Fault> {
        let _changing = self.swept().await?;
        let mut ticket = self.ticket_to_decide(id).await?;
        if ticket.stage != Stage::Pending {
            return self.too_late(&ticket).await;
        }
        self.advance(&mut ticket, Stage::Denied).await?;
        Ok(Decision { approval: ticket.view(None), repeated: false })
    }

    pub(crate) async fn grant(&self, id: &str, digest: Option<Hash>) -> Result<Decision, Fault> {
        let _delivering = self.delivering.read().await;
        let mut changing = self.swept().await?;
        let mut ticket = self.ticket_to_decide(id).await?;
        let (Some((frozen, _)), Stage::Pending) = (self.action(&mut ticket).await?, &ticket.stage)
        else {
            return self.too_late(&ticket).await;
        };
        if let Err(fault) = frozen.thaw(digest.unwrap_or(ticket.digest)) {
            self.refuse(Some(&ticket), "the digest is not this action's").await?;
            return Err(fault);
        }
        self.advance(&mut ticket, Stage::Sending).await?;
        changing.insert(ticket.id.clone());
        drop(changing);

        let delivery = match self.courier.release(ticket.id.clone(), ticket.digest, frozen).await {
            Ok(delivery) => delivery,
            Err(CallError::Lost(_)) => interrupted(),
            Err(never_taken) => Delivery::Failed(never_taken.into()),
        };

        // It has happened, so the owner hears of it even if it cannot be written down. In that
        // case it stays `Sending`, and a sweep settles it as unknown.
        let mut changing = self.changing.lock().await;
        if let Err(fault) = self.advance(&mut ticket, Stage::Delivered(delivery)).await {
            tracing::error!("{fault}");
        }
        changing.remove(&ticket.id);
        Ok(Decision { approval: ticket.view(None), repeated: false })
    }

    /// Logs expiries and interrupted sends even if nobody comes to look.
    pub(crate) async fn sweep_forever(self: Arc<Self>) {
        loop {
            if let Err(fault) = self.swept().await {
                tracing::error!("{fault}");
            }
            tokio::time::sleep(BETWEEN_SWEEPS).await;
        }
    }

    /// Takes the lock, with nothing overdue left in the queue.
    async fn swept(&self) -> Result<MutexGuard<'_, HashSet<String>>, Fault> {
        let delivering = self.changing.lock().await;
        for (id, mut ticket) in self.store.all(&OPEN)? {
            let restored = ticket.stage == Stage::Pending && ticket.epoch != self.epoch();
            let overdue = ticket.overdue(Timestamp::now(), delivering.contains(&id));
            if let Some(stage) = restored.then_some(Stage::Void).or(overdue) {
                self.advance(&mut ticket, stage).await?;
            }
        }
        Ok(delivering)
    }

    pub(crate) fn epoch(&self) -> Option<Hash> {
        self.setup.epoch.as_ref().map(|epoch| epoch.hash)
    }

    async fn advance(&self, ticket: &mut Ticket, stage: Stage) -> Result<(), Fault> {
        ticket.stage = stage;
        self.log.append(ticket.entry()).await?;
        self.store.write(|batch| {
            if ticket.stage == Stage::Sending {
                return batch.put(&OPEN, &ticket.id, ticket);
            }
            batch.remove(&OPEN, &ticket.id)?;
            batch.remove(&ACTIONS, &ticket.id)?;
            batch.put(&SETTLED, &ticket.id, ticket)
        })
    }

    async fn too_late(&self, ticket: &Ticket) -> Result<Decision, Fault> {
        self.refuse(Some(ticket), "it is no longer pending").await?;
        Ok(Decision { approval: ticket.view(None), repeated: true })
    }

    async fn refuse(&self, ticket: Option<&Ticket>, why: &str) -> Result<(), Fault> {
        let mut entry = Entry::new("decision_refused").by("owner").detail(why);
        entry.approval = ticket.map(|ticket| ticket.id.clone());
        Ok(self.log.append(entry).await?)
    }

    async fn ticket_to_decide(&self, id: &str) -> Result<Ticket, Fault> {
        let ticket = self.ticket(id);
        if ticket.is_err() {
            self.refuse(None, "there is no such approval").await?;
        }
        ticket
    }

    fn ticket(&self, id: &str) -> Result<Ticket, Fault> {
        let key = id.trim().to_lowercase();
        self.store.get(&OPEN, &key)?.or(self.store.get(&SETTLED, &key)?).ok_or_else(|| {
            Fault::new(
                format!("there is no approval with the id \"{}\"", ngari_report::one_line(id)),
                "`ngari approvals list` shows the ids of those that wait.",
            )
        })
    }

    /// A pending action whose stored bytes have changed can never be sent, so it fails here.
    async fn action(&self, ticket: &mut Ticket) -> Result<Option<(Frozen, Mail)>, Fault> {
        let Some(frozen) = self.store.get(&ACTIONS, &ticket.id)? else { return Ok(None) };
        if let Ok(Action::SendEmail(mail)) = frozen.thaw(ticket.digest) {
            return Ok(Some((frozen, mail)));
        }
        if ticket.stage == Stage::Pending {
            self.advance(ticket, Stage::Delivered(altered())).await?;
        }
        Ok(None)
    }

    async fn view(&self, mut ticket: Ticket) -> Result<Approval, Fault> {
        let action = self.action(&mut ticket).await?;
        Ok(ticket.view(action.map(|(_, mail)| mail)))
    }
}
