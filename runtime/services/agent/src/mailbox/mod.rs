//! Fetches new mail into the vault's folder `mail`, as one `.eml` file for each mail.
//!
//! One background task does all the fetching. A question asks it for a check and waits only until
//! its own deadline, so a slow server cannot delay an answer.

mod check;
mod failures;
mod fetched;
mod status;

use std::sync::Arc;
use std::time::Duration;

use check::{Check, End};
use failures::Failures;
use ngari_agent_settings::Preferences;
use ngari_courier_api::accounts;
use ngari_notary_api::log;
use ngari_store::Store;

use crate::library::Library;
pub(crate) use fetched::record_fetched_mail;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use ngari_error::Fault;
use ngari_events::AuditEvent;
pub(crate) use status::MailStatus;
use tokio::sync::{Notify, watch};
use tokio::time::{Instant, sleep, timeout, timeout_at};

/// Where fetched mail lies in the vault.
pub(crate) const MAIL_FOLDER: &str = "mail";

/// Whether a file lies where fetched mail is filed: in the mail folder, in the folder of a month. The
/// owner may add a folder of their own that is called `mail` too.
pub(crate) fn is_fetched(path: &str) -> bool {
    let parts: Vec<&str> = path.split('/').collect();
    matches!(parts[..], [MAIL_FOLDER, month, _] if format!("{month}-01").parse::<jiff::civil::Date>().is_ok())
}
/// The end of the file name of the placeholder for a mail that is too large.
pub(crate) const TOO_LARGE: &str = ", too large to fetch";
const CHECK_INTERVAL: Duration = Duration::from_secs(300);
/// The pause after a check that left mail unfetched. It doubles after each check that fetches
/// nothing.
const FIRST_RETRY: Duration = Duration::from_secs(10);
/// The pause before listing again, in case a server renumbers its folder continually.
const RELISTING_DELAY: Duration = Duration::from_millis(200);
/// Setting up an account takes several settings, so a check starts only once none has changed for
/// this long.
const SETTLING_TIME: Duration = Duration::from_secs(5);

#[derive(Default)]
struct State {
    status: MailStatus,
    /// The owner's time zone, as of the last check.
    zone: Option<TimeZone>,
    /// How many checks have been asked for, and how many of those requests have been served. A
    /// check serves the requests that were made before it began.
    requested: u64,
    served: u64,
    /// The next check also tries the mail that has been set aside.
    retry_set_aside: bool,
}

/// Fetches the owner's mail into the library.
pub(crate) struct Mailbox {
    store: Arc<Store>,
    library: Arc<Library>,
    accounts: accounts::Client,
    preferences: Preferences,
    log: log::Client,
    state: watch::Sender<State>,
    /// Wakes the background task.
    wake: Notify,
}

impl Mailbox {
    pub(crate) fn new(
        store: Arc<Store>,
        library: Arc<Library>,
        accounts: accounts::Client,
        preferences: Preferences,
        log: log::Client,
    ) -> Self {
        Self {
            store,
            library,
            accounts,
            preferences,
            log,
            state: Default::default(),
            wake: Default::default(),
        }
    }

    pub(crate) fn status(&self) -> MailStatus {
        self.state.borrow().status.clone()
    }

    /// A warning for `ngari status`, if fetching has failed. Mail that is only queued causes none.
    pub(crate) fn warning(&self) -> Option<String> {
        let state = self.state.borrow();
        let has_trouble = state.status.fault.is_some() || !state.status.unfetched.is_empty();
        state.status.warning(state.zone.as_ref().unwrap_or(&TimeZone::UTC)).filter(|_| has_trouble)
    }

    fn update(&self, change: impl FnOnce(&mut MailStatus)) {
        self.state.send_modify(|state| change(&mut state.status));
    }

    /// Returns the request's number.
    fn request_check(&self) -> u64 {
        self.state.send_modify(|state| state.requested += 1);
        self.wake.notify_one();
        self.state.borrow().requested
    }

    /// Requests a check. Returns the status once it has finished, or at the deadline.
    pub(crate) async fn check_until(&self, deadline: Instant) -> MailStatus {
        let request = self.request_check();
        let mut states = self.state.subscribe();
        let is_served = states.wait_for(|state| state.served >= request);
        let is_overdue = timeout_at(deadline, is_served).await.is_err();
        MailStatus { is_overdue, ..self.status() }
    }

    /// Like `check_until`, unless a complete check has finished within `max_age`.
    pub(crate) async fn check_if_older(&self, max_age: Duration, deadline: Instant) -> MailStatus {
        let status = self.status();
        let age = status.checked_at.map(|at| Timestamp::now().duration_since(at).unsigned_abs());
        if status.is_complete() && age.is_some_and(|age| age < max_age) {
            return status;
        }
        self.check_until(deadline).await
    }

    pub(crate) fn retry_set_aside(&self) {
        self.state.send_modify(|state| state.retry_set_aside = true);
    }

    pub(crate) async fn fetch_mail_forever(self: Arc<Self>) {
        let mut failures = Failures::default();
        let mut pause_after_failure = FIRST_RETRY;
        loop {
            let zone = self.preferences.zone().await.ok();
            let mut request = 0;
            self.state.send_modify(|state| {
                state.zone = zone;
                request = state.requested;
                if std::mem::take(&mut state.retry_set_aside) {
                    failures.reset_crash_counts();
                }
            });
            let mut check = Check::new(&self, &mut failures);
            match check.run().await {
                Ok(End::Finished) => {}
                Ok(End::ListAgain) => {
                    sleep(RELISTING_DELAY).await;
                    continue;
                }
                Err(fault) => self.note_mail_fault(Some(fault)).await,
            }
            self.state.send_modify(|state| state.served = request);

            let is_complete = self.status().is_complete();
            if is_complete || check.has_fetched() {
                pause_after_failure = FIRST_RETRY;
            }
            let pause = if is_complete { CHECK_INTERVAL } else { pause_after_failure };
            pause_after_failure = (pause_after_failure * 2).min(CHECK_INTERVAL);
            self.wait_for_request(request, pause).await;
        }
    }

    /// Waits until a request later than `last_served` is made, or `at_most` has passed.
    async fn wait_for_request(&self, last_served: u64, at_most: Duration) {
        let due = Instant::now() + at_most;
        while self.state.borrow().requested == last_served {
            if timeout_at(due, self.wake.notified()).await.is_err() {
                return;
            }
        }
    }

    /// Records the outcome of a check, and logs when the account stops or starts working.
    async fn note_mail_fault(&self, fault: Option<Fault>) {
        let change = (self.status().fault.is_some(), fault.is_some());
        self.update(|status| status.fault = fault);
        let event = match change {
            (false, true) => AuditEvent::MailDisconnected,
            (true, false) => AuditEvent::MailReconnected,
            _ => return,
        };
        if let Err(error) = self.log.append(event.entry()).await {
            tracing::error!("{error}");
        }
    }

    /// Starts a check whenever the owner has set up or changed the account.
    pub(crate) async fn follow_mail_settings_forever(self: Arc<Self>) {
        loop {
            match self.accounts.wait_for_mail_settings().await {
                Ok(true) => {
                    let next_change =
                        || timeout(SETTLING_TIME, self.accounts.wait_for_mail_settings());
                    while let Ok(Ok(true)) = next_change().await {}
                    self.request_check();
                }
                Ok(false) => {}
                Err(_) => sleep(SETTLING_TIME).await,
            }
        }
    }
}
