//! An approval as a person sees it.

use jiff::Timestamp;
use ngari_audit::Hash;
use ngari_error::Fault;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Approval {
    pub id: String,
    pub state: ApprovalState,
    /// Where it stands, in one sentence.
    pub summary: String,
    pub tool: String,
    /// It is empty for what is not sent. A mail's recipients have commas between them.
    pub to: String,
    /// Those who get a copy of a mail.
    #[serde(default)]
    pub cc: String,
    pub from: String,
    /// It has `new_recipients`.
    #[serde(default)]
    pub first_time: bool,
    /// While it waits: its recipients to whom the node has never sent anything, but for the owner.
    #[serde(default)]
    pub new_recipients: Vec<String>,
    /// It is a mail that failed or whose outcome is unknown, and it can be queued once more.
    #[serde(default)]
    pub can_retry: bool,
    /// The approval that took its place when the mail was edited, corrected or tried again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replaced_by: Option<String>,
    /// It waits, and a one-time code on the display and the terminal can approve it.
    #[serde(default)]
    pub has_code: bool,
    /// It is void because what it depended on was revoked, so it has certainly not been carried out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub revoked: bool,
    /// The server or folder that the mail goes to.
    pub via: String,
    /// It is a mail for the Maildir, so even once it is done, nobody has received it.
    #[serde(default)]
    pub stays_local: bool,
    /// A mail's, or else what the action is.
    pub subject: String,
    /// The text part. It is forgotten once the approval is settled.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
    /// Forgotten too.
    #[serde(default)]
    pub attachments: Vec<Attachment>,
    /// The message ids that a reply's headers give. They are forgotten too, and so are the warnings.
    #[serde(default)]
    pub references: Vec<String>,
    /// What has been noticed about a mail or a message, such as that it holds another party's business.
    #[serde(default)]
    pub warnings: Vec<String>,
    pub digest: Hash,
    #[serde(flatten)]
    pub origin: Origin,
    #[cfg_attr(feature = "typescript", ts(as = "String"))]
    pub created_at: Timestamp,
    #[cfg_attr(feature = "typescript", ts(as = "String"))]
    pub expires_at: Timestamp,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Fault>,
    /// The start of a sentence that the error completes, such as "The mail was not sent:". It is for
    /// a reader who words the error anew.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error_intro: Option<String>,
    /// A peer's, once it has verified.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<String>,
}

impl Approval {
    /// It is done, and yet the mail has not been sent.
    pub fn is_only_in_the_maildir(&self) -> bool {
        self.state == ApprovalState::Done && self.stays_local
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Attachment {
    pub name: String,
    pub bytes: usize,
    pub sha256: Hash,
}

impl Attachment {
    pub fn of(file: &ngari_rendering::File) -> Self {
        let bytes = file.bytes();
        Self { name: file.name.clone(), bytes: bytes.len(), sha256: Hash::of(bytes) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ApprovalState {
    Pending,
    /// Approved, and being carried out.
    Sending,
    Done,
    Failed,
    /// The action may or may not have been carried out. The node never tries it again by itself.
    Unknown,
    Denied,
    Expired,
    /// It came out of a backup, and may have been sent or denied since that was made. Or the grant,
    /// peer or connection that it depended on was revoked.
    Void,
}

impl ApprovalState {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::Sending => "sending",
            Self::Done => "done",
            Self::Failed => "failed",
            Self::Unknown => "unknown",
            Self::Denied => "denied",
            Self::Expired => "expired",
            Self::Void => "void",
        }
    }
}

/// How the identity of a grant starts, in the log and in an approval.
pub const GRANT_IDENTITY: &str = "grant:";

/// Where a proposal came from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Origin {
    pub turn: String,
    pub requested_by: String,
    pub tainted: bool,
    /// The id of the grant that made the request. A grant's name may later be given to another
    /// grant.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grant_id: Option<String>,
}

impl Origin {
    /// For a request that is made directly, and not in a turn that the model plans.
    pub fn of_request_by(requested_by: String) -> Result<Self, Fault> {
        Ok(Self { turn: ngari_random::new_id()?, requested_by, tainted: false, grant_id: None })
    }
}
