//! `send_email`: a draft for the approval queue.

use ngari_gate::Class;
use ngari_messages::proposals::Draft;
use ngari_report::Document;

use super::{Call, Kind, Parameter, Planned, Tool};

pub(super) const NAME: &str = "send_email";

pub(super) const TOOL: Tool = Tool {
    name: NAME,
    class: Class::SendOrSpend,
    about: "sends a mail. Use it only when the user asks to send, mail or forward something",
    parameters: &[
        Parameter { name: "to", kind: Kind::Recipient, planned: Planned::InOrder },
        Parameter { name: "body", kind: Kind::Content, planned: Planned::InOrder },
        Parameter { name: "subject", kind: Kind::Text, planned: Planned::Optional },
    ],
};

pub(super) fn draft(call: &Call) -> Draft {
    let body = call.content("body");
    Draft {
        to: call.text("to").unwrap_or_default().into(),
        subject: call.text("subject").map_or_else(|| subject_for(&body), String::from),
        body,
    }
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
