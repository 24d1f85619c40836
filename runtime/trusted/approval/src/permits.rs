//! Which browsers a person has confirmed as the owner's, and the one-time permits that they hold.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use jiff::{SignedDuration, Timestamp};
use ngari_approval_api::actions::Permission;
use ngari_approval_api::console_requests::{LOGIN_DAYS, Login};
use ngari_error::Fault;
use ngari_store::{Store, Table};

use crate::errors::ProofError;

/// When each login was confirmed.
const CONFIRMED: Table<Timestamp> = Table::new("backed logins");
const LOGIN_LIFETIME: SignedDuration = SignedDuration::from_hours(24 * LOGIN_DAYS);
pub(crate) const PERMIT_MINUTES: u64 = 15;

pub(crate) struct Permits {
    store: Arc<Store>,
    /// Each with the time at which it expires.
    given: Mutex<Vec<(Login, Permission, Instant)>>,
}

impl Permits {
    pub(crate) fn new(store: Arc<Store>) -> Self {
        Self { store, given: Mutex::default() }
    }

    pub(crate) fn give(&self, login: Login, permission: Permission) {
        let end = Instant::now() + Duration::from_mins(PERMIT_MINUTES);
        self.given.lock().unwrap_or_else(PoisonError::into_inner).push((login, permission, end));
    }

    pub(crate) fn spend(&self, login: Login, permission: Permission) -> Result<(), Fault> {
        let mut all = self.given.lock().unwrap_or_else(PoisonError::into_inner);
        all.retain(|(.., end)| Instant::now() < *end);
        let found = all.iter().position(|it| (it.0, it.1) == (login, permission));
        found.map(|index| _ = all.remove(index)).ok_or_else(|| ProofError::NotPermitted.into())
    }

    pub(crate) fn is_confirmed(&self, login: Login) -> Result<bool, Fault> {
        Ok(self.store.get(&CONFIRMED, &login.0.to_string())?.is_some())
    }

    pub(crate) fn confirm_login(&self, login: Login) -> Result<(), Fault> {
        if self.is_confirmed(login)? {
            return Ok(());
        }
        let (all, now) = (self.store.all(&CONFIRMED)?, Timestamp::now());
        let mut ended = all.iter().filter(|(_, since)| now.duration_since(*since) > LOGIN_LIFETIME);
        self.store.write(|batch| {
            ended.try_for_each(|(key, _)| batch.remove(&CONFIRMED, key))?;
            batch.put(&CONFIRMED, &login.0.to_string(), &now)
        })
    }
}
