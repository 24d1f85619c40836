//! Why something does not verify, and how a network says no.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Flaw(pub String);

impl Flaw {
    pub fn of(cause: impl Display) -> Self {
        Self(format!("{:.200}", cause.to_string()))
    }
}

pub fn require(holds: bool, otherwise: &str) -> Result<(), Flaw> {
    holds.then_some(()).ok_or_else(|| Flaw(otherwise.into()))
}

/// The body of every answer but a success.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    pub error: Code,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Code {
    InvalidRequest,
    RejectedByRule,
    InvalidCiphertext,
    NotApproved,
    NotAuthorized,
    OriginalIdentityKeyRequired,
    NotFound,
    StateConflict,
    Expired,
    AlreadyClaimed,
    InsufficientFunds,
    EncryptionKeyRequired,
    EncryptionKeyChanged,
    EncryptionKeyMismatch,
    LimitReached,
    /// The outcome is not known.
    Unavailable,
}

impl Code {
    pub fn because(self, message: impl Display) -> Refusal {
        Refusal { error: self, message: message.to_string() }
    }

    pub fn unless(self, holds: bool, message: &str) -> Result<(), Refusal> {
        holds.then_some(()).ok_or_else(|| self.because(message))
    }

    pub fn status(self) -> u16 {
        match self {
            Self::InvalidRequest | Self::RejectedByRule | Self::InvalidCiphertext => 400,
            Self::NotApproved | Self::NotAuthorized | Self::OriginalIdentityKeyRequired => 403,
            Self::NotFound => 404,
            Self::StateConflict
            | Self::Expired
            | Self::AlreadyClaimed
            | Self::InsufficientFunds
            | Self::EncryptionKeyRequired
            | Self::EncryptionKeyChanged
            | Self::EncryptionKeyMismatch => 409,
            Self::LimitReached => 429,
            Self::Unavailable => 503,
        }
    }
}

impl From<Flaw> for Refusal {
    fn from(flaw: Flaw) -> Self {
        Code::InvalidRequest.because(flaw)
    }
}
