//! Takes signed handoffs, from a file, the mailbox or a message. Each runs at most once, and tainted.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use ngari_agent_api::listings::{Received, Submitted};
use ngari_agent_api::requests::TurnState;
use ngari_approvals::peers::{IDENTITY, OWN_NAME};
use ngari_audit::{Entry, Value};
use ngari_channel::{Answer, Descriptor};
use ngari_error::OrFault;
use ngari_events::AuditEvent;
use ngari_formats::handoff::{Handoff, Letter, Rejection};
use ngari_store::Table;
use ngari_supervisor_api::jobs::Job;
use tokio::sync::{Mutex, Notify};

use crate::conversation::Conversation;
use crate::library::{Need, vault_path};
use crate::turn::{Asked, stopped};
use crate::{Agent, aside};

/// By signer and nonce. They are kept for good, so no change of the clock can free one.
const SPENT: Table<Timestamp> = Table::new("nonces");
/// The mails in the vault that have a handoff's subject, and have not been judged.
const WAITING: Table<()> = Table::new("handoffs waiting");
/// The fetched mails that have not been looked at for a handoff's subject.
pub(crate) const NEW_MAIL: Table<()> = Table::new("mail to examine");
/// By turn.
const RECEIVED: Table<Received> = Table::new("handoffs");
const BETWEEN_LOOKS: std::time::Duration = std::time::Duration::from_secs(60);
const MOST_RECEIVED: usize = 200;
/// How far a sender's clock may be ahead.
const CLOCK_SLACK: SignedDuration = SignedDuration::from_hours(24);

#[derive(Default)]
pub(crate) struct Handoffs {
    /// Held from looking a nonce up until it is stored.
    spending: Mutex<()>,
    /// Held while those that wait are taken.
    taking: Mutex<()>,
    /// The library signals it too, when it has read a mail with a handoff's subject.
    pub(crate) arrived: Arc<Notify>,
}

impl Agent {
    /// With its sender's name.
    async fn signed(&self, mail: Descriptor) -> Answer<Result<(String, Handoff), Rejection>> {
        let letter =
            self.jobs.parse::<Result<Letter, String>>(Job::OpenLetter, mail).await?.flatten();
        let peers = self.approvals.peers().await?.into_iter().map(|peer| (peer.name, peer.key));
        let own = (OWN_NAME.to_owned(), self.results.public_key().await?);
        let (names, keys): (Vec<_>, Vec<_>) = peers.chain([own]).unzip();
        aside(move || {
            let handoff = letter.map_err(Rejection::Malformed)?.signed_by(&keys)?;
            let sender = names.into_iter().zip(keys).find(|it| it.1 == handoff.signer);
            Ok((sender.ok_or(Rejection::BadSignature)?.0, handoff))
        })
        .await
    }

    /// Logs the verdict, and spends the nonce if that is `ok`.
    async fn spend(&self, handoff: &Handoff, entry: Entry) -> Answer<Result<(), Rejection>> {
        let _spending = self.handoffs.spending.lock().await;
        let (key, now) = (format!("{} {}", handoff.signer, handoff.nonce), Timestamp::now());
        let is_after = |time: Timestamp| handoff.issued_at > time.as_duration().as_secs_f64();
        let is_spent = self.store.get(&SPENT, &key)?.is_some();
        let verdict = handoff.holds(Some(&self.node_id), now).and(match &self.epoch {
            _ if is_spent => Err(Rejection::Replay),
            _ if is_after(now + CLOCK_SLACK) => Err(Rejection::Early),
            Some(restore) if !is_after(restore.time) => Err(Rejection::BeforeRestore),
            _ => Ok(()),
        });
        let entry = entry
            .with("key", Value::public(handoff.signer))
            .with("nonce", Value::public(&handoff.nonce))
            .status(verdict.as_ref().map_or_else(Rejection::reason, |()| "ok"));
        self.log.append(entry).await?;
        if verdict.is_ok() {
            self.store.put(&SPENT, &key, &now)?;
        }
        Ok(verdict)
    }

    /// `path` is the mail's, if it is in the vault.
    pub(crate) async fn take_handoff(
        &self,
        mail: Descriptor,
        path: Option<String>,
    ) -> Answer<Submitted> {
        let signed = self.signed(mail).await?;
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
            Ok((_, handoff)) => self.spend(&handoff, entry).await?.map(|()| handoff.prompt),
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
                self.take_turn(&mut conversation, started, Ok(Asked::Words(prompt))).await?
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

    /// Those that were refused make room first.
    fn note_handoff(&self, received: &Received) -> Answer<()> {
        let mut all = self.store.all(&RECEIVED)?;
        all.sort_by_key(|(_, it)| std::cmp::Reverse((it.submitted.reason == "ok", it.at)));
        self.store.write(|batch| {
            all.iter()
                .skip(MOST_RECEIVED - 1)
                .try_for_each(|(old, _)| batch.remove(&RECEIVED, old))?;
            batch.put(&RECEIVED, &received.submitted.turn.id, received)
        })
    }

    /// With their approvals as they stand now.
    pub(crate) async fn list_handoffs(&self) -> Answer<Vec<Received>> {
        let mut all = self.store.values(&RECEIVED)?;
        all.sort_by_key(|it| std::cmp::Reverse(it.at));
        for received in &mut all {
            self.bring_turn_up_to_date(&mut received.submitted.turn).await?;
        }
        Ok(all)
    }

    /// Queues the handoffs among the new mails that have been read by now.
    async fn examine_new_mail(&self) -> Answer<()> {
        let store = self.store.clone();
        let new = aside(move || store.all(&NEW_MAIL)).await??;
        if new.is_empty() {
            return Ok(());
        }
        let catalog = self.library.catalog().await?;
        let mut examined = Vec::new();
        for (path, ()) in new {
            if !catalog.is_unread(&path, Need::Text) && catalog.failure(&path).is_none() {
                let is_handoff = catalog.current(&path, Need::Text).is_some_and(|it| it.is_handoff);
                examined.push((path, is_handoff));
            }
        }
        drop(catalog);
        let store = self.store.clone();
        let queue = move || {
            store.write(|batch| {
                for (path, is_handoff) in &examined {
                    if *is_handoff {
                        batch.put(&WAITING, path, &())?;
                    }
                    batch.remove(&NEW_MAIL, path)?;
                }
                Ok(())
            })
        };
        aside(queue).await?
    }

    pub(crate) async fn take_mailed_handoffs(&self) -> Answer<()> {
        let _taking = self.handoffs.taking.lock().await;
        self.examine_new_mail().await?;
        for (path, ()) in self.store.all(&WAITING)? {
            match self.vault.read(&vault_path(&path)?) {
                Err(error) if error.kind() == std::io::ErrorKind::NotFound => {}
                mail => {
                    let mail = Descriptor(mail.cannot(format!("open {path}"))?.into());
                    self.take_handoff(mail, Some(path.clone())).await?;
                }
            }
            self.store.remove(&WAITING, &path)?;
        }
        Ok(())
    }

    pub(crate) fn look_for_handoffs(&self) {
        self.handoffs.arrived.notify_one();
    }

    /// A Somewhere message holds one as a mail's file would.
    async fn take_messaged_handoffs(&self) -> Answer<()> {
        if self.approvals.has_joined().await? {
            for (message, text) in self.wallet.handoffs().await? {
                self.take_handoff(
                    Descriptor(crate::jobs::in_memory(text.as_bytes())?.into()),
                    None,
                )
                .await?;
                self.wallet.take(message).await?;
            }
        }
        Ok(())
    }

    pub(crate) async fn take_handoffs_forever(self: Arc<Self>) {
        loop {
            match self.take_mailed_handoffs().await.and(self.take_messaged_handoffs().await) {
                Ok(()) => {
                    _ = tokio::time::timeout(BETWEEN_LOOKS, self.handoffs.arrived.notified()).await
                }
                Err(fault) => {
                    tracing::error!("{fault}");
                    tokio::time::sleep(BETWEEN_LOOKS).await;
                }
            }
        }
    }
}
