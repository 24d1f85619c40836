//! A message's text in two of libsodium's sealed boxes: the recipient's, and the sender's own.

use base64::prelude::{BASE64_STANDARD, Engine};
use crypto_box::aead::rand_core::CryptoRngCore;
use crypto_box::{PublicKey, SecretKey};
use curve25519_dalek::MontgomeryPoint;
use serde::{Deserialize, Serialize};

use crate::mail::{self, Letter, Message};
use crate::{Flaw, Id, Key, hash, require};

pub use crypto_box::aead::OsRng;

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

pub struct BoxSecret(SecretKey);

/// Refuses a point of small order, with which anyone would know the shared secret.
pub fn check_key(key: Key) -> Result<(), Flaw> {
    let is_contributory = MontgomeryPoint(key.0).mul_clamped([1; 32]).0 != [0; 32];
    require(is_contributory, "the encryption key is all zero, or of small order")
}

pub fn check_text(text: &str) -> Result<(), Flaw> {
    require((1..=TEXT_BYTES).contains(&text.len()), "a message has 1 to 4,096 bytes")
}

fn decoded(sealed: &str) -> Result<Vec<u8>, Flaw> {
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
    fn digest(self) -> Id {
        let mut fields = crate::to_value(&self);
        fields["version"] = mail::VERSION.into();
        hash(&fields)
    }
}

impl BoxSecret {
    pub fn from_seed(seed: &[u8; 32]) -> Self {
        Self(SecretKey::from_bytes(*seed))
    }

    pub fn key(&self) -> Key {
        Key(self.0.public_key().to_bytes())
    }

    pub fn seal(
        &self,
        context: Context,
        recipient_key: Key,
        text: &str,
        random: &mut impl CryptoRngCore,
    ) -> Result<Letter, Flaw> {
        check_key(recipient_key).and(check_text(text))?;
        let plain = [&context.digest().0, text.as_bytes()].concat();
        let mut seal = |key: Key| {
            let sealed = PublicKey::from_bytes(key.0).seal(random, &plain).map_err(Flaw::of)?;
            Ok(BASE64_STANDARD.encode(sealed))
        };
        let encrypted = Encrypted {
            version: VERSION.into(),
            sender_key: self.key(),
            recipient_key,
            sender_box: seal(self.key())?,
            recipient_box: seal(recipient_key)?,
        };
        Ok(Letter { to: context.to, encrypted, reply_to: context.reply_to })
    }

    /// The box that is for the identity `own`.
    pub fn open(&self, own: Id, message: &Message, letter: &Letter) -> Result<String, Flaw> {
        let Letter { to, encrypted, reply_to } = letter;
        encrypted.check()?;
        let (key, sealed) = match *to == own {
            true => (encrypted.recipient_key, &encrypted.recipient_box),
            false => (encrypted.sender_key, &encrypted.sender_box),
        };
        require(key == self.key(), "it is encrypted to another key")?;
        let plain =
            self.0.unseal(&decoded(sealed)?).map_err(|_| Flaw::of("its box does not open"))?;
        let Message { network, actor, id, .. } = *message;
        let context = Context { network, actor, id, to: *to, reply_to: *reply_to };
        let text = plain.strip_prefix(&context.digest().0);
        let text = text.ok_or_else(|| Flaw::of("its box was made for another message"))?;
        String::from_utf8(text.into()).map_err(|_| Flaw::of("its text is not UTF-8"))
    }
}
