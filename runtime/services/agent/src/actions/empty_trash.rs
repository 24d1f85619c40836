//! Permanently deletes items from the trash.

use ngari_approval_api::agent_actions::{Subject, Wording};
use ngari_audit::Value;
use ngari_error::Fault;
use ngari_rendering::counted;

use super::{Action, ActionContext, Approved};

pub(crate) use ngari_agent_api::trash::Purge;

impl Action for Purge {
    const KIND: &str = "empty_trash";

    fn wording(&self) -> Wording {
        let items = counted(self.ids.len(), "item");
        let files = counted(self.files, "file");
        let purpose = format!("delete {items} in the trash for good, with {files}");
        Wording {
            subject: Subject::Request { tool: "empty_trash".into(), purpose },
            body: self.listing.clone(),
            logged: [("files".into(), Value::public(self.files))].into(),
        }
    }

    async fn carry_out(self, context: &ActionContext, approved: Approved) -> Result<String, Fault> {
        context.spaces.purge(self, approved.id).await?;
        Ok("What the request named is no longer in the trash. Backups still hold it.".into())
    }
}
