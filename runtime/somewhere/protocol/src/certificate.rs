//! The proof that a transaction was committed.

use serde::{Deserialize, Serialize};

use crate::{CONSENSUS, Committee, Flaw, Id, Network, Transaction, Vote, hash, require};

/// One height of the ledger, which holds one transaction.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proposal {
    pub network: Id,
    pub height: u64,
    /// The digest of the proposal before, or the network's.
    pub parent: Id,
    pub at: u64,
    pub transaction: Transaction,
    pub state_root: Id,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Certificate {
    pub proposal: Proposal,
    pub view: u64,
    pub votes: Vec<Vote>,
}

/// A certificate, with the handovers that lead to its committee.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Receipt {
    #[serde(flatten)]
    pub certificate: Certificate,
    pub membership: Vec<Certificate>,
}

/// A phase of voting in consensus. Only `Commit` is ever shown to a client.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Prevote,
    Commit,
}

#[derive(Serialize)]
struct VoteBody {
    version: &'static str,
    network: Id,
    phase: Phase,
    height: u64,
    view: u64,
    parent: Id,
    value: Option<Id>,
}

/// What a validator signs. `value` is the digest of a proposal.
pub fn vote_body(
    network: Id,
    phase: Phase,
    (height, view): (u64, u64),
    parent: Id,
    value: Option<Id>,
) -> impl Serialize {
    VoteBody { version: CONSENSUS, network, phase, height, view, parent, value }
}

impl Proposal {
    pub fn id(&self) -> Id {
        hash(self)
    }
}

impl Certificate {
    pub fn verify(&self, network: &Network, committee: &Committee) -> Result<(), Flaw> {
        let Self { proposal, view, votes } = self;
        require(proposal.network == network.id, "the certificate is of another network")?;
        require(proposal.height > 0, "a certificate's height is positive")?;
        proposal.transaction.check(network)?;
        let (place, value) = ((proposal.height, *view), Some(proposal.id()));
        committee.require_quorum(
            votes,
            &vote_body(network.id, Phase::Commit, place, proposal.parent, value),
        )
    }
}

impl Receipt {
    pub fn verify(&self, network: &Network, txid: Id) -> Result<&Proposal, Flaw> {
        let proposal = &self.certificate.proposal;
        require(proposal.transaction.id() == txid, "the receipt is for another transaction")?;
        self.certificate.verify(network, &network.committee(&self.membership, proposal.height)?)?;
        Ok(proposal)
    }
}
