//! Any service to supervisor: write to the audit log.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use ngari_audit::{Checkpoint, Entry, Value};

use crate::KIB;

ngari_channel::protocol! {
    peer "the audit log", limit 64 * KIB;
    /// Answers once the record is synced.
    fn append(entry: Entry) -> (), within 30;
    /// Signs all records so far. The caller chooses no byte of it.
    fn checkpoint() -> Checkpoint, within 120;
}

/// Refusals that are logged as counts, so that a stranger cannot fill the log.
#[derive(Default)]
pub struct Tally(Mutex<BTreeMap<(&'static str, Option<String>), u64>>);

impl Tally {
    /// `identity` is that of a grant, so there are only so many.
    pub fn count(&self, why: &'static str, identity: Option<String>) {
        self.add((why, identity), 1);
    }

    fn add(&self, key: (&'static str, Option<String>), count: u64) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default() += count;
    }

    /// One record for each cause. What cannot be logged now is kept.
    pub async fn flush(&self, log: &Client) {
        let counts = std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner));
        for ((why, identity), count) in counts {
            let entry = Entry { identity: identity.clone(), ..Entry::new("requests_refused") };
            if log.append(entry.with("count", Value::public(count)).detail(why)).await.is_err() {
                self.add((why, identity), count);
            }
        }
    }

    pub async fn flush_each_minute(&self, log: &Client) {
        loop {
            tokio::time::sleep(Duration::from_secs(60)).await;
            self.flush(log).await;
        }
    }
}
