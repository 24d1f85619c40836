//! Somewhere's ledger: a deterministic state machine with no I/O and no clock.

mod instructions;
mod objects;
mod tree;

use std::collections::HashMap;

use ngari_somewhere::merkle::Proof;
use ngari_somewhere::{
    Code, Committee, Envelope, Flaw, Id, Identity, Instruction, Network, Proposal, Reading,
    Refusal, Transaction, balance_id, committee_id, faucet_id, hash, require,
};
use serde::{Deserialize, Serialize};
use serde_json::json;

use objects::View;
pub use objects::{Entry, Object};
use tree::Tree;

pub struct Ledger {
    network: Network,
    entries: HashMap<Id, Entry>,
    trees: Trees,
    tip: Tip,
}

/// Where a ledger stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tip {
    pub height: u64,
    pub head: Id,
    pub at: u64,
    pub objects_root: Id,
    pub revisions_root: Id,
}

/// A transaction with all checked that does not depend on the state.
#[derive(Clone)]
pub struct Checked {
    pub id: Id,
    pub transaction: Transaction,
    instruction: Instruction,
}

/// A height that has been executed, and not yet applied.
pub struct Step {
    pub proposal: Proposal,
    pub changed: Vec<(Id, Entry)>,
    pub tip: Tip,
    trees: Trees,
}

#[derive(Clone, Default)]
struct Trees {
    objects: Tree,
    revisions: Tree,
}

impl Trees {
    fn with(&self, changed: &[(Id, Entry)]) -> Self {
        let leaves = |view| changed.iter().map(|(id, entry)| entry.leaf(*id, view)).collect();
        Self {
            objects: self.objects.with(leaves(View::Whole)),
            revisions: self.revisions.with(leaves(View::Revision)),
        }
    }

    fn tip(&self, height: u64, head: Id, at: u64) -> Tip {
        Tip {
            height,
            head,
            at,
            objects_root: self.objects.root(),
            revisions_root: self.revisions.root(),
        }
    }
}

impl Tip {
    pub fn state_root(&self) -> Id {
        hash(&json!({ "objects_root": self.objects_root, "revisions_root": self.revisions_root }))
    }
}

impl Checked {
    pub fn new(network: &Network, transaction: Transaction) -> Result<Self, Flaw> {
        transaction.check(network)?;
        let instruction = transaction.instruction()?;
        let is_exact = transaction.expected.keys().eq(&instruction.dependencies(transaction.actor));
        require(is_exact, "expected does not name exactly the instruction's dependencies")?;
        Ok(Self { id: transaction.id(), transaction, instruction })
    }
}

/// Who may have the receipt of a committed transaction: its actor, and whoever it pays.
pub fn may_see_receipt(reader: Id, transaction: &Envelope) -> bool {
    reader == transaction.actor
        || matches!(transaction.instruction(), Ok(Instruction::Transfer(it)) if it.to == reader)
}

impl Ledger {
    pub fn new(network: Network) -> Self {
        Self::of(network, Vec::new(), None)
    }

    /// From the latest entry of each object that any step has changed.
    pub fn resume(network: Network, entries: Vec<(Id, Entry)>, tip: Tip) -> Result<Self, Flaw> {
        let ledger = Self::of(network, entries, Some(tip));
        require(ledger.tip == tip, "the objects do not give the roots of the last height")?;
        Ok(ledger)
    }

    fn of(network: Network, stored: Vec<(Id, Entry)>, tip: Option<Tip>) -> Self {
        let first = |id, object| (id, Entry { object, revision: 1, salt: network.id });
        let mut entries = HashMap::from([
            first(faucet_id(), Object::Faucet { issued: 0 }),
            first(committee_id(), Object::Committee(network.first_committee())),
        ]);
        entries.extend(stored);
        let trees = Trees::default().with(&Vec::from_iter(entries.clone()));
        let (height, head, at) = tip.map_or((0, network.id, 0), |it| (it.height, it.head, it.at));
        Self { tip: trees.tip(height, head, at), network, entries, trees }
    }

    pub fn network(&self) -> &Network {
        &self.network
    }

    pub fn tip(&self) -> Tip {
        self.tip
    }

    pub fn object(&self, id: Id) -> Option<&Object> {
        self.entries.get(&id).map(|entry| &entry.object)
    }

    pub fn revision(&self, id: Id) -> Option<u64> {
        self.entries.get(&id).map(|entry| entry.revision)
    }

    pub fn identity(&self, id: Id) -> Option<&Identity> {
        match self.object(id) {
            Some(Object::Identity(identity)) => Some(identity),
            _ => None,
        }
    }

    /// The one that decides the next height.
    pub fn committee(&self) -> Committee {
        match self.object(committee_id()) {
            Some(Object::Committee(committee)) => *committee,
            _ => self.network.first_committee(),
        }
    }

    /// The actor, if the signer holds its key.
    pub fn authority(&self, envelope: &Envelope) -> Result<&Identity, Refusal> {
        let identity = self.identity(envelope.actor).filter(|it| it.key == envelope.signer);
        identity
            .ok_or_else(|| Code::NotAuthorized.because("the actor is not registered with that key"))
    }

    /// Revisions only rise, so one that has been passed never comes back.
    pub fn is_current(&self, checked: &Checked) -> bool {
        checked.transaction.expected.iter().all(|(id, revision)| self.revision(*id) == *revision)
    }

    /// Whether it could be the next height. It is much cheaper than `execute`.
    pub fn admits(&self, checked: &Checked, at: u64) -> Result<(), Refusal> {
        self.changes(checked, at).map(drop)
    }

    pub fn execute(&self, checked: &Checked, at: u64) -> Result<Step, Refusal> {
        require(at >= self.tip.at, "the time is before that of the last height")?;
        let entry = |(id, object)| {
            let old = self.entries.get(&id);
            let salt = hash(&json!([old.map(|it| it.salt), checked.transaction.signature, id]));
            (id, Entry { object, revision: old.map_or(1, |it| it.revision + 1), salt })
        };
        let changed = Vec::from_iter(self.changes(checked, at)?.into_iter().map(entry));
        let (trees, parent) = (self.trees.with(&changed), self.tip.head);
        let tip = trees.tip(self.tip.height + 1, parent, at);
        let proposal = Proposal {
            network: self.network.id,
            height: tip.height,
            parent,
            at,
            transaction: checked.transaction.clone(),
            state_root: tip.state_root(),
        };
        Ok(Step { tip: Tip { head: proposal.id(), ..tip }, proposal, changed, trees })
    }

    /// Executes another's proposal, and refuses it unless all comes out the same.
    pub fn follow(&self, proposal: &Proposal) -> Result<Step, Refusal> {
        let step =
            self.execute(&Checked::new(&self.network, proposal.transaction.clone())?, proposal.at)?;
        require(step.proposal == *proposal, "the proposal does not follow from the ledger")?;
        Ok(step)
    }

    pub fn apply(&mut self, step: Step) {
        assert_eq!(step.proposal.parent, self.tip.head, "the step is of another height");
        self.entries.extend(step.changed);
        (self.trees, self.tip) = (step.trees, step.tip);
    }

    /// The proofs of objects and of revisions, for a request whose signature has been checked.
    pub fn prove(&self, request: &Envelope, reading: &Reading) -> Result<[Vec<Proof>; 2], Refusal> {
        let (actor, Reading { objects, revisions, .. }) = (request.actor, reading);
        // So that a key can find out whether its registration has gone through.
        let asks_about_itself = self.object(actor).is_none()
            && self.network.identity_of(request.signer) == actor
            && objects.iter().chain(revisions).all(|id| [actor, balance_id(actor)].contains(id));
        if !asks_about_itself {
            self.authority(request)?;
        }
        let mut wanted = objects.iter().filter_map(|id| self.object(*id));
        Code::NotAuthorized
            .unless(wanted.all(|it| it.is_readable_by(actor)), "an object is private")?;
        let proofs = |ids: &[Id], tree, view| {
            ids.iter().map(|id| objects::proof(tree, view, *id, self.entries.get(id))).collect()
        };
        Ok([
            proofs(objects, &self.trees.objects, View::Whole),
            proofs(revisions, &self.trees.revisions, View::Revision),
        ])
    }
}
