//! Turns a draft into a finished mail. The agent chooses neither sender nor server, and writes no
//! markup.

use ngari_approval_api::proposals::Draft;
use ngari_error::Fault;
use ngari_mail::{Address, Mail, Route, Thread};
use ngari_rendering::{Block, File, one_line};

use crate::errors::DraftError;
use crate::settings::{Key, Settings};

const SUBJECT_CHARACTERS: usize = 300;
/// Of the text part. A person is asked to approve all of it.
const BODY_BYTES: usize = 256 << 10;
const ATTACHED_BYTES: usize = 10 << 20;
const MOST_REFERENCES: usize = 2;
const MOST_WARNINGS: usize = 10;
const WARNING_CHARACTERS: usize = 600;

pub(crate) fn finish_mail(settings: &Settings, draft: Draft) -> Result<Mail, Fault> {
    let route = settings.mail_server()?.map_or(Route::Maildir, Route::Smtp);
    let owner = settings.setting(Key::Email)?;

    let to = match draft.to.trim().eq_ignore_ascii_case("me") {
        true => owner.clone().ok_or(DraftError::NoOwnAddress)?,
        false => draft.to,
    };
    let from = match (settings.setting(Key::From)?.or(owner), &route) {
        (Some(from), _) => from,
        (None, Route::Maildir) => "ngari@localhost".into(),
        (None, Route::Smtp(_)) => return Err(DraftError::NoSender.into()),
    };

    let (subject, text) = (one_line(&draft.subject), draft.body.to_text());
    if subject.chars().count() > SUBJECT_CHARACTERS {
        return Err(DraftError::SubjectTooLong { limit: SUBJECT_CHARACTERS }.into());
    }
    if text.len() > BODY_BYTES {
        return Err(DraftError::TextTooLong { limit_kib: BODY_BYTES >> 10 }.into());
    }
    if subject.is_empty() && text.trim().is_empty() {
        return Err(DraftError::Empty.into());
    }
    let attached = |block: &Block| match block {
        Block::File(file) => Some(File::new(&one_line(&file.name), &file.bytes())),
        _ => None,
    };
    let attachments: Vec<File> = draft.body.blocks.iter().filter_map(attached).collect();
    if attachments.iter().map(|file| file.bytes().len()).sum::<usize>() > ATTACHED_BYTES {
        return Err(DraftError::AttachmentsTooLarge { limit_mib: ATTACHED_BYTES >> 20 }.into());
    }
    let (from, to) = (Address::parse(&from)?, Address::parse(&to)?);
    let html = draft.body.to_html();
    let thread = draft.thread.map(|Thread { answers, mut references }| {
        references.truncate(MOST_REFERENCES);
        Thread { answers: format!("{answers:.64}"), references }
    });
    let warnings = shown(&draft.warnings);
    Ok(Mail {
        from,
        to,
        subject,
        text,
        html,
        attachments,
        route,
        thread,
        warnings,
        claim: draft.claim,
    })
}

fn shown(warnings: &[String]) -> Vec<String> {
    let each = warnings.iter().take(MOST_WARNINGS);
    let mut shown =
        Vec::from_iter(each.map(|text| format!("{:.WARNING_CHARACTERS$}", one_line(text))));
    if let more @ 1.. = warnings.len() - shown.len() {
        shown.push(format!("There are {more} more warnings."));
    }
    shown
}
