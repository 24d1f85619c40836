//! Turns a draft into a finished mail. The agent chooses neither sender nor server, and writes no
//! markup.

use ngari_approval_api::proposals::Draft;
use ngari_error::Fault;
use ngari_mail::{Address, Addresses, MOST_RECIPIENTS, Mail, Route, Server, Thread, list_entries};
use ngari_rendering::{File, one_line};

use crate::actions::shown_warnings;
use crate::errors::DraftError;
use crate::settings::{Key, Settings};

const SUBJECT_CHARACTERS: usize = 300;
/// Of the text part. A person is asked to approve all of it.
const BODY_BYTES: usize = 256 << 10;
const ATTACHED_BYTES: usize = 10 << 20;
const MOST_REFERENCES: usize = 2;

pub(crate) fn finish_mail(settings: &Settings, draft: Draft) -> Result<Mail, Fault> {
    let (to, cc) = (recipients(settings, &draft.to)?, recipients(settings, &draft.cc)?);
    let Sending { from, route, copy_in } = Sending::of(settings)?;
    let files = draft.body.clone().take_files().into_iter().chain(draft.files);
    let attachments = files.map(|file| File::new(&one_line(&file.name), &file.bytes())).collect();
    let thread = draft.thread.map(|Thread { answers, mut references }| {
        references.truncate(MOST_REFERENCES);
        Thread { answers: format!("{answers:.64}"), references }
    });
    checked(Mail {
        from,
        to,
        cc,
        subject: one_line(&draft.subject),
        text: draft.body.to_text(),
        html: draft.body.to_html(),
        attachments,
        route,
        copy_in,
        thread,
        warnings: shown_warnings(&draft.warnings),
        claim: draft.claim,
    })
}

/// What the settings decide of a mail.
pub(super) struct Sending {
    pub(super) from: Address,
    pub(super) route: Route,
    pub(super) copy_in: Option<Server>,
}

impl Sending {
    pub(super) fn of(settings: &Settings) -> Result<Self, Fault> {
        let smtp = settings.mail_server()?;
        let from = match (settings.setting(Key::From)?.or(settings.setting(Key::Email)?), &smtp) {
            (Some(from), _) => Address::parse(&from)?,
            (None, None) => Address::parse("ngari@localhost")?,
            (None, Some(_)) => return Err(DraftError::NoSender.into()),
        };
        let copy_in = settings.mailbox_server()?;
        let copy_in =
            copy_in.filter(|imap| smtp.as_ref().is_some_and(|smtp| is_own(imap, smtp, &from)));
        Ok(Self { from, route: smtp.map_or(Route::Maildir, Route::Smtp), copy_in })
    }
}

/// Whether the mailbox that the node reads is the sender's. Otherwise it may be one that staff share,
/// where the owner's mail does not belong.
fn is_own(imap: &Server, smtp: &Server, from: &Address) -> bool {
    let local_part = from.as_str().split('@').next();
    let mut names = [smtp.user.as_deref(), Some(from.as_str()), local_part].into_iter().flatten();
    imap.user.as_ref().is_some_and(|user| names.any(|name| name.eq_ignore_ascii_case(user)))
}

pub(super) fn recipients(settings: &Settings, typed: &str) -> Result<Addresses, Fault> {
    let address = |entry: &str| match entry.eq_ignore_ascii_case("me") {
        true => Address::parse(&settings.setting(Key::Email)?.ok_or(DraftError::NoOwnAddress)?),
        false => Address::parse(entry),
    };
    let entries = list_entries(typed);
    if entries.len() > MOST_RECIPIENTS {
        return Err(DraftError::TooManyRecipients { limit: MOST_RECIPIENTS }.into());
    }
    entries.into_iter().map(address).collect()
}

/// Refuses a mail that is empty or past a limit. Nobody in `to` gets a copy as well.
pub(super) fn checked(mut mail: Mail) -> Result<Mail, Fault> {
    mail.cc = mail.cc.iter().filter(|address| !mail.to.contains(address)).cloned().collect();
    let attached: usize = mail.attachments.iter().map(|file| file.bytes().len()).sum();
    let error = if mail.to.is_empty() {
        DraftError::NoRecipient
    } else if mail.recipients().iter().count() > MOST_RECIPIENTS {
        DraftError::TooManyRecipients { limit: MOST_RECIPIENTS }
    } else if mail.subject.chars().count() > SUBJECT_CHARACTERS {
        DraftError::SubjectTooLong { limit: SUBJECT_CHARACTERS }
    } else if mail.text.len() > BODY_BYTES {
        DraftError::TextTooLong { limit_kib: BODY_BYTES >> 10 }
    } else if mail.subject.is_empty() && mail.text.trim().is_empty() {
        DraftError::Empty
    } else if attached > ATTACHED_BYTES {
        DraftError::AttachmentsTooLarge { limit_mib: ATTACHED_BYTES >> 20 }
    } else {
        return Ok(mail);
    };
    Err(error.into())
}
