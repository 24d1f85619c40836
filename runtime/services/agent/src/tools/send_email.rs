//! `send_email`: a draft for the approval queue.

use std::io::Read;

use ngari_approval_api::proposals::Draft;
use ngari_approvals::Approval;
use ngari_error::{Fault, OrFault};
use ngari_rendering::{Block, Document, File};

use super::{
    Handler, Kind, Offered, Planned, Proposer, Tool, ToolContext, WAITS_FOR_APPROVAL, arguments,
};
use crate::errors::ToolError;
use crate::grants::FileScope;
use crate::library::vault_path;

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
    /// One mail address, or "me" for the node's owner
    to: String = Kind::Recipient, Planned::InOrder;
    /// Plain text
    body: Document = Kind::Content, Planned::InOrder;
    /// Plain text
    subject: Option<String> = Kind::Text, Planned::Optional;
    /// A file in the grant's folder, from the vault's root
    attach: Option<String> = Kind::Text, Planned::Never;
}

/// Reads a file of the vault as an attachment.
fn attachment(context: &ToolContext, path: &str, file_scope: &FileScope) -> Result<Block, Fault> {
    let (path, mut bytes) = (vault_path(path)?, Vec::new());
    if !file_scope.opens(path.as_str()) {
        return Err(ToolError::AttachmentOutsideGrant { path: path.to_string() }.into());
    }
    // Read a little more than `approval` accepts, so that `approval` reports a file that is too
    // large.
    let read =
        context.library.open(&path).and_then(|file| file.take(11 << 20).read_to_end(&mut bytes));
    read.cannot(format!("attach {path}"))?;
    Ok(Block::File(File::new(path.as_str().rsplit('/').next().unwrap_or_default(), &bytes)))
}

async fn propose(
    context: &ToolContext,
    arguments: Arguments,
    proposer: Proposer,
) -> Result<Approval, Fault> {
    let Arguments { to, mut body, subject, attach } = arguments;
    if let Some(path) = attach {
        body.blocks.push(attachment(context, &path, &proposer.scope.files)?);
    }
    let subject = subject.unwrap_or_else(|| subject_for(&body));
    proposer.mail(Draft { to, subject, body }).await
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
