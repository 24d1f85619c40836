//! A node's keys in order, each signed by the one before, and its restores. No I/O.

use std::fmt;

use ed25519_dalek::pkcs8::spki::der::pem::LineEnding;
use ed25519_dalek::pkcs8::{DecodePublicKey, EncodePublicKey};
use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use serde::{Deserialize, Serialize};

use crate::{Entry, Epoch, Hash, Record, Shown, Value};

pub(crate) const CREATED: &str = "node_created";
pub(crate) const ROTATED: &str = "key_rotated";
pub(crate) const RESTORED: &str = "epoch_started";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(type = "string"))]
pub struct PublicKey(#[serde(with = "hex")] pub [u8; 32]);

impl PublicKey {
    pub fn of(key: &SigningKey) -> Self {
        Self(key.verifying_key().to_bytes())
    }

    pub fn from_pem(pem: &str) -> Option<Self> {
        VerifyingKey::from_public_key_pem(pem).ok().map(|key| Self(key.to_bytes()))
    }

    /// Empty for bytes that are no key.
    pub fn pem(&self) -> String {
        let key = VerifyingKey::from_bytes(&self.0).ok();
        key.and_then(|key| key.to_public_key_pem(LineEnding::LF).ok()).unwrap_or_default()
    }

    pub fn signed(&self, text: &str, signature: &[u8]) -> bool {
        let (key, signature) =
            (VerifyingKey::from_bytes(&self.0), Signature::from_slice(signature));
        key.and_then(|key| key.verify_strict(text.as_bytes(), &signature?)).is_ok()
    }
}

impl fmt::Display for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lineage {
    pub first_key: PublicKey,
    pub rotations: Vec<Rotation>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rotation {
    pub seq: u64,
    pub key: PublicKey,
    /// The previous key's signature over this rotation.
    #[serde(with = "hex")]
    pub signature: Vec<u8>,
}

impl Lineage {
    /// `ngari-` and the first 12 hex digits of SHA-256 over the first raw public key.
    pub fn node_id(&self) -> String {
        format!("ngari-{}", hex::encode(&Hash::of(self.first_key.0).0[..6]))
    }

    pub fn current_key(&self) -> PublicKey {
        self.key_at(u64::MAX)
    }

    /// The key that signs a checkpoint of this size.
    pub(crate) fn key_at(&self, size: u64) -> PublicKey {
        let latest = self.rotations.iter().rfind(|rotation| rotation.seq < size);
        latest.map_or(self.first_key, |rotation| rotation.key)
    }

    /// Whether each key is signed by the one before, and `key` is among them.
    pub fn leads_from(&self, key: PublicKey) -> bool {
        let mut followed = Self { first_key: self.first_key, rotations: Vec::new() };
        self.rotations.iter().all(|rotation| followed.follow(rotation.clone())) && self.has(key)
    }

    pub(crate) fn has(&self, key: PublicKey) -> bool {
        self.first_key == key || self.rotations.iter().any(|rotation| rotation.key == key)
    }

    /// A log never signs two histories under one origin, so each restore starts another.
    pub(crate) fn origin(&self, epochs: &[Epoch]) -> String {
        match epochs.last() {
            Some(epoch) => format!("{}/{}", self.node_id(), hex::encode(&epoch.hash.0[..8])),
            None => self.node_id(),
        }
    }

    pub(crate) fn creation(key: &SigningKey) -> (Self, Entry) {
        let lineage = Self { first_key: PublicKey::of(key), rotations: Vec::new() };
        let entry = Entry::new(CREATED)
            .with("node_id", Value::public(lineage.node_id()))
            .with("key", Value::public(lineage.first_key));
        (lineage, entry)
    }

    pub(crate) fn begun_by(record: &Record) -> Option<Self> {
        let first_key = PublicKey(bytes(record, "key")?.try_into().ok()?);
        Some(Self { first_key, rotations: Vec::new() })
    }

    pub(crate) fn rotation(&self, seq: u64, old: &SigningKey, key: PublicKey) -> (Rotation, Entry) {
        let signature = old.sign(self.statement("key rotation", seq, key).as_bytes()).to_vec();
        let entry = Entry::new(ROTATED)
            .by("owner")
            .with("key", Value::public(key))
            .with("signature", Value::public(hex::encode(&signature)));
        (Rotation { seq, key, signature }, entry)
    }

    /// False, and no change, unless the current key signed it.
    pub(crate) fn follow(&mut self, rotation: Rotation) -> bool {
        let statement = self.statement("key rotation", rotation.seq, rotation.key);
        let holds = self.current_key().signed(&statement, &rotation.signature)
            && self.rotations.last().is_none_or(|last| last.seq < rotation.seq);
        self.rotations.extend(holds.then_some(rotation));
        holds
    }

    pub(crate) fn epoch(&self, seq: u64, prev: Hash, key: &SigningKey) -> Entry {
        let signature = key.sign(self.statement("epoch", seq, prev).as_bytes()).to_vec();
        Entry::new(RESTORED).by("owner").with("signature", Value::public(hex::encode(signature)))
    }

    pub(crate) fn signed_epoch(&self, record: &Record) -> bool {
        let statement = self.statement("epoch", record.seq, record.prev);
        bytes(record, "signature").is_some_and(|it| self.current_key().signed(&statement, &it))
    }

    /// Its first line has a space, which no checkpoint's has.
    fn statement(&self, purpose: &str, seq: u64, subject: impl fmt::Display) -> String {
        format!("ngari {purpose}\n{}\n{seq}\n{subject}\n", self.node_id())
    }
}

impl Rotation {
    pub(crate) fn in_record(record: &Record) -> Option<Self> {
        let key = PublicKey(bytes(record, "key")?.try_into().ok()?);
        Some(Self { seq: record.seq, key, signature: bytes(record, "signature")? })
    }
}

fn bytes(record: &Record, argument: &str) -> Option<Vec<u8>> {
    match record.entry.arguments.get(argument)? {
        Shown::Text(text) => hex::decode(text).ok(),
        Shown::Redacted { .. } => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_id_is_the_digest_of_the_first_raw_public_key() {
        // The first test vector of RFC 8032.
        let seed = hex::decode("9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60");
        let first = SigningKey::from_bytes(&seed.unwrap().try_into().unwrap());
        let (mut lineage, _) = Lineage::creation(&first);
        assert_eq!(lineage.node_id(), "ngari-21fe31dfa154");

        let second = SigningKey::from_bytes(&[2; 32]);
        let next = PublicKey::of(&second);
        assert!(!lineage.follow(lineage.rotation(5, &second, next).0));
        assert!(lineage.follow(lineage.rotation(5, &first, next).0));
        assert_eq!(lineage.node_id(), "ngari-21fe31dfa154");
        assert_eq!([5, 6].map(|size| lineage.key_at(size)), [lineage.first_key, next]);
    }
}
