//! A mail with nothing left to resolve: who gets which bytes, through which server.

mod error;

use std::fmt;

use email_address::EmailAddress;
// Only named to choose the Unicode tables with which `url` reads a domain: see the workspace's manifest.
use idna_adapter as _;
use ngari_error::Fault;
use serde::{Deserialize, Serialize};

pub use error::AddressError;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mail {
    pub from: Address,
    pub to: Address,
    pub subject: String,
    pub text: String,
    pub html: String,
    #[serde(default)]
    pub attachments: Vec<ngari_rendering::File>,
    pub route: Route,
    /// Set if it is a reply.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub thread: Option<Thread>,
    /// What the owner is told before they approve it. None of this is sent.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// Text that only the agent understands. It must honour this before the mail is released.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub claim: Option<String>,
}

/// The mail that a reply answers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Thread {
    /// The node's own id for that mail. It is not sent.
    pub answers: String,
    /// The ids of the thread's first mail and of the answered one, for the reply's headers.
    pub references: Vec<MessageId>,
}

/// A `Message-ID` without its angle brackets. It can neither end a header nor add an id to one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct MessageId(String);

impl TryFrom<String> for MessageId {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let is_plain = |byte: u8| byte.is_ascii_graphic() && !b"<>".contains(&byte);
        let is_valid = (1..=250).contains(&text.len()) && text.bytes().all(is_plain);
        is_valid.then_some(Self(text)).ok_or("not a message id")
    }
}

impl fmt::Display for MessageId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{}>", self.0)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Route {
    /// No server is set, so the mail stays in the state folder.
    Maildir,
    Smtp(Server),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Server {
    pub host: String,
    pub port: u16,
    pub security: Security,
    pub user: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Security {
    Tls,
    StartTls,
    /// No encryption, which is allowed only on loopback.
    Plain,
}

impl fmt::Display for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.host.contains(':') {
            true => write!(f, "[{}]:{}", self.host, self.port),
            false => write!(f, "{}:{}", self.host, self.port),
        }
    }
}

/// One mailbox, in ASCII, so that the letters shown are the letters used.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Address(String);

impl Address {
    /// Takes `name@domain` or `Name <name@domain>`. A domain in another script becomes Punycode.
    pub fn parse(text: &str) -> Result<Self, Fault> {
        let bad = || {
            let shown: String = ngari_rendering::one_line(text).chars().take(80).collect();
            Fault::from(AddressError::Invalid { text: shown })
        };
        let text = text.trim();
        if text.len() > 320 || text.contains(char::is_control) || text.matches('@').count() != 1 {
            return Err(bad());
        }
        let bare = match text.strip_suffix('>').and_then(|rest| rest.rsplit_once('<')) {
            Some((_name, address)) => address,
            None => text,
        };
        let (user, domain) = bare.split_once('@').ok_or_else(bad)?;
        let Ok(url::Host::Domain(ascii)) = url::Host::parse(domain) else { return Err(bad()) };
        if !user.is_ascii() || user.contains('"') || domain.contains('%') {
            return Err(bad());
        }
        let is_valid =
            EmailAddress::is_valid_local_part(user) && EmailAddress::is_valid_domain(&ascii);
        is_valid.then(|| Self(format!("{user}@{ascii}"))).ok_or_else(bad)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Address {
    type Error = Fault;

    fn try_from(text: String) -> Result<Self, Fault> {
        Self::parse(&text)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_reduced_to_what_will_be_used() {
        for (typed, used) in [
            (" o'neil+tax@Example.COM ", "o'neil+tax@example.com"),
            ("Accounts <books@example.com>", "books@example.com"),
            ("owner@localhost", "owner@localhost"),
            ("a@bäckerei.example", "a@xn--bckerei-5wa.example"),
            ("a@BA\u{308}CKEREI.example", "a@xn--bckerei-5wa.example"),
            ("a@例え。テスト", "a@xn--r8jz45g.xn--zckzah"),
        ] {
            assert_eq!(Address::parse(typed).unwrap().as_str(), used);
        }
    }

    #[test]
    fn nothing_can_add_a_second_recipient_or_a_header() {
        for text in [
            "",
            "me",
            "a@example.com, b@example.com",
            "a@example.com <b@example.com>",
            "a@example.com\r\nBcc: b",
            "a b@example.com",
            "\"a>b\"@example.com",
            "a@example.com>",
        ] {
            assert!(Address::parse(text).is_err(), "{text}");
        }
        for text in ["", "a@example.com> <b@example.com", "a\r\nBcc: b@example.com"] {
            assert!(MessageId::try_from(text.to_owned()).is_err(), "{text}");
        }
    }
}
