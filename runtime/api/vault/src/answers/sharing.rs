//! Answers about shared spaces.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Access, LeaseState, Permissions, Time};

/// All that sharing a folder would share.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Preview {
    pub proposal_id: String,
    pub root_path: String,
    pub files: Vec<String>,
    pub folders: Vec<String>,
    pub file_count: usize,
    pub total_bytes: u64,
    pub warnings: Vec<String>,
    pub live_recursive_scope: bool,
    pub expires_at: Time,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub contract_version: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub duration_days: Option<i64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub permissions: Option<Permissions>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Space {
    pub shared_space_id: String,
    pub root_path: String,
    pub permissions: Permissions,
    pub shared_space_expires_at: Time,
    pub revoked_at: Option<Time>,
    pub state: LeaseState,
    /// It holds only once this approval is given on the node.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub approval_id: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Spaces {
    pub spaces: Vec<ListedSpace>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ListedSpace {
    #[serde(flatten)]
    pub space: Space,
    pub last_used_at: Option<Time>,
    pub read_link_expires_at: Option<Time>,
    pub member_count: usize,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Invitation {
    #[serde(flatten)]
    pub space: Space,
    pub invite_url: String,
    pub invite_expires_at: Time,
    pub invite_uses_remaining: u32,
    pub contract_version: u64,
    pub redemption: InviteInstructions,
}

/// How a client redeems an invite.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct InviteInstructions {
    pub contract_version: u64,
    /// To be appended to the node's base URL.
    pub endpoint: String,
    pub method: String,
    pub body_field: String,
    pub idempotency_header: String,
    pub idempotency_required: bool,
    pub expires_at: Time,
    pub next_action: String,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Redemption {
    pub shared_space_id: String,
    pub root_path: String,
    pub permissions: Permissions,
    pub shared_space_expires_at: Time,
    pub access_token: String,
    pub access_token_expires_at: Time,
    pub contract_version: u64,
    pub profile_id: String,
    pub next_action: String,
    pub links: RouteTemplates,
}

/// The routes that a collaborator starts from, to be appended to the node's base URL.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RouteTemplates {
    pub tree: String,
    pub root_folder: String,
    pub note_by_path: String,
    pub search: String,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReadLink {
    pub shared_space_id: String,
    pub root_path: String,
    pub permission: Access,
    pub share_url: String,
    pub duration_days: i64,
    pub expires_at: Time,
    pub replaces_earlier_link: bool,
    /// The links of other shared spaces that still open this folder
    pub other_read_links: Vec<OtherReadLink>,
    /// It holds only once this approval is given on the node.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub approval_id: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OtherReadLink {
    pub shared_space_id: String,
    pub root_path: String,
    pub expires_at: Time,
}
