//! Runs signed handoffs, which arrive as a file, a mail or a Somewhere message. Each runs at most
//! once, and its turn starts tainted.

mod inbox;
mod verifier;

use std::sync::Arc;

use jiff::Timestamp;
use ngari_agent_api::listings::{Received, Submitted};
use ngari_agent_api::requests::TurnState;
use ngari_approvals::peers::IDENTITY;
use ngari_audit::Value;
use ngari_channel::{Answer, Descriptor};
use ngari_events::AuditEvent;
use ngari_formats::handoff::Rejection;
use ngari_notary_api::log;
use ngari_store::{Store, Table};

use crate::conversation::Conversation;
use crate::turns::{TurnInput, Turns, stopped};

pub(crate) use inbox::{HandoffInbox, NEW_MAIL};
pub(crate) use verifier::Verifier;

/// Keyed by the id of the turn.
const RECEIVED: Table<Received> = Table::new("handoffs");
const MAX_RECEIVED: usize = 200;

/// Runs each handoff that is valid as a turn, and keeps a list of those that were received.
pub(crate) struct Handoffs {
    verifier: Verifier,
    turns: Arc<Turns>,
    store: Arc<Store>,
    log: log::Client,
}

impl Handoffs {
    pub(crate) fn new(
        verifier: Verifier,
        turns: Arc<Turns>,
        store: Arc<Store>,
        log: log::Client,
    ) -> Self {
        Self { verifier, turns, store, log }
    }

    /// Verifies a handoff, and runs it if it is valid. `path` is the mail's path, if it is in the
    /// vault.
    pub(crate) async fn take_handoff(
        &self,
        mail: Descriptor,
        path: Option<String>,
    ) -> Answer<Submitted> {
        let signed = self.verifier.check_signature(mail).await?;
        let sender = signed.as_ref().ok().map(|(sender, _)| sender.clone());
        let prompt = signed.as_ref().ok().map(|(_, handoff)| handoff.prompt.as_str().to_owned());
        let mut conversation = match &sender {
            Some(name) => Conversation::from_outside(
                format!("{IDENTITY}{name}"),
                format!("a handoff of {name}"),
            )?,
            None => Conversation::from_outside("handoff".into(), "a handoff".into())?,
        };
        let entry = conversation.entry(AuditEvent::HandoffReceived);
        let verdict = match signed {
            Ok((_, handoff)) => {
                self.verifier.spend_nonce(&handoff, entry).await?.map(|()| handoff.prompt)
            }
            Err(rejection) => {
                self.log.append(entry.status(rejection.reason())).await?;
                Err(rejection)
            }
        };
        let reason = verdict.as_ref().map_or_else(Rejection::reason, |_| "ok").into();
        let turn = match verdict {
            Ok(prompt) => {
                let request = Value::private(prompt.as_str());
                let started = conversation.entry(AuditEvent::TurnStarted).with("request", request);
                self.turns
                    .take_turn(&mut conversation, started, Ok(TurnInput::Words(prompt)))
                    .await?
            }
            Err(rejection) => {
                let fault = rejection.fault();
                stopped(&conversation, TurnState::Refused, fault)
            }
        };
        let submitted = Submitted { turn, reason, sender };
        let received = Received { at: Timestamp::now(), mail: path, prompt, submitted };
        if let Err(fault) = self.note_handoff(&received) {
            tracing::error!("{fault}");
        }
        Ok(received.submitted)
    }

    /// Adds to the list of received handoffs. When the list is full, refused ones are dropped
    /// first.
    fn note_handoff(&self, received: &Received) -> Answer<()> {
        let mut all = self.store.all(&RECEIVED)?;
        all.sort_by_key(|(_, it)| std::cmp::Reverse((it.submitted.reason == "ok", it.at)));
        self.store.write(|batch| {
            all.iter()
                .skip(MAX_RECEIVED - 1)
                .try_for_each(|(old, _)| batch.remove(&RECEIVED, old))?;
            batch.put(&RECEIVED, &received.submitted.turn.id, received)
        })
    }

    /// The latest first, each with the current state of its approvals.
    pub(crate) async fn list_handoffs(&self) -> Answer<Vec<Received>> {
        let mut all = self.store.values(&RECEIVED)?;
        all.sort_by_key(|it| std::cmp::Reverse(it.at));
        for received in &mut all {
            self.turns.refresh_turn(&mut received.submitted.turn).await?;
        }
        Ok(all)
    }
}
