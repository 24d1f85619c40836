//! Counts refusals, which are logged as counts so that a stranger cannot fill the log.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cause {
    pub why: &'static str,
    /// The grant that was refused, if the request had a valid one. So there are only so many.
    pub identity: Option<String>,
}

#[derive(Default)]
pub struct Tally(Mutex<BTreeMap<Cause, u64>>);

impl Tally {
    pub fn count(&self, why: &'static str, identity: Option<String>) {
        self.add(Cause { why, identity }, 1);
    }

    pub fn add(&self, cause: Cause, count: u64) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(cause).or_default() += count;
    }

    /// Gives the counts so far, and starts again from zero.
    pub fn take(&self) -> BTreeMap<Cause, u64> {
        std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
