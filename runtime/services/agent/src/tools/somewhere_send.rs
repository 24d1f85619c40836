//! `somewhere_send`: a message to another node.

use ngari_approvals::Approval;
use ngari_channel::CallError;
use ngari_rendering::{Block, Document};
use ngari_somewhere_api::{LedgerAction, identity};

use super::{Handler, Kind, Offered, Planned, Proposer, Tool, WAITS_FOR_APPROVAL, arguments};
use crate::Agent;
use crate::errors::ToolError;

pub(crate) const TOOL: Tool = Tool {
    name: "somewhere_send",
    title: "Send a Somewhere message",
    about: "sends another node a message",
    describe_access: |_| WAITS_FOR_APPROVAL.into(),
    offered: Offered::ForSomewhere,
    examples: include_str!("examples/somewhere_send.txt"),
    parameters: PARAMETERS,
    handler: Handler::SendOrSpend(|agent, call, by| Box::pin(propose(agent, call.typed(), by))),
};

arguments! {
    /// The peer's identity, in 64 hex digits
    to: String = Kind::Identity, Planned::InOrder;
    /// Plain text
    text: Document = Kind::Content, Planned::InOrder;
}

async fn propose(agent: &Agent, arguments: Arguments, by: Proposer) -> Result<Approval, CallError> {
    let to = identity(&arguments.to).map_err(CallError::Refused)?;
    if arguments.text.blocks.iter().any(|block| matches!(block, Block::File(_))) {
        return Err(CallError::Refused(ToolError::FileInMessage.into()));
    }
    let message = LedgerAction::Message { to, text: arguments.text.to_text() };
    agent.approvals.propose_ledger_action(by.origin, message).await
}
