//! The fields of each operation's request.
//!
//! A field's comment is its description for clients. A field is required unless it is an `Option`
//! or has a default.

use ngari_note_types::NoteDocument;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Checked, Days, Permissions, Text};

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Login {
    pub password: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Logout {}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Identify {}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Index {}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Summary {}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Stats {}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Tree {}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ListFolder {
    /// A folder. Without it, all that you may see.
    #[serde(default)]
    pub path: Text,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReadNote {
    /// From the vault's root, such as projects/plan.md.
    pub path: Text,
    /// Where /agents.md asks for it.
    #[serde(default)]
    pub engineering_guide_read: Text,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReadSlug {
    /// Several notes may have one.
    pub slug: Text,
    /// Where /agents.md asks for it.
    #[serde(default)]
    pub engineering_guide_read: Text,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Neighborhood {
    /// From the vault's root, such as projects/plan.md.
    pub path: Text,
    /// Where /agents.md asks for it.
    #[serde(default)]
    pub engineering_guide_read: Text,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Search {
    /// Words, and exact phrases in quotes.
    pub query: Text,
    /// A folder. Without it, all that you may see.
    #[serde(default)]
    pub path: Text,
    /// Only notes that have it.
    #[serde(default)]
    pub tag: Text,
    /// 20 without it, and 50 at most.
    #[schemars(range(min = 0))]
    pub limit: Option<i64>,
    /// How many hits to pass over.
    #[schemars(range(min = 0))]
    pub offset: Option<i64>,
    /// Where /agents.md asks for it.
    #[serde(default)]
    pub engineering_guide_read: Text,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Asset {
    /// From the vault's root, such as projects/plan.md.
    pub path: Text,
    /// Where /agents.md asks for it.
    #[serde(default)]
    pub engineering_guide_read: Text,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct CreateFolder {
    /// From the vault's root, such as projects/plan.md.
    pub path: Text,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct DeleteFolder {
    /// From the vault's root, such as projects/plan.md.
    pub path: Text,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CreateNote {
    /// From the vault's root, such as projects/plan.md.
    pub path: Text,
    /// The whole file. Not together with document.
    pub raw_markdown: Option<String>,
    /// An agent gives all its fields but references.
    pub document: Option<NoteDocument>,
    /// Where /agents.md asks for it.
    #[serde(default)]
    pub publishing_guide_read: Text,
    /// It is refused, since the client must have meant to update a note.
    #[schemars(skip)]
    #[serde(default)]
    pub expected_content_hash: Text,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct UpdateNote {
    /// From the vault's root, such as projects/plan.md.
    pub path: Text,
    /// The whole file. Not together with document.
    pub raw_markdown: Option<String>,
    /// An agent gives all its fields but references.
    pub document: Option<NoteDocument>,
    /// The revision that you read.
    #[serde(default)]
    pub expected_revision: Text,
    /// The contentHash that you read.
    #[serde(default)]
    pub expected_content_hash: Text,
    /// The rawContentHash that you read.
    #[serde(default)]
    pub expected_raw_content_hash: Text,
    /// The ETag that you read.
    #[serde(default)]
    pub if_match: Text,
    /// Where /agents.md asks for it.
    #[serde(default)]
    pub publishing_guide_read: Text,
    /// Where /agents.md asks for it.
    #[serde(default)]
    pub engineering_guide_read: Text,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct MoveNote {
    /// From the vault's root, such as projects/plan.md.
    pub path: Text,
    /// Where nothing is yet.
    pub to_path: Text,
    /// The revision that you read.
    #[serde(default)]
    pub expected_revision: Text,
    /// The contentHash that you read.
    #[serde(default)]
    pub expected_content_hash: Text,
    /// The contract names it only for an update. It is checked here too.
    #[schemars(skip)]
    #[serde(default)]
    pub expected_raw_content_hash: Text,
    /// The ETag that you read.
    #[serde(default)]
    pub if_match: Text,
    /// Where /agents.md asks for it.
    #[serde(default)]
    pub engineering_guide_read: Text,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DeleteNote {
    /// From the vault's root, such as projects/plan.md.
    pub path: Text,
    /// The revision that you read.
    #[serde(default)]
    pub expected_revision: Text,
    /// The ETag that you read.
    #[serde(default)]
    pub if_match: Text,
    /// Where /agents.md asks for it.
    #[serde(default)]
    pub engineering_guide_read: Text,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct UploadPdf {
    /// Its path in the vault, percent-encoded.
    pub document_id: Text,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReadPdf {
    /// Its path in the vault, percent-encoded.
    pub document_id: Text,
    /// With it, the answer is those bytes.
    #[schemars(range(min = 0))]
    pub version: Option<i64>,
    /// Where /agents.md asks for it.
    #[serde(default)]
    pub engineering_guide_read: Text,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ArchivePdf {
    /// Its path in the vault, percent-encoded.
    pub document_id: Text,
    /// An archived PDF keeps its versions.
    pub action: PdfAction,
}

#[derive(PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PdfAction {
    Archive,
    Restore,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Endorse {
    /// From the vault's root, such as projects/plan.md.
    pub path: Text,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Propose {
    /// From the vault's root, such as projects/plan.md.
    pub path: Text,
    /// 2 binds the days and the permissions to the proposal.
    #[serde(default)]
    pub contract_version: Checked<u64>,
    /// From now. Without it, 7.
    #[serde(default)]
    pub duration_days: Checked<Days>,
    /// read, or read and write.
    #[serde(default)]
    pub permissions: Checked<Permissions>,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Confirm {
    /// It lasts 10 minutes.
    pub proposal_id: Text,
    /// true, once the owner has seen it and agreed.
    pub confirmed: Checked<bool>,
    /// 2 binds the days and the permissions to the proposal.
    #[serde(default)]
    pub contract_version: Checked<u64>,
    /// As it was proposed.
    pub path: Option<Text>,
    /// From now. Without it, 7.
    #[serde(default)]
    pub duration_days: Checked<Days>,
    /// read, or read and write.
    #[serde(default)]
    pub permissions: Checked<Permissions>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Spaces {}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Space {
    /// From its confirmation.
    pub shared_space_id: Text,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Revoke {
    /// From its confirmation.
    pub shared_space_id: Text,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Invite {
    /// From its confirmation.
    pub shared_space_id: Text,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Extend {
    /// From its confirmation.
    pub shared_space_id: Text,
    /// true, once the owner has seen it and agreed.
    pub confirmed: Checked<bool>,
    /// From now. Without it, 7.
    #[serde(default)]
    pub duration_days: Checked<Days>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct IssueReadLink {
    /// From its confirmation.
    pub shared_space_id: Text,
    /// From now. Without it, 7.
    #[serde(default)]
    pub duration_days: Checked<Days>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RevokeReadLink {
    /// From its confirmation.
    pub shared_space_id: Text,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Redeem {
    /// The whole link.
    pub invite_url: Text,
    /// 22 to 256 random characters. Sent again, it gives the same token.
    pub idempotency_key: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Connect {
    /// read, or read and write.
    pub permissions: Checked<Permissions>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RedeemConnection {
    /// The whole link.
    pub connection_url: Text,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Connections {}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Disconnect {
    /// As its notes name it.
    pub agent_id: Text,
}
