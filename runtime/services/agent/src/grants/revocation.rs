//! Tells `approval` which of its waiting approvals a revocation has overtaken.

use ngari_agent_api::grants::{Grant, GrantState};
use ngari_agent_callbacks::Waiting;
use ngari_channel::Answer;

use super::{GRANTS, Grants, identity};

/// An approval of release 0.1.0 has only the grant's name, which several may have had in turn.
fn asker_of<'a>(waiting: &Waiting, grants: &'a [Grant]) -> Option<&'a Grant> {
    if let Some(id) = &waiting.origin.grant_id {
        return grants.iter().find(|grant| grant.id == *id);
    }
    let namesakes = grants.iter().filter(|grant| identity(grant) == waiting.origin.requested_by);
    let earlier = namesakes.filter(|grant| grant.created_at <= waiting.created_at);
    earlier.max_by_key(|grant| grant.created_at)
}

impl Grants {
    /// It reads the store alone, and never calls `approval`, which is waiting for this answer.
    pub(crate) async fn revoked_among(&self, waiting: Vec<Waiting>) -> Answer<Vec<String>> {
        // Access is stored only after it is proposed, so this waits for any that is being made.
        let mut awaited = Vec::new();
        if waiting.iter().any(|it| it.gives_access) {
            drop(self.making.lock().await);
            awaited = self.spaces.awaited_approvals().await?;
        }
        let grants = Vec::from_iter(self.store.values(&GRANTS)?.into_iter().map(|kept| kept.grant));
        let pending = grants.iter().filter(|grant| grant.state == GrantState::PendingApproval);
        awaited.extend(pending.filter_map(|grant| grant.approval_id.clone()));

        let is_revoked = |it: &Waiting| match it.gives_access {
            true => !awaited.contains(&it.id),
            false => asker_of(it, &grants).is_none_or(|grant| grant.state == GrantState::Revoked),
        };
        Ok(waiting.into_iter().filter(is_revoked).map(|it| it.id).collect())
    }

    /// The revocation holds even if this fails, since `approval` asks before it approves.
    pub(crate) async fn void_what_revoked_grants_left(&self) {
        if let Err(error) = self.approvals.void_revoked().await {
            tracing::warn!("{error}");
        }
    }
}
