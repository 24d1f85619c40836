//! Signatures over the canonical encoding: a key's, a passkey's, and a key's that acts for another.

use std::ops::Deref;

use ed25519_dalek::{Signer, SigningKey, VerifyingKey};
use serde::{Deserialize, Serialize};

use crate::authority::Warrant;
use crate::{Flaw, Id, Key, Signature, Vote, canonical, require, to_value, webauthn};

const DELEGATED: &str = "ngari.delegated/1";

#[derive(Clone)]
pub struct Secret {
    key: SigningKey,
    /// Where that is not the identity that this key has founded.
    pub(crate) actor: Option<Id>,
    warrant: Option<Box<Signed<Warrant>>>,
}

/// A body, with its signature as one more field.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signed<T> {
    #[serde(flatten)]
    pub body: T,
    pub signature: Seal,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "a signature is neither 128 hex digits nor a well-formed WebAuthn proof or delegation"
)]
pub enum Seal {
    Key(Signature),
    Passkey(Box<webauthn::Proof>),
    Delegated { version: String, certificate: Box<Signed<Warrant>>, signature: Signature },
}

impl Secret {
    pub fn from_seed(seed: &[u8; 32]) -> Self {
        Self { key: SigningKey::from_bytes(seed), actor: None, warrant: None }
    }

    /// For a key that has taken the place of that identity's first.
    pub fn acting_for(self, actor: Id) -> Self {
        Self { actor: Some(actor), ..self }
    }

    /// Turns this into a worker's key, which acts under `warrant` for the warrant's actor.
    pub fn under(self, warrant: Signed<Warrant>) -> Self {
        Self { actor: Some(warrant.actor), warrant: Some(warrant.into()), ..self }
    }

    pub fn signing_key(&self) -> &SigningKey {
        &self.key
    }

    pub fn key(&self) -> Key {
        Key(self.key.verifying_key().to_bytes())
    }

    pub fn sign_text(&self, text: &str) -> Signature {
        Signature(self.key.sign(text.as_bytes()).to_bytes())
    }

    pub fn sign<T: Serialize>(&self, body: T) -> Signed<T> {
        let signature = self.sign_text(&canonical(&body));
        let delegated =
            |certificate| Seal::Delegated { version: DELEGATED.into(), certificate, signature };
        Signed { signature: self.warrant.clone().map_or(Seal::Key(signature), delegated), body }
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

impl Seal {
    pub fn warrant(&self) -> Option<&Signed<Warrant>> {
        if let Self::Delegated { certificate, .. } = self { Some(certificate) } else { None }
    }

    /// The key that a gateway must have admitted.
    pub fn root(&self, signer: Key) -> Key {
        self.warrant().map_or(signer, |warrant| warrant.root)
    }

    /// The flaw follows words such as "the envelope's".
    pub fn verify(&self, key: Key, body: &impl Serialize) -> Result<(), Flaw> {
        let signature = match self {
            Self::Key(signature) => signature,
            Self::Passkey(proof) => {
                let verdict = proof.verify(key, &to_value(body));
                return verdict.map_err(|flaw| Flaw(format!("signature is wrong: {flaw}")));
            }
            Self::Delegated { version, certificate, signature } => {
                require(version == DELEGATED, "signature is of another version")?;
                require(certificate.key == key, "certificate is for another key")?;
                certificate.check().map_err(|flaw| Flaw(format!("certificate {flaw}")))?;
                signature
            }
        };
        require(key.signed(canonical(body), signature), "signature is wrong")
    }
}

impl<T: Serialize> Signed<T> {
    pub fn verify(&self, key: Key) -> Result<(), Flaw> {
        self.signature.verify(key, &self.body)
    }

    pub fn is_by(&self, key: Key) -> bool {
        self.verify(key).is_ok()
    }
}

impl<T> Deref for Signed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.body
    }
}
