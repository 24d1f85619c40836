//! Somewhere's formats, and every check of them. No I/O, and no clock.

pub mod admission;
pub mod archive;
pub mod authority;
pub mod bounds;
mod bytes;
mod canonical;
mod certificate;
mod checkpoint;
mod committee;
mod dependencies;
mod envelope;
mod genesis;
mod instruction;
pub mod links;
pub mod mail;
pub mod market;
pub mod merkle;
mod objects;
pub mod portable;
pub mod profiles;
pub mod programs;
mod refusal;
pub mod rules;
pub mod sealed;
mod signed;
pub mod views;
pub mod webauthn;

pub use bytes::{Id, Key, Nonce, Signature};
pub use canonical::{canonical, exactly, hash, parse, to_value};
pub use certificate::{Certificate, Phase, Proposal, Receipt, vote_body};
pub use checkpoint::{Checkpoint, Evidence, Reading, Snapshot};
pub use committee::{Committee, Handover, QUORUM, Vote};
pub use dependencies::{Dependencies, Occasion};
pub use envelope::{Envelope, Expected, ReceiptWanted, Transaction, WRITE_BYTES};
pub use genesis::{Genesis, Network};
pub use instruction::{Instruction, Transfer};
pub use objects::{
    Balance, Contract, Faucet, Fees, Identity, Object, Objects, Registry, Revision, Stored,
    balance_id, committee_id, faucet_id, fees_id, performance_id, registry_id, slot_id,
};
pub use refusal::{Code, Flaw, Refusal, require};
pub use signed::{Seal, Secret, Signed};

pub const LEDGER: &str = "a2a.signed-ledger/2";
pub const CONSENSUS: &str = "a2a.bft/1";
pub const CHECKPOINT: &str = "a2a.private-checkpoint/1";
pub const MEMBERSHIP: &str = "a2a.membership/1";

/// How far two clocks may differ, in seconds.
pub const SKEW: u64 = 30;
/// The largest integer that the ledger stores, so that every JSON reader has it exactly.
pub const LARGEST: u64 = (1 << 53) - 1;

fn require_amount(what: &str, amount: u64, least: u64) -> Result<(), Flaw> {
    require((least..=LARGEST).contains(&amount), &format!("{what} is not from {least} to 2^53−1"))
}

/// A lowercase letter, and then more of those, digits and `marks`.
fn is_a_name(name: &str, lengths: std::ops::RangeInclusive<usize>, marks: &str) -> bool {
    let is_allowed =
        |it: char| it.is_ascii_lowercase() || it.is_ascii_digit() || marks.contains(it);
    lengths.contains(&name.len())
        && name.starts_with(|it: char| it.is_ascii_lowercase())
        && name.chars().all(is_allowed)
}
