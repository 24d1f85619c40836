//! Answers `approval`, when a person has approved an action that the agent carries out.

use std::sync::Arc;

use ngari_agent_api::approved_actions::{self, Waiting};
use ngari_approvals::{Delivery, Frozen};
use ngari_audit::Hash;
use ngari_channel::Answer;

use crate::actions::{self, ActionContext, Approved};
use crate::grants::Grants;

pub(crate) struct ActionServer {
    pub(crate) context: ActionContext,
    pub(crate) grants: Arc<Grants>,
}

impl approved_actions::Serve for ActionServer {
    async fn carry_out(&self, approval: String, digest: Hash, action: Frozen) -> Answer<Delivery> {
        let approved = Approved { id: approval, digest };
        actions::carry_out(&self.context, action.thaw(digest)?, approved).await.map(Delivery::Done)
    }

    async fn revoked(&self, waiting: Vec<Waiting>) -> Answer<Vec<String>> {
        self.grants.revoked_among(waiting).await
    }
}
