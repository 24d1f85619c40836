//! What a client reads of the ledger's objects, and their names.

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{Id, Key, hash};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    pub key: Key,
    /// The nonce of its last write.
    pub sequence: u64,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub test_funds_claimed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Balance {
    pub owner: Id,
    pub amount: u64,
}

/// Every object has one. It is all that a revision-only proof shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Revision {
    pub revision: u64,
}

pub fn balance_id(owner: Id) -> Id {
    hash(&json!({ "resource": "balance", "owner": owner }))
}

pub fn faucet_id() -> Id {
    hash(&json!({ "resource": "testnet_faucet", "version": 1 }))
}

pub fn committee_id() -> Id {
    hash(&json!({ "resource": "committee", "version": 1 }))
}
