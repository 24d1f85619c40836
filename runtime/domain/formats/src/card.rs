//! The agent card: what a node offers over A2A, signed with its key.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine};
use ed25519_dalek::{Signer, SigningKey};
use ngari_audit::{Lineage, PublicKey};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Form, Json};

pub const PATH: &str = "/.well-known/agent-card.json";
/// Names the extension under which a card gives the node's keys.
const SIGNED_RESULTS: &str = "urn:ngari:signed-result:v1";

pub struct Skill {
    pub id: &'static str,
    pub tool: &'static str,
    pub name: &'static str,
    pub about: &'static str,
    pub example: &'static str,
    /// An argument of its tool, with an example.
    pub argument: (&'static str, &'static str),
}

/// All that A2A can reach.
pub const SKILLS: [Skill; 4] = [
    Skill {
        id: "knowledge-search",
        tool: "rag_search",
        name: "Knowledge search",
        about: "Finds passages in the documents of the grant's folder, each with its source.",
        example: "What is the notice period in the lease?",
        argument: ("query", "notice period"),
    },
    Skill {
        id: "memory-recall",
        tool: "memory_search",
        name: "Memory recall",
        about: "Recalls what the owner has had the node remember, with its origin and trust label.",
        example: "Do you remember who mends the van?",
        argument: ("query", "van"),
    },
    Skill {
        id: "market-quote",
        tool: "market_quote",
        name: "Market quote",
        about: "Gives a price from the watch list or a price list, with its source and its age.",
        example: "What is the price of EUR/USD?",
        argument: ("symbol", "EUR/USD"),
    },
    Skill {
        id: "calendar-read",
        tool: "list_calendar",
        name: "Calendar",
        about: "Lists the events of a period.",
        example: "What is in the calendar next week?",
        argument: ("period", "next week"),
    },
];

/// A pure 1.0 card. The SDKs drop unknown fields and empty values before they check a signature,
/// so it has neither. `authority` is the certificate of the node's own CA.
pub fn sign(origin: &str, keys: &Lineage, authority: &str, key: &SigningKey) -> Value {
    let node_id = keys.node_id();
    let interface = |version| json!({ "url": format!("{origin}/a2a"), "protocolBinding": "JSONRPC", "protocolVersion": version });
    let skill = |Skill { id, tool, name, about, example, .. }: &Skill| json!({ "id": id, "name": name, "description": about, "tags": ["read-only", tool], "examples": [example] });
    let modes = ["text/plain", "application/json"];
    let mut card = json!({
        "name": node_id,
        "description": "An ngari node, which a business owns. It only reads, within the caller's \
            grant, and signs each result. Conformance to the A2A specification is not claimed.",
        "version": env!("CARGO_PKG_VERSION"),
        "documentationUrl": format!("{origin}/agents.md"),
        "supportedInterfaces": [interface("1.0"), interface("0.3")],
        "capabilities": {
            "streaming": true,
            "extendedAgentCard": true,
            "extensions": [{
                "uri": SIGNED_RESULTS,
                "description": "Each finished task carries a signed result and a receipt.",
                "params": {
                    "nodeId": node_id,
                    "publicKey": keys.current_key().pem(),
                    "keys": json!(keys).to_string(),
                    "authority": authority,
                },
            }],
        },
        "securityRequirements": [{ "schemes": { "grant": { "list": ["read"] } } }],
        "defaultInputModes": modes,
        "defaultOutputModes": modes,
        "skills": SKILLS.each_ref().map(skill),
    });
    let header = json!({ "alg": "EdDSA", "typ": "JOSE", "kid": node_id });
    let protected = BASE64.encode(header.to_string());
    let signed = |card: &Value| {
        let signature = key.sign(signing_input(&protected, card).as_bytes());
        json!({ "protected": protected, "signature": BASE64.encode(signature.to_bytes()) })
    };
    // The JavaScript SDK 1.3 loses the security schemes of a card that it has resolved, before it
    // checks it. So a second signature covers all else.
    let without_schemes = signed(&card);
    card["securitySchemes"] =
        json!({ "grant": { "httpAuthSecurityScheme": { "scheme": "Bearer" } } });
    card["signatures"] = json!([signed(&card), without_schemes]);
    card
}

/// Returns the text that a detached JWS signs: the protected header, a dot and the encoded card.
fn signing_input(protected: &str, card: &Value) -> String {
    let payload = Json::of(card).map(|card| card.write(Form::Jcs)).unwrap_or_default();
    format!("{protected}.{}", BASE64.encode(payload))
}

/// Adds what a 0.3 client needs. The signature does not cover it.
pub fn for_both_versions(mut card: Value) -> Value {
    card["url"] = card["supportedInterfaces"][0]["url"].clone();
    card["protocolVersion"] = "0.3.0".into();
    card["preferredTransport"] = "JSONRPC".into();
    card["security"] = json!([{ "grant": ["read"] }]);
    card["securitySchemes"]["grant"]["type"] = "http".into();
    card["securitySchemes"]["grant"]["scheme"] = "Bearer".into();
    card
}

#[derive(Deserialize)]
struct Signature {
    protected: String,
    signature: String,
}

/// The node's CA, if this 1.0 card is signed by `pinned` or by a key that has followed it.
pub fn authority(card: &str, pinned: PublicKey) -> Option<String> {
    let mut card: Value = serde_json::from_str(card).ok()?;
    let signatures = card.as_object_mut()?.remove("signatures")?;
    let Signature { protected, signature } = Signature::deserialize(signatures.get(0)?).ok()?;
    let given = &card["capabilities"]["extensions"][0]["params"];
    let keys: Lineage = serde_json::from_str(given["keys"].as_str()?).ok()?;
    let (input, signature) = (signing_input(&protected, &card), BASE64.decode(signature).ok()?);
    let holds = keys.leads_from(pinned) && keys.current_key().signed(&input, &signature);
    given["authority"].as_str().filter(|_| holds).map(String::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_pinned_key_vouches_for_a_certificate_authority() {
        let [own, other] = [1, 2].map(|seed| SigningKey::from_bytes(&[seed; 32]));
        let pinned = PublicKey::of(&own);
        let card = |claimed: &SigningKey, signer| {
            let keys = Lineage { first_key: PublicKey::of(claimed), rotations: Vec::new() };
            sign("https://a.local", &keys, "the CA", signer).to_string()
        };
        assert_eq!(authority(&card(&own, &own), pinned).as_deref(), Some("the CA"));
        let changed = card(&own, &own).replace("the CA", "another");
        for forged in [card(&own, &other), card(&other, &other), changed, "[]".into()] {
            assert_eq!(authority(&forged, pinned), None);
        }
    }
}
