//! An object with its revision and salt, and how each of the two trees shows it.

use ngari_somewhere::merkle::{self, Proof};
use ngari_somewhere::{Id, Object, Revision, hash, to_value};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::tree::{Leaf, Tree};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub object: Object,
    pub revision: u64,
    /// It keeps a neighbour in the tree from guessing the object by its digest. It is made from
    /// every signature that has changed the object, of which the first is its owner's alone to see.
    pub salt: Id,
}

/// Selects one of the two Merkle trees: that of whole objects, or that of their revisions alone.
#[derive(Clone, Copy)]
pub(crate) enum View {
    Whole,
    Revision,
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
