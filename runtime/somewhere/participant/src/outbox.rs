//! What has been signed and whose outcome is not known. It is sent again, byte for byte, until it is.

use std::time::Duration;

use jiff::Timestamp;
use ngari_audit::{Entry, Hash, Value};
use ngari_channel::Fault;
use ngari_messages::somewhere::{Fate, Kind, Line};
use ngari_somewhere::mail::Message;
use ngari_somewhere::{Id, Signed, Transaction};
use ngari_store::Table;
use serde::{Deserialize, Serialize};

use crate::gateway::Trouble;
use crate::{LINES, Member, Participant};

const OUTBOX: Table<Unsettled> = Table::new("outbox");
/// Before the person who approved is told that the outcome is not known.
const BETWEEN_TRIES: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(1)];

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
}

/// The approval that has released a write or a message. Registering and claiming need none.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Released {
    pub(crate) approval: String,
    pub(crate) digest: Hash,
}

pub(crate) fn new_line(id: Id, kind: Kind) -> Line {
    let (peer, amount, text, cause, approval_id, receipt) = Default::default();
    let (at, state) = (Timestamp::now(), Fate::Unsettled);
    Line { id, at, kind, state, peer, amount, text, cause, approval_id, receipt }
}

impl Unsettled {
    pub(crate) fn entry(&self, event: &str) -> Entry {
        let (tool, approval) = (Some(self.line.kind.tool().into()), self.line.approval_id.clone());
        Entry {
            tool,
            approval,
            digest: self.released.as_ref().map(|it| it.digest),
            ..Entry::new(event)
        }
        .with("id", Value::public(self.line.id))
    }
}

impl Participant {
    pub(crate) fn has_unsettled(&self) -> Result<bool, Fault> {
        Ok(!self.store.all(&OUTBOX)?.is_empty())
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
        self.node.log.append(open.entry("send_started")).await?;
        self.node.store.write(|batch| {
            batch.put(&OUTBOX, &key, &open).and(batch.put(&LINES, &key, &open.line))
        })?;

        let mut line = self.settle(&open, true).await;
        for pause in BETWEEN_TRIES {
            if line.state == Fate::Unsettled {
                tokio::time::sleep(pause).await;
                line = self.settle(&open, false).await;
            }
        }
        self.node.stirred.notify_one();
        Ok(line)
    }

    async fn settle(&self, open: &Unsettled, is_the_first_try: bool) -> Line {
        let outcome = match &open.bytes {
            Bytes::Write(transaction) => self.settle_write(open, transaction).await,
            Bytes::Message(message) => match self.deliver(message).await {
                // After a try that went unanswered, a refusal does not say that none has arrived.
                Err(refused @ Trouble::Refused(_)) if is_the_first_try => Ok(Line {
                    state: Fate::Failed,
                    cause: Some(Fault::from(refused).message),
                    ..open.line.clone()
                }),
                other => other.map(|()| Line { state: Fate::Done, ..open.line.clone() }),
            },
        };
        let line = outcome.unwrap_or_else(|trouble| Line {
            cause: Some(Fault::from(trouble).message),
            ..open.line.clone()
        });
        self.note(open, &line).await.unwrap_or_else(|fault| tracing::error!("{fault}"));
        line
    }

    /// If this fails, the next try finds the same outcome.
    async fn note(&self, open: &Unsettled, line: &Line) -> Result<(), Fault> {
        let (key, is_settled) = (line.id.to_string(), line.state != Fate::Unsettled);
        if is_settled {
            self.node.log.append(open.entry("send_finished").status(line.state.as_str())).await?;
        }
        self.node.store.write(|batch| {
            batch.put(&LINES, &key, line)?;
            if is_settled { batch.remove(&OUTBOX, &key) } else { Ok(()) }
        })
    }

    /// Tries each once more, the oldest first, and gives those that are still unsettled.
    pub(crate) async fn settle_all(&self) -> Result<Vec<Line>, Fault> {
        let (mut all, mut left) = (self.node.store.all(&OUTBOX)?, Vec::new());
        all.sort_by_key(|(_, open)| open.line.at);
        for (_, open) in all {
            left.extend(
                Some(self.settle(&open, false).await).filter(|it| it.state == Fate::Unsettled),
            );
        }
        Ok(left)
    }
}
