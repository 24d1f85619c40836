//! Who may act for an identity: its root key, and for a short while, a key that the root has named.

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    Code, Flaw, Id, Identity, Key, Nonce, Refusal, SKEW, Seal, Secret, Signature, Signed,
    canonical, require,
};

pub const VERSION: &str = "a2a.authority/1";
pub const WORKER: &str = "ngari.worker/1";
pub const ACCOUNT_READ: &str = "a2a.account-read/1";
const ROTATION: &str = "ngari.rotation/1";
pub const WARRANT_SECONDS: u64 = 3600;

/// The body of a worker's certificate, or of a dashboard's permission to read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Warrant {
    pub version: String,
    pub network: Id,
    pub actor: Id,
    pub root: Key,
    pub key: Key,
    pub epoch: u64,
    pub issued_at: u64,
    pub expires: u64,
    /// What the key is allowed to do. Only a worker's warrant has scopes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scopes: Vec<Scope>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    Read,
    Messages,
    Continuity,
    Request,
    Supply,
}

/// What a signer must be, to do some thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// The root, or any key that it has named.
    Any,
    /// The root, or a worker with that scope. A dashboard has `Read`.
    Scope(Scope),
    /// A worker with that scope, and not the root.
    Worker(Scope),
    /// The root, or a dashboard.
    Account,
    Root,
}

/// That a signer, whose seal has verified, may act for an identity.
pub struct Claim<'a> {
    pub network: Id,
    pub actor: Id,
    pub signer: Key,
    pub seal: &'a Seal,
    pub need: Need,
}

/// The data of `rotate_key`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rotation {
    pub key: Key,
    /// So that nobody gives an identity to a key that nobody holds.
    pub acceptance: Signature,
}

impl Signed<Warrant> {
    /// The flaw follows the word "certificate".
    pub(crate) fn check(&self) -> Result<(), Flaw> {
        let is_known = self.version == if self.scopes.is_empty() { ACCOUNT_READ } else { WORKER };
        require(is_known, "is of another version, or lacks its scopes")?;
        let lasts = self.expires.saturating_sub(self.issued_at);
        require((1..=WARRANT_SECONDS).contains(&lasts), "does not last from a second to an hour")?;
        let is_timely = match &self.signature {
            Seal::Key(_) => true,
            Seal::Passkey(proof) => (proof.issued_at..proof.expires).contains(&self.issued_at),
            Seal::Delegated { .. } => return Err(Flaw::of("is not signed by a root")),
        };
        require(is_timely, "is not issued during its passkey's ceremony")?;
        require(self.is_by(self.root), "has a wrong signature")
    }
}

impl Warrant {
    fn meets(&self, need: Need) -> bool {
        let is_a_dashboard = self.version == ACCOUNT_READ;
        match need {
            Need::Any => true,
            Need::Scope(Scope::Read) | Need::Account if is_a_dashboard => true,
            Need::Scope(scope) | Need::Worker(scope) => self.scopes.contains(&scope),
            Need::Account | Need::Root => false,
        }
    }
}

impl Claim<'_> {
    /// `identity` is the actor's, as it is at that time.
    pub fn uphold(&self, identity: Option<&Identity>, at: u64) -> Result<(), Refusal> {
        let unless = |holds, otherwise| Code::NotAuthorized.unless(holds, otherwise);
        let identity = identity.filter(|it| it.key == self.seal.root(self.signer));
        let unknown = || Code::NotAuthorized.because("the actor is not registered with that key");
        let epoch = identity.ok_or_else(unknown)?.epoch;
        let is_within = |from: u64, until: u64| from <= at.saturating_add(SKEW) && at < until;
        match self.seal {
            Seal::Delegated { certificate: it, .. } => {
                let is_its_own = (it.network, it.actor) == (self.network, self.actor);
                unless(is_its_own, "the certificate is another identity's")?;
                unless(it.epoch == epoch, "the certificate has been revoked")?;
                unless(is_within(it.issued_at, it.expires), "the certificate is out of its time")?;
                unless(it.meets(self.need), "the certificate does not allow that")
            }
            Seal::Passkey(it) if !is_within(it.issued_at, it.expires) => {
                unless(false, "the passkey's ceremony is out of its time")
            }
            _ => unless(!matches!(self.need, Need::Worker(_)), "only a worker's key may do that"),
        }
    }
}

impl Rotation {
    fn text(network: Id, actor: Id, key: Key, nonce: Nonce) -> String {
        canonical(&json!({
            "version": ROTATION, "network": network, "actor": actor, "key": key, "nonce": nonce,
        }))
    }

    /// Makes a rotation to the key `next`, which signs its acceptance. The acceptance is valid only
    /// in the write with this sequence number.
    pub fn to(next: &Secret, network: Id, actor: Id, sequence: u64) -> Self {
        let text = Self::text(network, actor, next.key(), Nonce::of_sequence(sequence));
        Self { key: next.key(), acceptance: next.sign_text(&text) }
    }

    pub fn verify(&self, network: Id, actor: Id, sequence: u64) -> Result<(), Flaw> {
        let text = Self::text(network, actor, self.key, Nonce::of_sequence(sequence));
        require(self.key.signed(text, &self.acceptance), "the new key has not accepted")
    }
}
