//! What a caller shows to say who it is.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ngari_error::Fault;
use ring::hmac;
use serde::{Deserialize, Serialize};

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
