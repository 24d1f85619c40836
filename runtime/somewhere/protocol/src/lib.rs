//! Somewhere's formats, and every check of them. No I/O, and no clock.

pub mod admission;
mod bytes;
mod canonical;
mod certificate;
mod checkpoint;
mod committee;
mod envelope;
mod genesis;
pub mod mail;
pub mod merkle;
mod objects;
mod refusal;
pub mod sealed;
mod signed;

pub use bytes::{Id, Key, Nonce, Signature};
pub use canonical::{canonical, exactly, hash, parse, to_value};
pub use certificate::{Certificate, Phase, Proposal, Receipt, vote_body};
pub use checkpoint::{Checkpoint, Evidence, Reading, Snapshot};
pub use committee::{Committee, Handover, QUORUM, Vote};
pub use envelope::{Envelope, Expected, Instruction, ReceiptWanted, Transaction, Transfer};
pub use genesis::{Faucet, Genesis, Network};
pub use objects::{Balance, Identity, Revision, balance_id, committee_id, faucet_id};
pub use refusal::{Code, Flaw, Refusal, require};
pub use signed::{Secret, Signed};

pub const LEDGER: &str = "a2a.signed-ledger/2";
pub const CONSENSUS: &str = "a2a.bft/1";
pub const CHECKPOINT: &str = "a2a.private-checkpoint/1";
pub const MEMBERSHIP: &str = "a2a.membership/1";

/// How far two clocks may differ, in seconds.
pub const SKEW: u64 = 30;
/// The largest integer that the ledger stores, so that every JSON reader has it exactly.
pub const LARGEST: u64 = (1 << 53) - 1;
