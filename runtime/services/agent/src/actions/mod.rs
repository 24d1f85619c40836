//! What the agent does itself, but only once a person has approved it.
//!
//! An action is one file that implements [`Action`], and one line in the list below.

use ngari_agent_api::approved_actions::{self, Waiting};
use ngari_approval_api::agent_actions::{AgentAction, Content, Wording};
use ngari_approvals::{Approval, Delivery, Frozen, Origin};
use ngari_audit::Hash;
use ngari_channel::{Answer, CallError};
use ngari_error::{Fault, OrFault};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::Agent;
use crate::errors::TurnError;

/// Declares each action's module, and carries out an approved one by its kind.
macro_rules! actions {
    ($($module:ident::$action:ident,)*) => {
        $(mod $module; pub(crate) use $module::$action;)*

        async fn carry_out(agent: &Agent, action: AgentAction, approved: Approved) -> Result<String, Fault> {
            let fields = Value::Object(action.content.fields);
            match action.kind.as_str() {
                $($action::KIND => {
                    let action: $action = serde_json::from_value(fields).cannot("read the action")?;
                    action.carry_out(agent, approved).await
                })*
                _ => Err(TurnError::UnknownAction.into()),
            }
        }
    };
}

actions! {
    add_routine::NewRoutine,
    empty_trash::Purge,
    endorse_memory::Endorsement,
    save_memory::NewMemory,
}

/// Nothing here has a default, so an action that lacks its wording does not compile. The fields are
/// frozen as JSON, and an approval may wait through an upgrade, so their names must not change.
pub(crate) trait Action: Serialize + DeserializeOwned {
    /// Its name in the frozen bytes.
    const KIND: &str;

    fn wording(&self) -> Wording;

    /// Returns a sentence that says what was done.
    async fn carry_out(self, agent: &Agent, approved: Approved) -> Result<String, Fault>;
}

/// The approval under which an action is carried out.
pub(crate) struct Approved {
    id: String,
    digest: Hash,
}

impl Agent {
    /// Puts the action before a person. Nothing is done until they approve it.
    pub(crate) async fn propose_action<A: Action>(
        &self,
        origin: Origin,
        action: A,
    ) -> Result<Approval, CallError> {
        let fields = serde_json::to_value(&action).and_then(serde_json::from_value);
        let fields = fields.cannot("freeze the action").map_err(CallError::Refused)?;
        let content = Content { wording: Some(action.wording()), fields };
        self.approvals
            .propose_agent_action(origin, AgentAction { kind: A::KIND.into(), content })
            .await
    }
}

impl approved_actions::Serve for Agent {
    async fn carry_out(&self, approval: String, digest: Hash, action: Frozen) -> Answer<Delivery> {
        let approved = Approved { id: approval, digest };
        carry_out(self, action.thaw(digest)?, approved).await.map(Delivery::Done)
    }

    async fn revoked(&self, waiting: Vec<Waiting>) -> Answer<Vec<String>> {
        self.grants.revoked_among(waiting).await
    }
}
