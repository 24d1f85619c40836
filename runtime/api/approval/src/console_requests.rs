//! A browser's login, what it may ask for, and its proofs. A login alone can ask and deny. Only a
//! proof approves.

use jiff::Timestamp;
use ngari_approvals::Origin;
use ngari_approvals::peers::Peer;
use ngari_audit::Hash;
use ngari_formats::passkey::{Assertion, Passkey};
use serde::{Deserialize, Serialize};

use crate::actions::Permission;
use crate::pin::PinState;

/// How the identity of a browser starts, in the log and in an approval.
pub const IDENTITY: &str = "console:";
/// How long a login lasts.
pub const LOGIN_DAYS: i64 = 7;

/// One browser, known by the digest of its secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Login(pub Hash);

impl Login {
    pub fn of_cookie(cookie: &str) -> Self {
        Self(Hash::of(format!("cookie {cookie}")))
    }

    /// Of a browser that is not logged in, and proves that it stands at the box.
    pub fn of_stranger(secret: &str) -> Self {
        Self(Hash::of(format!("stranger {secret}")))
    }

    pub fn identity(self) -> String {
        format!("{IDENTITY}{:.16}", self.0.to_string())
    }

    pub fn origin(self) -> Result<Origin, ngari_error::Fault> {
        Origin::of_request_by(self.identity())
    }
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Proof {
    Pin(String),
    /// Its challenge is the approval's digest.
    Passkey(Assertion),
    /// From the display or the terminal. It is for that approval alone.
    Code(String),
    /// It approves nothing but a new PIN.
    RecoveryCode(String),
}

/// A change that a browser asks for, in the form that the page sends. Each becomes an approval.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ConsoleRequest {
    /// Any but `ResetPassword`.
    Permit(Permission),
    Reset {
        recovery_code: String,
    },
    /// Each pair is a setting's key and its new value, where `None` restores the default.
    Settings(Vec<(String, Option<String>)>),
    Peer {
        peer: Peer,
        token: Option<String>,
    },
    Join(ngari_somewhere_api::Joining),
    Order(
        #[cfg_attr(feature = "typescript", ts(type = "object"))]
        Box<ngari_somewhere_api::orders::Order>,
    ),
    Pin(String),
    Passkey {
        name: String,
        passkey: Passkey,
    },
    RemovePasskey(String),
}

#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "Standing"))]
pub struct LoginStatus {
    pub identity: String,
    /// It has shown a passkey or the PIN, or someone at the box has vouched for it.
    pub is_confirmed: bool,
    /// The ids of the approvals that wait.
    pub waiting: Vec<String>,
    pub pin: PinState,
    /// Those that no right PIN has made up for.
    pub wrong_pins: u32,
    pub passkeys: Vec<Enrolled>,
    pub button_only: bool,
    pub has_button: bool,
    pub has_display: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Enrolled {
    pub name: String,
    #[serde(flatten)]
    pub passkey: Passkey,
    #[cfg_attr(feature = "typescript", ts(as = "String"))]
    pub added_at: Timestamp,
    #[cfg_attr(feature = "typescript", ts(as = "Option<String>"))]
    pub last_used: Option<Timestamp>,
}
