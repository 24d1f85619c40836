//! The durable queue. Each move of an approval to its next stage is logged first and stored second.

mod mails;

use std::collections::HashMap;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use ngari_approval_api::actions::Action;
use ngari_approval_api::console_requests;
use ngari_approval_api::owner::Decision;
use ngari_approvals::{Approval, ApprovalState, Delivery, Frozen, GRANT_IDENTITY, Origin, peers};
use ngari_audit::Hash;
use ngari_error::Fault;
use ngari_panel::Card;
use ngari_store::{Batch, Store, Table};
use tokio::sync::{Mutex, MutexGuard, Notify};

use crate::actions::{Lifetime, approvable, fill_in_wording};
use crate::errors::QueueError;
use crate::peers::{Peers, RECIPIENTS};
use crate::records::Recorder;
use crate::settings::{Key, Settings};
use crate::ticket::{Decider, Stage, Ticket, altered};
use crate::updates::Updates;
use crate::volatile::{Volatile, VolatileTable};
use crate::wording::Heading;

const OPEN: Table<Ticket> = Table::new("open");
const ACTIONS: Table<Frozen> = Table::new("actions");
const SETTLED: Table<Ticket> = Table::new("settled");
/// One row, with the ids of the approvals that were settled last.
const RECENT: Table<Vec<String>> = Table::new("recent");
/// The ids of the mails to which a reply has left the box.
const ANSWERED: Table<()> = Table::new("answered mail");

const MOST_PENDING: usize = 100;
/// One grant, peer or browser may have this many open approvals, and this many places are reserved
/// for the owner.
const OUTSIDERS_SHARE: usize = 20;

const MOST_RECENT: usize = 20;
/// The lifetime of an approval that someone is waiting for in a browser or at a terminal.
const WHILE_SOMEONE_WAITS: SignedDuration = SignedDuration::from_mins(10);

/// The approvals that this process is carrying out, each with any outcome that it could not store.
pub(crate) type InProgress = HashMap<String, Option<Delivery>>;

/// Keeps approvals, and can deny or expire them. It has no handle with which to carry one out.
pub(crate) struct Queue {
    store: Arc<Store>,
    /// The last restore.
    epoch: Option<Hash>,
    settings: Settings,
    peers: Peers,
    volatile: Arc<VolatileTable>,
    recorder: Arc<Recorder>,
    updates: Updates,
    /// Held from reading the queue, the settings or the peers until the change is stored.
    changing: Mutex<InProgress>,
    /// Signalled whenever an approval is added or moves.
    pub(crate) changed: Notify,
}

impl Queue {
    pub(crate) fn new(
        store: Arc<Store>,
        epoch: Option<Hash>,
        settings: Settings,
        peers: Peers,
        volatile: Arc<VolatileTable>,
        recorder: Arc<Recorder>,
        updates: Updates,
    ) -> Self {
        let (changing, changed) = Default::default();
        Self { store, epoch, settings, peers, volatile, recorder, updates, changing, changed }
    }

    pub(crate) async fn enqueue(&self, origin: Origin, action: Action) -> Result<Approval, Fault> {
        self.enqueue_with(origin, action, Volatile::default()).await
    }

    pub(crate) async fn enqueue_with(
        &self,
        origin: Origin,
        action: Action,
        volatile: Volatile,
    ) -> Result<Approval, Fault> {
        let _changing = self.lock_and_sweep().await?;
        let mut open = self.store.all(&OPEN)?;
        for (_, earlier) in open.iter_mut().filter(|(_, one)| one.origin.turn == origin.turn) {
            if self.action(earlier).await?.is_some_and(|(_, other)| other == action) {
                return self.presented(earlier, Some(action));
            }
        }
        Self::check_room(&open, &origin)?;
        let (ticket, frozen) = self.freeze(origin, &action)?;
        let store = async || self.store.write(|batch| put_open(batch, &ticket, &frozen));
        let request = approvable(&action).describe_in(ticket.entry());
        self.recorder.logged(request, store).await?;
        self.volatile.put(&ticket.id, volatile);
        self.changed.notify_one();
        self.presented(&ticket, Some(action))
    }

    fn check_room(open: &[(String, Ticket)], origin: &Origin) -> Result<(), Fault> {
        let asker = &origin.requested_by;
        let own = open.iter().filter(|(_, one)| one.origin.requested_by == *asker).count();
        if [GRANT_IDENTITY, peers::IDENTITY, console_requests::IDENTITY]
            .iter()
            .any(|outsider| asker.starts_with(outsider))
            && (own >= OUTSIDERS_SHARE || open.len() >= MOST_PENDING - OUTSIDERS_SHARE)
        {
            return Err(QueueError::ShareFull.into());
        }
        if open.len() >= MOST_PENDING {
            return Err(QueueError::Full { limit: MOST_PENDING }.into());
        }
        Ok(())
    }

    fn freeze(&self, origin: Origin, action: &Action) -> Result<(Ticket, Frozen), Fault> {
        let frozen = Frozen::new(action)?;
        let lifetime = match approvable(action).lifetime() {
            Lifetime::Usual => self.settings.period(Key::Expiry)?,
            Lifetime::Minutes => WHILE_SOMEONE_WAITS,
            Lifetime::Urgent => WHILE_SOMEONE_WAITS.min(self.settings.period(Key::Expiry)?),
        };
        let id = ngari_random::new_id()?;
        let mut ticket =
            Ticket::new(id, origin, (action, frozen.digest()), Timestamp::now(), lifetime);
        ticket.epoch = self.epoch;
        Ok((ticket, frozen))
    }

    /// Expires every pending approval whose action equals `action`.
    pub(crate) async fn withdraw(&self, action: &Action) -> Result<(), Fault> {
        let _changing = self.lock_and_sweep().await?;
        for (_, mut ticket) in self.store.all(&OPEN)? {
            if self.action(&mut ticket).await?.is_some_and(|it| it.1 == *action)
                && ticket.is_pending()
            {
                self.advance(&mut ticket, Stage::Expired).await?;
            }
        }
        Ok(())
    }

    /// The selected action, one with a code, or else the oldest, and whether any is being carried out.
    pub(crate) async fn next_card(
        &self,
        selected: Option<String>,
    ) -> Result<(Option<Card>, bool), Fault> {
        let delivering = self.lock_and_sweep().await?;
        let is_selected = |ticket: &Ticket| selected.as_ref() == Some(&ticket.id);
        let open = self.store.values(&OPEN)?.into_iter();
        let pending = open.filter(|ticket| ticket.stage == Stage::Pending);
        let rank =
            |it: &Ticket| (!is_selected(it), self.volatile.code(&it.id).is_none(), it.created_at);
        let Some(mut next) = pending.min_by_key(rank) else {
            return Ok((None, !delivering.is_empty()));
        };
        // Under `approval.button_only`, selecting an action is not enough: the display must show it
        // before the button can approve it.
        let selected = is_selected(&next) && !self.settings.is_button_only()?;
        let Some((frozen, action)) = self.action(&mut next).await? else {
            return Ok((None, !delivering.is_empty()));
        };
        let (title, _) = approvable(&action).heading().name();
        let lines = crate::panel::card::lines(
            &action,
            &self.presented(&next, None)?,
            self.volatile.code(&next.id),
        );
        let card =
            Some(Card { id: next.id, digest: frozen.digest().to_string(), title, lines, selected });
        Ok((card, !delivering.is_empty()))
    }

    pub(crate) async fn list_pending(&self) -> Result<Vec<Approval>, Fault> {
        let _changing = self.lock_and_sweep().await?;
        let mut pending = Vec::new();
        for (_, ticket) in self.store.all(&OPEN)? {
            pending.push(self.view(ticket).await?);
        }
        pending.retain(|approval| approval.state == ApprovalState::Pending);
        pending.sort_by_key(|approval| approval.created_at);
        Ok(pending)
    }

    /// The ids of the pending approvals. It waits for no lock, and writes nothing.
    pub(crate) fn waiting(&self) -> Result<Vec<String>, Fault> {
        let waits = |it: &Ticket| it.is_pending() && it.overdue(Timestamp::now(), false).is_none();
        Ok(self.store.all(&OPEN)?.into_iter().filter(|it| waits(&it.1)).map(|it| it.0).collect())
    }

    /// The approvals that are being carried out, and then the latest that were settled.
    pub(crate) fn list_recent(&self) -> Result<Vec<Approval>, Fault> {
        let sending = self.store.all(&OPEN)?.into_iter().filter(|it| !it.1.is_pending());
        let ids = sending.map(|it| it.0).chain(self.store.get(&RECENT, "")?.unwrap_or_default());
        ids.map(|id| self.presented(&self.ticket(&id)?, None)).collect()
    }

    pub(crate) async fn find(&self, id: &str) -> Result<Approval, Fault> {
        let _changing = self.lock_and_sweep().await?;
        self.view(self.ticket(id)?).await
    }

    pub(crate) async fn decline(&self, id: &str, by: Decider) -> Result<Decision, Fault> {
        let _changing = self.lock_and_sweep().await?;
        let mut ticket = self.ticket_to_decide(id, by).await?;
        if ticket.stage != Stage::Pending {
            return self.too_late(&ticket, by).await;
        }
        ticket.decide(by);
        self.advance(&mut ticket, Stage::Denied).await?;
        Ok(Decision { approval: ticket.view(None, false), repeated: false })
    }

    pub(crate) fn answered_mail(&self) -> Result<Vec<String>, Fault> {
        Ok(self.store.all(&ANSWERED)?.into_iter().map(|(id, ())| id).collect())
    }

    pub(crate) fn open_tickets(&self) -> Result<Vec<Ticket>, Fault> {
        self.store.values(&OPEN)
    }

    pub(crate) async fn lock(&self) -> MutexGuard<'_, InProgress> {
        self.changing.lock().await
    }

    /// Takes the lock, and settles every approval that is overdue or void.
    pub(crate) async fn lock_and_sweep(&self) -> Result<MutexGuard<'_, InProgress>, Fault> {
        let mut in_progress = self.lock().await;
        self.forget_old_unsent()?;
        for (id, mut ticket) in self.store.all(&OPEN)? {
            let restored = ticket.stage == Stage::Pending && ticket.epoch != self.epoch;
            let unwritten = in_progress.get(&id).cloned().flatten().map(Stage::Finished);
            let overdue = ticket.overdue(Timestamp::now(), in_progress.contains_key(&id));
            if let Some(stage) = restored.then_some(Stage::Void).or(unwritten).or(overdue) {
                self.advance(&mut ticket, stage).await?;
                in_progress.remove(&id);
            } else if self.has_lost_its_peer(&ticket)? {
                self.void_as_revoked(&mut ticket).await?;
            }
        }
        Ok(in_progress)
    }

    /// Whether it is pending, and a peer that has been removed asked for it or was to receive it.
    fn has_lost_its_peer(&self, ticket: &Ticket) -> Result<bool, Fault> {
        let asker = ticket.origin.requested_by.strip_prefix(peers::IDENTITY);
        let name = match &ticket.heading {
            Heading::Task(peer) => Some(peer.name.as_str()),
            _ => asker.filter(|name| *name != peers::OWN_NAME),
        };
        match name {
            Some(name) if ticket.is_pending() => Ok(!self.peers.contains(name)?),
            _ => Ok(false),
        }
    }

    /// The caller holds the lock.
    pub(crate) async fn void_as_revoked(&self, ticket: &mut Ticket) -> Result<(), Fault> {
        ticket.revoked = true;
        self.advance(ticket, Stage::Void).await
    }

    /// The caller holds the lock.
    pub(crate) async fn advance(&self, ticket: &mut Ticket, stage: Stage) -> Result<(), Fault> {
        if matches!(stage, Stage::Finished(_)) && ticket.is_a_mail() {
            ticket.replaced_by = self.open_replacement_of(&ticket.id)?;
        }
        ticket.stage = stage;
        self.recorder.logged(ticket.entry(), async || self.store_ticket(ticket)).await
    }

    fn store_ticket(&self, ticket: &Ticket) -> Result<(), Fault> {
        self.changed.notify_one();
        if matches!(ticket.stage, Stage::Denied | Stage::Expired) || ticket.revoked {
            let frozen = self.store.get(&ACTIONS, &ticket.id)?;
            self.volatile.take(&ticket.id);
            if let Some(Ok(Action::InstallUpdate(bundle))) = frozen.map(|it| it.thaw(ticket.digest))
            {
                self.updates.discard(bundle);
            }
        }
        let mut recent = self.store.get(&RECENT, "")?.unwrap_or_default();
        recent.insert(0, ticket.id.clone());
        recent.truncate(MOST_RECENT);
        let reached = if ticket.has_left_the_box() { ticket.recipients() } else { Vec::new() };
        let unsent = self.worth_keeping(ticket)?;
        let answered = ticket.answers.as_ref().filter(|_| ticket.has_left_the_box());
        self.store.write(|batch| {
            if ticket.stage == Stage::Sending {
                return batch.put(&OPEN, &ticket.id, ticket);
            }
            batch.put(&RECENT, "", &recent)?;
            reached.iter().try_for_each(|it| batch.put(&RECIPIENTS, it, &Timestamp::now()))?;
            answered.iter().try_for_each(|id| batch.put(&ANSWERED, id, &()))?;
            unsent.iter().try_for_each(|frozen| mails::keep_unsent(batch, &ticket.id, frozen))?;
            batch.remove(&OPEN, &ticket.id)?;
            batch.remove(&ACTIONS, &ticket.id)?;
            batch.put(&SETTLED, &ticket.id, ticket)
        })
    }

    /// Logs a decision on an approval that is no longer pending. It changes nothing.
    pub(crate) async fn too_late(&self, ticket: &Ticket, by: Decider) -> Result<Decision, Fault> {
        self.recorder.refuse(Some(ticket), by, "it is no longer pending").await?;
        Ok(Decision { approval: ticket.view(None, false), repeated: true })
    }

    pub(crate) async fn ticket_to_decide(&self, id: &str, by: Decider) -> Result<Ticket, Fault> {
        let ticket = self.ticket(id);
        if ticket.is_err() {
            self.recorder.refuse(None, by, "there is no such approval").await?;
        }
        ticket
    }

    pub(crate) fn ticket(&self, id: &str) -> Result<Ticket, Fault> {
        let key = id.trim().to_lowercase();
        self.store
            .get(&OPEN, &key)?
            .or(self.store.get(&SETTLED, &key)?)
            .ok_or_else(|| QueueError::NotFound { id: ngari_rendering::one_line(id) }.into())
    }

    /// A pending action whose stored bytes have changed can never be sent, so it fails here.
    pub(crate) async fn action(
        &self,
        ticket: &mut Ticket,
    ) -> Result<Option<(Frozen, Action)>, Fault> {
        let Some(frozen) = self.store.get(&ACTIONS, &ticket.id)? else { return Ok(None) };
        if let Ok(mut action) = frozen.thaw(ticket.digest) {
            if let Action::InAgent(action) = &mut action {
                fill_in_wording(action, &ticket.heading);
            }
            return Ok(Some((frozen, action)));
        }
        if ticket.stage == Stage::Pending {
            self.advance(ticket, Stage::Finished(altered())).await?;
        }
        Ok(None)
    }

    async fn view(&self, mut ticket: Ticket) -> Result<Approval, Fault> {
        let action = self.action(&mut ticket).await?;
        self.presented(&ticket, action.map(|(_, action)| action))
    }

    fn presented(&self, ticket: &Ticket, action: Option<Action>) -> Result<Approval, Fault> {
        let owner = self.settings.setting(Key::Email)?.map(|it| it.to_lowercase());
        let mut new_recipients = Vec::new();
        for recipient in ticket.recipients() {
            let is_news = ticket.is_pending() && Some(&recipient) != owner.as_ref();
            if is_news && self.store.get(&RECIPIENTS, &recipient)?.is_none() {
                new_recipients.push(recipient);
            }
        }
        Ok(Approval {
            first_time: !new_recipients.is_empty(),
            new_recipients,
            can_retry: self.can_retry(ticket)?,
            has_code: self.volatile.code(&ticket.id).is_some(),
            ..ticket.view(action, self.settings.is_button_only()?)
        })
    }
}

fn put_open(batch: &Batch, ticket: &Ticket, frozen: &Frozen) -> Result<(), ngari_store::Error> {
    batch.put(&OPEN, &ticket.id, ticket)?;
    batch.put(&ACTIONS, &ticket.id, frozen)
}
