//! `issue_invoice`: asks the owner to approve a draft that is not to be mailed, or not yet.

use ngari_approvals::Approval;
use ngari_error::Fault;

use super::selling::{Selling, access_by_approval};
use super::{Handler, Kind, Offered, Planned, Proposer, Tool, ToolContext, arguments};
use crate::actions::{Change, PaperChange};

pub(crate) const TOOL: Tool = Tool {
    name: "issue_invoice",
    title: "Issue an invoice",
    about: "gives the draft of an invoice or a credit note its number, and puts it into the books. It sends nothing",
    describe_access: access_by_approval,
    offered: Offered::Never,
    examples: "",
    parameters: PARAMETERS,
    handler: Handler::SendOrSpend(|context, call, proposer| {
        Box::pin(propose(context, call.typed(), proposer))
    }),
};

arguments! {
    /// The draft's id or its file
    draft: String = Kind::Text, Planned::InOrder;
}

async fn propose(
    context: &ToolContext,
    Arguments { draft }: Arguments,
    proposer: Proposer,
) -> Result<Approval, Fault> {
    let Selling { records, .. } = Selling::open(context, &proposer.scope).await?;
    let draft = context.sales.find(&records, &draft).await?;
    let paper = context.sales.ready_to_issue(&records, &draft).await?;
    proposer.action(PaperChange { change: Change::Issue, paper }).await
}
