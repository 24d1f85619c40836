//! The ledger's rules, and its proofs against the protocol's own verifier.

#![allow(clippy::unwrap_used)]

mod accounts;
mod edges;
mod random;

use ngari_ledger::{Checked, Ledger};
use ngari_somewhere::market::{Bid, Terms};
use ngari_somewhere::programs::Descriptor;
use ngari_somewhere::{
    Code, Id, Identity, Instruction, Network, Objects, Proposal, Refusal, Secret, Transaction,
    Transfer, hash,
};
use serde_json::json;

const NOW: u64 = 1000;

fn secret(number: u8) -> Secret {
    Secret::from_seed(&[number; 32])
}

fn actor(ledger: &Ledger, number: u8) -> Id {
    ledger.network().identity_of(secret(number).key())
}

fn signed_at(ledger: &Ledger, by: &Secret, instruction: &Instruction, at: u64) -> Transaction {
    let network = ledger.network();
    let sequence = ledger.get::<Identity>(network.actor_of(by)).map_or(0, |it| it.sequence) + 1;
    let on = network.draft(by, instruction, sequence).occasion(at);
    let needed = instruction.dependencies(on, ledger).unwrap_or_default().all;
    network.write(
        by,
        instruction,
        sequence,
        needed.into_iter().map(|id| (id, ledger.revision(id))).collect(),
    )
}

fn signed(ledger: &Ledger, by: u8, instruction: &Instruction) -> Transaction {
    signed_at(ledger, &secret(by), instruction, NOW)
}

fn commit_at(ledger: &mut Ledger, transaction: Transaction, at: u64) -> Result<Proposal, Refusal> {
    let step = ledger.execute(&Checked::new(ledger.network(), transaction)?, at)?;
    let proposal = step.proposal.clone();
    ledger.apply(step);
    Ok(proposal)
}

fn commit(ledger: &mut Ledger, transaction: Transaction) -> Result<Proposal, Refusal> {
    commit_at(ledger, transaction, NOW)
}

/// Gives the id of whatever it has made.
fn write(ledger: &mut Ledger, by: u8, instruction: Instruction) -> Result<Id, Code> {
    let proposal = commit(ledger, signed(ledger, by, &instruction)).map_err(|it| it.error)?;
    Ok(proposal.transaction.created())
}

fn pay(ledger: &Ledger, to: u8, amount: u64) -> Instruction {
    Instruction::Transfer(Transfer { to: actor(ledger, to), amount })
}

/// The validators are 1 to 4.
fn founded() -> Ledger {
    Ledger::new(Network::found([1, 2, 3, 4].map(|it| secret(it).key()), hash(&0)).unwrap())
}

/// 10 and 11 have claimed their credits.
fn started() -> Ledger {
    let mut ledger = founded();
    for by in [10, 11] {
        write(&mut ledger, by, Instruction::Register {}).unwrap();
        write(&mut ledger, by, Instruction::ClaimTestFunds {}).unwrap();
    }
    ledger
}

/// Its jobs give their input back, and anyone may change a resource whose data is not `"locked"`.
fn program(number: usize) -> Descriptor {
    let yes = json!([["const", true]]);
    let descriptor = json!({
        "version": "a2a.program/1", "runtime": "a2a.rules/2", "capability": "test.echo/1",
        "acceptance": number.to_string(), "validate": yes, "initialize": yes, "methods": { "set": yes },
        "verify": [["input", []], ["output", []], ["eq", 0, 1]],
        "finalize": [["input", ["after", 0, "data"]], ["const", "locked"], ["eq", 0, 1], ["not", 2]],
    });
    serde_json::from_value(descriptor).unwrap()
}

fn publish(number: usize) -> Instruction {
    Instruction::PublishContract { descriptor: program(number).into() }
}

fn bid(ledger: &Ledger, by: &Secret, (price, attempt_fee): (u64, u64), at: u64) -> Bid {
    let terms = Terms {
        contract: program(0).id(),
        price,
        capacity: 3,
        estimated_latency_ms: 1,
        attempt_fee,
    };
    let quote = terms.signed(ledger.network(), by, at, 30);
    Bid { supplier: quote.supplier, quote }
}
