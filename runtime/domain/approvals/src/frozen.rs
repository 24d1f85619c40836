//! An action as the exact bytes that a person approves.

use ngari_audit::Hash;
use ngari_error::Fault;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::FrozenError;

/// What is shown and what is sent are both drawn from these bytes, and from nothing else.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frozen(String);

#[derive(Serialize, Deserialize)]
struct Content<A> {
    /// The digest stands in the audit log. This keeps a short mail from being guessed from it.
    salt: Hash,
    action: A,
}

impl Frozen {
    pub fn new(action: impl Serialize) -> Result<Self, Fault> {
        let failed = |cause: String| Fault::from(FrozenError::NotFrozen { cause });
        let mut salt = Hash::default();
        getrandom::fill(&mut salt.0).map_err(|error| failed(error.to_string()))?;
        let bytes = serde_json::to_string(&Content { salt, action });
        bytes.map(Self).map_err(|error| failed(error.to_string()))
    }

    pub fn digest(&self) -> Hash {
        Hash::of(&self.0)
    }

    /// Gives the action only if the bytes still have `digest`.
    pub fn thaw<A: DeserializeOwned>(&self, digest: Hash) -> Result<A, Fault> {
        match serde_json::from_str::<Content<A>>(&self.0) {
            Ok(content) if self.digest() == digest => Ok(content.action),
            _ => Err(FrozenError::WrongDigest.into()),
        }
    }
}
