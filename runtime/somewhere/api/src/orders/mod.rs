//! All that the node signs on a Somewhere network but messages and transfers, and its most cost.

mod wording;

use std::collections::BTreeMap;

use ngari_error::Fault;
use ngari_somewhere::authority::{Scope, WARRANT_SECONDS};
use ngari_somewhere::links::{Invitation, PATH};
use ngari_somewhere::market::{Bid, GRANT_SECONDS, OPERATION_SECONDS, QUOTE_SECONDS, Terms};
use ngari_somewhere::programs::{PLAN_SECONDS, Plan, Resource, Update};
use ngari_somewhere::{Flaw, Id, Instruction, Key, Object, Stored, require};
use serde::{Deserialize, Serialize};

use crate::SomewhereRequestError;

pub use wording::{deed, shown};

pub const CONNECT_OWNER: &str = "connect_owner";

/// Objects as the person is shown them. The write is signed only while the ledger has just these.
pub type ShownObjects = BTreeMap<Id, Object>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    /// Its `expires` or `deadline` counts from when it is signed, since a person may take hours.
    Write {
        #[serde(flatten)]
        instruction: Instruction,
        #[serde(default)]
        upon: ShownObjects,
    },
    Quote {
        terms: Terms,
        seconds: u64,
    },
    Rotate,
    Worker {
        key: Key,
        scopes: Vec<Scope>,
        seconds: u64,
    },
    Link {
        origin: String,
        invitation: Invitation,
    },
}

/// The time in it, and the furthest that the ledger lets that be.
fn time_in(instruction: &mut Instruction) -> Option<(&mut u64, u64)> {
    use Instruction::{Grant, Intent, Invoke, RaceIntent, Subcontract};
    match instruction {
        Invoke(plan) => Some((&mut plan.expires, PLAN_SECONDS)),
        Grant(budget) => Some((&mut budget.expires, GRANT_SECONDS)),
        Intent(task) | RaceIntent { task, .. } | Subcontract { task, .. } => {
            Some((&mut task.deadline, OPERATION_SECONDS))
        }
        _ => None,
    }
}

/// Of an order's write, as it is signed at that time. It ends no later than `latest`.
pub fn dated(mut instruction: Instruction, now: u64, latest: u64) -> Instruction {
    time_in(&mut instruction)
        .into_iter()
        .for_each(|(time, _)| *time = latest.min(now.saturating_add(*time)));
    instruction
}

/// What a person must see beside a write, to know what it does. The ids are in order.
pub fn rests_on(instruction: &Instruction) -> Vec<Id> {
    match instruction {
        Instruction::Invoke(plan) => plan.resources().into_iter().collect(),
        Instruction::Cancel { .. } | Instruction::Refund { .. } => Vec::new(),
        other => other.operation_id().into_iter().collect(),
    }
}

fn require_span(seconds: u64, most: u64) -> Result<(), Flaw> {
    require((1..=most).contains(&seconds), &format!("its time is from 1 to {most} seconds"))
}

/// The credits that a plan takes out of resources. Any of them may be the node's.
fn taken_out(plan: &Plan, upon: &ShownObjects) -> u64 {
    let last = BTreeMap::from_iter(plan.calls.iter().flat_map(|call| &call.updates));
    let fall = |(id, update): (&Id, &Update)| {
        Resource::within(upon.get(id)?).map(|before| before.amount.saturating_sub(update.amount))
    };
    last.into_iter().filter_map(fall).fold(0, u64::saturating_add)
}

fn most(instruction: &Instruction, upon: &ShownObjects) -> u64 {
    use Instruction::*;
    match instruction {
        Transfer(it) => it.amount,
        PublishContract { descriptor } => descriptor.fee(),
        CreateProgramResource(resource) => resource.fee() + resource.amount,
        Invoke(plan) => (Plan::FEE + plan.funding)
            .saturating_add(taken_out(plan, upon).saturating_sub(plan.withdrawal)),
        Grant(budget) => budget.total,
        Intent(task) | RaceIntent { task, .. } | Subcontract { task, .. } => task.max_total,
        Award { .. } | RaceAward { .. } => {
            let (attempts, settlement) = Bid::liability(instruction.bids());
            attempts + settlement
        }
        _ => 0,
    }
}

impl Order {
    /// As a person pastes the address.
    pub fn link(typed: &str) -> Result<Self, Fault> {
        let parts = typed.trim().split_once(PATH);
        let link = |(origin, rest): (&str, &str)| {
            Some(Self::Link { origin: origin.into(), invitation: rest.parse().ok()? })
        };
        parts.and_then(link).ok_or_else(|| SomewhereRequestError::NotAnInvitation.into())
    }

    pub fn check(&self) -> Result<(), Flaw> {
        use Instruction::{Batch, ClaimTestFunds, Register, ReplaceValidator, RotateKey, Transfer};
        match self {
            Self::Write {
                instruction:
                    Register {}
                    | ClaimTestFunds {}
                    | Transfer(_)
                    | ReplaceValidator(_)
                    | RotateKey(_)
                    | Batch { .. },
                ..
            } => Err(Flaw::of("that write is no order")),
            Self::Write { instruction, upon } => {
                let is_whole = rests_on(instruction).iter().eq(upon.keys());
                require(is_whole, "it does not show what it would change")?;
                let mut copy = instruction.clone();
                time_in(&mut copy).map_or(Ok(()), |(time, most)| require_span(*time, most))?;
                instruction.check()
            }
            Self::Quote { terms, seconds } => {
                terms.check().and(require_span(*seconds, QUOTE_SECONDS))
            }
            Self::Worker { scopes, seconds, .. } => {
                let is_harmless = |it: &Scope| matches!(it, Scope::Read | Scope::Continuity);
                let flaw = "a node's worker may only read and keep continuity, since all else needs approval";
                require(!scopes.is_empty() && scopes.iter().all(is_harmless), flaw)?;
                require_span(*seconds, WARRANT_SECONDS)
            }
            Self::Rotate | Self::Link { .. } => Ok(()),
        }
    }

    /// What it answers has a deadline, or is an invitation, and so is gone within 15 minutes.
    pub fn is_urgent(&self) -> bool {
        use Instruction::{Award, RaceAward, Settle};
        matches!(
            self,
            Self::Write { instruction: Award { .. } | RaceAward { .. } | Settle { .. }, .. }
                | Self::Link { .. }
        )
    }

    /// In the audit log.
    pub fn tool(&self) -> String {
        match self {
            Self::Write { instruction, .. } => format!("somewhere_{}", instruction.written().0),
            Self::Quote { .. } => "somewhere_quote".into(),
            Self::Rotate => "somewhere_rotate_key".into(),
            Self::Worker { .. } => "somewhere_worker".into(),
            Self::Link { .. } => CONNECT_OWNER.into(),
        }
    }

    /// The most credits that it can cost.
    pub fn most(&self) -> u64 {
        if let Self::Write { instruction, upon } = self { most(instruction, upon) } else { 0 }
    }
}
