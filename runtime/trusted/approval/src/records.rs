//! What this service writes to the audit log, and how that stays true and bounded.

use std::time::Instant;

use ngari_approval_api::actions::Action;
use ngari_audit::{Entry, Value};
use ngari_error::Fault;
use ngari_somewhere_api::LedgerAction;

use crate::Approvals;
use crate::ticket::{Decider, Ticket};

/// `entry`, with what an outsider can later be shown of the action.
pub(crate) fn requested(entry: Entry, action: &Action) -> Entry {
    match action {
        Action::SendEmail(mail) => entry
            .with("to", Value::private(mail.to.as_str()))
            .with("subject", Value::private(&mail.subject))
            .with("body", Value::private(&mail.text)),
        Action::InstallUpdate(it) => entry.with("sha256", Value::public(it.sha256)),
        Action::SaveMemory(it) => entry.with("text", Value::private(&it.text)),
        Action::ChangeSetting(it) => entry.with("key", Value::public(&it.key)),
        Action::Delegate(it) => entry
            .with("to", Value::public(&it.peer.node_id))
            .with("request", Value::private(&it.text)),
        Action::Somewhere(LedgerAction::Join(it)) => entry.with("to", Value::public(&it.origin)),
        Action::Somewhere(LedgerAction::Message { to, text }) => {
            entry.with("to", Value::private(to.to_string())).with("text", Value::private(text))
        }
        Action::Somewhere(LedgerAction::Transfer { to, amount }) => {
            let entry = entry.with("to", Value::private(to.to_string()));
            entry.with("amount", Value::private(amount.to_string()))
        }
        Action::Somewhere(LedgerAction::Order(order)) => {
            entry.with("text", Value::private(order.in_full()))
        }
        Action::AddPeer(it) => entry.with("key", Value::public(it.key)),
        Action::AddGrant(it) => entry.with("grant", Value::public(&it.name)),
        Action::ChangeSettings(all) => {
            let keys = Vec::from_iter(all.iter().map(|it| it.key.as_str()));
            entry.with("key", Value::public(keys.join(",")))
        }
        Action::AddRoutine(it) => entry.with("request", Value::private(&it.text)),
        Action::Endorse(it) => entry.with("memory", Value::public(&it.memory)),
        Action::EmptyTrash(it) => entry.with("files", Value::public(it.files)),
        Action::Enrol(_) | Action::Permit(_) => entry,
    }
}

impl Approvals {
    /// No change is made before its record is synced. One that then fails gets a second record.
    pub(crate) async fn logged<T>(
        &self,
        entry: Entry,
        change: impl AsyncFnOnce() -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let failure = Entry { approval: entry.approval.clone(), ..Entry::new("change_failed") };
        let failure = failure.with("of", Value::public(&entry.event));
        self.log.append(entry).await?;
        let outcome = change().await;
        if outcome.is_err() {
            // The caller hears of the first fault, which is likely this one's cause too.
            let _ = self.log.append(failure).await;
        }
        outcome
    }

    /// Only so many are logged, so that a browser cannot fill the log.
    pub(crate) async fn note_attempt(&self, entry: Entry) -> Result<(), Fault> {
        if self.logged_attempts.lock().await.ask(Instant::now(), true).is_ok() {
            self.log.append(entry).await?;
        }
        Ok(())
    }

    pub(crate) async fn note_refused_proof(
        &self,
        identity: &str,
        approval: Option<&str>,
        fault: &Fault,
    ) -> Result<(), Fault> {
        let entry = Entry::new("proof_refused").by(identity).detail(&fault.message);
        self.note_attempt(Entry { approval: approval.map(String::from), ..entry }).await
    }

    pub(crate) async fn refuse(
        &self,
        ticket: Option<&Ticket>,
        by: Decider,
        why: &str,
    ) -> Result<(), Fault> {
        let mut entry = Entry::new("decision_refused").detail(why);
        entry.approval = ticket.map(|ticket| ticket.id.clone());
        match by {
            Decider::Browser(login) => self.note_attempt(entry.by(login.identity())).await,
            Decider::Owner(_) => Ok(self.log.append(entry.by("owner")).await?),
        }
    }
}
