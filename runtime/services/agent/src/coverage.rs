//! What an answer covers. Mail is fetched and files are read in the background, so a question waits
//! for them only briefly, and its answer then says what it may lack.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use ngari_error::Fault;
use ngari_rendering::counted;
use ngari_service::setbacks::Setback;
use serde::Serialize;
use tokio::time::Instant;

use crate::grants::FileScope;
use crate::library::{Library, Need};
use crate::mailbox::{MAIL_FOLDER, MailStatus, Mailbox};

/// How long a question waits for mail and for reading together.
pub(crate) const PATIENCE: Duration = Duration::from_millis(1800);
/// An import with more mails to go will not end while a question waits, so none does.
const LONG_IMPORT: usize = 1000;

/// What a question asks of the background work.
pub(crate) struct Question<'a> {
    pub(crate) file_scope: &'a FileScope,
    pub(crate) need: Need,
    /// How old the last check of mail may be, for there to be no new one.
    pub(crate) mail_max_age: Duration,
    pub(crate) deadline: Instant,
}

impl<'a> Question<'a> {
    /// One that is asked now, and wants the latest mail.
    pub(crate) fn new(file_scope: &'a FileScope, need: Need) -> Self {
        Self { file_scope, need, mail_max_age: Duration::ZERO, deadline: Instant::now() + PATIENCE }
    }
}

/// The fields by which a program learns what an answer covers.
#[derive(Serialize)]
pub(crate) struct Coverage {
    /// Why the answer may lack something.
    pub(crate) warning: Option<String>,
    /// Mail is being checked or files are being read, so the same question may soon find more.
    pub(crate) still_reading: bool,
    /// `None` if the caller sees no mail account, or if no check has finished.
    pub(crate) mail_checked_at: Option<Timestamp>,
    /// Says when mail was last checked, unless the warning does.
    #[serde(skip)]
    pub(crate) freshness: Option<String>,
}

impl Coverage {
    pub(crate) fn new(mail: &MailStatus, unread_files: usize, zone: &TimeZone) -> Self {
        let of_mail = mail.warning(zone);
        let freshness = mail.freshness(zone).filter(|_| of_mail.is_none());
        let still_reading = mail.is_being_fetched() || unread_files > 0;
        Self { warning: of_mail, still_reading, mail_checked_at: mail.checked_at, freshness }
            .and(unread_warning(unread_files))
    }

    /// With a further warning.
    pub(crate) fn and(self, warning: Option<String>) -> Self {
        let warnings = self.warning.into_iter().chain(warning);
        Self { warning: warnings.reduce(|one, other| format!("{one} {other}")), ..self }
    }
}

pub(crate) fn unread_warning(files: usize) -> Option<String> {
    let verb = if files == 1 { "has" } else { "have" };
    let files_word = counted(files, "file");
    (files > 0)
        .then(|| format!("{files_word} {verb} not been read yet, so this may be incomplete."))
}

/// Brings mail and readings up to date for a question, and says what may still be missing.
pub(crate) struct Freshness {
    library: Arc<Library>,
    mailbox: Arc<Mailbox>,
    /// The times at which a store has lost changes.
    setbacks: Vec<Setback>,
}

impl Freshness {
    pub(crate) fn new(
        library: Arc<Library>,
        mailbox: Arc<Mailbox>,
        setbacks: Vec<Setback>,
    ) -> Self {
        Self { library, mailbox, setbacks }
    }

    /// Has mail checked and new files read, and waits for that until the question's deadline.
    /// Returns how mail stands, which is no business of a caller who does not see it.
    pub(crate) async fn catch_up(&self, question: &Question<'_>) -> Result<MailStatus, Fault> {
        let Question { file_scope, need, mail_max_age, deadline } = *question;
        let is_importing = |mail: &MailStatus| mail.waiting > LONG_IMPORT && mail.fault.is_none();
        let check_mail = async {
            if file_scope.narrowed(MAIL_FOLDER) == FileScope::NoDocuments {
                return MailStatus::default();
            }
            let deadline =
                if is_importing(&self.mailbox.status()) { Instant::now() } else { deadline };
            let status = self.mailbox.check_if_older(mail_max_age, deadline).await;
            if file_scope.opens(MAIL_FOLDER) { status } else { status.without_details() }
        };
        let scan = async { self.library.scan().await.map(drop) };
        let (mail, scanned) = tokio::join!(check_mail, scan);
        scanned?;
        if !is_importing(&mail) {
            self.library.wait_for_reading(file_scope, need, deadline).await?;
        }
        Ok(mail)
    }

    /// For work that nobody is waiting for, and for a test of the account. It waits much longer.
    pub(crate) async fn catch_up_fully(&self) -> Result<MailStatus, Fault> {
        let deadline = Instant::now() + Duration::from_secs(60);
        let question =
            Question { deadline, ..Question::new(&FileScope::Everything, Need::Figures) };
        self.catch_up(&question).await
    }

    /// For every answer that gives totals, while they may differ from those before a setback.
    pub(crate) fn warning_for_figures(&self, file_scope: &FileScope) -> Option<String> {
        let recent = self.setbacks.iter().filter(|setback| setback.is_recent(Timestamp::now()));
        let warnings = Vec::from_iter(recent.filter_map(Setback::warning_for_figures));
        if *file_scope != FileScope::Everything && !warnings.is_empty() {
            // What was lost may concern files that the reader does not see.
            return Some(
                "The node has lost some data, so these figures may differ from earlier ones."
                    .into(),
            );
        }
        (!warnings.is_empty()).then(|| warnings.join(" "))
    }
}
