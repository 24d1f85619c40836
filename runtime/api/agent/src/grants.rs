//! Grants: what one outside client may do, and how it is told no.

use http::{HeaderMap, HeaderValue, StatusCode, header};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Protocol {
    A2a,
    Mcp,
}

impl Protocol {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::A2a => "a2a",
            Self::Mcp => "mcp",
        }
    }
}

/// The folder that stands for the whole vault.
pub const WHOLE_VAULT: &str = ".";

/// How the identity of a grant starts, in the log and in an approval.
pub const IDENTITY: &str = ngari_approvals::GRANT_IDENTITY;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Terms {
    pub name: String,
    #[serde(rename = "for")]
    pub protocol: Protocol,
    pub tools: Vec<String>,
    /// Without one, the grant reaches no file.
    pub folder: Option<String>,
    /// Whether it reaches the owner's memories.
    #[serde(default)]
    pub memories: bool,
    /// Whether it reaches the calendar of `calendar.url`.
    #[serde(default)]
    pub calendar_account: bool,
    pub expires_at: Timestamp,
    /// Tasks or tool calls a minute.
    pub rate: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Grant {
    pub id: String,
    #[serde(flatten)]
    pub terms: Terms,
    pub state: GrantState,
    pub created_at: Timestamp,
    /// To the minute.
    #[serde(default)]
    pub last_used: Option<Timestamp>,
    /// From the console, or under `approval.button_only`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approval_id: Option<String>,
    /// What it reached under release 0.1.0, and reaches no longer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub narrowed: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GrantState {
    Active,
    PendingApproval,
    Denied,
    Expired,
    Revoked,
    /// It came out of a backup, and may have been revoked since that was made.
    Void,
}

impl GrantState {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Active => "active",
            Self::PendingApproval => "pending_approval",
            Self::Denied => "denied",
            Self::Expired => "expired",
            Self::Revoked => "revoked",
            Self::Void => "void",
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Issued {
    #[serde(flatten)]
    pub grant: Grant,
    /// The only time that it is told.
    pub token: String,
    /// What its holder can see and do, a sentence for each tool.
    pub reach: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Refusal {
    /// It does not say whether the token was ever good.
    Unauthorized,
    TooMany {
        retry_seconds: u64,
    },
    /// Also for what is another grant's.
    NotFound,
    Invalid(String),
}

pub type Granted<T> = Result<T, Refusal>;

ngari_error::errors! {
    /// The wording of a [`Refusal`], for the client that is refused.
    enum ClientError in "grant_client" {
        Unauthorized =>
            "the token is missing, unknown, expired or revoked", "Ask the node's owner for a grant.";
        TooMany { retry_seconds: u64 } =>
            "the grant has asked for too much at once", "Try again in {retry_seconds} s.";
        NotFound => "the grant has nothing by that name", "Check the name.";
        InvalidRequest { cause: String } => "{cause}", "Correct the request.";
    }
}

impl Refusal {
    pub fn fault(&self) -> ngari_error::Fault {
        match self.clone() {
            Self::Unauthorized => ClientError::Unauthorized,
            Self::TooMany { retry_seconds } => ClientError::TooMany { retry_seconds },
            Self::NotFound => ClientError::NotFound,
            Self::Invalid(cause) => ClientError::InvalidRequest { cause },
        }
        .into()
    }

    /// Nothing for a refusal that is no matter of HTTP's.
    pub fn http_answer(&self) -> Option<(StatusCode, HeaderMap)> {
        let (status, name, value) = match self {
            Self::Unauthorized => {
                let challenge = HeaderValue::from_static("Bearer realm=\"ngari\"");
                (StatusCode::UNAUTHORIZED, header::WWW_AUTHENTICATE, challenge)
            }
            Self::TooMany { retry_seconds } => {
                (StatusCode::TOO_MANY_REQUESTS, header::RETRY_AFTER, (*retry_seconds).into())
            }
            Self::NotFound | Self::Invalid(_) => return None,
        };
        Some((status, HeaderMap::from_iter([(name, value)])))
    }
}
