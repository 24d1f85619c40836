//! What a service asks to have logged, and the record that the log makes of it.

use std::collections::BTreeMap;
use std::fmt;

use data_encoding::HEXLOWER;
use jiff::Timestamp;
use ring::digest::{Context, SHA256};
use ring::hmac;
use serde::{Deserialize, Serialize, Serializer};

pub(crate) const FORMAT: u32 = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hash(
    #[serde(deserialize_with = "hex::deserialize", serialize_with = "in_hex")] pub [u8; 32],
);

/// With no allocation: an append writes a dozen hashes or more.
fn in_hex<S: Serializer>(bytes: &[u8; 32], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(HEXLOWER.encode_mut_str(bytes, &mut [0; 64]))
}

impl Hash {
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self::of_parts(&[bytes.as_ref()])
    }

    /// ring, unlike sha2, is fast on x86 without the SHA extensions, and uses those of arm64.
    pub(crate) fn of_parts(parts: &[&[u8]]) -> Self {
        let mut context = Context::new(&SHA256);
        parts.iter().for_each(|part| context.update(part));
        Self::from_digest(context.finish())
    }

    fn from_digest(digest: impl AsRef<[u8]>) -> Self {
        Self(digest.as_ref().try_into().expect("SHA-256 has 32 bytes"))
    }

    /// RFC 6962's leaf hash, so that the links of the chain are also the leaves of a Merkle tree.
    pub fn of_record(line: &str) -> Self {
        Self::of_parts(&[&[0], line.as_bytes()])
    }
}

impl std::str::FromStr for Hash {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        hex::FromHex::from_hex(text).map(Self).map_err(|_| "a digest is 64 hex digits")
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(HEXLOWER.encode_mut_str(&self.0, &mut [0; 64]))
    }
}

/// A value as a service hands it in. Private content itself never reaches the log's process.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Value {
    Public(String),
    Private(Hash),
}

impl Value {
    pub fn public(text: impl ToString) -> Self {
        Self::Public(text.to_string())
    }

    pub fn private(content: impl AsRef<[u8]>) -> Self {
        Self::Private(Hash::of(content))
    }
}

/// A value as a record shows it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Shown {
    Text(String),
    Redacted { salted_sha256: Hash },
}

/// One event. Its names are strings, so that an old release can read a log that a newer one wrote.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(bound(deserialize = "V: Deserialize<'de>"))]
pub struct Entry<V = Value> {
    pub event: String,
    /// Who asked or decided.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub identity: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub arguments: BTreeMap<String, V>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tainted: Option<bool>,
    /// What the gate decided.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<V>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approval: Option<String>,
    /// The digest of the action that an approval froze.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub digest: Option<Hash>,
    /// Words of the node's own, never of a user, a file or a server.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
}

impl Entry {
    pub fn new(event: &str) -> Self {
        Self {
            event: event.into(),
            identity: None,
            turn: None,
            tool: None,
            arguments: BTreeMap::new(),
            tainted: None,
            verdict: None,
            status: None,
            result: None,
            approval: None,
            digest: None,
            detail: None,
        }
    }

    pub fn by(self, identity: impl ToString) -> Self {
        Self { identity: Some(identity.to_string()), ..self }
    }

    pub fn with(mut self, name: &str, value: Value) -> Self {
        self.arguments.insert(name.into(), value);
        self
    }

    pub fn status(self, status: impl ToString) -> Self {
        Self { status: Some(status.to_string()), ..self }
    }

    pub fn detail(self, detail: impl ToString) -> Self {
        Self { detail: Some(detail.to_string()), ..self }
    }

    /// Salts each private value, so that a short one cannot be guessed from the log.
    pub(crate) fn redact(self, secret: &Hash, nonce: Nonce) -> Entry<Shown> {
        let show = |field: &str, value| match value {
            Value::Public(text) => Shown::Text(text),
            Value::Private(hash) => {
                Shown::Redacted { salted_sha256: salted(salt(secret, nonce, field), hash) }
            }
        };
        let arguments = self.arguments.into_iter().map(|(name, value)| {
            let shown = show(&format!("arguments.{name}"), value);
            (name, shown)
        });
        Entry {
            arguments: arguments.collect(),
            result: self.result.map(|value| show("result", value)),
            event: self.event,
            identity: self.identity,
            turn: self.turn,
            tool: self.tool,
            tainted: self.tainted,
            verdict: self.verdict,
            status: self.status,
            approval: self.approval,
            digest: self.digest,
            detail: self.detail,
        }
    }
}

/// One salt for each field, so that disclosing one value gives no hold on any other.
pub(crate) fn salt(secret: &Hash, nonce: Nonce, field: &str) -> Hash {
    let key = hmac::Key::new(hmac::HMAC_SHA256, &secret.0);
    Hash::from_digest(hmac::sign(&key, &[&nonce.0, field.as_bytes()].concat()))
}

pub(crate) fn salted(salt: Hash, content: Hash) -> Hash {
    Hash::of_parts(&[&salt.0, &content.0])
}

/// A proof shows the hashes of neighbouring records. This keeps them from being guessed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
pub struct Record {
    pub v: u32,
    /// Counts from 0. It gives the order, whatever the clock did.
    pub seq: u64,
    /// The hash of the line before, and zeros in the first.
    pub prev: Hash,
    pub nonce: Nonce,
    pub time: Timestamp,
    /// The process that spoke, known from its socket.
    pub source: String,
    #[serde(flatten)]
    pub entry: Entry<Shown>,
}

impl Record {
    /// Each redacted value's field and salted digest.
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
    fn the_hash_of_a_record_is_the_leaf_hash_of_rfc_6962() {
        // The hash of the empty leaf in Certificate Transparency's test vectors.
        let empty_leaf = "6e340b9cffb37a989ca544e6bb780a2c78901d3fb33738768511a30617afa01d";
        assert_eq!(Hash::of_record("").to_string(), empty_leaf);
    }

    #[test]
    fn equal_private_values_look_unrelated() {
        let entry =
            Entry::new("e").with("a", Value::private("1234")).with("b", Value::private("1234"));
        let [first, second] =
            [0, 1].map(|n| entry.clone().redact(&Hash::of("key"), Nonce([n; 16])));
        assert_ne!(first.arguments["a"], first.arguments["b"]);
        assert_ne!(first.arguments["a"], second.arguments["a"]);
        assert_ne!(first.arguments["a"], Shown::Redacted { salted_sha256: Hash::of("1234") });
    }
}
