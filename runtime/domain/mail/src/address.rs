//! Mail addresses, checked so that none can add a recipient or a header.

use std::collections::HashSet;
use std::fmt;

use email_address::EmailAddress;
// Only named to choose the Unicode tables with which `url` reads a domain: see the workspace's manifest.
use idna_adapter as _;
use ngari_error::Fault;
use serde::{Deserialize, Serialize};

use crate::AddressError;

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

/// Several mailboxes, none of them twice. They are stored as a header has them, with commas.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Addresses(Vec<Address>);

/// The entries of a list as people type it: with commas, semicolons or line breaks between them.
/// Those marks are part of an entry only between quotation marks.
pub fn list_entries(text: &str) -> Vec<&str> {
    let mut is_quoted = false;
    let entries = text.split(|c| {
        is_quoted ^= c == '"';
        !is_quoted && matches!(c, ',' | ';' | '\n')
    });
    entries.map(str::trim).filter(|entry| !entry.is_empty()).collect()
}

impl Addresses {
    pub fn parse(text: &str) -> Result<Self, Fault> {
        list_entries(text).into_iter().map(Address::parse).collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Address> {
        self.0.iter()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Case is ignored, as it is by nearly every mail server.
    pub fn contains(&self, address: &Address) -> bool {
        self.iter().any(|own| own.0.eq_ignore_ascii_case(&address.0))
    }
}

impl FromIterator<Address> for Addresses {
    fn from_iter<I: IntoIterator<Item = Address>>(addresses: I) -> Self {
        let mut seen = HashSet::new();
        Self(addresses.into_iter().filter(|it| seen.insert(it.0.to_lowercase())).collect())
    }
}

impl TryFrom<String> for Addresses {
    type Error = Fault;

    fn try_from(text: String) -> Result<Self, Fault> {
        Self::parse(&text)
    }
}

impl From<Addresses> for String {
    fn from(addresses: Addresses) -> Self {
        addresses.to_string()
    }
}

impl fmt::Display for Addresses {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.iter().map(Address::as_str)).join(", "))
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
    }

    #[test]
    fn a_list_is_split_outside_quotation_marks_and_has_nobody_twice() {
        let typed = "\"Marsh, Jo\" <jo@marsh.example>; sam@mill.example,\nSAM@mill.example, ";
        let list = Addresses::parse(typed).unwrap();
        assert_eq!(list.to_string(), "jo@marsh.example, sam@mill.example");
        assert_eq!(Addresses::try_from(String::from(list.clone())).unwrap(), list);
        assert!(Addresses::parse("a@example.com\r\nBcc: b@example.com").is_err());
    }
}
