//! `somewhere_inbox`: the latest messages from other nodes.

use ngari_error::Fault;
use ngari_rendering::{Block, Document, counted, printable};
use ngari_somewhere_api::Line;

use super::{Handler, Offered, Output, Tool, ToolContext};

pub(crate) const TOOL: Tool = Tool {
    name: "somewhere_inbox",
    title: "Read the Somewhere inbox",
    about: "gives the latest messages from other nodes",
    describe_access: |_| "shows the messages that other nodes have sent you".into(),
    offered: Offered::ForSomewhere,
    examples: include_str!("examples/somewhere_inbox.txt"),
    parameters: &[],
    handler: Handler::Read(|context, _, _| Box::pin(run(context))),
};

async fn run(context: &ToolContext) -> Result<Output, Fault> {
    let inbox = context.wallet.inbox().await?;
    let zone = context.preferences.zone().await?;
    let (mut document, mut outside) = (Document::default(), Vec::new());
    for Line { peer, at, text, cause, .. } in &inbox.messages {
        let (peer, at) = (peer.map(|it| it.to_string()).unwrap_or_default(), zone.to_datetime(*at));
        document.push(Block::Heading(format!("From {peer}, {}", at.strftime("%Y-%m-%d %H:%M"))));
        // Each line is quoted, so that a message cannot imitate another message or the node's own
        // words.
        let quoted = |text| {
            printable(text).lines().map(|line| format!("> {line}")).collect::<Vec<_>>().join("\n")
        };
        let unread = || format!("Not shown, since {}.", cause.as_deref().unwrap_or_default());
        document.push(Block::Paragraph(text.as_deref().map_or_else(unread, quoted)));
        let source = format!("a message of {peer:.12}");
        if !outside.contains(&source) {
            outside.push(source);
        }
    }
    if inbox.messages.is_empty() {
        document = Document::paragraph("No message has come.");
    }
    let summary = format!("Read the inbox: {}.", counted(inbox.messages.len(), "message"));
    let warning = inbox.hindrance.as_ref().map(|it| format!("There may be newer messages: {it}"));
    Ok(Output { outside, ..Output::new(&inbox, document, summary)?.warning_of(warning) })
}
