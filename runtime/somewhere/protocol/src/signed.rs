//! Ed25519 over the canonical encoding.

use std::ops::Deref;

use ed25519_dalek::{Signer, SigningKey, VerifyingKey};
use serde::{Deserialize, Serialize};

use crate::{Key, Signature, Vote, canonical};

#[derive(Clone)]
pub struct Secret(SigningKey);

/// A body, with its signature as one more field.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signed<T> {
    #[serde(flatten)]
    pub body: T,
    pub signature: Signature,
}

impl Secret {
    pub fn from_seed(seed: &[u8; 32]) -> Self {
        Self(SigningKey::from_bytes(seed))
    }

    pub fn signing_key(&self) -> &SigningKey {
        &self.0
    }

    pub fn key(&self) -> Key {
        Key(self.0.verifying_key().to_bytes())
    }

    pub fn sign_text(&self, text: &str) -> Signature {
        Signature(self.0.sign(text.as_bytes()).to_bytes())
    }

    pub fn sign<T: Serialize>(&self, body: T) -> Signed<T> {
        Signed { signature: self.sign_text(&canonical(&body)), body }
    }

    pub fn vote(&self, body: &impl Serialize) -> Vote {
        Vote { validator: self.key(), signature: self.sign_text(&canonical(body)) }
    }
}

impl Key {
    /// Strictly, so that no signature has a second form and no key of small order verifies.
    pub fn signed(&self, text: impl AsRef<[u8]>, signature: &Signature) -> bool {
        let signature = ed25519_dalek::Signature::from_bytes(&signature.0);
        VerifyingKey::from_bytes(&self.0)
            .and_then(|key| key.verify_strict(text.as_ref(), &signature))
            .is_ok()
    }
}

impl<T: Serialize> Signed<T> {
    pub fn is_by(&self, key: Key) -> bool {
        key.signed(canonical(&self.body), &self.signature)
    }
}

impl<T> Deref for Signed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.body
    }
}
