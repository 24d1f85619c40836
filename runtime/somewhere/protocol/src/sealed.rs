//! A message's text in two of libsodium's sealed boxes: the recipient's, and the sender's own.
//!
//! This is the format and its checks. `ngari-sealed-box` seals and opens.

use base64::prelude::{BASE64_STANDARD, Engine};
use curve25519_dalek::MontgomeryPoint;
use serde::{Deserialize, Serialize};

use crate::mail;
use crate::{Flaw, Id, Key, hash, require};

pub const VERSION: &str = "somewhere.sealed-box/1";
pub const TEXT_BYTES: usize = 4096;
/// The ephemeral key, the tag and the context's digest.
const OVERHEAD: usize = 32 + 16 + 32;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Encrypted {
    pub version: String,
    pub sender_key: Key,
    pub recipient_key: Key,
    pub sender_box: String,
    pub recipient_box: String,
}

/// Its digest starts the plaintext, so that a box opens in no other message.
#[derive(Clone, Copy, Serialize)]
pub struct Context {
    pub network: Id,
    pub actor: Id,
    pub id: Id,
    pub to: Id,
    pub reply_to: Option<Id>,
}

/// Refuses a point of small order, with which anyone would know the shared secret.
pub fn check_key(key: Key) -> Result<(), Flaw> {
    let is_contributory = MontgomeryPoint(key.0).mul_clamped([1; 32]).0 != [0; 32];
    require(is_contributory, "the encryption key is all zero, or of small order")
}

pub fn check_text(text: &str) -> Result<(), Flaw> {
    require((1..=TEXT_BYTES).contains(&text.len()), "a message has 1 to 4,096 bytes")
}

/// The bytes of one box.
pub fn decoded(sealed: &str) -> Result<Vec<u8>, Flaw> {
    let bytes = BASE64_STANDARD.decode(sealed).map_err(|_| Flaw::of("a box is not in base64"))?;
    let fits = (OVERHEAD + 1..=OVERHEAD + TEXT_BYTES).contains(&bytes.len());
    require(fits, "a box has 81 to 4,176 bytes").map(|()| bytes)
}

impl Encrypted {
    /// All that can be checked without a secret.
    pub fn check(&self) -> Result<(), Flaw> {
        require(self.version == VERSION, "the boxes are of another version")?;
        decoded(&self.sender_box).and(decoded(&self.recipient_box)).map(drop)
    }
}

impl Context {
    pub fn digest(self) -> Id {
        let mut fields = crate::to_value(&self);
        fields["version"] = mail::VERSION.into();
        hash(&fields)
    }
}
