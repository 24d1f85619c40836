//! How an order is shown to the person who approves it.

use std::collections::BTreeMap;

use ngari_rendering::printable;
use ngari_somewhere::links::Invitation;
use ngari_somewhere::market::Terms;
use ngari_somewhere::{Id, Instruction, Object, to_value};
use serde::Serialize;
use serde_json::Value;

use super::Order;
use crate::credits;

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
        let text = Order::Write { instruction: settle, upon: [].into() }.in_full();
        assert_eq!(printable(&text), text);
        let read: serde_json::Value =
            serde_json::from_str(text.split_once('\n').unwrap().1).unwrap();
        assert_eq!(read["output"], output);
    }
}
