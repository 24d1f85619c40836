//! A mail's claim: something that the agent has to make true once the mail is approved, and before
//! it leaves. What a claim means is known only to the agent.
//!
//! A claim can stop a mail. It cannot change the bytes that were approved: a corrected mail is a new
//! approval.

use std::sync::Arc;

use ngari_agent_callbacks::Renewal;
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
        let Some(renewal) = self.agent.honour_claim(id.into(), claim).await? else { return Ok(()) };
        let reason = one_line(&renewal.reason);
        let next = self.queue.renew_mail(id, renewed(mail, renewal)).await?;
        Err(OutcomeError::Renewed { reason, approval: next.id }.into())
    }
}

fn renewed(mut mail: Mail, renewal: Renewal) -> Mail {
    for (old, new) in &renewal.phrases {
        mail.subject = mail.subject.replace(old, &one_line(new));
        mail.text = mail.text.replace(old, &one_line(new));
    }
    for attachment in &mut mail.attachments {
        let digest = Hash::of(attachment.bytes());
        if let Some((_, new)) = renewal.attachments.iter().find(|(old, _)| *old == digest) {
            *attachment = File::new(&one_line(&new.name), &new.bytes());
        }
    }
    // The agent writes no markup, so the HTML part is made anew from the text.
    Mail { html: html_of_text(&mail.text), claim: renewal.claim, ..mail }
}
