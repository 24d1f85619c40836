//! Voids what a revoked grant, peer or connection has left waiting.
//!
//! Revoking and voiding are two writes, and for a grant they go to two stores. So voiding follows
//! from the revocation whenever it is looked at, and always before an approval is given. A crash
//! between the two writes lets nothing through.

use ngari_agent_api::approved_actions::Waiting;
use ngari_agent_api::grants;
use ngari_approvals::peers;
use ngari_error::Fault;

use crate::Approvals;
use crate::queue::OPEN;
use crate::ticket::{Stage, Ticket};
use crate::wording::Heading;

/// Nothing, unless it waits and depends on something that the agent can revoke.
fn as_waiting(ticket: Ticket) -> Option<Waiting> {
    let gives_access = matches!(ticket.heading, Heading::Grant(_));
    let is_of_a_grant = ticket.origin.requested_by.starts_with(grants::IDENTITY);
    if !ticket.is_pending() || !(gives_access || is_of_a_grant) {
        return None;
    }
    let Ticket { id, origin, created_at, .. } = ticket;
    Some(Waiting { id, origin, created_at, gives_access })
}

impl Approvals {
    /// Whether it waits, and a peer that has been removed asked for it or was to get it.
    pub(crate) fn has_lost_its_peer(&self, ticket: &Ticket) -> Result<bool, Fault> {
        let asker = ticket.origin.requested_by.strip_prefix(peers::IDENTITY);
        let name = match &ticket.heading {
            Heading::Task(peer) => Some(peer.name.as_str()),
            _ => asker.filter(|name| *name != peers::OWN_NAME),
        };
        match name {
            Some(name) if ticket.is_pending() => Ok(!self.has_peer(name)?),
            _ => Ok(false),
        }
    }

    /// The caller holds the queue's lock.
    pub(crate) async fn void_as_revoked(&self, ticket: &mut Ticket) -> Result<(), Fault> {
        ticket.revoked = true;
        self.advance(ticket, Stage::Void).await
    }

    pub(crate) async fn void_all_revoked(&self) -> Result<(), Fault> {
        drop(self.lock_and_sweep().await?);
        let open = self.store.values(&OPEN)?;
        self.void_revoked_among(open.into_iter().filter_map(as_waiting).collect()).await
    }

    /// It fails if the agent must be asked and does not answer.
    pub(crate) async fn void_if_revoked(&self, id: &str) -> Result<(), Fault> {
        let waiting = self.ticket(id).ok().and_then(as_waiting);
        self.void_revoked_among(Vec::from_iter(waiting)).await
    }

    /// No lock is held while the agent is asked, since it may itself be waiting for this service.
    async fn void_revoked_among(&self, waiting: Vec<Waiting>) -> Result<(), Fault> {
        if waiting.is_empty() {
            return Ok(());
        }
        let asked_about = Vec::from_iter(waiting.iter().map(|it| it.id.clone()));
        let revoked = self.agent.revoked(waiting).await?;
        let _changing = self.lock_and_sweep().await?;
        for id in asked_about.iter().filter(|id| revoked.contains(id)) {
            let mut ticket = self.ticket(id)?;
            if ticket.is_pending() {
                self.void_as_revoked(&mut ticket).await?;
            }
        }
        Ok(())
    }
}
