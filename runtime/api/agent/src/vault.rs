//! `intake` to `agent`: one operation of the vault's contract, with the credential that it came with.

use std::net::IpAddr;

use crate::vault_rules::Rules;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ngari_channel::{Descriptor, MIB};
use ngari_error::Fault;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use ring::hmac;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

/// The largest note that can be written.
pub const NOTE_BYTES: usize = MIB;
pub const PDF_BYTES: usize = 32 * MIB;
pub const SESSION_DAYS: i64 = ngari_approval_api::console_requests::LOGIN_DAYS;
/// Of a shared space or a read-only link.
pub const USUAL_DAYS: i64 = 7;
pub const LONGEST_DAYS: i64 = 183;

ngari_channel::protocol! {
    peer "the agent", limit 128 * MIB;
    fn perform(call: Call) -> Reply, within 600;
    fn rules() -> Rules, within 30;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Operation {
    Login,
    Logout,
    Identify,
    Index,
    Summary,
    Stats,
    Tree,
    ListFolder,
    ReadNote,
    ReadSlug,
    Neighborhood,
    Search,
    Asset,
    CreateFolder,
    DeleteFolder,
    CreateNote,
    UpdateNote,
    MoveNote,
    DeleteNote,
    UploadPdf,
    ReadPdf,
    ArchivePdf,
    Endorse,
    Propose,
    Confirm,
    Spaces,
    Space,
    Revoke,
    Invite,
    Extend,
    IssueReadLink,
    RevokeReadLink,
    Redeem,
    Connect,
    RedeemConnection,
    Connections,
    Disconnect,
}

/// What an operation asks of its caller.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Needs {
    Nothing,
    Reading,
    Writing,
    Owner,
    Person,
}

impl Operation {
    pub fn needs(self) -> Needs {
        use Operation::*;
        match self {
            Login | Logout | Redeem | RedeemConnection => Needs::Nothing,
            Identify | Index | Summary | Stats | Tree | ListFolder | ReadNote | ReadSlug
            | Neighborhood | Search | Asset | ReadPdf => Needs::Reading,
            CreateFolder | DeleteFolder | CreateNote | UpdateNote | MoveNote | DeleteNote
            | UploadPdf => Needs::Writing,
            Propose | Confirm | Spaces | Space | Revoke | Invite | Extend | IssueReadLink
            | RevokeReadLink => Needs::Owner,
            ArchivePdf | Endorse | Connect | Connections | Disconnect => Needs::Person,
        }
    }

    pub fn name(self) -> String {
        json!(self).as_str().unwrap_or_default().into()
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub enum Credential {
    #[default]
    None,
    Cookie(String),
    Bearer(String),
    /// The `token` of a read-only link.
    Link(String),
    /// The owner's Unix account. Only the command socket says so.
    Account {
        is_agent: bool,
    },
}

#[derive(Serialize, Deserialize)]
pub struct Call {
    pub operation: Operation,
    pub credential: Credential,
    /// For throttling guesses.
    pub from: Option<IpAddr>,
    /// All fields, from wherever the transport has them. Null if they could not be read.
    pub input: Value,
    pub upload: Option<Descriptor>,
}

impl Call {
    pub fn new(operation: Operation, credential: Credential, input: Value) -> Self {
        Self { operation, credential, from: None, input, upload: None }
    }
}

/// The contract is written in HTTP's terms, and so is this.
#[derive(Debug, Serialize, Deserialize)]
pub struct Reply {
    pub status: u16,
    /// With a file, its `path`.
    pub body: Box<RawValue>,
    pub revision: Option<String>,
    pub file: Option<Descriptor>,
}

impl Reply {
    pub fn new(status: u16, body: &impl Serialize) -> Self {
        let body = serde_json::value::to_raw_value(body).unwrap_or_default();
        Self { status, body, revision: None, file: None }
    }

    pub fn error(status: u16, code: &str, message: &str, next_action: &str) -> Self {
        Self::new(status, &json!({ "error": message, "code": code, "nextAction": next_action }))
    }

    pub fn is_success(&self) -> bool {
        self.status < 300
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(self.body.get()).unwrap_or_default()
    }
}

/// What `Identify` answers.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Identity {
    pub principal_id: String,
    /// It may share folders.
    pub is_owner: bool,
    pub permissions: Vec<String>,
    /// Empty for the whole vault.
    pub root_path: String,
}

ngari_error::errors! {
    pub enum PasswordError in "password" {
        WrongLength { shortest: usize, longest: usize } =>
            "a password has {shortest} to {longest} characters",
            "Choose another. A few unrelated words make a good one.";
    }
}

pub fn check_password(password: &str) -> Result<(), Fault> {
    let (shortest, longest) = (8, 1024);
    match (shortest..=longest).contains(&password.trim().chars().count()) {
        true => Ok(()),
        false => Err(PasswordError::WrongLength { shortest, longest }.into()),
    }
}

/// The bearer that Nabu's clients derive from the owner's password.
pub fn owner_bearer(password: &str) -> String {
    let key = hmac::Key::new(hmac::HMAC_SHA256, password.trim().as_bytes());
    URL_SAFE_NO_PAD.encode(hmac::sign(&key, b"nabu-agent-credential-v1"))
}

/// As one part of a URL's path or query.
pub fn encoded(text: &str) -> String {
    const RESERVED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
    utf8_percent_encode(text, RESERVED).to_string()
}
