//! Why an operation was not done, in the contract's terms.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub struct Refusal {
    /// The HTTP status that the contract gives it.
    pub status: u16,
    pub body: Box<RefusalBody>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Refusal")]
pub struct RefusalBody {
    pub error: String,
    #[schemars(with = "String")]
    pub code: Code,
    pub next_action: String,
    /// The path that is in the way.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// Where to read the note again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub read_url: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub current_revision: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retry_after_seconds: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quota_bytes: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub used_bytes: Option<u64>,
}

impl Refusal {
    pub fn new(status: u16, code: Code, error: impl Into<String>, next_action: &str) -> Self {
        let body = RefusalBody {
            error: error.into(),
            code,
            next_action: next_action.into(),
            path: None,
            read_url: None,
            current_revision: None,
            retry_after_seconds: None,
            quota_bytes: None,
            used_bytes: None,
        };
        Self { status, body: Box::new(body) }
    }
}

macro_rules! codes {
    ($($variant:ident = $name:literal,)+) => {
        /// What a client decides its next request by.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum Code {
            $(#[serde(rename = $name)] $variant,)+
        }

        impl Code {
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }
        }
    };
}

codes! {
    AgentConnectionInvalid = "AGENT_CONNECTION_INVALID",
    AgentConnectionPermissionsInvalid = "AGENT_CONNECTION_PERMISSIONS_INVALID",
    ApprovalPending = "APPROVAL_PENDING",
    ContinuityNoteProtected = "CONTINUITY_NOTE_PROTECTED",
    DestinationExists = "DESTINATION_EXISTS",
    DocumentArchived = "DOCUMENT_ARCHIVED",
    EngineeringGuideRequired = "ENGINEERING_GUIDE_REQUIRED",
    FolderNotEmpty = "FOLDER_NOT_EMPTY",
    HumanSessionRequired = "HUMAN_SESSION_REQUIRED",
    InvalidPath = "INVALID_PATH",
    InvalidPdf = "INVALID_PDF",
    InvalidQuery = "INVALID_QUERY",
    InvalidRequest = "INVALID_REQUEST",
    MethodNotAllowed = "METHOD_NOT_ALLOWED",
    NoteExists = "NOTE_EXISTS",
    NotFound = "NOT_FOUND",
    NoVault = "NO_VAULT",
    OwnerRequired = "OWNER_REQUIRED",
    PathTaken = "PATH_TAKEN",
    ProvenanceForged = "PROVENANCE_FORGED",
    PublishingGuideRequired = "PUBLISHING_GUIDE_REQUIRED",
    QuotaExceeded = "QUOTA_EXCEEDED",
    SharedSpaceConfirmationRequired = "SHARED_SPACE_CONFIRMATION_REQUIRED",
    SharedSpaceContractVersionUnsupported = "SHARED_SPACE_CONTRACT_VERSION_UNSUPPORTED",
    SharedSpaceDurationInvalid = "SHARED_SPACE_DURATION_INVALID",
    SharedSpaceIdempotencyKeyInvalid = "SHARED_SPACE_IDEMPOTENCY_KEY_INVALID",
    SharedSpaceInviteInvalid = "SHARED_SPACE_INVITE_INVALID",
    SharedSpaceNotFound = "SHARED_SPACE_NOT_FOUND",
    SharedSpacePathUnsafe = "SHARED_SPACE_PATH_UNSAFE",
    SharedSpacePermissionsInvalid = "SHARED_SPACE_PERMISSIONS_INVALID",
    SharedSpaceProposalConsentMismatch = "SHARED_SPACE_PROPOSAL_CONSENT_MISMATCH",
    SharedSpaceProposalExpired = "SHARED_SPACE_PROPOSAL_EXPIRED",
    SharedSpaceProposalInvalid = "SHARED_SPACE_PROPOSAL_INVALID",
    StaleNoteContentHash = "STALE_NOTE_CONTENT_HASH",
    StaleNoteRawContentHash = "STALE_NOTE_RAW_CONTENT_HASH",
    StaleNoteRevision = "STALE_NOTE_REVISION",
    StructuredDocumentRequired = "STRUCTURED_DOCUMENT_REQUIRED",
    TooLarge = "TOO_LARGE",
    TooManyRequests = "TOO_MANY_REQUESTS",
    Unauthorized = "UNAUTHORIZED",
    Unavailable = "UNAVAILABLE",
    VaultFull = "VAULT_FULL",
    VaultWriteForbidden = "VAULT_WRITE_FORBIDDEN",
    WriteRevisionRequired = "WRITE_REVISION_REQUIRED",
}
