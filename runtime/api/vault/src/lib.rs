//! `intake` to `agent`: one operation of the vault's contract, with the credential that it came with.
//!
//! The types of the [`requests`] and the [`answers`] are also the contract's JSON, so the OpenAPI
//! description and the schemas of the MCP tools are derived from them.

pub mod answers;
mod credentials;
mod operations;
mod refusal;
pub mod requests;
pub mod rules;
mod values;

use std::net::IpAddr;

pub use credentials::{Credential, PasswordError, check_password, owner_bearer};
use ngari_channel::{Descriptor, MIB};
pub use operations::{Answer, Needs, Operation, Request, TypedRequest};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
pub use refusal::{Code, Refusal, RefusalBody};
use serde::{Deserialize, Serialize};
pub use values::{Access, Checked, Days, LeaseState, Permissions, Text, Time};

/// The largest note that can be written.
pub const NOTE_BYTES: usize = MIB;
pub const PDF_BYTES: usize = 32 * MIB;
pub const SESSION_DAYS: i64 = ngari_approval_api::console_requests::LOGIN_DAYS;
/// How long a shared space or a read-only link lasts, unless the request says otherwise.
pub const USUAL_DAYS: i64 = 7;
pub const LONGEST_DAYS: i64 = 183;
/// The version of the contract for shared spaces.
pub const CONTRACT_VERSION: u64 = 2;

pub mod channel {
    use super::rules::Rules;
    use super::{Answer, Call, MIB, Refusal};

    ngari_channel::protocol! {
        peer "the agent", limit 128 * MIB;
        fn perform(call: Call) -> Result<Answer, Refusal>, within 600;
        fn rules() -> Rules, within 30;
    }
}

#[derive(Serialize, Deserialize)]
pub struct Call {
    /// A malformed request is passed on too. The contract refuses a bad credential first, and the
    /// agent logs every refusal.
    pub request: Result<Request, Malformed>,
    pub credential: Credential,
    /// The client's address, by which guesses at the password are throttled.
    pub from: Option<IpAddr>,
    /// The body of an `UploadPdf`.
    pub upload: Option<Descriptor>,
}

/// A request whose fields could not be read.
#[derive(Debug, Serialize, Deserialize)]
pub struct Malformed {
    pub operation: Operation,
    pub cause: String,
}

impl Call {
    pub fn new(credential: Credential, request: Result<Request, Malformed>) -> Self {
        Self { request, credential, from: None, upload: None }
    }

    pub fn operation(&self) -> Operation {
        match &self.request {
            Ok(request) => request.operation(),
            Err(malformed) => malformed.operation,
        }
    }
}

/// Escapes text for use as one part of a URL's path or query.
pub fn encoded(text: &str) -> String {
    const RESERVED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
    utf8_percent_encode(text, RESERVED).to_string()
}
