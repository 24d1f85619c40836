//! Tells `approval` which of its waiting approvals depend on something that has been revoked.

use ngari_agent_api::grants::{Grant, GrantState};
use ngari_agent_callbacks::Waiting;
use ngari_channel::Answer;

use super::{GRANTS, Grants, identity};

/// The grant that asked for an approval. An approval from release 0.1.0 records only the grant's
/// name, which several grants may have had in turn.
fn requesting_grant<'a>(waiting: &Waiting, grants: &'a [Grant]) -> Option<&'a Grant> {
    if let Some(id) = &waiting.origin.grant_id {
        return grants.iter().find(|grant| grant.id == *id);
    }
    let namesakes = grants.iter().filter(|grant| identity(grant) == waiting.origin.requested_by);
    let earlier = namesakes.filter(|grant| grant.created_at <= waiting.created_at);
    earlier.max_by_key(|grant| grant.created_at)
}

impl Grants {
    /// Returns the ids of the approvals that must become void. It must not call `approval`, which
    /// is waiting for this answer.
    pub(crate) async fn revoked_among(&self, waiting: Vec<Waiting>) -> Answer<Vec<String>> {
        // A grant is stored only after it has been proposed, so wait for any that is being added.
        let mut awaited = Vec::new();
        if waiting.iter().any(|it| it.gives_access) {
            drop(self.adding.lock().await);
            awaited = self.spaces.awaited_approvals().await?;
        }
        let grants =
            Vec::from_iter(self.store.values(&GRANTS)?.into_iter().map(|stored| stored.grant));
        let pending = grants.iter().filter(|grant| grant.state == GrantState::PendingApproval);
        awaited.extend(pending.filter_map(|grant| grant.approval_id.clone()));

        let is_revoked = |it: &Waiting| match it.gives_access {
            true => !awaited.contains(&it.id),
            false => {
                requesting_grant(it, &grants).is_none_or(|grant| grant.state == GrantState::Revoked)
            }
        };
        Ok(waiting.into_iter().filter(is_revoked).map(|it| it.id).collect())
    }

    /// Has `approval` void the waiting approvals of revoked grants. A failure is harmless, because
    /// `approval` checks again before it approves.
    pub(crate) async fn void_approvals_of_revoked_grants(&self) {
        if let Err(error) = self.approvals.void_revoked().await {
            tracing::warn!("{error}");
        }
    }
}
