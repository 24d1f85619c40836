//! `send_email`: a draft for the approval queue.

use ngari_approval_api::proposals::Draft;
use ngari_approvals::Approval;
use ngari_books::words::excerpt;
use ngari_correspondence::Unresolved;
use ngari_error::Fault;
use ngari_rendering::Document;

use super::{
    Content, Handler, Kind, Offered, Planned, Proposer, Tool, ToolContext, WAITS_FOR_APPROVAL,
    arguments, outgoing,
};
use crate::correspondence::Snapshot;
use crate::errors::MailError;

pub(crate) const TOOL: Tool = Tool {
    name: "send_email",
    title: "Send a mail",
    about: "sends a mail. Use it only when the user asks to send, mail or forward something",
    describe_access: |scope| match scope.place() {
        Some(place) => format!("{WAITS_FOR_APPROVAL}, and may attach from {place}"),
        None => WAITS_FOR_APPROVAL.into(),
    },
    offered: Offered::Always,
    examples: include_str!("examples/send_email.txt"),
    parameters: PARAMETERS,
    handler: Handler::SendOrSpend(|context, call, proposer| {
        Box::pin(propose(context, call.typed(), proposer))
    }),
};

arguments! {
    /// One mail address, "me" for the node's owner, or a contact's name if the grant has find_contact
    to: String = Kind::Recipient, Planned::InOrder;
    /// Plain text
    body: Content = Kind::Content, Planned::InOrder;
    /// Plain text
    subject: Option<String> = Kind::Text, Planned::Optional;
    /// A file in the grant's folder, from the vault's root
    attach: Option<String> = Kind::Text, Planned::Never;
}

/// How many of those whom a name may mean are offered.
const MAX_CHOICES: usize = 8;

fn is_a_name(to: &str) -> bool {
    !to.contains('@') && to.contains(char::is_alphabetic) && !to.trim().eq_ignore_ascii_case("me")
}

fn address_of(name: &str, snapshot: &Snapshot) -> Result<String, MailError> {
    snapshot.directory.resolve(name).map_err(|unresolved| match unresolved {
        Unresolved::Nobody => MailError::NoSuchContact { name: excerpt(name) },
        Unresolved::NoAddress(name) => MailError::NoConfirmedAddress { name },
        Unresolved::Several(mut choices) => {
            choices.truncate(MAX_CHOICES);
            MailError::SeveralContacts { name: excerpt(name), choices }
        }
    })
}

async fn propose(
    context: &ToolContext,
    arguments: Arguments,
    proposer: Proposer,
) -> Result<Approval, Fault> {
    let Arguments { mut to, mut body, subject, attach } = arguments;
    let scope = &proposer.scope;
    if let Some(path) = attach {
        outgoing::attach(&mut body, &path, context, scope)?;
    }
    let (mut snapshot, mut doubt) = (None, None);
    if scope.contacts && is_a_name(&to) {
        let snapshot = snapshot.insert(context.correspondence.fresh_snapshot(scope).await?);
        let address = address_of(&to, snapshot)?;
        doubt = snapshot.directory.doubt_about(&to, &address);
        to = address;
    }
    let mut draft = outgoing::draft_for(to, body, snapshot, context, scope).await?;
    draft.warnings.splice(..0, doubt);
    let subject = subject.unwrap_or_else(|| subject_for(&draft.body));
    proposer.mail(Draft { subject, ..draft }).await
}

/// A default subject: the body's title, or its first words.
fn subject_for(body: &Document) -> String {
    const WORDS: usize = 8;
    if let Some(title) = body.title() {
        return title.into();
    }
    let text: String = body.to_text().chars().take(200).collect();
    let words: Vec<&str> = text.split_whitespace().collect();
    match words.get(..=WORDS) {
        Some(start) => format!("{}…", start[..WORDS].join(" ")),
        None => words.join(" "),
    }
}
