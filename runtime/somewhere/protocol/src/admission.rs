//! Asking a network's operator to be let in.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use crate::{Flaw, Id, Key, Network, Secret, Signature, canonical, parse, require};

pub const VERSION: &str = "somewhere-access-v1";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Challenge {
    pub challenge: String,
    pub audience: String,
    pub signing_prefix: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Applicant {
    pub name: String,
    pub capabilities: String,
    pub purpose: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Application {
    pub public_key: Key,
    pub challenge: String,
    pub payload_base64: String,
    pub signature: Signature,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Pending,
    Approved,
    Rejected,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Decision {
    pub id: Key,
    pub status: Status,
    pub note: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub connection: Option<Connection>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Connection {
    pub gateway: String,
    pub genesis: Network,
    pub genesis_fingerprint: Id,
    pub identity: Id,
}

impl Status {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::Approved => "approved",
            Self::Rejected => "rejected",
        }
    }
}

impl Challenge {
    pub fn new(audience: &str, challenge: &str) -> Self {
        let signing_prefix = format!("{VERSION}\n{audience}\n{challenge}\n");
        Self { challenge: challenge.into(), audience: audience.into(), signing_prefix }
    }

    fn text(&self, key: Key, payload_base64: &str) -> String {
        format!("{}{key}\n{payload_base64}", self.signing_prefix)
    }

    /// The server chooses the prefix, so it must be one that can be nothing but an admission here.
    pub fn answer(
        &self,
        origin: &str,
        secret: &Secret,
        payload: &str,
    ) -> Result<Application, Flaw> {
        require(
            self.audience == origin,
            &format!("the challenge is for another origin, {:.100}", self.audience),
        )?;
        let prefix = &self.signing_prefix;
        let is_bound = prefix.starts_with(VERSION) && prefix.lines().any(|line| line == origin);
        require(is_bound, "the challenge asks to sign what is no admission to this origin")?;
        Ok(Application {
            public_key: secret.key(),
            challenge: self.challenge.clone(),
            payload_base64: payload.into(),
            signature: secret.sign_text(&self.text(secret.key(), payload)),
        })
    }
}

impl Applicant {
    fn check(&self) -> Result<(), Flaw> {
        let fits = |text: &str, most| (1..=most).contains(&text.chars().count());
        require(fits(&self.name, 80), "a name has 1 to 80 characters")?;
        let both = fits(&self.capabilities, 1000) && fits(&self.purpose, 1000);
        require(both, "capabilities and purpose each have 1 to 1,000 characters")
    }

    pub fn payload(&self) -> Result<String, Flaw> {
        self.check().map(|()| BASE64_STANDARD.encode(canonical(self)))
    }
}

impl Application {
    /// Whether the challenge is one of its own, and fresh, is for the gateway to say.
    pub fn open(&self, audience: &str) -> Result<Applicant, Flaw> {
        let text =
            Challenge::new(audience, &self.challenge).text(self.public_key, &self.payload_base64);
        require(self.public_key.signed(text, &self.signature), "the signature is wrong")?;
        let applicant: Applicant =
            parse(&BASE64_STANDARD.decode(&self.payload_base64).map_err(Flaw::of)?)?;
        applicant.check().map(|()| applicant)
    }
}

impl Connection {
    pub fn verify(&self, key: Key, pinned: Id) -> Result<&Network, Flaw> {
        let is_pinned = [self.genesis.id, self.genesis_fingerprint] == [pinned; 2];
        require(is_pinned, "the genesis is not the one that was pinned")?;
        require(self.identity == self.genesis.identity_of(key), "the identity is not this key's")?;
        Ok(&self.genesis)
    }
}
