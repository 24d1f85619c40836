//! The signed envelope of every read and write, and the instructions that a write can carry.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    Flaw, Handover, Id, Key, LARGEST, LEDGER, Network, Nonce, Secret, Signed, balance_id,
    committee_id, exactly, faucet_id, hash, require, to_value,
};

/// Each dependency's revision, or nothing where it must be absent.
pub type Expected = BTreeMap<Id, Option<u64>>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Envelope {
    pub version: String,
    pub network: Id,
    pub actor: Id,
    pub signer: Key,
    pub kind: String,
    pub data: Value,
    pub nonce: Nonce,
    pub expected: Expected,
}

pub type Transaction = Signed<Envelope>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "data", rename_all = "snake_case")]
pub enum Instruction {
    Register {},
    ClaimTestFunds {},
    Transfer(Transfer),
    ReplaceValidator(Box<Handover>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Transfer {
    pub to: Id,
    pub amount: u64,
}

/// The data of the kind `read`.
#[derive(Serialize, Deserialize)]
pub struct ReceiptWanted {
    pub txid: Id,
}

impl Instruction {
    pub const KINDS: [&str; 4] = ["register", "claim_test_funds", "transfer", "replace_validator"];

    /// Exactly the objects that `expected` must name.
    pub fn dependencies(&self, actor: Id) -> BTreeSet<Id> {
        let own = balance_id(actor);
        match self {
            Self::Register {} => [actor, own].into(),
            Self::ClaimTestFunds {} => [actor, own, faucet_id()].into(),
            Self::Transfer(Transfer { to, .. }) => [actor, own, *to, balance_id(*to)].into(),
            Self::ReplaceValidator(_) => [actor, committee_id()].into(),
        }
    }
}

impl Network {
    pub(crate) fn read(&self, secret: &Secret, kind: &str, data: Value, nonce: Nonce) -> Envelope {
        let signer = secret.key();
        let (version, network, actor) = (LEDGER.into(), self.id, self.identity_of(signer));
        Envelope {
            version,
            network,
            actor,
            signer,
            kind: kind.into(),
            data,
            nonce,
            expected: [].into(),
        }
    }

    pub fn ask_for_receipt(&self, secret: &Secret, txid: Id, nonce: Nonce) -> Signed<Envelope> {
        secret.sign(self.read(secret, "read", to_value(&ReceiptWanted { txid }), nonce))
    }

    pub fn write(
        &self,
        secret: &Secret,
        instruction: &Instruction,
        sequence: u64,
        expected: Expected,
    ) -> Transaction {
        let mut tagged = to_value(instruction);
        let (data, nonce) = (tagged["data"].take(), Nonce::of_sequence(sequence));
        let envelope = self.read(secret, tagged["kind"].as_str().unwrap_or_default(), data, nonce);
        secret.sign(Envelope { expected, ..envelope })
    }
}

impl Envelope {
    /// The transaction's id.
    pub fn id(&self) -> Id {
        hash(self)
    }

    pub fn instruction(&self) -> Result<Instruction, Flaw> {
        require(Instruction::KINDS.contains(&&*self.kind), "that kind of write is not enabled")?;
        let instruction = exactly(&json!({ "kind": self.kind, "data": self.data }))?;
        if let Instruction::Transfer(Transfer { amount, .. }) = instruction {
            require((1..=LARGEST).contains(&amount), "the amount is out of range")?;
        }
        Ok(instruction)
    }

    /// Of a read of that kind.
    pub fn data_of<T: Serialize + for<'de> Deserialize<'de>>(&self, kind: &str) -> Result<T, Flaw> {
        require(self.kind == kind, &format!("the kind must be {kind}"))?;
        require(self.expected.is_empty(), "a read expects no revision")?;
        exactly(&self.data)
    }
}

impl Signed<Envelope> {
    /// Whether the signer may act for the actor is for the ledger to say.
    pub fn check(&self, network: &Network) -> Result<(), Flaw> {
        require(self.version == LEDGER, "the envelope is of another version")?;
        require(self.network == network.id, "the envelope is for another network")?;
        require(self.is_by(self.signer), "the envelope's signature is wrong")
    }
}
