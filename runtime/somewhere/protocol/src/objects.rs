//! What the ledger holds, the names of its objects, and who may read each.

use std::ops::Not;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::market::{self, Grant, Operation, Performance, Slot};
use crate::profiles::{Handle, Profile};
use crate::programs::{self, Descriptor, Resource};
use crate::{Committee, Id, Key, LEDGER, hash};

/// Gives `Object` a variant for each, and `Stored` to each.
macro_rules! objects {
    ($($name:ident),*) => {
        #[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(tag = "type", rename_all = "snake_case")]
        pub enum Object {
            $($name(Box<$name>)),*
        }

        $(
            impl From<$name> for Object {
                fn from(it: $name) -> Self {
                    Self::$name(it.into())
                }
            }

            impl Stored for $name {
                fn within(object: &Object) -> Option<&Self> {
                    if let Object::$name(it) = object { Some(it) } else { None }
                }
            }
        )*
    };
}

objects! {
    Identity, Balance, Faucet, Committee, Fees, Registry, Contract, Resource, Grant, Operation,
    Slot, Performance, Handle
}

/// A type of ledger object: the content of one variant of `Object`.
pub trait Stored: Clone + Into<Object> {
    fn within(object: &Object) -> Option<&Self>;
}

/// The ledger itself, or what has been proved of it.
pub trait Objects {
    fn find(&self, id: Id) -> Option<&Object>;

    /// Nothing, too, where the object is of another type.
    fn get<T: Stored>(&self, id: Id) -> Option<&T> {
        self.find(id).and_then(T::within)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    pub key: Key,
    /// The nonce of its last write.
    pub sequence: u64,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub test_funds_claimed: bool,
    /// The identity's current epoch. Its certificates from any other epoch count as revoked.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub epoch: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handle: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<Profile>,
    /// How many it has published, and how many it has created.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub programs: u64,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub resources: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Balance {
    pub owner: Id,
    pub amount: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Faucet {
    /// All the credits that there are.
    pub issued: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fees {
    pub amount: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Registry {
    pub programs: u64,
    pub resources: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contract {
    pub descriptor: Descriptor,
    pub publisher: Id,
}

/// Every object has one. It is all that a revision-only proof shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Revision {
    pub revision: u64,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

impl Identity {
    /// Before its first write.
    pub fn of(key: Key) -> Self {
        let (sequence, test_funds_claimed, epoch, handle, profile, programs, resources) =
            Default::default();
        Self { key, sequence, test_funds_claimed, epoch, handle, profile, programs, resources }
    }
}

impl Object {
    /// Nothing for one that any registered identity may read.
    pub fn readers(&self) -> Option<Vec<Id>> {
        match self {
            Self::Balance(balance) => Some(vec![balance.owner]),
            Self::Grant(grant) => Some(vec![grant.owner, grant.budget.agent]),
            Self::Operation(operation) => Some(operation.parties().into_iter().collect()),
            _ => None,
        }
    }

    pub fn is_readable_by(&self, reader: Id) -> bool {
        self.readers().is_none_or(|readers| readers.contains(&reader))
    }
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

pub fn fees_id() -> Id {
    hash(&json!({ "resource": "protocol_fees", "version": LEDGER }))
}

pub fn registry_id() -> Id {
    hash(&json!({ "resource": "published_programs", "version": programs::VERSION }))
}

pub fn slot_id(supplier: Id, contract: Id) -> Id {
    hash(&json!({ "record": "standing_offer", "supplier": supplier, "contract": contract }))
}

pub fn performance_id(supplier: Id, contract: Id) -> Id {
    hash(&json!({ "profile": market::PERFORMANCE, "supplier": supplier, "contract": contract }))
}
