//! All that the node signs on a Somewhere network but messages and transfers, and how each is shown.

use ngari_channel::Fault;
use ngari_report::printable;
use ngari_somewhere::authority::{Scope, WARRANT_SECONDS};
use ngari_somewhere::links::{Invitation, PATH};
use ngari_somewhere::market::{Bid, GRANT_SECONDS, OPERATION_SECONDS, QUOTE_SECONDS, Terms};
use ngari_somewhere::programs::{PLAN_SECONDS, Plan};
use ngari_somewhere::{Flaw, Id, Instruction, Key, require};
use serde::{Deserialize, Serialize};

use crate::somewhere::credits;

pub const CONNECT_OWNER: &str = "connect_owner";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    /// Its `expires` or `deadline` counts from when it is signed, since a person may take hours.
    Write(Instruction),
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

/// Of an order's write, as it is signed at that time.
pub fn dated(mut instruction: Instruction, now: u64) -> Instruction {
    time_in(&mut instruction).into_iter().for_each(|(time, _)| *time += now);
    instruction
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

fn most(instruction: &Instruction) -> u64 {
    use Instruction::*;
    match instruction {
        Transfer(it) => it.amount,
        PublishContract { descriptor } => descriptor.fee(),
        CreateProgramResource(resource) => resource.fee() + resource.amount,
        Invoke(plan) => Plan::FEE + plan.funding,
        Grant(budget) => budget.total,
        Intent(task) | RaceIntent { task, .. } | Subcontract { task, .. } => task.max_total,
        Award { .. } | RaceAward { .. } => {
            let (attempts, settlement) = Bid::liability(instruction.bids());
            attempts + settlement
        }
        Batch { instructions } => instructions.iter().map(most).sum(),
        _ => 0,
    }
}

/// Whole: what a display would drop or be steered by is written as JSON's escape for it.
pub fn shown(value: &impl Serialize) -> String {
    let visible = |it: char| match printable(&it.to_string()) {
        same if same.chars().eq([it]) => same,
        _ => it.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect(),
    };
    serde_json::to_string_pretty(value).unwrap_or_default().chars().map(visible).collect()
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
            Self::Write(
                Register {}
                | ClaimTestFunds {}
                | Transfer(_)
                | ReplaceValidator(_)
                | RotateKey(_)
                | Batch { .. },
            ) => Err(Flaw::of("that write is no order")),
            Self::Write(instruction) => {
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
            Self::Write(Award { .. } | RaceAward { .. } | Settle { .. }) | Self::Link { .. }
        )
    }

    /// In the audit log.
    pub fn tool(&self) -> String {
        match self {
            Self::Write(instruction) => format!("somewhere_{}", instruction.written().0),
            Self::Quote { .. } => "somewhere_quote".into(),
            Self::Rotate => "somewhere_rotate_key".into(),
            Self::Worker { .. } => "somewhere_worker".into(),
            Self::Link { .. } => CONNECT_OWNER.into(),
        }
    }

    /// The most credits that it can cost.
    pub fn most(&self) -> u64 {
        if let Self::Write(instruction) = self { most(instruction) } else { 0 }
    }

    pub fn deed(&self) -> String {
        match self {
            Self::Write(instruction) => deed(instruction),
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
            Self::Write(instruction) => {
                let words = match (time_in(&mut instruction.clone()), instruction) {
                    (Some(_), _) => "Its time is in seconds from its signing.",
                    (_, Instruction::Settle { .. }) => {
                        "The buyer and every validator see this output."
                    }
                    _ => "",
                };
                (words.into(), shown(&instruction.written().1))
            }
            Self::Quote { terms, seconds } => (lasting(seconds), shown(terms)),
            Self::Worker { key, scopes, seconds } => {
                (lasting(seconds), shown(&serde_json::json!({ "key": key, "scopes": scopes })))
            }
            Self::Rotate => (
                "No earlier backup holds the new key. Make a new one afterwards.".into(),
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
        let text = Order::Write(settle).in_full();
        assert_eq!(printable(&text), text);
        let read: serde_json::Value =
            serde_json::from_str(text.split_once('\n').unwrap().1).unwrap();
        assert_eq!(read["output"], output);
    }
}
