//! Byte strings of fixed length. Each is written in lowercase hex, and read in nothing else.

use std::fmt;
use std::str::FromStr;

use data_encoding::HEXLOWER;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::Flaw;

macro_rules! bytes {
    ($(#[$doc:meta])* $name:ident, $length:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(type = "string"))]
        pub struct $name(pub [u8; $length]);

        impl FromStr for $name {
            type Err = Flaw;

            fn from_str(text: &str) -> Result<Self, Flaw> {
                let bytes = HEXLOWER.decode(text.as_bytes()).ok().and_then(|it| it.try_into().ok());
                bytes.map(Self).ok_or_else(|| {
                    Flaw(format!("{} lowercase hex digits were expected", 2 * $length))
                })
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(HEXLOWER.encode_mut_str(&self.0, &mut [0; 2 * $length]))
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(HEXLOWER.encode_mut_str(&self.0, &mut [0; 2 * $length]))
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
            }
        }
    };
}

bytes! {
    /// A SHA-256 digest: the name of a network, an identity, an object or a message.
    Id, 32
}
bytes! {
    /// A public key, Ed25519 or X25519.
    Key, 32
}
bytes! { Nonce, 16 }
bytes! { Signature, 64 }

impl Id {
    pub fn of_bytes(bytes: &[u8]) -> Self {
        let digest = ring::digest::digest(&ring::digest::SHA256, bytes);
        Self(digest.as_ref().try_into().expect("SHA-256 has 32 bytes"))
    }

    /// Returns the first half of the id as a nonce.
    pub fn nonce(self) -> Nonce {
        Nonce(std::array::from_fn(|index| self.0[index]))
    }
}

impl Nonce {
    /// A write's.
    pub fn of_sequence(sequence: u64) -> Self {
        Self(u128::from(sequence).to_be_bytes())
    }
}
