//! Work for hire: the data of its instructions, the objects that they make, and quotes.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::authority::{Claim, Need, Scope};
use crate::bounds::{VALUE_BYTES, require_bounded};
use crate::{Code, Flaw, Id, Key, Network, Refusal, Secret, Signed, require, require_amount};

pub const VERSION: &str = "a2a.markets/1";
pub const PERFORMANCE: &str = "a2a.performance/1";
pub const QUOTES: &str = "a2a.quotes/1";

/// What the network takes of each settlement.
pub const FEE: u64 = 1;
pub const GRANT_SECONDS: u64 = 86_400;
pub const OPERATION_SECONDS: u64 = 600;
pub const QUOTE_SECONDS: u64 = 300;
/// The most active operations of one grant, and of one supplier for one contract.
pub const MOST_ACTIVE: u64 = 16;
/// The most levels to which subcontracts can be nested.
pub const DEEPEST: u64 = 4;

/// The data of `grant`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Budget {
    pub agent: Id,
    pub total: u64,
    pub per_task: u64,
    pub expires: u64,
    pub contract: Id,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "Funds"))]
pub struct Grant {
    #[serde(flatten)]
    pub budget: Budget,
    pub owner: Id,
    pub available: u64,
    pub active: u64,
    pub closed: bool,
}

/// What an intent of any kind asks for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Task {
    pub grant_id: Id,
    pub contract: Id,
    /// Outside data.
    pub input: Value,
    pub max_total: u64,
    pub deadline: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bid {
    pub supplier: Id,
    pub quote: Signed<Quote>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "Job"))]
pub struct Operation {
    #[serde(flatten)]
    pub task: Task,
    pub owner: Id,
    pub requester: Id,
    /// The most that a race may pay in attempt fees altogether. `None` if the operation is not a
    /// race.
    pub max_attempt_total: Option<u64>,
    pub parent_operation: Option<Id>,
    pub depth: u64,
    pub status: Status,
    /// The credits that it holds.
    pub reserved: u64,
    pub contenders: Vec<Contender>,
    pub winner: Option<Id>,
    /// Outside data.
    pub output: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "JobStatus"))]
#[serde(rename_all = "UPPERCASE")]
pub enum Status {
    Open,
    Reserved,
    Settled,
    Cancelled,
    Refunded,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Contender {
    pub supplier: Id,
    pub price: u64,
    pub attempt_fee: u64,
    /// Whether the outcome enters its performance record.
    pub counted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Slot {
    pub supplier: Id,
    pub contract: Id,
    pub active: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Performance {
    pub supplier: Id,
    pub contract: Id,
    pub awarded: u64,
    pub settled: u64,
    pub lost: u64,
    pub timed_out: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Quote {
    pub version: String,
    pub network: Id,
    pub supplier: Id,
    pub signer: Key,
    /// When the quote was issued, in Unix milliseconds.
    pub issued_at: u64,
    pub expires: u64,
    #[serde(flatten)]
    pub terms: Terms,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Terms {
    pub contract: Id,
    pub price: u64,
    pub capacity: u64,
    pub estimated_latency_ms: u64,
    pub attempt_fee: u64,
}

impl Budget {
    pub(crate) fn check(&self) -> Result<(), Flaw> {
        require_amount("the total", self.total, 1)?;
        require((1..=self.total).contains(&self.per_task), "per_task is not from 1 to the total")
    }
}

impl Grant {
    /// What is released then goes to its owner.
    pub fn has_ended(&self, at: u64) -> bool {
        self.closed || at >= self.budget.expires
    }
}

impl Task {
    pub(crate) fn check(&self) -> Result<(), Flaw> {
        require_amount("max_total", self.max_total, 1)?;
        require_bounded("the input", &self.input, VALUE_BYTES)
    }
}

impl Bid {
    pub(crate) fn check_all(bids: &[Self]) -> Result<(), Flaw> {
        let suppliers = BTreeSet::from_iter(bids.iter().map(|bid| bid.supplier));
        let fits = (1..=4).contains(&bids.len()) && suppliers.len() == bids.len();
        require(fits, "a race has 1 to 4 distinct suppliers")?;
        bids.iter().try_for_each(|Self { supplier, quote }| {
            require(quote.supplier == *supplier, "the quote is another supplier's")?;
            quote.terms.check()
        })
    }

    /// The attempt fees that awarding these pays at once, and the most that settling pays then.
    pub fn liability(bids: &[Self]) -> (u64, u64) {
        let terms = || bids.iter().map(|bid| bid.quote.terms);
        (
            terms().map(|it| it.attempt_fee).sum(),
            terms().map(|it| it.price).max().unwrap_or(0) + FEE,
        )
    }
}

impl Operation {
    pub fn is_a_race(&self) -> bool {
        self.max_attempt_total.is_some()
    }

    pub fn is_active(&self) -> bool {
        matches!(self.status, Status::Open | Status::Reserved)
    }

    pub fn contender(&self, supplier: Id) -> Option<&Contender> {
        self.contenders.iter().find(|it| it.supplier == supplier)
    }

    pub fn parties(&self) -> BTreeSet<Id> {
        self.contenders.iter().map(|it| it.supplier).chain([self.owner, self.requester]).collect()
    }
}

impl Status {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Reserved => "awarded",
            Self::Settled => "settled",
            Self::Cancelled => "cancelled",
            Self::Refunded => "refunded",
        }
    }
}

impl Terms {
    pub fn check(&self) -> Result<(), Flaw> {
        require_amount("the price", self.price, 1)?;
        require_amount("the attempt fee", self.attempt_fee, 0)?;
        require((1..=MOST_ACTIVE).contains(&self.capacity), "the capacity is not from 1 to 16")?;
        let fits = (1..=600_000).contains(&self.estimated_latency_ms);
        require(fits, "the estimated latency is not from 1 to 600,000 ms")
    }

    pub fn signed(
        self,
        network: &Network,
        secret: &Secret,
        now: u64,
        seconds: u64,
    ) -> Signed<Quote> {
        secret.sign(Quote {
            version: QUOTES.into(),
            network: network.id,
            supplier: network.actor_of(secret),
            signer: secret.key(),
            issued_at: now * 1000,
            expires: now + seconds,
            terms: self,
        })
    }
}

impl Signed<Quote> {
    /// All but whether the signer acts for the supplier.
    pub fn check(&self, network: &Network, at: u64) -> Result<(), Refusal> {
        require(self.version == QUOTES, "the quote is of another version")?;
        require(self.network == network.id, "the quote is for another network")?;
        self.terms.check()?;
        // `at` is a whole second, so the clock may stand at its last millisecond.
        require(self.issued_at < (at + 1) * 1000 + 5000, "the quote is issued in the future")?;
        let is_brief = self.expires <= self.issued_at / 1000 + QUOTE_SECONDS;
        require(is_brief, "the quote lasts more than 300 seconds")?;
        require(self.is_by(self.signer), "the quote's signature is wrong")?;
        Code::Expired.unless(at < self.expires, "the quote has expired")
    }

    pub fn claim(&self) -> Claim<'_> {
        let (network, actor, signer) = (self.network, self.supplier, self.signer);
        Claim { network, actor, signer, seal: &self.signature, need: Need::Scope(Scope::Supply) }
    }
}
