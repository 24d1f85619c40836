//! A passkey's signature of a body. An identity's key is then the digest of its credential.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use ngari_formats::passkey::{self, Passkey};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::authority::{ACCOUNT_READ, Warrant};
use crate::bounds::{VALUE_BYTES, require_within};
use crate::{Envelope, Flaw, Key, hash, require, to_value};

pub const VERSION: &str = "a2a.webauthn/1";
const ENROLLMENT: &str = "somewhere.enrollment/1";
const DEEPEST: usize = 5;
const CEREMONY_SECONDS: u64 = 120;
/// How the DER of every uncompressed P-256 key starts (RFC 5480).
const P256: &[u8] = b"\x30\x59\x30\x13\x06\x07\x2a\x86\x48\xce\x3d\x02\x01\
                      \x06\x08\x2a\x86\x48\xce\x3d\x03\x01\x07\x03\x42\x00";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proof {
    version: String,
    pub credential: Credential,
    pub issued_at: u64,
    pub expires: u64,
    assertion: Assertion,
    #[serde(skip_serializing_if = "Option::is_none")]
    enrollment: Option<Enrollment>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Credential {
    pub rp_id: String,
    pub origin: String,
    pub id: String,
    pub public_key: String,
}

/// As a browser writes it, with whatever else that adds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Assertion {
    id: String,
    raw_id: String,
    r#type: String,
    response: Response,
    #[serde(flatten)]
    more: BTreeMap<String, Value>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Response {
    #[serde(rename = "clientDataJSON")]
    client_data: String,
    authenticator_data: String,
    signature: String,
    #[serde(flatten)]
    more: BTreeMap<String, Value>,
}

/// Two bodies that one touch signs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Enrollment {
    version: String,
    registration: Envelope,
    read: Warrant,
}

impl Credential {
    pub fn key(&self) -> Key {
        Key(hash(self).0)
    }
}

impl Enrollment {
    fn require_covers(&self, body: &Value, key: Key, issued_at: u64) -> Result<(), Flaw> {
        let Self { version, registration, read } = self;
        let is_sound = version == ENROLLMENT
            && (&*registration.kind, &registration.data) == ("register", &json!({}))
            && (&*read.version, read.epoch, read.issued_at) == (ACCOUNT_READ, 0, issued_at)
            && (read.network, read.actor) == (registration.network, registration.actor)
            && [read.root, registration.signer] == [key; 2];
        require(is_sound, "the enrolment is not one registration with its first read")?;
        let is_one_of_them = [to_value(registration), to_value(read)].contains(body);
        require(is_one_of_them, "an enrolment signs nothing but its own two bodies")
    }
}

impl Proof {
    /// Whether its ceremony is still open is for the caller to say.
    pub(crate) fn verify(&self, key: Key, body: &Value) -> Result<(), Flaw> {
        let Self { version, credential, issued_at, expires, assertion, enrollment } = self;
        require(version == VERSION, "the proof is of another version")?;
        // Some of it is not signed, and all of it goes into pages that others must be able to read.
        require_within("the proof", &to_value(self), VALUE_BYTES, DEEPEST)?;
        require(credential.key() == key, "the credential is not the key's")?;
        let is_brief = (1..=CEREMONY_SECONDS).contains(&expires.saturating_sub(*issued_at));
        require(is_brief, "a ceremony lasts from 1 to 120 seconds")?;
        let is_its_own = [&assertion.id, &assertion.raw_id] == [&credential.id; 2];
        require(is_its_own && assertion.r#type == "public-key", "another credential answered")?;
        let der = BASE64_URL_SAFE_NO_PAD.decode(&credential.public_key).unwrap_or_default();
        require(der.starts_with(P256), "the credential's key is not of P-256")?;

        let Credential { rp_id, origin, id, public_key } = credential.clone();
        let passkey = Passkey { id, public_key, origin };
        let is_secure =
            passkey.origin.starts_with("https://") || ["localhost", "127.0.0.1"].contains(&&*rp_id);
        let is_its_site = is_secure && passkey.party() == Some(rp_id);
        require(is_its_site, "the credential's origin is not HTTPS at its rp_id")?;

        enrollment.iter().try_for_each(|it| it.require_covers(body, key, *issued_at))?;
        let signed = enrollment.as_ref().map_or_else(|| body.clone(), to_value);
        let challenge = hash(&json!({
            "version": VERSION, "body": signed, "issued_at": issued_at, "expires": expires,
        }));
        let Response { client_data, authenticator_data, signature, .. } =
            assertion.response.clone();
        let id = assertion.id.clone();
        let assertion = passkey::Assertion { id, authenticator_data, client_data, signature };
        passkey.check(&assertion, &challenge.0).map(drop).map_err(Flaw::of)
    }
}
