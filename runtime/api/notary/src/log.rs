//! Any service to the notary: write to the audit log.

use std::time::Duration;

use ngari_audit::{Checkpoint, Entry, Value};
use ngari_channel::{CallError, KIB, call_through_a_restart};
use ngari_events::AuditEvent;
use ngari_rate_limit::Tally;

ngari_channel::protocol! {
    peer "the audit log", limit 64 * KIB;
    /// Answers once the record is synced.
    fn append(entry: Entry) -> (), within 30;
    /// Signs all records so far. The caller chooses no byte of it.
    fn checkpoint() -> Checkpoint, within 120;
}

impl Client {
    /// For the outcome of something that has happened, and cannot be held back. It waits out a restart
    /// of the notary. If that ended between the sync and the answer, the record stands twice.
    pub async fn append_outcome(&self, entry: Entry) -> Result<(), CallError> {
        call_through_a_restart(Duration::from_secs(15), || self.append(entry.clone())).await
    }

    /// Writes one record for each cause. What cannot be logged now stays in the tally.
    pub async fn record_refusals(&self, tally: &Tally) {
        for (cause, count) in tally.take() {
            let entry =
                Entry { identity: cause.identity.clone(), ..AuditEvent::RequestsRefused.entry() };
            let entry = entry.with("count", Value::public(count)).detail(cause.why);
            if self.append(entry).await.is_err() {
                tally.add(cause, count);
            }
        }
    }

    pub async fn record_refusals_each_minute(&self, tally: &Tally) {
        loop {
            tokio::time::sleep(Duration::from_secs(60)).await;
            self.record_refusals(tally).await;
        }
    }
}
