//! Sends checkpoints out of the box, on the owner's schedule.
//!
//! These need no approval, since the owner has ordered them by a setting. The mail goes to one
//! address, and holds nothing that a model chose.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use ngari_approval_api::actions::Action;
use ngari_approval_api::proposals::Draft;
use ngari_approvals::{Delivery, Frozen};
use ngari_audit::Entry;
use ngari_courier_api::release;
use ngari_error::Fault;
use ngari_events::AuditEvent;
use ngari_notary_api::log;
use ngari_rendering::Document;
use ngari_store::{Store, Table};
use ngari_supervisor_api::checkpoint_copies;
use serde::{Deserialize, Serialize};
use tokio::sync::RwLock;

use crate::errors::WitnessError;
use crate::mail::finish_mail;
use crate::settings::{Key, Settings};
use crate::updates::Updates;

const ATTEMPTS: Table<Attempt> = Table::new("checkpoints");
const AFTER_A_FAILURE: SignedDuration = SignedDuration::from_mins(15);
const BETWEEN_LOOKS: Duration = Duration::from_secs(30);

#[derive(Serialize, Deserialize)]
struct Attempt {
    destination: String,
    time: Timestamp,
    failure: Option<Fault>,
    /// The mail may have been delivered despite the failure, so it is not tried again early.
    #[serde(default)]
    may_have_arrived: bool,
}

impl Attempt {
    fn is_due(&self, now: Timestamp, every: SignedDuration) -> bool {
        let is_missing = self.failure.is_some() && !self.may_have_arrived;
        let wait = if is_missing { every.min(AFTER_A_FAILURE) } else { every };
        // The absolute value, so that a clock that was set back does not lengthen the wait.
        now.duration_since(self.time).abs() >= wait
    }
}

pub(crate) struct Witnesses {
    pub(crate) store: Arc<Store>,
    pub(crate) settings: Settings,
    pub(crate) updates: Updates,
    pub(crate) log: log::Client,
    pub(crate) checkpoint_copies: checkpoint_copies::Client,
    pub(crate) courier: release::Client,
    /// Held for reading while a mail is sent, so that shutting down waits for it.
    pub(crate) delivering: Arc<RwLock<()>>,
    /// A sentence for each destination whose last attempt failed.
    pub(crate) failures: Mutex<Vec<String>>,
}

impl Witnesses {
    pub(crate) fn warnings(&self) -> Vec<String> {
        self.failures.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(crate) async fn send_checkpoints_forever(self: Arc<Self>) {
        loop {
            let mut failures = Vec::new();
            for key in [Key::CheckpointFolder, Key::CheckpointMail] {
                let failure = self.send_if_due(key).await.err();
                failures
                    .extend(failure.map(|fault| format!("{} does not work: {fault}", key.name())));
            }
            *self.failures.lock().unwrap_or_else(PoisonError::into_inner) = failures;
            let every =
                self.settings.period(Key::CheckpointEvery).map(|every| every.unsigned_abs());
            let pause = every.unwrap_or(BETWEEN_LOOKS).min(BETWEEN_LOOKS);
            let _ = tokio::time::timeout(pause, self.settings.changed.notified()).await;
        }
    }

    /// The error is that of the last attempt, whenever it was made.
    async fn send_if_due(&self, key: Key) -> Result<(), Fault> {
        let Some(destination) = self.settings.setting(key)? else { return Ok(()) };
        if key == Key::CheckpointMail && self.settings.came_out_of_a_backup(key)? {
            return Err(WitnessError::Restored.into());
        }
        self.updates.refuse_on_trial().await?;
        let (time, every) = (Timestamp::now(), self.settings.period(Key::CheckpointEvery)?);
        let last = self.store.get(&ATTEMPTS, key.name())?;
        if let Some(last) =
            last.filter(|it| it.destination == destination && !it.is_due(time, every))
        {
            return last.failure.map_or(Ok(()), Err);
        }
        // Stored first, so that a crash or a full disk cannot make it send over and over.
        let unfinished = WitnessError::Interrupted.into();
        let mut attempt =
            Attempt { destination, time, failure: Some(unfinished), may_have_arrived: false };
        self.store.put(&ATTEMPTS, key.name(), &attempt)?;
        attempt.failure = match key {
            Key::CheckpointMail => match self.mail_checkpoint(&attempt.destination).await {
                Ok(Delivery::Done(_) | Delivery::Returned(_)) => None,
                Ok(Delivery::Failed(fault)) | Err(fault) => Some(fault),
                Ok(Delivery::Unknown(fault)) => {
                    attempt.may_have_arrived = true;
                    Some(fault)
                }
            },
            _ => self.copy_checkpoint(&attempt.destination).await.err(),
        };
        self.store.put(&ATTEMPTS, key.name(), &attempt)?;
        attempt.failure.map_or(Ok(()), Err)
    }

    async fn copy_checkpoint(&self, folder: &str) -> Result<(), Fault> {
        self.log.append(AuditEvent::CheckpointCopyStarted.entry()).await?;
        let copied = self.checkpoint_copies.copy_checkpoint(folder.into()).await;
        let status = if copied.is_ok() { "done" } else { "failed" };
        self.log.append_outcome(AuditEvent::CheckpointCopyFinished.entry().status(status)).await?;
        Ok(copied?)
    }

    async fn mail_checkpoint(&self, to: &str) -> Result<Delivery, Fault> {
        if self.settings.mail_server()?.is_none() {
            return Err(WitnessError::NoMailServer.into());
        }
        let _delivering = self.delivering.read().await;
        let checkpoint = self.log.checkpoint().await?;
        let body = Document::paragraph(
            "This mail carries a signed checkpoint of the node's audit log, in its header. Keep it. \
             If the log is later cut or rewritten, this shows it: save the mail as a file, and run\n\n\
             ngari audit verify EXPORT --key KEY.pem --checkpoint MAIL.eml",
        );
        let subject = format!("Audit checkpoint of {}", checkpoint.origin);
        let draft = Draft { to: to.into(), subject, body, ..Draft::default() };
        let mut mail = finish_mail(&self.settings, draft)?;
        // The owner did not write it, so it does not belong among their sent mail.
        mail.copy_in = None;
        let frozen = Frozen::new(Action::SendEmail(mail))?;
        let (id, digest) = (ngari_random::new_id()?, frozen.digest());
        let entry = AuditEvent::CheckpointMailReleased.entry().by("schedule");
        self.log
            .append(Entry { approval: Some(id.clone()), digest: Some(digest), ..entry })
            .await?;
        Ok(self.courier.release(id, digest, frozen).await?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_mail_that_cannot_have_arrived_is_followed_early() {
        let (time, failure) = (Timestamp::UNIX_EPOCH, Some(Fault::from(WitnessError::Interrupted)));
        let is_due = |may_have_arrived| {
            let attempt = Attempt {
                destination: String::new(),
                time,
                failure: failure.clone(),
                may_have_arrived,
            };
            attempt.is_due(time + AFTER_A_FAILURE, SignedDuration::from_hours(24))
        };
        assert_eq!([false, true].map(is_due), [true, false]);
    }
}
