//! Sealed messages: to peers whose keys are pinned, and from the gateway's mailbox.

use jiff::Timestamp;
use ngari_audit::{Entry, Value};
use ngari_error::Fault;
use ngari_events::AuditEvent;
use ngari_sealed_box::OsRng;
use ngari_somewhere::mail::{Accepted, Action, Keys, Message, Page, Posting, Record, message_id};
use ngari_somewhere::sealed::Context;
use ngari_somewhere::{Flaw, Id, Key, Signed, hash, require};
use ngari_somewhere_api::network::{now, random_id};
use ngari_somewhere_api::{Kind, Line, Settlement};
use ngari_store::Table;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::errors::WriteError;
use crate::gateway::Trouble;
use crate::outbox::{Bytes, Released, new_line};
use crate::{HANDOFFS, LINES, Member};

/// Each peer's encryption key, as it was first verified.
const PINS: Table<Key> = Table::new("peer keys");
/// Enough for a full mailbox, and an end for one that makes pages up.
pub(crate) const MOST_PAGES: usize = 640;

/// Whether a listing acknowledges what it has stored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Listing {
    Inbox,
    /// Those that cannot be decrypted too.
    Dismissal,
    Conversation(Id),
}

impl Member<'_> {
    fn posting(&self, message: Signed<Message>) -> Result<Posting, Trouble> {
        let reading = self.reading(message.action()?.objects(self.actor))?;
        Ok(Posting {
            proof: reading.signed(&self.network, &self.secret, hash(&message).nonce()),
            message,
        })
    }

    fn asking(&self, action: &Action) -> Result<Posting, Trouble> {
        self.posting(action.signed(&self.network, &self.secret, random_id()?))
    }

    pub(crate) async fn ask<T: Serialize + DeserializeOwned>(
        &self,
        action: &Action,
    ) -> Result<T, Trouble> {
        self.gateway.post("/v1/messages", &self.asking(action)?).await
    }

    /// The gateway's word for it is not taken.
    pub(crate) async fn publish_key(&self) -> Result<(), Trouble> {
        let key = self.box_secret.key();
        self.ask::<serde_json::Value>(&Action::PublishKey { key }).await?;
        Ok(require(self.key_of(self.actor).await? == key, "another encryption key is published")?)
    }

    async fn key_of(&self, peer: Id) -> Result<Key, Trouble> {
        let lookup = self.asking(&Action::Keys { peer })?;
        let keys: Keys = self.gateway.post("/v1/messages", &lookup).await?;
        let key = keys.verify(&self.network, &lookup, now())?;
        self.keep(&keys.authorization.authorization.response)?;
        let unpublished = || Fault::from(WriteError::NoEncryptionKey);
        let key = key.ok_or_else(unpublished)?;
        self.require_pinned(peer, key)??;
        Ok(self.node.store.put(&PINS, &peer.to_string(), &key).map(|()| key)?)
    }

    fn require_pinned(&self, peer: Id, key: Key) -> Result<Result<(), Flaw>, Fault> {
        let pinned = self.node.store.get(&PINS, &peer.to_string())?;
        Ok(require(pinned.is_none_or(|it| it == key), "the peer's encryption key has changed"))
    }

    /// An error means that nothing was signed.
    pub(crate) async fn send(
        &self,
        to: Id,
        text: String,
        released: Released,
    ) -> Result<Line, Fault> {
        let (network, actor, key) = (self.network.id, self.actor, self.key_of(to).await?);
        let id = message_id(network, actor, &released.approval);
        let context = Context { network, actor, id, to, reply_to: None };
        let letter = self.box_secret.seal(context, key, &text, &mut OsRng);
        let letter =
            letter.map_err(|flaw| WriteError::CannotEncrypt { cause: flaw.to_string() })?;
        let message = Action::Send(letter).signed(&self.network, &self.secret, id);
        let line = Line { peer: Some(to), text: Some(text), ..new_line(id, Kind::Sent) };
        self.dispatch(line, Bytes::Message(message), Some(released)).await
    }

    pub(crate) async fn deliver(&self, message: &Signed<Message>) -> Result<(), Trouble> {
        let accepted: Accepted =
            self.gateway.post("/v1/messages", &self.posting(message.clone())?).await?;
        Ok(require(accepted.id == message.id, "it has accepted another message")?)
    }

    /// Stores what is new, and says how many it has acknowledged. A page that does not verify is
    /// refused whole, but a box that does not open is only noted.
    pub(crate) async fn fetch(&self, listing: Listing) -> Result<usize, Trouble> {
        let (mut after, mut acknowledged) = (0, 0);
        for _ in 0..MOST_PAGES {
            let Page { items, next, .. } = self
                .ask(&match listing {
                    Listing::Conversation(peer) => Action::History { after, peer, wait: false },
                    _ => Action::Inbox { after, peer: (), wait: false },
                })
                .await?;
            let lines = items.iter().map(|item| self.opened(&item.record, listing));
            for line in lines.collect::<Result<Vec<_>, _>>()? {
                self.store_new(&line).await?;
                if listing == Listing::Dismissal
                    || (listing == Listing::Inbox && line.text.is_some())
                {
                    self.ask::<serde_json::Value>(&Action::Ack { message: line.id }).await?;
                    acknowledged += 1;
                }
            }
            let Some(next) = next.filter(|next| *next > after) else { break };
            after = next;
        }
        Ok(acknowledged)
    }

    fn opened(&self, record: &Record, listing: Listing) -> Result<Line, Trouble> {
        let (peer, letter) = record.letter(&self.network, self.actor)?;
        let is_received = letter.to == self.actor;
        let belongs =
            if let Listing::Conversation(with) = listing { peer == with } else { is_received };
        require(belongs, "a message is of another conversation")?;
        let its_key =
            if is_received { letter.encrypted.sender_key } else { letter.encrypted.recipient_key };
        let text = self.require_pinned(peer, its_key)?;
        let text = text.and_then(|()| self.box_secret.open(self.actor, &record.message, &letter));
        let accepted =
            record.authorization.response.checkpoint.at.try_into().map(Timestamp::from_second);
        Ok(Line {
            at: accepted.ok().and_then(Result::ok).unwrap_or_default(),
            state: if text.is_ok() { Settlement::Done } else { Settlement::Failed },
            peer: Some(peer),
            cause: text.as_ref().err().map(|flaw| format!("it cannot be decrypted: {flaw}")),
            text: text.ok(),
            ..new_line(record.message.id, if is_received { Kind::Received } else { Kind::Sent })
        })
    }

    /// A sender chooses its message's id, so another's is kept under the sender too.
    async fn store_new(&self, line: &Line) -> Result<(), Fault> {
        let from = line.peer.filter(|_| line.kind == Kind::Received);
        let key = from.map_or(line.id, |from| hash(&[from, line.id]));
        if self.node.store.get(&LINES, &key.to_string())?.is_some() {
            return Ok(());
        }
        if let Some(from) = from {
            let entry = AuditEvent::MessageReceived.entry().with("id", Value::public(line.id));
            let entry =
                entry.with("from", Value::private(from.to_string())).status(line.state.as_str());
            self.node
                .log
                .append(Entry { result: line.text.as_ref().map(Value::private), ..entry })
                .await?;
        }
        let subject =
            line.text.as_ref().and_then(|it| it.lines().next()?.strip_prefix("Subject: "));
        let is_a_handoff =
            from.is_some() && subject.is_some_and(ngari_formats::handoff::is_subject);
        self.node.store.write(|batch| {
            if is_a_handoff {
                batch.put(
                    &HANDOFFS,
                    &key.to_string(),
                    &(key, line.text.clone().unwrap_or_default()),
                )?;
            }
            batch.put(&LINES, &key.to_string(), line)
        })
    }
}
