//! Messages between identities, and what shows who sent one.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::authority::{Claim, Need, Scope};
use crate::sealed::{self, Encrypted};
use crate::{
    Envelope, Evidence, Flaw, Id, Identity, Key, Network, Objects, Reading, Secret, Signed,
    Snapshot, exactly, hash, require, to_value,
};

pub const VERSION: &str = "somewhere.messages/2";
/// The most items in one answer.
pub const PAGE: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    pub version: String,
    pub network: Id,
    pub actor: Id,
    pub signer: Key,
    pub action: String,
    pub data: Value,
    pub id: Id,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "action", content = "data", rename_all = "snake_case")]
pub enum Action {
    PublishKey { key: Key },
    Keys { peer: Id },
    Send(Letter),
    Inbox { after: u64, peer: (), wait: bool },
    History { after: u64, peer: Id, wait: bool },
    Ack { message: Id },
    Archive { after: u64, through: Option<u64> },
    Resume { revision: u64, wait: bool },
    Claim { revision: u64, seconds: u64 },
    Checkpoint { revision: u64, value: Value },
    Release { revision: u64 },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Letter {
    pub to: Id,
    pub encrypted: Encrypted,
    pub reply_to: Option<Id>,
}

/// The body of every request.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Posting {
    pub message: Signed<Message>,
    pub proof: Signed<Envelope>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Authorization {
    pub request: Signed<Envelope>,
    pub response: Evidence,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    pub message: Signed<Message>,
    pub authorization: Authorization,
}

/// A message in a mailbox. `sequence` and `acknowledged` come from the operator, and are unsigned.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Item {
    pub sequence: u64,
    pub acknowledged: bool,
    #[serde(flatten)]
    pub record: Record,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Page {
    pub items: Vec<Item>,
    pub next: Option<u64>,
    /// The sequence number at which the listing ends. Only pages of the archive have it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub through: Option<u64>,
}

/// Where an identity's workers have got to. All but the checkpoint is the operator's word.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Continuity {
    pub revision: u64,
    pub holder: Option<Key>,
    pub expires: Option<u64>,
    pub checkpoint: Option<Record>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Keys {
    pub binding: Option<Record>,
    pub authorization: Record,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Accepted {
    pub id: Id,
    pub sequence: u64,
    pub duplicate: bool,
}

impl Action {
    #[rustfmt::skip]
    pub const NAMES: [&str; 11] = [
        "publish_key", "keys", "send", "inbox", "history", "ack", "archive",
        "resume", "claim", "checkpoint", "release",
    ];

    fn need(&self) -> Need {
        match self {
            Self::PublishKey { .. } | Self::Archive { .. } => Need::Root,
            Self::Resume { .. } => Need::Scope(Scope::Continuity),
            Self::Claim { .. } | Self::Checkpoint { .. } | Self::Release { .. } => {
                Need::Worker(Scope::Continuity)
            }
            _ => Need::Scope(Scope::Messages),
        }
    }

    /// What its proof must ask for, in this order.
    pub fn objects(&self, actor: Id) -> Vec<Id> {
        match *self {
            Self::Send(Letter { to: peer, .. }) | Self::Keys { peer } if peer != actor => {
                vec![actor, peer]
            }
            _ => vec![actor],
        }
    }

    pub fn signed(&self, network: &Network, secret: &Secret, id: Id) -> Signed<Message> {
        let (mut tagged, signer) = (to_value(self), secret.key());
        secret.sign(Message {
            version: VERSION.into(),
            network: network.id,
            actor: network.actor_of(secret),
            signer,
            action: tagged["action"].as_str().unwrap_or_default().into(),
            data: tagged["data"].take(),
            id,
        })
    }
}

/// Derives a message's id, which is the same for every retry of one send.
pub fn message_id(network: Id, actor: Id, local_request_id: &str) -> Id {
    hash(&json!([VERSION, network, actor, local_request_id]))
}

impl Message {
    pub fn action(&self) -> Result<Action, Flaw> {
        require(Action::NAMES.contains(&&*self.action), "that action is not enabled")?;
        exactly(&json!({ "action": self.action, "data": self.data }))
    }
}

impl Signed<Message> {
    /// All that can be checked without the ledger.
    pub fn check(&self, network: &Network, proof: &Signed<Envelope>) -> Result<Action, Flaw> {
        require(self.version == VERSION, "the message is of another version")?;
        require(self.network == network.id, "the message is for another network")?;
        self.verify(self.signer).map_err(|flaw| Flaw(format!("the message's {flaw}")))?;
        let action = self.action()?;
        proof.check(network)?;
        let is_its_own = (proof.actor, proof.signer, proof.nonce)
            == (self.actor, self.signer, hash(self).nonce());
        require(is_its_own, "the proof is not bound to the message")?;
        let reading = Reading::within(proof)?;
        let is_exact =
            reading.objects == action.objects(self.actor) && reading.revisions.is_empty();
        require(is_exact, "the proof is not of exactly the objects that the action needs")?;
        Ok(action)
    }

    pub fn claim(&self, action: &Action) -> Claim<'_> {
        let (network, actor, signer) = (self.network, self.actor, self.signer);
        Claim { network, actor, signer, seal: &self.signature, need: action.need() }
    }
}

impl Record {
    /// Without the time, it shows the sender's key at acceptance, and authorizes nothing new.
    pub fn verify(&self, network: &Network, now: Option<u64>) -> Result<(Action, Snapshot), Flaw> {
        let Self { message, authorization: Authorization { request, response } } = self;
        let (action, snapshot) =
            (message.check(network, request)?, response.verify(network, request, now)?);
        let (identity, at) = (snapshot.get(message.actor), response.checkpoint.at);
        message.claim(&action).uphold(identity, at).map_err(Flaw::of)?;
        Ok((action, snapshot))
    }

    /// One that `own` has sent or been sent, with the other of the two.
    pub fn letter(&self, network: &Network, own: Id) -> Result<(Id, Letter), Flaw> {
        let (Action::Send(letter), _) = self.verify(network, None)? else {
            return Err(Flaw::of("the item is no message"));
        };
        match (self.message.actor, letter.to) {
            (from, peer) | (peer, from) if from == own => Ok((peer, letter)),
            _ => Err(Flaw::of("the message is of another conversation")),
        }
    }
}

impl Keys {
    /// The peer's encryption key, or nothing if the gateway says that it has published none.
    pub fn verify(
        &self,
        network: &Network,
        lookup: &Posting,
        now: u64,
    ) -> Result<Option<Key>, Flaw> {
        let is_the_answer =
            (&self.authorization.message, &self.authorization.authorization.request)
                == (&lookup.message, &lookup.proof);
        require(is_the_answer, "the answer is to another lookup")?;
        let (Action::Keys { peer }, snapshot) = self.authorization.verify(network, Some(now))?
        else {
            return Err(Flaw::of("that was no lookup"));
        };
        require(snapshot.get::<Identity>(peer).is_some(), "the peer is not registered")?;
        let Some(binding) = &self.binding else { return Ok(None) };
        let (Action::PublishKey { key }, _) = binding.verify(network, None)? else {
            return Err(Flaw::of("the binding publishes no key"));
        };
        let signers = [binding.message.actor, network.identity_of(binding.message.signer)];
        require(signers == [peer; 2], "the binding is not signed by the peer's original key")?;
        sealed::check_key(key).map(|()| Some(key))
    }
}
