//! The signed envelope of every read and write.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::authority::{Claim, Need};
use crate::{
    Flaw, Id, Instruction, Key, LEDGER, Network, Nonce, Occasion, Secret, Signed, exactly, hash,
    require, to_value,
};

/// The most bytes in a whole write. It is above the limit for the largest batch or plan.
pub const WRITE_BYTES: usize = 96 << 10;

/// Each dependency's expected revision, or `None` where the object must be absent.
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

/// The data of the kind `read`.
#[derive(Serialize, Deserialize)]
pub struct ReceiptWanted {
    pub txid: Id,
}

impl Network {
    fn envelope(&self, secret: &Secret, (kind, data): (String, Value), nonce: Nonce) -> Envelope {
        let (version, actor, signer) = (LEDGER.into(), self.actor_of(secret), secret.key());
        Envelope {
            version,
            network: self.id,
            actor,
            signer,
            kind,
            data,
            nonce,
            expected: [].into(),
        }
    }

    pub fn read(
        &self,
        secret: &Secret,
        kind: &str,
        data: &impl Serialize,
        nonce: Nonce,
    ) -> Signed<Envelope> {
        secret.sign(self.envelope(secret, (kind.into(), to_value(data)), nonce))
    }

    pub fn ask_for_receipt(&self, secret: &Secret, txid: Id, nonce: Nonce) -> Signed<Envelope> {
        self.read(secret, "read", &ReceiptWanted { txid }, nonce)
    }

    /// Returns an unsigned envelope for `instruction`, with no expected revisions yet.
    pub fn draft(&self, secret: &Secret, instruction: &Instruction, sequence: u64) -> Envelope {
        self.envelope(secret, instruction.written(), Nonce::of_sequence(sequence))
    }

    pub fn write(
        &self,
        secret: &Secret,
        instruction: &Instruction,
        sequence: u64,
        expected: Expected,
    ) -> Transaction {
        secret.sign(Envelope { expected, ..self.draft(secret, instruction, sequence) })
    }
}

impl Envelope {
    /// The transaction's id.
    pub fn id(&self) -> Id {
        hash(self)
    }

    pub fn instruction(&self) -> Result<Instruction, Flaw> {
        Instruction::read(&self.kind, &self.data)
    }

    pub fn created(&self) -> Id {
        let Self { version, network, actor, nonce, kind, .. } = self;
        hash(&json!({
            "version": version, "network": network, "actor": actor, "nonce": nonce, "kind": kind,
        }))
    }

    pub fn occasion(&self, at: u64) -> Occasion {
        Occasion { actor: self.actor, created: self.created(), at }
    }

    /// Parses the data of a read request. Fails if the envelope is of another kind or expects
    /// revisions.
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
        self.verify(self.signer).map_err(|flaw| Flaw(format!("the envelope's {flaw}")))
    }

    pub fn claim(&self, need: Need) -> Claim<'_> {
        let (network, actor, signer) = (self.network, self.actor, self.signer);
        Claim { network, actor, signer, seal: &self.signature, need }
    }
}
