//! Carries out what a person has approved: a memory, an endorsement, a routine, or emptying the trash.

use ngari_agent_api::approved_actions;
use ngari_agent_api::listings::{Memory, Trust};
use ngari_approval_api::actions::Action;
use ngari_approvals::{Delivery, Frozen};
use ngari_audit::{Entry, Hash};
use ngari_channel::Answer;
use ngari_error::Fault;

use crate::Agent;

impl approved_actions::Serve for Agent {
    async fn revoked(&self, waiting: Vec<approved_actions::Waiting>) -> Answer<Vec<String>> {
        self.revoked_among(waiting).await
    }

    async fn remember(&self, approval: String, digest: Hash, action: Frozen) -> Answer<Delivery> {
        Ok(Delivery::Done(match action.thaw(digest)? {
            Action::SaveMemory(new) => {
                let entry = Entry::new("memory_released");
                self.log
                    .append(Entry { approval: Some(approval), digest: Some(digest), ..entry })
                    .await?;
                let Memory { id, .. } = self.keep_memory(new, Trust::Untrusted).await?;
                format!(
                    "The memory is saved, labelled untrusted. If it is true, run `ngari memories endorse {id}`."
                )
            }
            Action::Endorse(endorsement) => {
                self.judge_memory(&endorsement.memory, true).await?;
                "The memory is trusted from now on.".into()
            }
            Action::AddRoutine(routine) => {
                let when =
                    self.keep_routine(ngari_random::new_id()?, Some(approval), routine).await?.when;
                format!(
                    "The routine is added. It runs {when}, and each mail will wait for your approval."
                )
            }
            Action::EmptyTrash(purge) => {
                self.spaces.purge(purge, approval).await?;
                "What the request named is no longer in the trash. Backups still hold it.".into()
            }
            _ => return Err(Fault::new("that is nothing to keep", "Ask for it again.")),
        }))
    }
}
