//! Grants, which say what one outside client may do, and the refusals that a client can get.

use http::{HeaderMap, HeaderValue, StatusCode, header};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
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

/// The prefix of a grant's identity, in the log and in an approval.
pub const IDENTITY: &str = ngari_approvals::GRANT_IDENTITY;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Terms {
    pub name: String,
    #[serde(rename = "for")]
    pub protocol: Protocol,
    pub tools: Vec<String>,
    /// The folder that the grant may read. Without one, it reaches no file.
    pub folder: Option<String>,
    /// Whether it reaches the owner's memories.
    #[serde(default)]
    pub memories: bool,
    /// Whether it reaches the calendar of `calendar.url`.
    #[serde(default)]
    pub calendar_account: bool,
    #[cfg_attr(feature = "typescript", ts(as = "String"))]
    pub expires_at: Timestamp,
    /// How many tasks or tool calls it may make in a minute.
    pub rate: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Grant {
    pub id: String,
    #[serde(flatten)]
    pub terms: Terms,
    pub state: GrantState,
    #[cfg_attr(feature = "typescript", ts(as = "String"))]
    pub created_at: Timestamp,
    /// When its token was last used, to the minute.
    #[serde(default)]
    #[cfg_attr(feature = "typescript", ts(as = "Option<String>"))]
    pub last_used: Option<Timestamp>,
    /// Its approval, if it was asked for in the console or under `approval.button_only`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub approval_id: Option<String>,
    /// A sentence on what it could reach in release 0.1.0 and can no longer reach.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub narrowed: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum GrantState {
    Active,
    PendingApproval,
    Denied,
    Expired,
    Revoked,
    /// It was restored from a backup, and may have been revoked after that backup was made.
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
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Issued {
    #[serde(flatten)]
    pub grant: Grant,
    /// This is the only time that the token is revealed.
    pub token: String,
    /// What its holder can see and do, a sentence for each tool.
    pub reach: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Refusal {
    /// It does not reveal whether the token was ever valid.
    Unauthorized,
    TooMany {
        retry_seconds: u64,
    },
    /// It is also the answer for something that belongs to another grant.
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

    /// The HTTP status and headers for this refusal, or `None` if it is reported only in the body.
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
