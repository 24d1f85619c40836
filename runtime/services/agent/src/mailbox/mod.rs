//! Fetches new mail, received, archived and sent, into the vault's folder `mail`, as one `.eml` file for each mail.
//!
//! One background task does all the fetching. A question asks it for a check and waits only until
//! its own deadline, so a slow server cannot delay an answer.

mod check;
mod failures;
mod fetched;
mod paths;
mod status;

use std::sync::Arc;
use std::time::Duration;

use check::{Check, End};
use failures::Failures;
use ngari_agent_settings::Preferences;
use ngari_courier_api::accounts;
use ngari_courier_api::mailbox::FolderRole;
use ngari_notary_api::log;
use ngari_store::Store;

use crate::library::Library;
pub(crate) use fetched::record_fetched_mail;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use ngari_error::Fault;
use ngari_events::AuditEvent;
pub(crate) use paths::{
    MAIL_FOLDER, arrival_of, is_archived, is_fetched, is_from_sent_folder, is_sent,
};
pub(crate) use status::MailStatus;
use tokio::sync::{Notify, watch};
use tokio::time::{Instant, sleep, timeout, timeout_at};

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
/// How long a question waits for the other folders, once the inbox has been checked.
const WAIT_FOR_OTHER_FOLDERS: Duration = Duration::from_millis(500);

#[derive(Default)]
struct State {
    status: MailStatus,
    archive: MailStatus,
    sent: MailStatus,
    /// The owner's time zone, as of the last check.
    zone: Option<TimeZone>,
    /// How many checks have been asked for, how many had been when the last check began, and how
    /// many of those requests have been served. A check serves those made before it began.
    requested: u64,
    begun: u64,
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
    known_uids: Arc<fetched::KnownUids>,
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
            known_uids: Default::default(),
        }
    }

    /// Of the mail that the owner has received, in the inbox and in the archive.
    pub(crate) fn status(&self) -> MailStatus {
        let state = self.state.borrow();
        state.status.clone().with_archive(&state.archive)
    }

    pub(crate) fn status_of(&self, role: FolderRole) -> MailStatus {
        let state = self.state.borrow();
        match role {
            FolderRole::Inbox => state.status.clone(),
            FolderRole::Archive => state.archive.clone(),
            FolderRole::Sent => state.sent.clone(),
        }
    }

    /// A warning for `ngari status`, if fetching has failed. Mail that is only queued causes none.
    pub(crate) fn warning(&self) -> Option<String> {
        let status = self.status();
        let zone = self.state.borrow().zone.clone().unwrap_or(TimeZone::UTC);
        status.warning(&zone).filter(|_| status.has_trouble())
    }

    fn update(&self, role: FolderRole, change: impl FnOnce(&mut MailStatus)) {
        self.state.send_modify(|state| match role {
            FolderRole::Inbox => change(&mut state.status),
            FolderRole::Archive => change(&mut state.archive),
            FolderRole::Sent => change(&mut state.sent),
        });
    }

    /// Whether a request has come since the check that is under way began.
    fn is_check_wanted(&self) -> bool {
        let state = self.state.borrow();
        state.requested > state.begun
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
        let [mut failures, mut archive_failures, mut sent_failures] =
            [(); 3].map(|()| Failures::default());
        let mut pause_after_failure = FIRST_RETRY;
        loop {
            let zone = self.preferences.zone().await.ok();
            let mut request = 0;
            self.state.send_modify(|state| {
                state.zone = zone;
                request = state.requested;
                state.begun = request;
                if std::mem::take(&mut state.retry_set_aside) {
                    failures.reset_crash_counts();
                    archive_failures.reset_crash_counts();
                    sent_failures.reset_crash_counts();
                }
            });
            let mut check = Check::new(&self, FolderRole::Inbox, &mut failures);
            let end = match check.run().await {
                Ok(End::Finished) => {
                    self.check_other_folders(&mut archive_failures, &mut sent_failures, request)
                        .await
                }
                Ok(End::ListAgain) => End::ListAgain,
                Err(fault) => {
                    self.note_mail_fault(FolderRole::Inbox, Some(fault)).await;
                    self.state.send_modify(|state| state.served = request);
                    End::Finished
                }
            };
            // A failure does not matter, because the next listing closes the connection anyway.
            let _ = self.accounts.close_mailbox().await;
            if matches!(end, End::ListAgain) {
                sleep(RELISTING_DELAY).await;
                continue;
            }

            let is_complete = self.status().is_complete();
            if is_complete || check.has_fetched() {
                pause_after_failure = FIRST_RETRY;
            }
            let pause = if is_complete { CHECK_INTERVAL } else { pause_after_failure };
            pause_after_failure = (pause_after_failure * 2).min(CHECK_INTERVAL);
            self.wait_for_request(request, pause).await;
        }
    }

    /// Checks the archive and then the sent folder. It serves `request` when both are done, or sooner
    /// if that takes long, since new mail seldom appears in them.
    async fn check_other_folders(
        &self,
        archive_failures: &mut Failures,
        sent_failures: &mut Failures,
        request: u64,
    ) -> End {
        let serve = |is_overdue| {
            self.state
                .send_modify(|state| (state.served, state.sent.is_overdue) = (request, is_overdue));
        };
        // Until the archive has been read once, an answer could lack any amount of its mail.
        let is_archive_new = self.status_of(FolderRole::Archive).checked_at.is_none();
        if is_archive_new
            && let End::ListAgain = self.check_folder(FolderRole::Archive, archive_failures).await
        {
            return End::ListAgain;
        }
        let mut running = std::pin::pin!(async {
            if !is_archive_new
                && let End::ListAgain =
                    self.check_folder(FolderRole::Archive, archive_failures).await
            {
                return End::ListAgain;
            }
            self.check_folder(FolderRole::Sent, sent_failures).await
        });
        let end = match timeout(WAIT_FOR_OTHER_FOLDERS, &mut running).await {
            Ok(end) => end,
            Err(_) => {
                serve(true);
                running.await
            }
        };
        serve(false);
        end
    }

    /// For a folder other than the inbox, whose failure is no failure of the account.
    async fn check_folder(&self, role: FolderRole, failures: &mut Failures) -> End {
        match Check::new(self, role, failures).run().await {
            Ok(end) => end,
            Err(fault) => {
                self.note_mail_fault(role, Some(fault)).await;
                End::Finished
            }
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
    async fn note_mail_fault(&self, role: FolderRole, fault: Option<Fault>) {
        let change = (role, self.status().fault.is_some(), fault.is_some());
        self.update(role, |status| status.fault = fault);
        let event = match change {
            (FolderRole::Inbox, false, true) => AuditEvent::MailDisconnected,
            (FolderRole::Inbox, true, false) => AuditEvent::MailReconnected,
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
