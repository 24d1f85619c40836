//! The tools of a node that has joined a Somewhere network.

use ngari_error::Fault;
use ngari_gate::Class;
use ngari_rendering::{Block, Document, counted, printable};
use ngari_somewhere_api::orders::{CONNECT_OWNER, Order};
use ngari_somewhere_api::{LedgerAction, Line, credits, not_joined};

use super::{Call, Kind, Output, Parameter, Planned, Tool};
use crate::Agent;

pub(crate) const BALANCE: &str = "somewhere_balance";
pub(crate) const INBOX: &str = "somewhere_inbox";
pub(crate) const SEND: &str = "somewhere_send";
pub(crate) const TRANSFER: &str = "somewhere_transfer";

const TO: Parameter = Parameter { name: "to", kind: Kind::Identity, planned: Planned::InOrder };

pub(crate) const TOOLS: &[&Tool] = &[
    &Tool {
        name: BALANCE,
        class: Class::Read,
        about: "gives the node's test credits",
        parameters: &[],
    },
    &Tool {
        name: INBOX,
        class: Class::Read,
        about: "gives the latest messages from other nodes",
        parameters: &[],
    },
    &Tool {
        name: SEND,
        class: Class::SendOrSpend,
        about: "sends another node a message",
        parameters: &[
            TO,
            Parameter { name: "text", kind: Kind::Content, planned: Planned::InOrder },
        ],
    },
    &Tool {
        name: TRANSFER,
        class: Class::SendOrSpend,
        about: "pays another node test credits",
        parameters: &[
            TO,
            Parameter { name: "amount", kind: Kind::Amount, planned: Planned::InOrder },
        ],
    },
];

/// No plan holds it, so that no model is given an invitation's secret.
pub(crate) const LINKING: &Tool = &Tool {
    name: CONNECT_OWNER,
    class: Class::SendOrSpend,
    about: "answers an owner's invitation to link the node, or checks one that it has answered",
    parameters: &[Parameter { name: "invitation", kind: Kind::Text, planned: Planned::InOrder }],
};

async fn require_joined(agent: &Agent) -> Result<(), Fault> {
    agent.approvals.has_joined().await?.then_some(()).ok_or_else(not_joined)
}

pub(super) async fn balance(agent: &Agent) -> Result<Output, Fault> {
    require_joined(agent).await?;
    let found = agent.wallet.balance().await?;
    let document = Document::paragraph(format!("The balance is {}.", credits(found.amount)));
    Output::new(
        &found,
        document,
        format!("Three validators proved the balance at height {}.", found.height),
    )
}

pub(super) async fn inbox(agent: &Agent) -> Result<Output, Fault> {
    require_joined(agent).await?;
    let (inbox, (zone, _)) = (agent.wallet.inbox().await?, agent.preferences().await?);
    agent.look_for_handoffs();
    let (mut document, mut outside) = (Document::default(), Vec::new());
    for Line { peer, at, text, cause, .. } in &inbox.messages {
        let (peer, at) = (peer.map(|it| it.to_string()).unwrap_or_default(), zone.to_datetime(*at));
        document.push(Block::Heading(format!("From {peer}, {}", at.strftime("%Y-%m-%d %H:%M"))));
        // Quoted line by line, so that no text can pass for another's message or for the node's words.
        let quoted = |text| {
            printable(text).lines().map(|line| format!("> {line}")).collect::<Vec<_>>().join("\n")
        };
        let unread = || format!("Not shown, since {}.", cause.as_deref().unwrap_or_default());
        document.push(Block::Paragraph(text.as_deref().map_or_else(unread, quoted)));
        outside.extend(Some(format!("a message of {peer:.12}")).filter(|it| !outside.contains(it)));
    }
    if inbox.messages.is_empty() {
        document = Document::paragraph("No message has come.");
    }
    let summary = format!("Read the inbox: {}.", counted(inbox.messages.len(), "message"));
    let warning = inbox.hindrance.as_ref().map(|it| format!("There may be newer messages: {it}"));
    Ok(Output { outside, ..Output::new(&inbox, document, summary)?.warning_of(warning) })
}

pub(super) fn ledger_action(call: &Call) -> Result<LedgerAction, Fault> {
    if let Some(invitation) = call.text("invitation") {
        return Order::link(invitation).map(|order| LedgerAction::Order(order.into()));
    }
    let to = ngari_somewhere_api::identity(call.text("to").unwrap_or_default())?;
    if let Some(amount) = call.text("amount") {
        return Ok(LedgerAction::Transfer { to, amount: ngari_somewhere_api::amount(amount)? });
    }
    let content = call.content("text");
    if content.blocks.iter().any(|block| matches!(block, Block::File(_))) {
        return Err(Fault::new("a message carries no file", "Send it by mail."));
    }
    Ok(LedgerAction::Message { to, text: content.to_text() })
}
