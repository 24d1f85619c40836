//! A private read: the request, the validators' answer, and all that must hold before it is used.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::merkle::Proof;
use crate::{
    CHECKPOINT, Certificate, Envelope, Expected, Flaw, Id, Network, Nonce, Object, Objects,
    Revision, SKEW, Secret, Signed, Vote, hash, require,
};

/// The data of the kind `proof`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reading {
    pub objects: Vec<Id>,
    /// The objects for which only the revision is requested, without the content.
    pub revisions: Vec<Id>,
    pub at: u64,
    pub min_height: u64,
    pub min_head: Id,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checkpoint {
    pub version: String,
    pub network: Id,
    pub height: u64,
    pub head: Id,
    pub state_root: Id,
    pub objects_root: Id,
    pub revisions_root: Id,
    pub request_hash: Id,
    pub at: u64,
    pub membership_root: Id,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Evidence {
    pub checkpoint: Checkpoint,
    pub votes: Vec<Vote>,
    pub proofs: Vec<Proof>,
    pub revision_proofs: Vec<Proof>,
    pub membership: Vec<Certificate>,
}

/// Ledger state whose proofs have been verified. Only verification creates one.
#[derive(Debug)]
pub struct Snapshot {
    height: u64,
    /// The revision of every object that was asked for, or `None` for one proved to be absent.
    revisions: Expected,
    objects: BTreeMap<Id, Object>,
}

impl Reading {
    pub const MOST: usize = 32;

    /// Returns a request for `objects` from a reader that has not verified any checkpoint yet.
    pub fn of(network: &Network, objects: Vec<Id>, at: u64) -> Self {
        Self { objects, revisions: Vec::new(), at, min_height: 0, min_head: network.id }
    }

    pub fn signed(&self, network: &Network, secret: &Secret, nonce: Nonce) -> Signed<Envelope> {
        network.read(secret, "proof", self, nonce)
    }

    pub fn within(request: &Envelope) -> Result<Self, Flaw> {
        let reading: Self = request.data_of("proof")?;
        let lists = [&reading.objects, &reading.revisions];
        let count = lists.iter().map(|it| it.len()).sum();
        require((1..=Self::MOST).contains(&count), "a proof is of 1 to 32 identifiers")?;
        let is_unique = |it: &&Vec<Id>| BTreeSet::from_iter(it.iter()).len() == it.len();
        require(lists.iter().all(is_unique), "an identifier comes twice").map(|()| reading)
    }

    pub fn require_fresh(&self, now: u64) -> Result<(), Flaw> {
        require(self.at.abs_diff(now) <= SKEW, "the clocks differ by more than 30 seconds")
    }
}

impl Checkpoint {
    /// Refuses a rollback, and another state at the same height.
    pub fn must_follow(&self, known: &Self) -> Result<(), Flaw> {
        require(self.height >= known.height, "the height is lower than one that was verified")?;
        let state = |it: &Self| (it.head, it.state_root, it.objects_root, it.revisions_root);
        let is_consistent = self.height > known.height || state(self) == state(known);
        require(is_consistent, "the state differs from the one that was verified at that height")
    }
}

impl Evidence {
    /// Verifies this evidence as the answer to `request`. Pass `now` to require that it is fresh.
    /// Without `now`, the snapshot proves only a past state.
    pub fn verify(
        &self,
        network: &Network,
        request: &Signed<Envelope>,
        now: Option<u64>,
    ) -> Result<Snapshot, Flaw> {
        let (checkpoint, reading) = (&self.checkpoint, Reading::within(request)?);
        require(checkpoint.version == CHECKPOINT, "the checkpoint is of another version")?;
        require(checkpoint.network == network.id, "the checkpoint is of another network")?;
        let is_the_answer = (checkpoint.request_hash, checkpoint.at) == (hash(request), reading.at);
        require(is_the_answer, "the checkpoint answers another request")?;
        now.map_or(Ok(()), |now| reading.require_fresh(now))?;
        require(checkpoint.height >= reading.min_height, "the height is lower than was asked for")?;
        let has_the_head =
            checkpoint.height > reading.min_height || checkpoint.head == reading.min_head;
        require(has_the_head, "the head differs from the one that was verified at that height")?;
        require(hash(&self.membership) == checkpoint.membership_root, "the membership is altered")?;
        let committee = network.committee(&self.membership, checkpoint.height.saturating_add(1))?;
        committee.require_quorum(&self.votes, checkpoint)?;

        let (mut revisions, mut objects) = (Expected::new(), BTreeMap::new());
        for (asked, proofs, root) in [
            (&reading.revisions, &self.revision_proofs, checkpoint.revisions_root),
            (&reading.objects, &self.proofs, checkpoint.objects_root),
        ] {
            let is_exact = asked.iter().eq(proofs.iter().map(|proof| &proof.key));
            require(is_exact, "the proofs are not of exactly the keys that were asked for")?;
            for proof in proofs {
                proof.verify(root)?;
                let revision = Option::<Revision>::deserialize(&proof.value).map_err(Flaw::of)?;
                revisions.insert(proof.key, revision.map(|it| it.revision));
            }
        }
        for proof in self.proofs.iter().filter(|proof| !proof.value.is_null()) {
            objects.insert(proof.key, Object::deserialize(&proof.value).map_err(Flaw::of)?);
        }
        Ok(Snapshot { height: checkpoint.height, revisions, objects })
    }
}

impl Snapshot {
    pub fn height(&self) -> u64 {
        self.height
    }

    /// Merges in a later snapshot, for reading more objects than one proof can hold. The height
    /// stays that of the older snapshot.
    pub fn join(&mut self, later: Self) {
        self.objects.retain(|id, _| !later.revisions.contains_key(id));
        self.objects.extend(later.objects);
        self.revisions.extend(later.revisions);
    }

    pub fn expected(&self, dependencies: impl IntoIterator<Item = Id>) -> Result<Expected, Flaw> {
        let revision = |id| self.revisions.get(&id).map(|revision| (id, *revision));
        let all = dependencies.into_iter().map(revision).collect::<Option<_>>();
        all.ok_or_else(|| Flaw::of("an object was not proved"))
    }
}

impl Objects for Snapshot {
    fn find(&self, id: Id) -> Option<&Object> {
        self.objects.get(&id)
    }
}
