//! The node as buyer and supplier: what it holds, what waits to be done, and how it does its work.

use ngari_somewhere::market::{Grant, Operation, Performance, Quote};
use ngari_somewhere::rules::Predicate;
use ngari_somewhere::{Id, Signed};
use serde::{Deserialize, Serialize};

/// The most that an installed program's source may have.
pub const PROGRAM_BYTES: usize = 256 << 10;

/// Those that the node is a party to, the live and the latest first, as they were last proved.
#[derive(Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Holdings {
    pub identity: Option<Id>,
    pub operations: Vec<Held<Operation>>,
    pub grants: Vec<Held<Grant>>,
    /// Why they may be out of date.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hindrance: Option<ngari_error::Fault>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Held<T> {
    pub id: Id,
    /// Of its contract. Whoever published that chose it.
    pub capability: String,
    /// The height at which the node first heard of it.
    pub since: u64,
    #[serde(flatten)]
    pub object: T,
    /// What the node has done about an operation.
    pub work: Option<WorkOutcome>,
    pub refund: Option<WorkOutcome>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum WorkOutcome {
    ApprovalId(String),
    /// Why nothing was proposed. It may quote a program's words.
    Failure(String),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct PendingWork {
    pub id: Id,
    pub operation: Operation,
    /// For work. With none, it is a refund that is due.
    pub verify: Option<Predicate>,
}

/// A quote whose signer has just been proved to act for its supplier.
#[derive(Debug, Serialize, Deserialize)]
pub struct Compared {
    pub quote: Signed<Quote>,
    pub handle: Option<String>,
    /// The supplier's jobs under that contract, now and so far.
    pub active: u64,
    pub performance: Option<Performance>,
}

/// How the node does the jobs of one contract.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Offer {
    pub contract: Id,
    #[serde(flatten)]
    pub work: Work,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "by", rename_all = "snake_case")]
pub enum Work {
    /// The input gives its arguments. The grant, which is kept by its id, bounds what it sees.
    Skill { skill: String, grant: String },
    /// Python, which reads the input and writes the output, both as JSON.
    Program { name: String, source: String },
}
