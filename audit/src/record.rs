//! The record that the log makes of an entry.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Entry, Hash, Value};

pub(crate) const FORMAT: u32 = 1;

/// A value as a record shows it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Shown {
    Text(String),
    Redacted { salted_sha256: Hash },
}

/// Salts each private value, so that a short one cannot be guessed from the log.
pub(crate) fn redact(entry: Entry, secret: &Hash, nonce: Nonce) -> Entry<Shown> {
    let show = |field: &str, value| match value {
        Value::Public(text) => Shown::Text(text),
        Value::Private(hash) => {
            Shown::Redacted { salted_sha256: salted(salt(secret, nonce, field), hash) }
        }
    };
    let arguments = entry.arguments.into_iter().map(|(name, value)| {
        let shown = show(&format!("arguments.{name}"), value);
        (name, shown)
    });
    Entry {
        arguments: arguments.collect(),
        result: entry.result.map(|value| show("result", value)),
        event: entry.event,
        identity: entry.identity,
        turn: entry.turn,
        tool: entry.tool,
        tainted: entry.tainted,
        verdict: entry.verdict,
        status: entry.status,
        approval: entry.approval,
        digest: entry.digest,
        detail: entry.detail,
    }
}

/// One salt for each field, so that disclosing one value gives no hold on any other.
pub(crate) fn salt(secret: &Hash, nonce: Nonce, field: &str) -> Hash {
    Hash::hmac(secret, &[&nonce.0, field.as_bytes()].concat())
}

pub(crate) fn salted(salt: Hash, content: Hash) -> Hash {
    Hash::of_parts(&[&salt.0, &content.0])
}

/// A proof shows the hashes of neighbouring records. This keeps them from being guessed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(type = "string"))]
pub struct Nonce(#[serde(with = "hex")] [u8; 16]);

impl Nonce {
    pub(crate) fn draw(count: usize) -> std::io::Result<impl Iterator<Item = Self>> {
        let mut nonces = vec![[0; 16]; count];
        getrandom::fill(nonces.as_flattened_mut())?;
        Ok(nonces.into_iter().map(Self))
    }
}

/// One line of the log.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "LogRecord"))]
pub struct Record {
    pub v: u32,
    /// Counts from 0. It gives the order, whatever the clock did.
    pub seq: u64,
    /// The hash of the line before, and zeros in the first.
    pub prev: Hash,
    pub nonce: Nonce,
    #[cfg_attr(feature = "typescript", ts(as = "String"))]
    pub time: Timestamp,
    /// The process that spoke, known from its socket.
    pub source: String,
    #[serde(flatten)]
    pub entry: Entry<Shown>,
}

impl Record {
    /// Returns the field name and the salted digest of each redacted argument or result.
    pub(crate) fn redacted(&self) -> impl Iterator<Item = (String, Hash)> {
        let arguments = self.entry.arguments.iter().map(|(n, it)| (format!("arguments.{n}"), it));
        let all = arguments.chain(self.entry.result.iter().map(|it| ("result".into(), it)));
        all.filter_map(|(field, value)| match value {
            Shown::Redacted { salted_sha256 } => Some((field, *salted_sha256)),
            Shown::Text(_) => None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_private_values_look_unrelated() {
        let entry =
            Entry::new("e").with("a", Value::private("1234")).with("b", Value::private("1234"));
        let [first, second] =
            [0, 1].map(|n| redact(entry.clone(), &Hash::of("key"), Nonce([n; 16])));
        assert_ne!(first.arguments["a"], first.arguments["b"]);
        assert_ne!(first.arguments["a"], second.arguments["a"]);
        assert_ne!(first.arguments["a"], Shown::Redacted { salted_sha256: Hash::of("1234") });
    }
}
