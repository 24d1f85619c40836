//! Somewhere's ledger: a deterministic state machine with no I/O and no clock.

mod accounts;
mod directory;
mod draft;
mod entries;
mod markets;
mod programs;
mod tree;

use std::collections::{BTreeSet, HashMap};

use ngari_somewhere::authority::{Need, Scope};
use ngari_somewhere::merkle::Proof;
use ngari_somewhere::{
    Code, Committee, Envelope, Faucet, Flaw, Id, Identity, Instruction, Network, Nonce, Object,
    Objects, Proposal, Reading, Refusal, Signed, Transaction, WRITE_BYTES, balance_id, canonical,
    committee_id, faucet_id, hash, require,
};
use serde::{Deserialize, Serialize};
use serde_json::json;

use directory::Directory;
pub use draft::{Effect, rehearse};
pub use entries::Entry;
use entries::View;
use tree::Tree;

pub struct Ledger {
    network: Network,
    entries: HashMap<Id, Entry>,
    directory: Directory,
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
    /// The identities that may read the transaction's receipt.
    pub readers: BTreeSet<Id>,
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
        require(canonical(&transaction).len() <= WRITE_BYTES, "the write is over 96 KiB")?;
        Ok(Self { id: transaction.id(), transaction, instruction })
    }
}

impl Objects for Ledger {
    fn find(&self, id: Id) -> Option<&Object> {
        self.entries.get(&id).map(|entry| &entry.object)
    }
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
            first(faucet_id(), Faucet::default().into()),
            first(committee_id(), network.first_committee().into()),
        ]);
        entries.extend(stored);
        let trees = Trees::default().with(&Vec::from_iter(entries.clone()));
        let (height, head, at) = tip.map_or((0, network.id, 0), |it| (it.height, it.head, it.at));
        let mut directory = Directory::default();
        entries.iter().for_each(|(id, entry)| directory.note(*id, &entry.object));
        Self { tip: trees.tip(height, head, at), network, entries, directory, trees }
    }

    pub fn network(&self) -> &Network {
        &self.network
    }

    pub fn tip(&self) -> Tip {
        self.tip
    }

    pub fn revision(&self, id: Id) -> Option<u64> {
        self.entries.get(&id).map(|entry| entry.revision)
    }

    /// The one that decides the next height.
    pub fn committee(&self) -> Committee {
        self.get(committee_id()).copied().unwrap_or_else(|| self.network.first_committee())
    }

    /// Checks that the envelope's signer has the authority that `need` asks for at the time `at`.
    /// The caller must already have checked the signature.
    pub fn authorize(
        &self,
        envelope: &Signed<Envelope>,
        need: Need,
        at: u64,
    ) -> Result<(), Refusal> {
        envelope.claim(need).uphold(self.get(envelope.actor), at)
    }

    /// The identity that the signer would found, if that is the actor and is not registered.
    fn newcomer(&self, envelope: &Signed<Envelope>) -> Option<Identity> {
        let is_its_own = self.network.identity_of(envelope.signer) == envelope.actor;
        (is_its_own && self.find(envelope.actor).is_none()).then(|| Identity::of(envelope.signer))
    }

    fn effect(&self, checked: &Checked, at: u64) -> Result<Effect, Refusal> {
        let Checked { transaction, instruction, .. } = checked;
        let (on, registers) = (transaction.occasion(at), *instruction == Instruction::Register {});
        let known = self.get::<Identity>(on.actor).cloned();
        Code::StateConflict.unless(!registers || known.is_none(), "it is registered")?;
        let identity = if registers { self.newcomer(transaction) } else { known };
        transaction.claim(instruction.need()).uphold(identity.as_ref(), at)?;
        let identity =
            identity.ok_or_else(|| Code::NotAuthorized.because("it is not registered"))?;

        Code::StateConflict
            .unless(self.is_current(checked), "a dependency has another revision")?;
        let is_next = transaction.nonce == Nonce::of_sequence(identity.sequence + 1);
        Code::StateConflict.unless(is_next, "the nonce is not the next sequence number")?;
        let (needed, named) = (instruction.dependencies(on, self)?.all, &transaction.expected);
        if let Some(id) = needed.iter().find(|id| !named.contains_key(id)) {
            return Err(Flaw(format!("expected lacks the dependency {id}")).into());
        } else if let Some(id) = named.keys().find(|id| !needed.contains(id)) {
            return Err(Flaw(format!("expected names {id}, which is no dependency")).into());
        }
        rehearse(&self.network, self, identity, (instruction, on))
    }

    /// Revisions only rise, so one that has been passed never comes back.
    pub fn is_current(&self, checked: &Checked) -> bool {
        checked.transaction.expected.iter().all(|(id, revision)| self.revision(*id) == *revision)
    }

    /// Whether it could be the next height. It is much cheaper than `execute`.
    pub fn admits(&self, checked: &Checked, at: u64) -> Result<(), Refusal> {
        self.effect(checked, at).map(drop)
    }

    pub fn execute(&self, checked: &Checked, at: u64) -> Result<Step, Refusal> {
        require(at >= self.tip.at, "the time is before that of the last height")?;
        let entry = |(id, object)| {
            let old = self.entries.get(&id);
            let salt = hash(&json!([old.map(|it| it.salt), checked.transaction.signature, id]));
            (id, Entry { object, revision: old.map_or(1, |it| it.revision + 1), salt })
        };
        let Effect { changed, readers } = self.effect(checked, at)?;
        let changed = Vec::from_iter(changed.into_iter().map(entry));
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
        Ok(Step { tip: Tip { head: proposal.id(), ..tip }, proposal, changed, readers, trees })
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
        step.changed.iter().for_each(|(id, entry)| self.directory.note(*id, &entry.object));
        self.entries.extend(step.changed);
        (self.trees, self.tip) = (step.trees, step.tip);
    }

    /// The proofs of objects and of revisions, for a request whose signature has been checked.
    pub fn prove(
        &self,
        request: &Signed<Envelope>,
        reading: &Reading,
        now: u64,
    ) -> Result<[Vec<Proof>; 2], Refusal> {
        let (actor, Reading { objects, revisions, .. }) = (request.actor, reading);
        // So that a key can find out whether its registration has gone through.
        let asks_about_itself = self.newcomer(request).is_some()
            && objects.iter().chain(revisions).all(|id| [actor, balance_id(actor)].contains(id));
        let private = Vec::from_iter(objects.iter().filter_map(|id| self.find(*id)?.readers()));
        if !asks_about_itself {
            let need = if private.is_empty() { Need::Any } else { Need::Scope(Scope::Read) };
            self.authorize(request, need, now)?;
        }
        let is_a_reader = private.iter().all(|readers| readers.contains(&actor));
        Code::NotAuthorized.unless(is_a_reader, "an object is private")?;
        let proofs = |ids: &[Id], tree, view| {
            ids.iter().map(|id| entries::proof(tree, view, *id, self.entries.get(id))).collect()
        };
        Ok([
            proofs(objects, &self.trees.objects, View::Whole),
            proofs(revisions, &self.trees.revisions, View::Revision),
        ])
    }
}
