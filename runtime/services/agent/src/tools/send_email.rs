//! `send_email`: a draft for the approval queue.

use std::io::Read;

use ngari_approval_api::proposals::Draft;
use ngari_error::{Fault, OrFault};
use ngari_gate::Class;
use ngari_rendering::{Block, Document, File};

use super::{Call, Kind, Parameter, Planned, Tool};
use crate::Agent;
use crate::grants::FileScope;
use crate::library::vault_path;

pub(super) const NAME: &str = "send_email";

pub(super) const TOOL: Tool = Tool {
    name: NAME,
    class: Class::SendOrSpend,
    about: "sends a mail. Use it only when the user asks to send, mail or forward something",
    parameters: &[
        Parameter { name: "to", kind: Kind::Recipient, planned: Planned::InOrder },
        Parameter { name: "body", kind: Kind::Content, planned: Planned::InOrder },
        Parameter { name: "subject", kind: Kind::Text, planned: Planned::Optional },
        Parameter { name: "attach", kind: Kind::Text, planned: Planned::Never },
    ],
};

/// A file of the vault's, as it is now.
fn attachment(agent: &Agent, path: &str, file_scope: &FileScope) -> Result<Block, Fault> {
    let (path, mut bytes) = (vault_path(path)?, Vec::new());
    if !file_scope.opens(path.as_str()) {
        return Err(Fault::new(
            format!("{path} is outside the grant"),
            "Attach a file of its folder.",
        ));
    }
    // A little more than `approval` takes, so that it is the one to say so.
    let read = agent.vault.read(&path).and_then(|file| file.take(11 << 20).read_to_end(&mut bytes));
    read.cannot(format!("attach {path}"))?;
    Ok(Block::File(File::new(path.as_str().rsplit('/').next().unwrap_or_default(), &bytes)))
}

pub(super) fn draft(agent: &Agent, call: &Call, file_scope: &FileScope) -> Result<Draft, Fault> {
    let mut body = call.content("body");
    body.blocks
        .extend(call.text("attach").map(|path| attachment(agent, path, file_scope)).transpose()?);
    Ok(Draft {
        to: call.text("to").unwrap_or_default().into(),
        subject: call.text("subject").map_or_else(|| subject_for(&body), String::from),
        body,
    })
}

/// Its title, or its first words.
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
