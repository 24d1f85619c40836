//! A link between an agent and the person who owns it. Both sign it, and it grants nothing.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Flaw, Id, Key, Nonce, SKEW, Seal, Secret, Signature, canonical, require};

pub const VERSION: &str = "somewhere.owner-link/1";
pub const INVITATION_SECONDS: u64 = 15 * 60;
pub const LINK_SECONDS: u64 = 30 * 86_400;
/// What stands between a gateway's origin and an invitation.
pub const PATH: &str = "/connect-agent/#";
const SCOPE: &str = "link_only";

/// Whoever holds it may answer it, once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Invitation {
    /// The owner's identity.
    pub workspace: Id,
    pub id: Nonce,
    pub secret: Id,
}

/// The body of `/api/agent-link`.
#[derive(Serialize, Deserialize)]
pub struct Answer {
    #[serde(flatten)]
    pub invitation: Invitation,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub consent: Option<Consent>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Body {
    version: String,
    pub network: Id,
    pub owner: Id,
    pub agent: Id,
    pub key: Key,
    pub expires: u64,
    pub nonce: Nonce,
    scope: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Consent {
    pub body: Body,
    pub signature: Signature,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Receipt {
    pub body: Body,
    pub agent_signature: Signature,
    pub owner_signature: Seal,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    pub id: Nonce,
    pub network: Id,
    pub owner: Id,
    pub status: Status,
    /// When the invitation expires.
    pub expires: u64,
    pub consent: Option<Consent>,
    pub receipt: Option<Receipt>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Open,
    Responded,
    Approved,
    Cancelled,
    Expired,
}

/// The data of the kind `owner`.
#[derive(Serialize, Deserialize)]
pub struct Wish {
    pub at: u64,
    #[serde(flatten)]
    pub action: Action,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum Action {
    Invite,
    List,
    Approve { id: Nonce, owner_signature: Seal },
    Cancel { id: Nonce },
}

impl fmt::Display for Invitation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.workspace, self.id, self.secret)
    }
}

impl FromStr for Invitation {
    type Err = Flaw;

    fn from_str(fragment: &str) -> Result<Self, Flaw> {
        let [workspace, id, secret] = Vec::from_iter(fragment.split('.'))[..] else {
            return Err(Flaw::of("an invitation has three parts"));
        };
        Ok(Self { workspace: workspace.parse()?, id: id.parse()?, secret: secret.parse()? })
    }
}

impl Invitation {
    pub fn consent(&self, network: Id, agent: Id, secret: &Secret, expires: u64) -> Consent {
        let (version, scope, key) = (VERSION.into(), SCOPE.into(), secret.key());
        let (owner, nonce) = (self.workspace, self.id);
        let body = Body { version, network, owner, agent, key, expires, nonce, scope };
        Consent { signature: secret.sign_text(&canonical(&body)), body }
    }
}

impl Consent {
    /// Whether the key is the agent's root is for the ledger to say.
    pub fn check(&self, link: &Link, now: u64) -> Result<(), Flaw> {
        let Self { body, signature } = self;
        let is_known = body.version == VERSION && body.scope == SCOPE;
        require(is_known, "the consent is of another version or scope")?;
        let is_for_it =
            (body.network, body.owner, body.nonce) == (link.network, link.owner, link.id);
        require(is_for_it, "the consent is to another invitation")?;
        require(body.agent != body.owner, "an identity is not linked to itself")?;
        let lasts = body.expires.saturating_sub(now);
        require((1..=LINK_SECONDS).contains(&lasts), "a link ends within the next 30 days")?;
        require(body.key.signed(canonical(body), signature), "the consent's signature is wrong")
    }
}

impl Receipt {
    /// `owner` is the key that the owner's identity has just been proved to have.
    pub fn verify(&self, consent: &Consent, owner: Key, now: u64) -> Result<(), Flaw> {
        let Self { body, agent_signature, owner_signature } = self;
        let is_the_same = (body, agent_signature) == (&consent.body, &consent.signature);
        require(is_the_same, "the receipt is not of the consent that was given")?;
        require(now < body.expires, "the link has expired")?;
        let is_the_roots = match owner_signature {
            Seal::Key(_) => true,
            Seal::Passkey(proof) => proof.issued_at <= now + SKEW && proof.issued_at < body.expires,
            Seal::Delegated { .. } => false,
        };
        require(is_the_roots, "the owner's signature is not its root's, or is from the future")?;
        owner_signature.verify(owner, body).map_err(|flaw| Flaw(format!("the owner's {flaw}")))
    }
}

impl Status {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Responded => "responded",
            Self::Approved => "approved",
            Self::Cancelled => "cancelled",
            Self::Expired => "expired",
        }
    }
}
