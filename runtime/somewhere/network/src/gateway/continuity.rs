//! One lease and one checkpoint for each identity, by which its workers hand on their work.

use ngari_somewhere::bounds::require_bounded;
use ngari_somewhere::mail::{Action, Continuity, Record};
use ngari_somewhere::{Code, Id, Refusal, require};
use ngari_store::{Store, Table};
use serde::{Deserialize, Serialize};

use super::unwritten;

/// By the identity.
const KEPT: Table<StoredContinuity> = Table::new("continuity");
const LEASE_SECONDS: u64 = 300;
const VALUE_BYTES: usize = 4096;

#[derive(Default, Serialize, Deserialize)]
struct StoredContinuity {
    state: Continuity,
    /// The digest of the message that made it, so that a retry of that finds its answer.
    made_by: Option<Id>,
}

fn kept(store: &Store, actor: Id, now: u64) -> Result<StoredContinuity, Refusal> {
    let mut kept = store.get(&KEPT, &actor.to_string()).map_err(unwritten)?.unwrap_or_default();
    if kept.state.expires.is_some_and(|end| end <= now) {
        (kept.state.holder, kept.state.expires) = (None, None);
    }
    Ok(kept)
}

pub(super) fn resume(store: &Store, actor: Id, now: u64) -> Result<Continuity, Refusal> {
    kept(store, actor, now).map(|it| it.state)
}

/// `action` is a claim, a checkpoint or a release, by a worker whose authority has been proved.
pub(super) fn change(
    store: &Store,
    (action, revision): (&Action, u64),
    record: Record,
    now: u64,
) -> Result<Continuity, Refusal> {
    let (actor, worker) = (record.message.actor, record.message.signer);
    let made_by = Some(ngari_somewhere::hash(&record.message.body));
    let StoredContinuity { mut state, made_by: before } = kept(store, actor, now)?;
    if before == made_by {
        return Ok(state);
    }
    let conflict = |holds, otherwise: &str| Code::StateConflict.unless(holds, otherwise);
    conflict(revision == state.revision, &format!("the revision is {}", state.revision))?;
    conflict(state.holder.is_none_or(|it| it == worker), "another worker holds the lease")?;
    let is_a_claim = matches!(action, Action::Claim { .. });
    conflict(is_a_claim || state.holder.is_some(), "the worker holds no lease")?;
    match action {
        Action::Claim { seconds, .. } => {
            require((1..=LEASE_SECONDS).contains(seconds), "a lease lasts 1 to 300 seconds")?;
            let last = record.message.signature.warrant().map_or(now, |it| it.expires);
            (state.holder, state.expires) = (Some(worker), Some(last.min(now + seconds)));
        }
        Action::Checkpoint { value, .. } => {
            require(value.is_object(), "a checkpoint is a JSON object")?;
            require_bounded("the checkpoint", value, VALUE_BYTES)?;
            super::mailbox::fits(&record)?;
            state.checkpoint = Some(record);
        }
        _ => (state.holder, state.expires) = (None, None),
    }
    state.revision += 1;
    let kept = StoredContinuity { state, made_by };
    store.put(&KEPT, &actor.to_string(), &kept).map_err(unwritten).map(|()| kept.state)
}
