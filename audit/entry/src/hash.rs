//! SHA-256 digests, written in hex.

use std::fmt;

use data_encoding::HEXLOWER;
use ring::digest::{Context, SHA256};
use ring::hmac;
use serde::{Deserialize, Serialize, Serializer};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(type = "string"))]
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
    pub fn of_parts(parts: &[&[u8]]) -> Self {
        let mut context = Context::new(&SHA256);
        parts.iter().for_each(|part| context.update(part));
        Self::from_digest(context.finish())
    }

    pub fn hmac(key: &Hash, message: &[u8]) -> Self {
        Self::from_digest(hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, &key.0), message))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hash_of_a_record_is_the_leaf_hash_of_rfc_6962() {
        // The hash of the empty leaf in Certificate Transparency's test vectors.
        let empty_leaf = "6e340b9cffb37a989ca544e6bb780a2c78901d3fb33738768511a30617afa01d";
        assert_eq!(Hash::of_record("").to_string(), empty_leaf);
    }
}
