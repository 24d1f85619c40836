//! What has been signed and whose outcome is not known. It is sent again, byte for byte, until it is.

use std::sync::atomic::Ordering;
use std::time::Duration;

use jiff::Timestamp;
use ngari_audit::{Entry, Hash, Value};
use ngari_error::Fault;
use ngari_events::AuditEvent;
use ngari_somewhere::links::Answer;
use ngari_somewhere::mail::Message;
use ngari_somewhere::market::Quote;
use ngari_somewhere::{Id, Signed, Transaction};
use ngari_somewhere_api::network::now;
use ngari_somewhere_api::{Kind, Line, Settlement};
use ngari_store::Table;
use serde::{Deserialize, Serialize};

use crate::gateway::Trouble;
use crate::{LINES, Member, Participant};

const OUTBOX: Table<Unsettled> = Table::new("outbox");
/// Before the person who approved is told that the outcome is not known.
const BETWEEN_TRIES: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(1)];
/// Of an invitation, in seconds.
const BETWEEN_POLLS: u64 = 5;

#[derive(Serialize, Deserialize)]
pub(crate) struct Unsettled {
    pub(crate) line: Line,
    bytes: Bytes,
    released: Option<Released>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Bytes {
    Write(Transaction),
    Message(Signed<Message>),
    Quote(Signed<Quote>),
    /// It goes to nobody but the owner.
    Warrant,
    Link(Answer),
}

/// The approval that has released a write or a message. Registering and claiming need none.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Released {
    pub(crate) approval: String,
    pub(crate) digest: Hash,
    /// Of an order.
    pub(crate) tool: Option<String>,
}

pub(crate) fn new_line(id: Id, kind: Kind) -> Line {
    let (peer, amount, text, cause, approval_id, receipt, object, signed) = Default::default();
    let (at, state) = (Timestamp::now(), Settlement::Unsettled);
    Line { id, at, kind, state, peer, amount, text, cause, approval_id, receipt, object, signed }
}

impl Unsettled {
    pub(crate) fn entry(&self, event: AuditEvent) -> Entry {
        let ordered = self.released.as_ref().and_then(|it| it.tool.clone());
        Entry {
            tool: ordered.or_else(|| Some(self.line.kind.tool().into())),
            approval: self.line.approval_id.clone(),
            digest: self.released.as_ref().map(|it| it.digest),
            ..event.entry()
        }
        .with("id", Value::public(self.line.id))
    }
}

impl Participant {
    pub(crate) fn is_in_the_outbox(&self, id: Id) -> Result<bool, Fault> {
        Ok(self.store.get(&OUTBOX, &id.to_string())?.is_some())
    }

    /// How many there are, and how many of them are links.
    pub(crate) fn unsettled(&self) -> Result<(usize, usize), Fault> {
        let all = self.store.all(&OUTBOX)?;
        Ok((all.len(), all.iter().filter(|it| matches!(it.1.bytes, Bytes::Link(_))).count()))
    }
}

impl Member<'_> {
    /// An error means that it was not saved, and so never sent.
    pub(crate) async fn dispatch(
        &self,
        line: Line,
        bytes: Bytes,
        released: Option<Released>,
    ) -> Result<Line, Fault> {
        let line = Line { approval_id: released.as_ref().map(|it| it.approval.clone()), ..line };
        let (key, open) = (line.id.to_string(), Unsettled { line, bytes, released });
        self.node.log.append(open.entry(AuditEvent::SendStarted)).await?;
        let saved = self.node.store.write(|batch| {
            batch.put(&OUTBOX, &key, &open).and(batch.put(&LINES, &key, &open.line))
        });
        if let Err(fault) = saved {
            let finished = open.entry(AuditEvent::SendFinished).status(Settlement::Failed.as_str());
            self.node
                .log
                .append_outcome(finished)
                .await
                .unwrap_or_else(|it| tracing::error!("{it}"));
            return Err(fault);
        }

        let mut line = self.settle(&open, true).await.0;
        for pause in BETWEEN_TRIES {
            if line.state == Settlement::Unsettled && !matches!(open.bytes, Bytes::Link(_)) {
                tokio::time::sleep(pause).await;
                line = self.settle(&open, false).await.0;
            }
        }
        self.node.stirred.notify_one();
        Ok(line)
    }

    /// With whether the gateway has refused it.
    async fn settle(&self, open: &Unsettled, is_the_first_try: bool) -> (Line, bool) {
        let outcome = match &open.bytes {
            Bytes::Write(transaction) => self.settle_write(open, transaction).await,
            Bytes::Quote(quote) => self.settle_quote(&open.line, quote).await,
            Bytes::Warrant => Ok(Line { state: Settlement::Done, ..open.line.clone() }),
            Bytes::Link(answer) => {
                self.node.asked_about_a_link.store(now(), Ordering::Relaxed);
                self.settle_link(&open.line, answer).await
            }
            Bytes::Message(message) => match self.deliver(message).await {
                // After a try that went unanswered, a refusal does not say that none has arrived.
                Err(refused @ Trouble::Refused(_)) if is_the_first_try => Ok(Line {
                    state: Settlement::Failed,
                    cause: Some(Fault::from(refused).message),
                    ..open.line.clone()
                }),
                other => other.map(|()| Line { state: Settlement::Done, ..open.line.clone() }),
            },
        };
        let is_refused = matches!(outcome, Err(Trouble::Refused(_)));
        let line = outcome.unwrap_or_else(|trouble| Line {
            cause: Some(Fault::from(trouble).message),
            ..open.line.clone()
        });
        self.note(open, &line).await.unwrap_or_else(|fault| tracing::error!("{fault}"));
        (line, is_refused)
    }

    /// If this fails, the next try finds the same outcome.
    async fn note(&self, open: &Unsettled, line: &Line) -> Result<(), Fault> {
        let (key, is_settled) = (line.id.to_string(), line.state != Settlement::Unsettled);
        if is_settled {
            self.node
                .log
                .append(open.entry(AuditEvent::SendFinished).status(line.state.as_str()))
                .await?;
        }
        self.node.store.write(|batch| {
            batch.put(&LINES, &key, line)?;
            if is_settled { batch.remove(&OUTBOX, &key) } else { Ok(()) }
        })
    }

    /// Tries each once more, the oldest first, and says whether a new write may be signed. One that
    /// the gateway refuses holds none up: the next takes its sequence number, so only one can count.
    pub(crate) async fn settle_all(&self) -> Result<bool, Fault> {
        let (mut all, mut has_no_write) = (self.node.store.all(&OUTBOX)?, true);
        let asked = self.node.asked_about_a_link.load(Ordering::Relaxed);
        all.retain(|it| {
            !matches!(it.1.bytes, Bytes::Link(_)) || now().abs_diff(asked) > BETWEEN_POLLS
        });
        all.sort_by_key(|(_, open)| open.line.at);
        for (_, open) in all {
            let (line, is_refused) = self.settle(&open, false).await;
            has_no_write &= line.state != Settlement::Unsettled
                || is_refused
                || !matches!(open.bytes, Bytes::Write(_));
        }
        Ok(has_no_write)
    }
}
