//! All that the node signs on a Somewhere network but messages and transfers, and how each is shown.

use std::collections::BTreeMap;

use ngari_channel::Fault;
use ngari_report::printable;
use ngari_somewhere::authority::{Scope, WARRANT_SECONDS};
use ngari_somewhere::links::{Invitation, PATH};
use ngari_somewhere::market::{Bid, GRANT_SECONDS, OPERATION_SECONDS, QUOTE_SECONDS, Terms};
use ngari_somewhere::programs::{PLAN_SECONDS, Plan, Resource, Update};
use ngari_somewhere::{Flaw, Id, Instruction, Key, Object, Stored, require, to_value};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::somewhere::credits;

pub const CONNECT_OWNER: &str = "connect_owner";

/// Objects as the person is shown them. The write is signed only while the ledger has just these.
pub type Upon = BTreeMap<Id, Object>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    /// Its `expires` or `deadline` counts from when it is signed, since a person may take hours.
    Write {
        #[serde(flatten)]
        instruction: Instruction,
        #[serde(default)]
        upon: Upon,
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

/// It follows the word "to".
pub fn deed(instruction: &Instruction) -> String {
    use Instruction::*;
    match instruction {
        Register {} => "register".into(),
        ClaimTestFunds {} => "claim test credits".into(),
        Transfer(it) => format!("pay {:.12} {}", it.to, credits(it.amount)),
        ReplaceValidator(_) => "replace a validator".into(),
        PublishContract { descriptor } => format!("publish {}", descriptor.capability),
        CreateProgramResource(it) => format!("make a resource of the program {:.12}", it.program),
        Invoke(plan) => {
            let methods = Vec::from_iter(plan.calls.iter().map(|it| format!("{:.32}", it.method)));
            format!("invoke {}", methods.join(", "))
        }
        Grant(it) => format!("fund {:.12}'s jobs under the contract {:.12}", it.agent, it.contract),
        Intent(task) => format!("open a job under the contract {:.12}", task.contract),
        RaceIntent { task, .. } => format!("open a race under the contract {:.12}", task.contract),
        Subcontract { parent_operation: id, .. } => format!("subcontract the job {id:.12}"),
        Award { operation_id: id, .. } | RaceAward { operation_id: id, .. } => {
            let names = instruction.bids().iter().map(|bid| format!("{:.12}", bid.supplier));
            format!("award the job {id:.12} to {}", Vec::from_iter(names).join(", "))
        }
        Settle { operation_id: id, .. } => format!("settle the job {id:.12}"),
        Cancel { operation_id: id } => format!("cancel the job {id:.12}"),
        Refund { operation_id: id } => format!("refund the job {id:.12}"),
        Close { grant_id } => format!("close the grant {grant_id:.12}"),
        PublishSupplier { contract } => format!("be listed as a supplier of {contract:.12}"),
        Batch { instructions } => Vec::from_iter(instructions.iter().map(deed)).join("; "),
        RotateKey(_) => "change the identity's key".into(),
        RevokeSessions {} => "revoke every worker's key".into(),
        ClaimHandle { handle } => format!("take the handle @{handle} for good"),
        UpdateProfile(_) => "change the public profile".into(),
    }
}

/// The credits that a plan takes out of resources. Any of them may be the node's.
fn taken_out(plan: &Plan, upon: &Upon) -> u64 {
    let last = BTreeMap::from_iter(plan.calls.iter().flat_map(|call| &call.updates));
    let fall = |(id, update): (&Id, &Update)| {
        Resource::within(upon.get(id)?).map(|before| before.amount.saturating_sub(update.amount))
    };
    last.into_iter().filter_map(fall).fold(0, u64::saturating_add)
}

fn most(instruction: &Instruction, upon: &Upon) -> u64 {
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

/// Whole: what a display would drop or be steered by is written as JSON's escape for it.
pub fn shown(value: &impl Serialize) -> String {
    let visible = |it: char| match printable(&it.to_string()) {
        same if same.chars().eq([it]) => same,
        _ => it.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect(),
    };
    laid_out(&to_value(value), "\n").chars().map(visible).collect()
}

/// What is short stands on one line. `start` is that of the line that it is on.
fn laid_out(value: &Value, start: &str) -> String {
    let (short, inner) = (value.to_string(), format!("{start}  "));
    let (entries, [open, close]): (Vec<_>, _) = match value {
        Value::Array(list) if short.len() > 60 => {
            (list.iter().map(|it| laid_out(it, &inner)).collect(), ["[", "]"])
        }
        Value::Object(members) if short.len() > 60 => {
            let member =
                |(name, it): (&String, _)| format!("{}: {}", to_value(name), laid_out(it, &inner));
            (members.iter().map(member).collect(), ["{", "}"])
        }
        _ => return short,
    };
    format!("{open}{inner}{}{start}{close}", entries.join(&format!(",{inner}")))
}

fn consequence(instruction: &Instruction) -> &'static str {
    use Instruction::*;
    match instruction {
        Grant(_) => {
            "Its agent, unless that is this node, spends it with no further approval of yours. It ends that many seconds after its signing."
        }
        Intent(_) | RaceIntent { .. } | Subcontract { .. } => {
            "Every validator sees the input. The deadline is at most that many seconds after its signing."
        }
        Invoke(_) => "It expires that many seconds after its signing.",
        Award { .. } | RaceAward { .. } => "Each supplier is given the input.",
        Settle { .. } => "The buyer and every validator see this output.",
        _ => "",
    }
}

fn present(id: &Id, object: &Object) -> String {
    match object {
        Object::Operation(it) => {
            let prices =
                BTreeMap::from_iter(it.contenders.iter().map(|it| (it.supplier, it.price)));
            let job = serde_json::json!({ "requester": it.requester, "input": it.task.input, "prices": prices });
            format!("\nThe job is:\n{}", shown(&job))
        }
        other => format!("\nBefore it, {id} is:\n{}", shown(other)),
    }
}

impl Order {
    /// As a person pastes the address.
    pub fn link(typed: &str) -> Result<Self, Fault> {
        let parts = typed.trim().split_once(PATH);
        let link = |(origin, rest): (&str, &str)| {
            Some(Self::Link { origin: origin.into(), invitation: rest.parse().ok()? })
        };
        parts.and_then(link).ok_or_else(|| {
            Fault::new("that is no invitation", "Copy the whole address from the dashboard.")
        })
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

    pub fn deed(&self) -> String {
        match self {
            Self::Write { instruction, .. } => deed(instruction),
            Self::Quote { terms: Terms { price, contract, .. }, .. } => {
                format!("quote {} for the contract {contract:.12}", credits(*price))
            }
            Self::Rotate => "change the identity's key".into(),
            Self::Worker { key, .. } => format!("let the key {key:.12} act as a worker"),
            Self::Link { invitation, .. } => {
                format!("name {:.12} as its owner", invitation.workspace)
            }
        }
    }

    /// All that is signed, for the person who approves. It holds no secret.
    pub fn in_full(&self) -> String {
        let lasting = |seconds: &u64| format!("It holds for {seconds} seconds from its signing.");
        let (words, fields) = match self {
            Self::Write { instruction, upon } => {
                let before = String::from_iter(upon.iter().map(|(id, it)| present(id, it)));
                (consequence(instruction).into(), shown(&instruction.written().1) + &before)
            }
            Self::Quote { terms, seconds } => (lasting(seconds), shown(terms)),
            Self::Worker { key, scopes, seconds } => {
                (lasting(seconds), shown(&serde_json::json!({ "key": key, "scopes": scopes })))
            }
            Self::Rotate => (
                "An earlier backup may lack the new key. Make a new one afterwards.".into(),
                String::new(),
            ),
            Self::Link { invitation: Invitation { workspace, .. }, .. } => {
                (link_in_words(*workspace), String::new())
            }
        };
        let cost = match self.most() {
            0 => format!("It costs nothing. {words}"),
            most => format!("It costs at most {}. {words}", credits(most)),
        };
        format!("{}\n{fields}", cost.trim_end()).trim_end().into()
    }
}

fn link_in_words(owner: Id) -> String {
    format!("The owner is {owner}. The link lasts 29 days, and grants no funds and no authority.")
}

#[cfg(test)]
mod tests {
    use ngari_somewhere::hash;
    use serde_json::json;

    use super::*;

    #[test]
    fn an_output_is_shown_whole_and_cannot_steer_a_display() {
        let output = json!({ "text": "pay\u{202e}pal\u{1b}[2J für\nmich" });
        let settle = Instruction::Settle { operation_id: hash(&0), output: output.clone() };
        let text = Order::Write { instruction: settle, upon: Upon::new() }.in_full();
        assert_eq!(printable(&text), text);
        let read: serde_json::Value =
            serde_json::from_str(text.split_once('\n').unwrap().1).unwrap();
        assert_eq!(read["output"], output);
    }
}
