//! Saves a memory that may have come from outside text.

use ngari_agent_api::listings::Trust;
use ngari_approval_api::agent_actions::{Subject, Wording};
use ngari_audit::{Entry, Value};
use ngari_error::Fault;
use ngari_events::AuditEvent;
use serde::{Deserialize, Serialize};

use super::{Action, ActionContext, Approved};

#[derive(Serialize, Deserialize)]
pub(crate) struct NewMemory {
    pub(crate) text: String,
    /// Where the text came from, in words.
    pub(crate) origin: String,
}

impl Action for NewMemory {
    const KIND: &str = "save_memory";

    fn wording(&self) -> Wording {
        Wording {
            subject: Subject::Memory { origin: self.origin.clone() },
            body: self.text.clone(),
            logged: [("text".into(), Value::private(&self.text))].into(),
        }
    }

    async fn carry_out(self, context: &ActionContext, approved: Approved) -> Result<String, Fault> {
        let entry = Entry {
            approval: Some(approved.id),
            digest: Some(approved.digest),
            ..AuditEvent::MemoryReleased.entry()
        };
        context.log.append(entry).await?;
        let id = context.memories.save_memory(self, Trust::Untrusted).await?.id;
        Ok(format!(
            "The memory is saved, labelled untrusted. If it is true, run `ngari memories endorse {id}`."
        ))
    }
}
