//! Stores and hands out sealed messages. It sees who writes to whom, and never the text.

use std::collections::HashSet;
use std::sync::Mutex;
use std::time::Duration;

use ngari_error::Fault;
use ngari_somewhere::mail::{Accepted, Action, Item, Keys, Letter, PAGE, Page, Record};
use ngari_somewhere::{
    Code, Id, Identity, Key, Network, Objects, Refusal, Snapshot, canonical, require, sealed,
    to_value,
};
use ngari_somewhere_api::network::now;
use ngari_store::{Store, Table};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::watch;

use super::{continuity, held, unwritten};

/// By the identity.
const BINDINGS: Table<(Key, Record)> = Table::new("bindings");
/// These two by the sequence number.
const RECORDS: Table<Record> = Table::new("messages");
const SLIPS: Table<Slip> = Table::new("slips");

pub(super) const MESSAGE_BYTES: usize = 16 << 10;
pub(super) const RECORD_BYTES: usize = 64 << 10;
pub(super) const PENDING_FOR_ONE: usize = 256;
pub(super) const PENDING_FROM_ONE: usize = 1024;
pub(super) const MOST_STORED: usize = 10_000;
pub(super) const MOST_WAITS: usize = 4;
const WAIT: Duration = Duration::from_secs(10);

/// What is known of a message without reading its record.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Slip {
    sequence: u64,
    id: Id,
    from: Id,
    to: Id,
    acknowledged: bool,
}

pub(super) struct Mailbox {
    /// In the order of their sequence numbers.
    slips: Mutex<Vec<Slip>>,
    waiting: Mutex<HashSet<Id>>,
    arrived: watch::Sender<()>,
}

/// Gives its place up when the client goes.
struct Wait<'a>(&'a Mailbox, Id);

impl Drop for Wait<'_> {
    fn drop(&mut self) {
        held(&self.0.waiting).remove(&self.1);
    }
}

impl Slip {
    fn key(&self) -> String {
        format!("{:020}", self.sequence)
    }

    fn is_between(&self, one: Id, other: Id) -> bool {
        [(one, other), (other, one)].contains(&(self.from, self.to))
    }

    fn record(&self, store: &Store) -> Result<Record, Refusal> {
        let record = store.get(&RECORDS, &self.key()).map_err(unwritten)?;
        record.ok_or_else(|| Code::Unavailable.because("a stored message is missing"))
    }
}

fn binding(store: &Store, identity: Id) -> Result<Option<(Key, Record)>, Refusal> {
    store.get(&BINDINGS, &identity.to_string()).map_err(unwritten)
}

pub(super) fn fits(record: &Record) -> Result<(), Refusal> {
    Ok(require(canonical(record).len() <= RECORD_BYTES, "the record would be over 64 KiB")?)
}

/// Which limit one more message would pass.
fn limit_reached(slips: &[Slip], from: Id, to: Id) -> Option<&'static str> {
    let pending =
        |of: &dyn Fn(&Slip) -> bool| slips.iter().filter(|it| !it.acknowledged && of(it)).count();
    if slips.len() >= MOST_STORED {
        Some("the mailbox is full")
    } else if pending(&|it| it.to == to) >= PENDING_FOR_ONE {
        Some("the recipient has 256 messages pending")
    } else {
        (pending(&|it| it.from == from) >= PENDING_FROM_ONE)
            .then_some("the sender has 1,024 messages pending")
    }
}

impl Mailbox {
    pub(super) fn open(store: &Store) -> Result<Self, Fault> {
        let slips = store.values(&SLIPS)?;
        Ok(Self {
            slips: Mutex::new(slips),
            waiting: Mutex::default(),
            arrived: watch::Sender::new(()),
        })
    }

    /// `record` has verified, and gave `action` and `snapshot`.
    pub(super) async fn perform(
        &self,
        (store, network): (&Store, &Network),
        record: Record,
        (action, snapshot): (Action, Snapshot),
    ) -> Result<Value, Refusal> {
        let actor = record.message.actor;
        for id in action.objects(actor) {
            Code::NotFound
                .unless(snapshot.get::<Identity>(id).is_some(), "the peer is not registered")?;
        }
        Ok(match action {
            Action::PublishKey { key } => {
                publish(store, network, key, record).map(|()| json!({ "key": key }))?
            }
            Action::Keys { peer } => to_value(&Keys {
                binding: binding(store, peer)?.map(|it| it.1),
                authorization: record,
            }),
            Action::Send(letter) => to_value(&self.send(store, &letter, &record)?),
            Action::Inbox { after, wait, .. } => {
                let is_pending = |it: &Slip| it.to == actor && !it.acknowledged;
                if wait {
                    let is_new = |it: &Slip| it.sequence > after && is_pending(it);
                    self.wait_for(actor, || held(&self.slips).iter().any(is_new)).await?;
                }
                to_value(&self.page(store, after, is_pending)?)
            }
            Action::History { after, peer, wait } => {
                require(!wait, "only the inbox can be waited for")?;
                to_value(&self.page(store, after, |it| it.is_between(actor, peer))?)
            }
            Action::Archive { after, through } => {
                let last = held(&self.slips).len() as u64;
                let through = through.unwrap_or(last);
                Code::StateConflict.unless(through <= last, "through is above the last message")?;
                let is_its_own =
                    |it: &Slip| it.sequence <= through && [it.from, it.to].contains(&actor);
                to_value(&Page { through: Some(through), ..self.page(store, after, is_its_own)? })
            }
            Action::Resume { revision, wait } => {
                let state = || continuity::resume(store, actor, now());
                if wait {
                    self.wait_for(actor, || !state().is_ok_and(|it| it.revision == revision))
                        .await?;
                }
                to_value(&state()?)
            }
            Action::Claim { revision, .. }
            | Action::Checkpoint { revision, .. }
            | Action::Release { revision } => {
                let _one_at_a_time = held(&self.slips);
                let state = continuity::change(store, (&action, revision), record, now())?;
                self.arrived.send_replace(());
                to_value(&state)
            }
            Action::Ack { message } => {
                let mut slips = held(&self.slips);
                let slip = slips.iter_mut().find(|it| it.id == message && it.to == actor);
                let slip =
                    slip.ok_or_else(|| Code::NotFound.because("no such message was received"))?;
                store
                    .put(&SLIPS, &slip.key(), &Slip { acknowledged: true, ..*slip })
                    .map_err(unwritten)?;
                slip.acknowledged = true;
                json!({ "id": message, "acknowledged": true })
            }
        })
    }

    fn send(&self, store: &Store, letter: &Letter, record: &Record) -> Result<Accepted, Refusal> {
        let (id, from, to, mut slips) =
            (record.message.id, record.message.actor, letter.to, held(&self.slips));
        if let Some(earlier) = slips.iter().find(|it| it.id == id) {
            let is_the_same = earlier.record(store)?.message.body == record.message.body;
            Code::StateConflict.unless(is_the_same, "that id was used for other content")?;
            return Ok(Accepted { id, sequence: earlier.sequence, duplicate: true });
        }
        require(from != to, "a message goes to another identity")?;
        letter.encrypted.check().map_err(|flaw| Code::InvalidCiphertext.because(flaw))?;
        for (identity, used) in
            [(from, letter.encrypted.sender_key), (to, letter.encrypted.recipient_key)]
        {
            let missing =
                || Code::EncryptionKeyRequired.because(format!("{identity} has published no key"));
            let (published, _) = binding(store, identity)?.ok_or_else(missing)?;
            Code::EncryptionKeyMismatch
                .unless(published == used, "a key is not the published one")?;
        }
        let is_answered = |it: &Slip| Some(it.id) == letter.reply_to && it.is_between(from, to);
        let has_a_place = letter.reply_to.is_none() || slips.iter().any(is_answered);
        require(has_a_place, "reply_to names no message of this conversation")?;
        fits(record)?;
        if let Some(limit) = limit_reached(&slips, from, to) {
            return Err(Code::LimitReached.because(limit));
        }
        let slip = Slip { sequence: slips.len() as u64 + 1, id, from, to, acknowledged: false };
        let both = |batch: &ngari_store::Batch| {
            batch
                .put(&RECORDS, &slip.key(), record)
                .and_then(|()| batch.put(&SLIPS, &slip.key(), &slip))
        };
        store.write(both).map_err(unwritten)?;
        slips.push(slip);
        self.arrived.send_replace(());
        Ok(Accepted { id, sequence: slip.sequence, duplicate: false })
    }

    fn page(
        &self,
        store: &Store,
        after: u64,
        wanted: impl Fn(&Slip) -> bool,
    ) -> Result<Page, Refusal> {
        let slips = held(&self.slips);
        let mut found = slips.iter().filter(|it| it.sequence > after && wanted(it));
        let item = |it: &Slip| {
            it.record(store).map(|record| Item {
                sequence: it.sequence,
                acknowledged: it.acknowledged,
                record,
            })
        };
        let items: Vec<Item> = found.by_ref().take(PAGE).map(item).collect::<Result<_, _>>()?;
        Ok(Page {
            next: found.next().and(items.last()).map(|last| last.sequence),
            items,
            through: None,
        })
    }

    async fn wait_for(&self, actor: Id, is_there: impl Fn() -> bool) -> Result<(), Refusal> {
        let mut arrivals = self.arrived.subscribe();
        if is_there() {
            return Ok(());
        }
        let _wait = {
            let mut waiting = held(&self.waiting);
            let has_a_place = waiting.len() < MOST_WAITS && waiting.insert(actor);
            Code::LimitReached.unless(has_a_place, "four may wait at once, and each only once")?;
            Wait(self, actor)
        };
        let _ = tokio::time::timeout(WAIT, arrivals.wait_for(|()| is_there())).await;
        Ok(())
    }
}

/// A binding never changes.
fn publish(store: &Store, network: &Network, key: Key, record: Record) -> Result<(), Refusal> {
    sealed::check_key(key)?;
    let actor = record.message.actor;
    if let Some((published, _)) = binding(store, actor)? {
        return Code::EncryptionKeyChanged.unless(published == key, "another key is published");
    }
    let is_original = network.identity_of(record.message.signer) == actor;
    Code::OriginalIdentityKeyRequired.unless(is_original, "only the first key can publish one")?;
    fits(&record)?;
    store.put(&BINDINGS, &actor.to_string(), &(key, record)).map_err(unwritten)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_limit_takes_its_last_message_and_refuses_the_next() {
        let id = |number: usize| Id::of_bytes(&number.to_be_bytes());
        let slips = |count, pair: &dyn Fn(usize) -> (Id, Id), acknowledged| {
            let slip = |(from, to)| Slip { sequence: 0, id: from, from, to, acknowledged };
            Vec::from_iter((2..count + 2).map(pair).map(slip))
        };
        for (all, words) in [
            (slips(PENDING_FOR_ONE, &|it| (id(it), id(1)), false), "recipient"),
            (slips(PENDING_FROM_ONE, &|it| (id(0), id(it)), false), "sender"),
            (slips(MOST_STORED, &|_| (id(0), id(1)), true), "full"),
        ] {
            assert_eq!(limit_reached(&all[1..], id(0), id(1)), None);
            assert!(limit_reached(&all, id(0), id(1)).unwrap().contains(words));
        }
    }
}
