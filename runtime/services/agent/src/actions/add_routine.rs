//! Adds a routine that a browser has asked for.

use ngari_approval_api::agent_actions::{Subject, Wording};
use ngari_audit::Value;
use ngari_error::Fault;
use serde::{Deserialize, Serialize};

use super::{Action, ActionContext, Approved};

#[derive(Serialize, Deserialize)]
pub(crate) struct NewRoutine {
    /// The request as it was typed, including its schedule.
    pub(crate) text: String,
    pub(crate) when: String,
    pub(crate) plan: String,
}

impl Action for NewRoutine {
    const KIND: &str = "add_routine";

    fn wording(&self) -> Wording {
        let purpose = format!("run this {}: {}", self.when, self.plan);
        Wording {
            subject: Subject::Request { tool: "add_routine".into(), purpose },
            body: self.text.clone(),
            logged: [("request".into(), Value::private(&self.text))].into(),
        }
    }

    async fn carry_out(self, context: &ActionContext, approved: Approved) -> Result<String, Fault> {
        let routine = context
            .routines
            .store_routine(ngari_random::new_id()?, Some(approved.id), self)
            .await?;
        Ok(format!(
            "The routine is added. It runs {}, and each mail will wait for your approval.",
            routine.when
        ))
    }
}
