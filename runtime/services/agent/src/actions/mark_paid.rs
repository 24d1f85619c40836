//! Marks an invoice as paid, or takes that back.

use ngari_approval_api::agent_actions::{Subject, Wording};
use ngari_audit::Value;
use ngari_books::Mark;
use ngari_error::Fault;
use serde::{Deserialize, Serialize};

use super::{Action, ActionContext, Approved};

#[derive(Serialize, Deserialize)]
pub(crate) struct PaidMark {
    pub(crate) added: Option<Mark>,
    pub(crate) removed: Vec<Mark>,
    /// What it does, in words that follow "to".
    pub(crate) purpose: String,
}

impl Action for PaidMark {
    const KIND: &str = "mark_paid";

    fn wording(&self) -> Wording {
        Wording {
            subject: Subject::Request { tool: Self::KIND.into(), purpose: self.purpose.clone() },
            body: format!("This will {}. No money moves.", self.purpose),
            logged: [("change".into(), Value::private(&self.purpose))].into(),
        }
    }

    async fn carry_out(self, context: &ActionContext, _: Approved) -> Result<String, Fault> {
        context.library.change_marks(self.added.as_ref(), &self.removed).await?;
        Ok(if self.added.is_some() {
            "The payment is in the books."
        } else {
            "The marks are taken back."
        }
        .into())
    }
}
