//! Voids what a revoked grant, peer or connection has left waiting.
//!
//! Revoking and voiding are two writes, and for a grant they go to two stores. So voiding follows
//! from the revocation whenever it is looked at, and always before an approval is given. A crash
//! between the two writes lets nothing through.

use std::sync::Arc;
use std::time::Duration;

use ngari_agent_callbacks::Waiting;
use ngari_approvals::GRANT_IDENTITY;
use ngari_error::Fault;
use tokio::sync::Notify;

use crate::queue::Queue;
use crate::ticket::Ticket;
use crate::wording::Heading;

const BETWEEN_SWEEPS: Duration = Duration::from_secs(30);

/// `None`, unless the approval is pending and depends on something that the agent can revoke.
fn as_waiting(ticket: Ticket) -> Option<Waiting> {
    let gives_access = matches!(ticket.heading, Heading::Grant(_));
    let is_of_a_grant = ticket.origin.requested_by.starts_with(GRANT_IDENTITY);
    if !ticket.is_pending() || !(gives_access || is_of_a_grant) {
        return None;
    }
    let Ticket { id, origin, created_at, .. } = ticket;
    Some(Waiting { id, origin, created_at, gives_access })
}

pub(crate) struct Revocations {
    queue: Arc<Queue>,
    agent: ngari_agent_callbacks::Client,
    /// The agent or this service has restarted, perhaps in the middle of a revocation.
    pub(crate) agent_attached: Notify,
}

impl Revocations {
    pub(crate) fn new(queue: Arc<Queue>, agent: ngari_agent_callbacks::Client) -> Self {
        Self { queue, agent, agent_attached: Notify::new() }
    }

    /// Logs expiries, revocations and interrupted sends even if nobody comes to look.
    pub(crate) async fn sweep_forever(self: Arc<Self>) {
        loop {
            if let Err(fault) = self.void_all_revoked().await {
                tracing::error!("{fault}");
            }
            let _ = tokio::time::timeout(BETWEEN_SWEEPS, self.agent_attached.notified()).await;
        }
    }

    pub(crate) async fn void_all_revoked(&self) -> Result<(), Fault> {
        drop(self.queue.lock_and_sweep().await?);
        let open = self.queue.open_tickets()?;
        self.void_revoked_among(open.into_iter().filter_map(as_waiting).collect()).await
    }

    /// It fails if the agent must be asked and does not answer.
    pub(crate) async fn void_if_revoked(&self, id: &str) -> Result<(), Fault> {
        let waiting = self.queue.ticket(id).ok().and_then(as_waiting);
        self.void_revoked_among(Vec::from_iter(waiting)).await
    }

    /// No lock is held while the agent is asked, since it may itself be waiting for this service.
    async fn void_revoked_among(&self, waiting: Vec<Waiting>) -> Result<(), Fault> {
        if waiting.is_empty() {
            return Ok(());
        }
        let asked_about = Vec::from_iter(waiting.iter().map(|it| it.id.clone()));
        let revoked = self.agent.revoked(waiting).await?;
        let _changing = self.queue.lock_and_sweep().await?;
        for id in asked_about.iter().filter(|id| revoked.contains(id)) {
            let mut ticket = self.queue.ticket(id)?;
            if ticket.is_pending() {
                self.queue.void_as_revoked(&mut ticket).await?;
            }
        }
        Ok(())
    }
}
