//! A mail's claim: something that the agent has to make true once the mail is approved, and before
//! it leaves. What a claim means is known only to the agent.
//!
//! A claim can stop a mail. It cannot change the bytes that were approved: a corrected mail is a new
//! approval.

use std::sync::Arc;

use ngari_agent_callbacks::Renewal;
use ngari_approval_api::actions::Action;
use ngari_audit::Hash;
use ngari_error::Fault;
use ngari_mail::Mail;
use ngari_rendering::{File, html_of_text, one_line};

use crate::errors::OutcomeError;
use crate::queue::Queue;

pub(crate) struct Claims {
    pub(crate) agent: ngari_agent_callbacks::Client,
    pub(crate) queue: Arc<Queue>,
}

impl Claims {
    /// After an error the mail must not be released.
    pub(crate) async fn honour(&self, id: &str, mail: Mail) -> Result<(), Fault> {
        let Some(claim) = mail.claim.clone() else { return Ok(()) };
        let to = mail.to.iter().map(ToString::to_string).collect();
        let Some(renewal) = self.agent.honour_claim(id.into(), claim, to).await? else {
            return Ok(());
        };
        let reason = one_line(&renewal.reason);
        let next = self.queue.renew_mail(id, renewed(mail, renewal)).await?;
        Err(OutcomeError::Renewed { reason, approval: next.id }.into())
    }
}

/// The claim of each pending mail, after the id of its approval.
pub(crate) async fn waiting_in(queue: &Queue) -> Result<Vec<(String, String)>, Fault> {
    let _changing = queue.lock_and_sweep().await?;
    let mut claims = Vec::new();
    for mut ticket in queue.open_tickets()?.into_iter().filter(|ticket| ticket.is_pending()) {
        if let Some((_, Action::SendEmail(mail))) = queue.action(&mut ticket).await? {
            claims.extend(mail.claim.map(|claim| (ticket.id, claim)));
        }
    }
    Ok(claims)
}

/// Replaces whole phrases, in one pass, so that "No. 1" is not found in "No. 12" or in a replacement.
fn with_replaced(text: &str, phrases: &[(String, String)]) -> String {
    let (mut replaced, mut rest) = (String::new(), text);
    while let Some(first) = rest.chars().next() {
        let found = phrases.iter().find_map(|(old, new)| {
            let after = rest.strip_prefix(old.as_str()).filter(|_| !old.is_empty())?;
            (!after.starts_with(char::is_alphanumeric)).then_some((new, after))
        });
        match found.filter(|_| !replaced.ends_with(char::is_alphanumeric)) {
            Some((new, after)) => (replaced, rest) = (replaced + &one_line(new), after),
            None => {
                replaced.push(first);
                rest = &rest[first.len_utf8()..];
            }
        }
    }
    replaced
}

fn renewed(mut mail: Mail, renewal: Renewal) -> Mail {
    mail.subject = with_replaced(&mail.subject, &renewal.phrases);
    mail.text = with_replaced(&mail.text, &renewal.phrases);
    for attachment in &mut mail.attachments {
        let digest = Hash::of(attachment.bytes());
        if let Some((_, new)) = renewal.attachments.iter().find(|(old, _)| *old == digest) {
            *attachment = File::new(&one_line(&new.name), &new.bytes());
        }
    }
    // The agent writes no markup, so the HTML part is made anew from the text.
    Mail { html: html_of_text(&mail.text), claim: renewal.claim, ..mail }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_phrases_are_replaced_and_each_only_once() {
        let phrases = [("No. 1", "No. 2"), ("No. 2", "No. 3"), ("1 May", "2 May"), ("", "x")];
        let phrases = phrases.map(|(old, new)| (old.into(), new.into()));
        let replaced = with_replaced("No. 1, No. 2 and No. 12, by 31 May or 1 May.", &phrases);
        assert_eq!(replaced, "No. 2, No. 3 and No. 12, by 31 May or 2 May.");
    }
}
