//! `somewhere_send`: a message to another node.

use ngari_approvals::Approval;
use ngari_error::Fault;
use ngari_rendering::Block;
use ngari_somewhere_api::{LedgerAction, identity};

use super::{
    Content, Handler, Kind, Offered, Planned, Proposer, Tool, WAITS_FOR_APPROVAL, arguments,
};
use crate::errors::ToolError;

pub(crate) const TOOL: Tool = Tool {
    name: "somewhere_send",
    title: "Send a Somewhere message",
    about: "sends another node a message",
    describe_access: |_| WAITS_FOR_APPROVAL.into(),
    offered: Offered::ForSomewhere,
    examples: include_str!("examples/somewhere_send.txt"),
    parameters: PARAMETERS,
    handler: Handler::SendOrSpend(|_, call, proposer| Box::pin(propose(call.typed(), proposer))),
};

arguments! {
    /// The peer's identity, in 64 hex digits
    to: String = Kind::Identity, Planned::InOrder;
    /// Plain text
    text: Content = Kind::Content, Planned::InOrder;
}

async fn propose(arguments: Arguments, proposer: Proposer) -> Result<Approval, Fault> {
    let to = identity(&arguments.to)?;
    let text = arguments.text.for_owner;
    if text.blocks.iter().any(|block| matches!(block, Block::File(_))) {
        return Err(ToolError::FileInMessage.into());
    }
    let message = LedgerAction::Message { to, text: text.to_text() };
    proposer.ledger_action(message).await
}
