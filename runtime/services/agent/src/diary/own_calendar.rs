//! The node's own calendar, which takes new events while no account does.

use std::sync::{Arc, Mutex, PoisonError};

use ngari_calendar::Details;
use ngari_error::Fault;
use ngari_store::{Store, Table};
use serde::{Deserialize, Serialize};

use crate::errors::DiaryError;

/// By their UIDs.
const EVENTS: Table<Details> = Table::new("events");
const MAX_EVENTS: usize = 20_000;

/// An event as it was read and as it is to be. It is frozen in approvals.
#[derive(Serialize, Deserialize)]
pub(crate) struct OwnChange {
    pub(crate) uid: String,
    /// `None` for a new event.
    pub(crate) before: Option<Details>,
    /// `None` for a cancellation.
    pub(crate) after: Option<Details>,
    /// The owner's time zone, in which the times are shown.
    pub(crate) zone: String,
    pub(crate) warnings: Vec<String>,
}

pub(crate) struct OwnCalendar {
    store: Arc<Store>,
    /// Held from comparing an event until its change is stored.
    changing: Mutex<()>,
}

impl OwnCalendar {
    pub(crate) fn new(store: Arc<Store>) -> Self {
        Self { store, changing: Mutex::default() }
    }

    /// Each event with its UID.
    pub(super) fn all(&self) -> Result<Vec<(String, Details)>, Fault> {
        self.store.all(&EVENTS)
    }

    /// Makes the change, if the event is still as it was read, and returns the event's UID. To add
    /// an event that the calendar has already does nothing, and gives the UID of that one.
    pub(crate) fn apply(&self, change: &OwnChange) -> Result<String, Fault> {
        let _changing = self.changing.lock().unwrap_or_else(PoisonError::into_inner);
        if change.before.is_none() {
            let all = self.all()?;
            if let Some((uid, _)) = all.iter().find(|(_, it)| Some(it) == change.after.as_ref()) {
                return Ok(uid.clone());
            }
            if all.len() >= MAX_EVENTS {
                return Err(DiaryError::TooManyEvents { limit: MAX_EVENTS }.into());
            }
        }
        if self.store.get(&EVENTS, &change.uid)? != change.before {
            return Err(DiaryError::ChangedMeanwhile.into());
        }
        match &change.after {
            Some(details) => self.store.put(&EVENTS, &change.uid, details)?,
            None => self.store.remove(&EVENTS, &change.uid)?,
        }
        Ok(change.uid.clone())
    }
}
