//! Somewhere's types, as Malachite wants them.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use malachite_types as bft;
use malachite_types::{NilOrVal, Round, SignedExtension, VoteType};
use ngari_somewhere::{Committee, Id, Key, Proposal, Signature};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Somewhere;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub(crate) struct Height(pub(crate) u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Member(pub(crate) Key);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Members([Member; 4]);

/// A proposal with its digest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Arc<Proposal>", into = "Arc<Proposal>")]
pub(crate) struct Block {
    pub(crate) id: Id,
    pub(crate) proposal: Arc<Proposal>,
}

/// A proposer's offer of a block in one round.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Offer {
    pub(crate) height: Height,
    pub(crate) round: u32,
    /// The earlier round in which three have prevoted for it.
    pub(crate) valid_round: Option<u32>,
    pub(crate) block: Block,
    pub(crate) by: Member,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Ballot {
    pub(crate) kind: VoteType,
    pub(crate) height: Height,
    pub(crate) round: u32,
    pub(crate) value: NilOrVal<Id>,
    pub(crate) by: Member,
}

/// Malachite makes no message for the round before the first.
pub(crate) fn number(round: Round) -> u32 {
    round.as_u32().unwrap_or_default()
}

impl Ballot {
    pub(crate) fn new(
        kind: VoteType,
        height: Height,
        round: Round,
        value: NilOrVal<Id>,
        by: Member,
    ) -> Self {
        Self { kind, height, round: number(round), value, by }
    }
}

impl Members {
    pub(crate) fn proposer(&self, height: Height, round: u32) -> &Member {
        &self.0[((height.0 % 4 + u64::from(round)) % 4) as usize]
    }
}

impl From<Committee> for Members {
    fn from(committee: Committee) -> Self {
        Self(committee.validators.map(Member))
    }
}

impl From<Arc<Proposal>> for Block {
    fn from(proposal: Arc<Proposal>) -> Self {
        Self { id: proposal.id(), proposal }
    }
}

impl From<Block> for Arc<Proposal> {
    fn from(block: Block) -> Self {
        block.proposal
    }
}

impl Ord for Block {
    fn cmp(&self, other: &Self) -> Ordering {
        self.id.cmp(&other.id)
    }
}

impl PartialOrd for Block {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Height {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for Member {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.8}", self.0)
    }
}

impl bft::Context for Somewhere {
    type Address = Member;
    type Height = Height;
    type ProposalPart = Block;
    type Proposal = Offer;
    type Validator = Member;
    type ValidatorSet = Members;
    type Timeouts = bft::LinearTimeouts;
    type Value = Block;
    type Vote = Ballot;
    type Extension = ();
    type SigningScheme = Self;

    fn select_proposer<'a>(
        &self,
        members: &'a Members,
        height: Height,
        round: Round,
    ) -> &'a Member {
        members.proposer(height, number(round))
    }

    fn new_proposal(
        &self,
        height: Height,
        round: Round,
        block: Block,
        valid: Round,
        by: Member,
    ) -> Offer {
        Offer { height, round: number(round), valid_round: valid.as_u32(), block, by }
    }

    fn new_prevote(&self, height: Height, round: Round, value: NilOrVal<Id>, by: Member) -> Ballot {
        Ballot::new(VoteType::Prevote, height, round, value, by)
    }

    fn new_precommit(
        &self,
        height: Height,
        round: Round,
        value: NilOrVal<Id>,
        by: Member,
    ) -> Ballot {
        Ballot::new(VoteType::Precommit, height, round, value, by)
    }
}

impl bft::SigningScheme for Somewhere {
    type DecodingError = std::array::TryFromSliceError;
    type Signature = Signature;
    type PublicKey = Key;
    type PrivateKey = ();

    fn decode_signature(bytes: &[u8]) -> Result<Signature, Self::DecodingError> {
        bytes.try_into().map(Signature)
    }

    fn encode_signature(signature: &Signature) -> Vec<u8> {
        signature.0.into()
    }

    fn decode_public_key(bytes: &[u8]) -> Result<Key, Self::DecodingError> {
        bytes.try_into().map(Key)
    }

    fn encode_public_key(key: &Key) -> Vec<u8> {
        key.0.into()
    }
}

impl bft::Height for Height {
    const ZERO: Self = Self(0);
    const INITIAL: Self = Self(1);

    fn increment_by(&self, n: u64) -> Self {
        Self(self.0 + n)
    }

    fn decrement_by(&self, n: u64) -> Option<Self> {
        self.0.checked_sub(n).map(Self)
    }

    fn as_u64(&self) -> u64 {
        self.0
    }
}

impl bft::Address for Member {}

impl bft::Validator<Somewhere> for Member {
    fn address(&self) -> &Member {
        self
    }

    fn public_key(&self) -> &Key {
        &self.0
    }

    fn voting_power(&self) -> u64 {
        1
    }
}

impl bft::ValidatorSet<Somewhere> for Members {
    fn count(&self) -> usize {
        self.0.len()
    }

    fn total_voting_power(&self) -> u64 {
        self.0.len() as u64
    }

    fn get_by_address(&self, address: &Member) -> Option<&Member> {
        self.0.iter().find(|member| *member == address)
    }

    fn get_by_index(&self, index: usize) -> Option<&Member> {
        self.0.get(index)
    }
}

impl bft::Value for Block {
    type Id = Id;

    fn id(&self) -> Id {
        self.id
    }
}

/// A block travels whole.
impl bft::ProposalPart<Somewhere> for Block {
    fn is_first(&self) -> bool {
        true
    }

    fn is_last(&self) -> bool {
        true
    }
}

impl bft::Proposal<Somewhere> for Offer {
    fn height(&self) -> Height {
        self.height
    }

    fn round(&self) -> Round {
        self.round.into()
    }

    fn value(&self) -> &Block {
        &self.block
    }

    fn take_value(self) -> Block {
        self.block
    }

    fn pol_round(&self) -> Round {
        self.valid_round.into()
    }

    fn validator_address(&self) -> &Member {
        &self.by
    }
}

/// Extensions are turned off.
impl bft::Vote<Somewhere> for Ballot {
    fn height(&self) -> Height {
        self.height
    }

    fn round(&self) -> Round {
        self.round.into()
    }

    fn value(&self) -> &NilOrVal<Id> {
        &self.value
    }

    fn take_value(self) -> NilOrVal<Id> {
        self.value
    }

    fn vote_type(&self) -> VoteType {
        self.kind
    }

    fn validator_address(&self) -> &Member {
        &self.by
    }

    fn extension(&self) -> Option<&SignedExtension<Somewhere>> {
        None
    }

    fn take_extension(&mut self) -> Option<SignedExtension<Somewhere>> {
        None
    }

    fn extend(self, _: SignedExtension<Somewhere>) -> Self {
        self
    }
}
