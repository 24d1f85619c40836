//! A mail with nothing left to resolve: who gets which bytes, through which server.

mod address;
mod error;

use std::fmt;

use serde::{Deserialize, Serialize};

pub use address::{Address, Addresses, list_entries};
pub use error::AddressError;

/// How many recipients one mail may have, those of copies included.
pub const MOST_RECIPIENTS: usize = 20;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mail {
    pub from: Address,
    pub to: Addresses,
    #[serde(default, skip_serializing_if = "Addresses::is_empty")]
    pub cc: Addresses,
    pub subject: String,
    pub text: String,
    pub html: String,
    #[serde(default)]
    pub attachments: Vec<ngari_rendering::File>,
    pub route: Route,
    /// The owner's own mailbox, whose sent folder gets a copy once the mail has left.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub copy_in: Option<Server>,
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

impl Mail {
    pub fn recipients(&self) -> Addresses {
        self.to.iter().chain(self.cc.iter()).cloned().collect()
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_id_can_add_neither_a_second_id_nor_a_header() {
        for text in ["", "a@example.com> <b@example.com", "a\r\nBcc: b@example.com"] {
            assert!(MessageId::try_from(text.to_owned()).is_err(), "{text}");
        }
    }
}
