//! `connect_owner`: links the node's Somewhere identity to a person.
//!
//! It is never offered to the model, which would then be given the invitation's secret.

use ngari_approvals::Approval;
use ngari_channel::CallError;
use ngari_somewhere_api::LedgerAction;
use ngari_somewhere_api::orders::{CONNECT_OWNER, Order};

use super::{Handler, Kind, Offered, Planned, Proposer, Tool, WAITS_FOR_APPROVAL, arguments};
use crate::Agent;

pub(crate) const TOOL: Tool = Tool {
    name: CONNECT_OWNER,
    title: "Link the box to its owner",
    about: "answers an owner's invitation to link the node, or checks one that it has answered",
    describe_access: |_| WAITS_FOR_APPROVAL.into(),
    offered: Offered::Never,
    examples: "",
    parameters: PARAMETERS,
    handler: Handler::SendOrSpend(|agent, call, by| Box::pin(propose(agent, call.typed(), by))),
};

arguments! {
    /// The whole address that the owner's dashboard gives
    invitation: String = Kind::Text, Planned::InOrder;
}

async fn propose(agent: &Agent, arguments: Arguments, by: Proposer) -> Result<Approval, CallError> {
    let order = Order::link(&arguments.invitation).map_err(CallError::Refused)?;
    agent.approvals.propose_ledger_action(by.origin, LedgerAction::Order(order.into())).await
}
