//! `somewhere_transfer`: a payment of test credits to another node.

use ngari_approvals::Approval;
use ngari_channel::CallError;
use ngari_somewhere_api::{LedgerAction, amount, identity};

use super::{Handler, Kind, Offered, Planned, Proposer, Tool, WAITS_FOR_APPROVAL, arguments};
use crate::Agent;

pub(crate) const TOOL: Tool = Tool {
    name: "somewhere_transfer",
    title: "Transfer test credits",
    about: "pays another node test credits",
    describe_access: |_| WAITS_FOR_APPROVAL.into(),
    offered: Offered::ForSomewhere,
    examples: include_str!("examples/somewhere_transfer.txt"),
    parameters: PARAMETERS,
    handler: Handler::SendOrSpend(|agent, call, by| Box::pin(propose(agent, call.typed(), by))),
};

arguments! {
    /// The peer's identity, in 64 hex digits
    to: String = Kind::Identity, Planned::InOrder;
    /// A whole number of test credits, in digits
    amount: String = Kind::Amount, Planned::InOrder;
}

async fn propose(agent: &Agent, arguments: Arguments, by: Proposer) -> Result<Approval, CallError> {
    let to = identity(&arguments.to).map_err(CallError::Refused)?;
    let amount = amount(&arguments.amount).map_err(CallError::Refused)?;
    agent.approvals.propose_ledger_action(by.origin, LedgerAction::Transfer { to, amount }).await
}
