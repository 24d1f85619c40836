//! Marks a memory as trusted, at a browser's request.

use ngari_approval_api::agent_actions::{Subject, Wording};
use ngari_audit::Value;
use ngari_error::Fault;
use serde::{Deserialize, Serialize};

use super::{Action, ActionContext, Approved};

#[derive(Serialize, Deserialize)]
pub(crate) struct Endorsement {
    /// The memory's id.
    pub(crate) memory: String,
    pub(crate) text: String,
}

impl Action for Endorsement {
    const KIND: &str = "endorse";

    fn wording(&self) -> Wording {
        let more = if self.text.chars().count() > 200 { "…" } else { "" };
        let purpose = format!("trust the memory \"{:.200}{more}\"", self.text);
        Wording {
            subject: Subject::Request { tool: "endorse_memory".into(), purpose },
            body: self.text.clone(),
            logged: [("memory".into(), Value::public(&self.memory))].into(),
        }
    }

    async fn carry_out(self, context: &ActionContext, _: Approved) -> Result<String, Fault> {
        context.memories.endorse(&self.memory).await?;
        Ok("The memory is trusted from now on.".into())
    }
}
