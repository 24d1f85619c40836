//! What the ledger holds, and who may read it.

use ngari_somewhere::merkle::{self, Proof};
use ngari_somewhere::{Balance, Committee, Id, Identity, Revision, hash, to_value};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::tree::{Leaf, Tree};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Object {
    Identity(Identity),
    Balance(Balance),
    /// All the credits that there are.
    Faucet {
        issued: u64,
    },
    Committee(Committee),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub object: Object,
    pub revision: u64,
    /// It keeps a neighbour in the tree from guessing the object by its digest. It is made from
    /// every signature that has changed the object, of which the first is its owner's alone to see.
    pub salt: Id,
}

/// One of the two trees.
#[derive(Clone, Copy)]
pub(crate) enum View {
    Whole,
    Revision,
}

impl Object {
    pub(crate) fn is_readable_by(&self, reader: Id) -> bool {
        match self {
            Self::Identity(_) | Self::Faucet { .. } | Self::Committee(_) => true,
            Self::Balance(balance) => balance.owner == reader,
        }
    }
}

impl Entry {
    fn shown(&self, view: View) -> (Value, Id) {
        match view {
            View::Whole => {
                let mut value = to_value(&self.object);
                value["revision"] = self.revision.into();
                (value, self.salt)
            }
            View::Revision => (
                to_value(&Revision { revision: self.revision }),
                hash(&json!(["revision", self.salt])),
            ),
        }
    }

    pub(crate) fn leaf(&self, key: Id, view: View) -> Leaf {
        let (value, salt) = self.shown(view);
        Leaf { key, digest: merkle::leaf(key, &value, salt) }
    }
}

pub(crate) fn proof(tree: &Tree, view: View, key: Id, entry: Option<&Entry>) -> Proof {
    let (value, salt) = entry.map(|entry| entry.shown(view)).unzip();
    Proof { key, value: value.unwrap_or_default(), salt, siblings: tree.siblings(key) }
}
