//! Answers about the owner's login and the owner's agents.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Permissions, Time};

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Session {
    /// The value of the owner's cookie.
    pub session: String,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Identity {
    pub principal_id: String,
    /// Whether it may share folders.
    pub is_owner: bool,
    pub permissions: Permissions,
    /// Empty for the whole vault.
    pub root_path: String,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ConnectionLink {
    pub connection_url: String,
    pub permissions: Permissions,
    pub expires_at: Time,
    pub redemption: ConnectionInstructions,
    /// It holds only once this approval is given on the node.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub approval_id: Option<String>,
}

/// How an agent redeems a connection link.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ConnectionInstructions {
    /// A path from the origin's root, unlike the endpoint of an invite.
    pub endpoint: Option<String>,
    pub method: String,
    pub body_field: String,
    pub expires_at: Time,
    pub next_action: String,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Connection {
    pub api_base_url: String,
    pub permissions: Permissions,
    pub credential: String,
    pub created_at: Time,
    pub expires_at: Time,
    pub next_action: String,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Agents {
    pub agents: Vec<ConnectedAgent>,
    /// The connection links that no agent has redeemed yet.
    pub links: Vec<ConnectedAgent>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ConnectedAgent {
    pub agent_id: String,
    pub permissions: Permissions,
    pub created_at: Time,
    pub expires_at: Time,
    pub last_used_at: Option<Time>,
}
