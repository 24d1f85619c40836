//! The agent's view of the node's account on Somewhere. The participant runs only once the node has
//! joined a network, so each use first asks `approval` whether it has.

use std::sync::Arc;

use ngari_approval_api::proposals;
use ngari_error::Fault;
use ngari_somewhere_api::{Credits, Inbox, not_joined, wallet};
use tokio::sync::Notify;

#[derive(Clone)]
pub(crate) struct Wallet {
    participant: wallet::Client,
    approvals: proposals::Client,
    /// It is signalled when messages have been fetched, since one may be a handoff.
    handoff_found: Arc<Notify>,
}

impl Wallet {
    pub(crate) fn new(
        participant: wallet::Client,
        approvals: proposals::Client,
        handoff_found: Arc<Notify>,
    ) -> Self {
        Self { participant, approvals, handoff_found }
    }

    /// The channel to the participant, or `None` if the node has joined no network.
    pub(crate) async fn if_joined(&self) -> Result<Option<&wallet::Client>, Fault> {
        Ok(self.approvals.has_joined().await?.then_some(&self.participant))
    }

    pub(crate) async fn balance(&self) -> Result<Credits, Fault> {
        let participant = self.if_joined().await?.ok_or_else(not_joined)?;
        Ok(participant.balance().await?)
    }

    /// Fetches new messages first.
    pub(crate) async fn inbox(&self) -> Result<Inbox, Fault> {
        let participant = self.if_joined().await?.ok_or_else(not_joined)?;
        let inbox = participant.inbox().await?;
        self.handoff_found.notify_one();
        Ok(inbox)
    }
}
