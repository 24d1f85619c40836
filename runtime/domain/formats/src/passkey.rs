//! A passkey's signature over a challenge: section 7.2 of Web Authentication, level 3.
//!
//! The browser hands over the key as SPKI, and no attestation is asked for, so there is no CBOR.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use ngari_audit::Hash;
use rustls_pki_types::SubjectPublicKeyInfoDer;
use serde::{Deserialize, Serialize};
use webpki::RawPublicKeyEntity;
use webpki::ring::{ECDSA_P256_SHA256, ED25519, RSA_PKCS1_2048_8192_SHA256};

const USER_PRESENT: u8 = 1;
const USER_VERIFIED: u8 = 1 << 2;

/// Bytes are in base64url, here and in an assertion.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Passkey {
    pub id: String,
    pub public_key: String,
    /// The origin of the page that created the passkey. Its host is the relying party's id.
    pub origin: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Assertion {
    pub id: String,
    pub authenticator_data: String,
    pub client_data: String,
    pub signature: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ClientData {
    r#type: String,
    challenge: String,
    origin: String,
    #[serde(default)]
    cross_origin: bool,
    top_origin: Option<String>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    #[error("the passkey's answer is malformed")]
    Malformed,
    #[error("the passkey answered for something else")]
    Challenge,
    #[error("the passkey was used on another site")]
    Site,
    #[error("the passkey did not check who was using it")]
    Unverified,
    #[error("the passkey's signature is wrong")]
    Signature,
}

fn decoded(text: &str) -> Result<Vec<u8>, Flaw> {
    BASE64_URL_SAFE_NO_PAD.decode(text).map_err(|_| Flaw::Malformed)
}

impl Passkey {
    pub fn is_well_formed(&self) -> bool {
        let is_a_key = |der: Vec<u8>| RawPublicKeyEntity::try_from(&der.into()).is_ok();
        decoded(&self.id).is_ok_and(|id| (16..=1023).contains(&id.len()))
            && decoded(&self.public_key).is_ok_and(|der| der.len() < 2048 && is_a_key(der))
    }

    /// The relying party's id.
    pub fn party(&self) -> Option<String> {
        url::Url::parse(&self.origin).ok()?.host_str().map(String::from)
    }

    /// Gives the authenticator's count of signatures, which is 0 where it keeps none.
    pub fn check(&self, assertion: &Assertion, challenge: &[u8]) -> Result<u32, Flaw> {
        let (data, json) =
            (decoded(&assertion.authenticator_data)?, decoded(&assertion.client_data)?);
        let client: ClientData = serde_json::from_slice(&json).map_err(|_| Flaw::Malformed)?;
        let Some((party, &[flags, a, b, c, d, ..])) = data.split_first_chunk::<32>() else {
            return Err(Flaw::Malformed);
        };
        if client.r#type != "webauthn.get" || decoded(&client.challenge)? != challenge {
            return Err(Flaw::Challenge);
        }
        let host = self.party().ok_or(Flaw::Site)?;
        let is_framed = client.cross_origin || client.top_origin.is_some();
        if client.origin != self.origin || is_framed || *party != Hash::of(host).0 {
            return Err(Flaw::Site);
        }
        if flags & (USER_PRESENT | USER_VERIFIED) != USER_PRESENT | USER_VERIFIED {
            return Err(Flaw::Unverified);
        }
        let der = SubjectPublicKeyInfoDer::from(decoded(&self.public_key)?);
        let key = RawPublicKeyEntity::try_from(&der).map_err(|_| Flaw::Malformed)?;
        let (signed, signature) =
            ([&data[..], &Hash::of(&json).0].concat(), decoded(&assertion.signature)?);
        let mut algorithms = [ECDSA_P256_SHA256, ED25519, RSA_PKCS1_2048_8192_SHA256].into_iter();
        match algorithms.any(|it| key.verify_signature(it, &signed, &signature).is_ok()) {
            true => Ok(u32::from_be_bytes([a, b, c, d])),
            false => Err(Flaw::Signature),
        }
    }
}

#[cfg(test)]
mod tests {
    use ed25519_dalek::pkcs8::EncodePublicKey;
    use ed25519_dalek::{Signer, SigningKey};
    use serde_json::json;

    use super::*;

    const ORIGIN: &str = "https://box.local:7420";

    fn verdict(
        host: &str,
        flags: u8,
        change: (&str, serde_json::Value),
        seed: u8,
    ) -> Result<u32, Flaw> {
        let text = |bytes: &[u8]| BASE64_URL_SAFE_NO_PAD.encode(bytes);
        let mut client =
            json!({ "type": "webauthn.get", "challenge": text(b"digest"), "origin": ORIGIN });
        client[change.0] = change.1;
        let (data, json) =
            ([&Hash::of(host).0[..], &[flags, 0, 0, 1, 2]].concat(), client.to_string());
        let signature =
            SigningKey::from_bytes(&[seed; 32]).sign(&[&data[..], &Hash::of(&json).0].concat());
        let der = SigningKey::from_bytes(&[1; 32]).verifying_key().to_public_key_der().unwrap();
        let passkey =
            Passkey { id: text(&[0; 16]), public_key: text(der.as_bytes()), origin: ORIGIN.into() };
        assert!(passkey.is_well_formed());
        let assertion = Assertion {
            id: passkey.id.clone(),
            authenticator_data: text(&data),
            client_data: text(json.as_bytes()),
            signature: text(&signature.to_bytes()),
        };
        passkey.check(&assertion, b"digest")
    }

    #[test]
    fn only_a_verified_user_on_this_site_signing_this_challenge_counts() {
        let same = || ("other_keys_can_be_added_here", json!(""));
        assert_eq!(verdict("box.local", 5, same(), 1), Ok(258));
        assert_eq!(verdict("box.local", 5, same(), 2), Err(Flaw::Signature));
        assert_eq!(verdict("other.local", 5, same(), 1), Err(Flaw::Site));
        for flags in [1, 4] {
            assert_eq!(verdict("box.local", flags, same(), 1), Err(Flaw::Unverified));
        }
        for (change, flaw) in [
            (("type", json!("webauthn.create")), Flaw::Challenge),
            (("challenge", json!("AAAA")), Flaw::Challenge),
            (("origin", json!("https://box.local:7421")), Flaw::Site),
            (("crossOrigin", json!(true)), Flaw::Site),
            (("topOrigin", json!(ORIGIN)), Flaw::Site),
            (("origin", json!(7)), Flaw::Malformed),
        ] {
            assert_eq!(verdict("box.local", 5, change, 1), Err(flaw));
        }
    }
}
