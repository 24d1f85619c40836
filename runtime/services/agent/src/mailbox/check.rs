//! One check of a folder: list it, then fetch each listed mail that has not been fetched.
//!
//! Every check lists the whole window, and nothing counts as fetched before it is in the vault. So
//! a mail that fails is simply missing at the next check too, for as long as the server lists it.

use std::fs::File;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use ngari_audit::Hash;
use ngari_channel::CallError;
use ngari_courier_api::mailbox::{Fetched, FolderId, FolderRole, Listing};
use ngari_error::Fault;

use super::Mailbox;
use super::failures::Failures;
use super::fetched::FetchedMail;
use super::paths::path_of;
use super::status::MailStatus;
use crate::jobs::in_memory;
use crate::library::{NewFile, vault_path};

/// A long import lists the folder again after this time, so that new mail need not wait for it.
const LONGEST_CHECK: Duration = Duration::from_secs(60);
/// After this many failures in a row, the check stops, and the next check tries again.
const MAX_FAILURES_IN_A_ROW: usize = 20;

pub(super) enum End {
    Finished,
    /// The listing is out of date, so the check must start again.
    ListAgain,
}

pub(super) struct Check<'a> {
    mailbox: &'a Mailbox,
    role: FolderRole,
    failures: &'a mut Failures,
    has_fetched: bool,
}

impl<'a> Check<'a> {
    pub(super) fn new(mailbox: &'a Mailbox, role: FolderRole, failures: &'a mut Failures) -> Self {
        Self { mailbox, role, failures, has_fetched: false }
    }

    pub(super) fn has_fetched(&self) -> bool {
        self.has_fetched
    }

    pub(super) async fn run(&mut self) -> Result<End, Fault> {
        let (mailbox, role) = (self.mailbox, self.role);
        let fetched = FetchedMail::new(mailbox.store.clone(), role);
        let earlier = fetched.progress()?;
        let checked_at = earlier.as_ref().and_then(|progress| progress.checked_at);
        mailbox.update(role, |status| status.checked_at = status.checked_at.or(checked_at));

        let began = Timestamp::now();
        let (window, uids) =
            match mailbox.accounts.list_mail(role, earlier.map(|it| it.window)).await? {
                Listing::Listed { window, uids } => (window, uids),
                Listing::Outdated => return Ok(End::ListAgain),
                Listing::NoFolder => {
                    mailbox.update(role, |status| *status = MailStatus::default());
                    return Ok(End::Finished);
                }
            };
        let missing = fetched.missing_of(window.clone(), uids, mailbox.known_uids.clone()).await?;
        self.failures.keep_only(&window.folder, &missing);
        let checked_at = fetched.progress()?.and_then(|progress| progress.checked_at);
        mailbox.update(role, |status| {
            status.since = Some(window.since);
            status.checked_at = checked_at;
            status.unfetched = self.failures.named();
            status.waiting = missing.len() - status.unfetched.len();
        });
        mailbox.note_mail_fault(role, None).await;

        let end = self.fetch_all(&fetched, &window.folder, missing).await;
        if matches!(end, Ok(End::Finished)) && mailbox.status_of(role).waiting == 0 {
            fetched.note_checked(began)?;
            mailbox.update(role, |status| status.checked_at = Some(began));
        }
        end
    }

    async fn fetch_all(
        &mut self,
        fetched: &FetchedMail,
        folder: &FolderId,
        missing: Vec<u32>,
    ) -> Result<End, Fault> {
        let began = Instant::now();
        let mut failures_in_a_row = 0;
        for uid in self.failures.in_order_of_trying(missing) {
            if self.has_fetched && began.elapsed() > LONGEST_CHECK {
                return Ok(End::ListAgain);
            }
            // A question must not wait for its new mail until all of another folder is there.
            if self.has_fetched && self.role != FolderRole::Inbox && self.mailbox.is_check_wanted()
            {
                return Ok(End::ListAgain);
            }
            let is_first_try = !self.failures.has(uid);
            match self.mailbox.accounts.fetch_mail(self.role, folder.clone(), uid).await {
                Ok(Fetched::Whole { received, content, fingerprint, sender }) => {
                    let content = content.0.into();
                    let mail = Arrival { uid, received, ending: ".eml", content, sender };
                    self.store(fetched, folder, mail, Some(fingerprint)).await?;
                }
                Ok(Fetched::TooLarge { received, bytes }) => {
                    // A placeholder takes the mail's place. It is reported as unreadable until the
                    // owner removes it.
                    let words = format!("A mail of {bytes} bytes came at {received}.\n");
                    let content = in_memory(words.as_bytes())?;
                    let mail =
                        Arrival { uid, received, ending: super::TOO_LARGE, content, sender: None };
                    self.store(fetched, folder, mail, None).await?;
                }
                Ok(Fetched::Withheld { received, cause }) => {
                    self.failures.add(uid, received, cause, false);
                }
                Ok(Fetched::Outdated) => return Ok(End::ListAgain),
                Err(CallError::Lost(_)) => {
                    self.failures.add(
                        uid,
                        None,
                        "the courier stopped while fetching it".into(),
                        true,
                    );
                }
                Err(error) => return Err(error.into()),
            }
            self.mailbox.update(self.role, |status| {
                status.waiting -= usize::from(is_first_try);
                status.unfetched = self.failures.named();
            });
            let has_failed = self.failures.has(uid);
            failures_in_a_row = if has_failed { failures_in_a_row + 1 } else { 0 };
            if failures_in_a_row == MAX_FAILURES_IN_A_ROW {
                break;
            }
        }
        Ok(End::Finished)
    }

    /// Adds a mail to the vault, and then records it as fetched. After a crash between the two, the
    /// mail is fetched again and recognised as a duplicate.
    async fn store(
        &mut self,
        fetched: &FetchedMail,
        folder: &FolderId,
        mail: Arrival,
        fingerprint: Option<Hash>,
    ) -> Result<(), Fault> {
        let zone = self.mailbox.preferences.zone().await?;
        let arrival = zone.to_datetime(mail.received);
        let is_archived = self.role == FolderRole::Archive;
        let is_own = is_archived && self.is_the_owner(mail.sender).await?;
        let path = vault_path(&path_of(self.role, is_own, arrival, mail.uid, mail.ending))?;
        let new_file = NewFile::new("mail", path, mail.content).await?;
        let digest = new_file.digest.clone();
        let sent = FetchedMail::new(self.mailbox.store.clone(), FolderRole::Sent);
        let has_come_before = fetched.has_come_before(folder, &digest, fingerprint)?
            || (is_archived && sent.has_come_before(folder, &digest, fingerprint)?);
        let filed = if has_come_before {
            None
        } else {
            Some(self.mailbox.library.file(new_file).await?.path)
        };
        let received = filed.filter(|_| self.role == FolderRole::Inbox);
        fetched.add(folder, mail.uid, digest, fingerprint, received).await?;
        self.failures.remove(mail.uid);
        self.has_fetched = true;
        Ok(())
    }

    async fn is_the_owner(&self, sender: Option<String>) -> Result<bool, Fault> {
        let own_addresses = self.mailbox.preferences.own_addresses().await?;
        Ok(sender.is_some_and(|it| own_addresses.iter().any(|own| own.eq_ignore_ascii_case(&it))))
    }
}

struct Arrival {
    uid: u32,
    received: Timestamp,
    /// The end of its file name, such as `.eml`.
    ending: &'static str,
    content: File,
    sender: Option<String>,
}
