//! The JSON in a handoff's fence: how it is written, and what it must hold.

use base64::prelude::{BASE64_STANDARD, Engine};
use ed25519_dalek::{Signer, SigningKey};
use jiff::{SignedDuration, Timestamp};
use ngari_audit::PublicKey;
use serde::{Deserialize, Serialize};

use super::{HEADING, Handoff, Rejection, SUBJECT, malformed};
use crate::{DeepLink, Form, Json, Prompt};

const SIGNED: [&str; 6] = ["version", "node_id", "prompt", "issued_at", "expires_at", "nonce"];
const SUBJECT_CHARACTERS: usize = 50;

pub struct Draft {
    /// The id of the node that receives the handoff.
    pub node_id: String,
    pub prompt: Prompt,
    pub issued_at: Timestamp,
    pub lifetime: SignedDuration,
    pub nonce: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Sealed {
    pub subject: String,
    pub body: String,
    /// Nothing, if the prompt is too long for one.
    pub link: Option<String>,
}

impl Draft {
    pub fn seal(self, key: &SigningKey) -> Sealed {
        let link = DeepLink::write(&self.prompt, &self.node_id);
        let issued_at = self.issued_at.as_duration().as_secs_f64();
        let values = [
            Json::Integer("1".into()),
            Json::Text(self.node_id),
            Json::Text(self.prompt.as_str().into()),
            Json::Float(issued_at),
            Json::Float(issued_at + self.lifetime.as_secs_f64()),
            Json::Text(self.nonce),
        ];
        let mut fields = Vec::from_iter(SIGNED.map(String::from).into_iter().zip(values));
        let signed = Json::Object(fields.iter().cloned().collect()).write(Form::Python);
        let transport = [
            ("algorithm", "ed25519".into()),
            ("public_key", PublicKey::of(key).pem()),
            ("signature", BASE64_STANDARD.encode(key.sign(signed.as_bytes()).to_bytes())),
        ];
        let transport = transport.into_iter().chain(link.clone().map(|link| ("link", link)));
        fields.extend(transport.map(|(name, text)| (name.into(), Json::Text(text))));

        let line = |(name, value): &(String, Json)| format!("  \"{name}\": {}", hardened(value));
        let lines = Vec::from_iter(fields.iter().map(line)).join(",\n");
        let words = Vec::from_iter(self.prompt.as_str().split_whitespace()).join(" ");
        let more = if words.chars().count() > SUBJECT_CHARACTERS { "…" } else { "" };
        Sealed {
            subject: format!("{SUBJECT} {}{more}", format!("{words:.SUBJECT_CHARACTERS$}").trim()),
            body: format!("{HEADING}\n\n```json\n{{\n{lines}\n}}\n```\n"),
            link,
        }
    }
}

/// Plain ASCII with single spaces, and nothing that a wrapped line could turn into a fence.
fn hardened(value: &Json) -> String {
    let mut out = String::new();
    for unit in value.write(Form::Python).encode_utf16() {
        match char::from_u32(unit.into()) {
            Some(c @ ' ') if !out.ends_with(' ') => out.push(c),
            Some(c @ '!'..='~') if c != '`' => out.push(c),
            _ => out += &format!("\\u{unit:04x}"),
        }
    }
    out
}

pub(super) struct Envelope {
    signed: String,
    signature: Vec<u8>,
    node_id: String,
    prompt: String,
    issued_at: f64,
    expires_at: f64,
    nonce: String,
}

impl Envelope {
    pub(super) fn parse(text: &str) -> Result<Self, Rejection> {
        let json = Json::parse(text).map_err(|error| malformed(format!("its JSON: {error}")))?;
        let Json::Object(mut fields) = json else { return Err(malformed("its JSON is no object")) };
        let text = |name: &str| match fields.get(name) {
            Some(Json::Text(text)) if !text.is_empty() => Ok(text.clone()),
            _ => Err(malformed(format!("\"{name}\" is missing or is no text"))),
        };
        let time = |name: &str| match fields.get(name) {
            Some(Json::Float(seconds)) => Ok(*seconds),
            Some(Json::Integer(digits)) => digits.parse().map_err(malformed),
            _ => Err(malformed(format!("\"{name}\" is missing or is no number"))),
        };
        if fields.get("version") != Some(&Json::Integer("1".into())) {
            return Err(malformed("\"version\" is not 1"));
        }
        if fields.contains_key("algorithm") && !text("algorithm")?.eq_ignore_ascii_case("ed25519") {
            return Err(malformed("\"algorithm\" is not ed25519"));
        }
        let (node_id, prompt, nonce) = (text("node_id")?, text("prompt")?, text("nonce")?);
        if nonce.len() != 24 || !nonce.chars().all(|c| c.is_ascii_hexdigit()) {
            return Err(malformed("\"nonce\" is not 24 hex digits"));
        }
        let (issued_at, expires_at) = (time("issued_at")?, time("expires_at")?);
        let signature = BASE64_STANDARD.decode(text("signature")?).unwrap_or_default();
        fields.retain(|name, _| SIGNED.contains(&name.as_str()));
        let signed = Json::Object(fields).write(Form::Python);
        Ok(Self { signed, signature, node_id, prompt, issued_at, expires_at, nonce })
    }

    pub(super) fn is_signed_by(&self, key: &PublicKey) -> bool {
        key.signed(&self.signed, &self.signature)
    }

    pub(super) fn into_handoff(self, signer: PublicKey) -> Result<Handoff, Rejection> {
        let Self { node_id, issued_at, expires_at, nonce, .. } = self;
        let prompt = Prompt::parse(&self.prompt, Prompt::LIMIT).map_err(malformed)?;
        Ok(Handoff {
            signer,
            node_id,
            prompt,
            signed_text: self.prompt,
            issued_at,
            expires_at,
            nonce,
        })
    }
}
