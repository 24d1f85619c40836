//! Makes a new mail of one that was frozen before. The new one needs an approval of its own.

use ngari_approval_api::owner::MailEdit;
use ngari_error::Fault;
use ngari_mail::{Addresses, Mail, list_entries};
use ngari_rendering::{html_of_text, one_line, printable};

use super::drafts::{Sending, checked, recipients};
use crate::errors::DraftError;
use crate::settings::Settings;

const MAY_HAVE_ARRIVED: &str = "This mail may have arrived already, since an earlier try was not \
    confirmed. Ask its recipient before you send it again.";

const STALE_SUBJECT: &str = "Its subject still has words that you took out of the text.";

pub(crate) fn edited(settings: &Settings, old: &Mail, edit: MailEdit) -> Result<Mail, Fault> {
    let mut mail = with_present_settings(settings, old.clone())?;
    let mut entries = [&edit.to, &edit.cc].into_iter().flatten().flat_map(|it| list_entries(it));
    if let Some(name) = entries.find(|it| !it.contains('@') && !it.eq_ignore_ascii_case("me")) {
        return Err(DraftError::NameInAnEdit { name: one_line(name) }.into());
    }
    if let Some(to) = &edit.to {
        mail.to = recipients(settings, to)?;
    }
    if let Some(cc) = &edit.cc {
        mail.cc = recipients(settings, cc)?;
    }
    if let Some(subject) = edit.subject {
        mail.subject = one_line(&subject);
    }
    if let Some(body) = edit.body.filter(|body| printable(body).trim() != old.text.trim()) {
        mail.text = printable(body.trim_end());
    }
    for name in edit.detach.unwrap_or_default() {
        if mail.claim.is_some() {
            return Err(DraftError::AttachmentNeeded.into());
        }
        let index = mail.attachments.iter().position(|file| file.name == name);
        let index = index.ok_or_else(|| DraftError::NotAttached { name: one_line(&name) })?;
        let mention = mail.attachments.remove(index).mention();
        let others = mail.text.split("\n\n").filter(|paragraph| *paragraph != mention);
        mail.text = Vec::from_iter(others).join("\n\n");
    }
    if mail.text != old.text {
        mail.html = html_of_text(&mail.text);
    }

    // A subject that nobody gave is the start of the text.
    let has_the_subject = |text: &str| one_line(text).contains(mail.subject.trim_end_matches('…'));
    let was_stale = mail.warnings.iter().any(|warning| warning == STALE_SUBJECT);
    let is_stale = mail.subject == old.subject
        && (was_stale || has_the_subject(&old.text))
        && !has_the_subject(&mail.text);
    mail.warnings.retain(|warning| warning != STALE_SUBJECT);
    mail.warnings.extend(is_stale.then(|| STALE_SUBJECT.into()));

    // The agent's warnings were for the first recipients, and it does not see the edited mail.
    let (before, now) = (old.recipients(), mail.recipients());
    let added: Addresses = now.iter().filter(|it| !before.contains(it)).cloned().collect();
    if !added.is_empty() {
        let warning = format!("It was written for {before}. Check that {added} may see all of it.");
        mail.warnings.push(warning);
    }
    // A reply that no longer goes to the sender answers nothing.
    if !old.to.iter().any(|address| now.contains(address)) {
        mail.thread = None;
    }
    checked(mail)
}

pub(crate) fn for_another_try(
    settings: &Settings,
    old: Mail,
    may_have_arrived: bool,
) -> Result<Mail, Fault> {
    let mut mail = with_present_settings(settings, old)?;
    if may_have_arrived && !mail.warnings.iter().any(|warning| warning == MAY_HAVE_ARRIVED) {
        mail.warnings.insert(0, MAY_HAVE_ARRIVED.into());
    }
    Ok(mail)
}

/// The owner may have corrected the server or the sender since the mail was frozen.
fn with_present_settings(settings: &Settings, mail: Mail) -> Result<Mail, Fault> {
    let Sending { from, route, copy_in } = Sending::of(settings)?;
    Ok(Mail { from, route, copy_in, ..mail })
}
