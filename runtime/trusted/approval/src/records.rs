//! What this service writes to the audit log, and how that stays true and bounded.

use std::time::Instant;

use ngari_audit::{Entry, Value};
use ngari_error::Fault;
use ngari_events::AuditEvent;
use ngari_notary_api::log;
use ngari_rate_limit::Allowance;
use tokio::sync::Mutex;

use crate::ticket::{Decider, Ticket};

/// How many refused attempts of browsers are logged.
const ATTEMPTS_A_MINUTE: u32 = 30;

/// Writes this service's records to the audit log.
pub(crate) struct Recorder {
    log: log::Client,
    logged_attempts: Mutex<Allowance>,
}

impl Recorder {
    pub(crate) fn new(log: log::Client) -> Self {
        Self { log, logged_attempts: Mutex::new(Allowance::new(ATTEMPTS_A_MINUTE, Instant::now())) }
    }

    pub(crate) async fn append(&self, entry: Entry) -> Result<(), Fault> {
        Ok(self.log.append(entry).await?)
    }

    /// No change is made before its record is synced. One that then fails gets a second record.
    pub(crate) async fn logged<T>(
        &self,
        entry: Entry,
        change: impl AsyncFnOnce() -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let failure =
            Entry { approval: entry.approval.clone(), ..AuditEvent::ChangeFailed.entry() };
        let failure = failure.with("of", Value::public(&entry.event));
        self.log.append(entry).await?;
        let outcome = change().await;
        if outcome.is_err() {
            // If this fails too, it most likely has the same cause, which the caller is told.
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
        let entry = AuditEvent::ProofRefused.entry().by(identity).detail(&fault.message);
        self.note_attempt(Entry { approval: approval.map(String::from), ..entry }).await
    }

    pub(crate) async fn refuse(
        &self,
        ticket: Option<&Ticket>,
        by: Decider,
        why: &str,
    ) -> Result<(), Fault> {
        let mut entry = AuditEvent::DecisionRefused.entry().detail(why);
        entry.approval = ticket.map(|ticket| ticket.id.clone());
        match by {
            Decider::Browser(login) => self.note_attempt(entry.by(login.identity())).await,
            Decider::Owner(_) | Decider::OwnerOfSeveral(..) => {
                Ok(self.log.append(entry.by("owner")).await?)
            }
        }
    }
}
