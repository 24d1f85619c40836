//! The sparse Merkle tree's digests, and a proof of one key. Depth 0 is at the leaves.

use std::sync::LazyLock;

use data_encoding::HEXLOWER;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{CHECKPOINT, Flaw, Id, hash, require};

pub const DEPTH: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proof {
    pub key: Id,
    /// Null where there is no such object.
    pub value: Value,
    pub salt: Option<Id>,
    /// Those that are not empty, each with its depth.
    pub siblings: Vec<(u8, Id)>,
}

/// It writes the canonical JSON itself, since every write and proof needs hundreds.
pub fn branch(left: Id, right: Id) -> Id {
    const START: &[u8] = br#"{"domain":"a2a.private-checkpoint/1","left":""#;
    let mut hex = [[0; 64]; 2];
    HEXLOWER.encode_mut(&left.0, &mut hex[0]);
    HEXLOWER.encode_mut(&right.0, &mut hex[1]);
    Id::of_bytes(&[START, &hex[0], br#"","right":""#, &hex[1], br#""}"#].concat())
}

pub fn leaf(key: Id, value: &impl Serialize, salt: Id) -> Id {
    hash(&json!({ "domain": CHECKPOINT, "key": key, "value": value, "salt": salt }))
}

/// Of a tree of that depth with nothing in it.
pub fn empty(depth: usize) -> Id {
    static ALL: LazyLock<Vec<Id>> = LazyLock::new(|| {
        let first = hash(&json!({ "domain": CHECKPOINT, "empty": true }));
        std::iter::successors(Some(first), |it| Some(branch(*it, *it))).take(DEPTH + 1).collect()
    });
    ALL[depth]
}

/// Whether the key's node at that depth is a right child.
pub fn is_right(key: Id, depth: usize) -> bool {
    key.0[31 - depth / 8] >> (depth % 8) & 1 == 1
}

/// The parent of the key's node at that depth.
pub fn join(key: Id, depth: usize, node: Id, sibling: Id) -> Id {
    if is_right(key, depth) { branch(sibling, node) } else { branch(node, sibling) }
}

impl Proof {
    pub fn verify(&self, root: Id) -> Result<(), Flaw> {
        let start = match (&self.value, self.salt) {
            (Value::Null, None) => empty(0),
            (Value::Object(_), Some(salt)) => leaf(self.key, &self.value, salt),
            _ => return Err(Flaw::of("a proof has an object and a salt, or neither")),
        };
        require(self.siblings.is_sorted_by(|a, b| a.0 < b.0), "a proof's depths do not rise")?;
        let mut siblings = self.siblings.iter().peekable();
        let top = (0..DEPTH).fold(start, |node, depth| {
            let given = siblings.next_if(|it| usize::from(it.0) == depth);
            join(self.key, depth, node, given.map_or_else(|| empty(depth), |it| it.1))
        });
        require(top == root, "a proof does not lead to the certified root")
    }
}
