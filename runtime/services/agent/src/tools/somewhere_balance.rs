//! `somewhere_balance`: the node's test credits, as the validators prove them.

use ngari_error::Fault;
use ngari_rendering::Document;
use ngari_somewhere_api::{credits, not_joined};

use super::{Handler, Offered, Output, Tool};
use crate::Agent;

pub(crate) const TOOL: Tool = Tool {
    name: "somewhere_balance",
    title: "Read the Somewhere balance",
    about: "gives the node's test credits",
    describe_access: |_| "shows your test credits".into(),
    offered: Offered::ForSomewhere,
    examples: include_str!("examples/somewhere_balance.txt"),
    parameters: &[],
    handler: Handler::Read(|agent, _, _| Box::pin(run(agent))),
};

async fn run(agent: &Agent) -> Result<Output, Fault> {
    if !agent.approvals.has_joined().await? {
        return Err(not_joined());
    }
    let found = agent.wallet.balance().await?;
    let document = Document::paragraph(format!("The balance is {}.", credits(found.amount)));
    Output::new(
        &found,
        document,
        format!("Three validators proved the balance at height {}.", found.height),
    )
}
