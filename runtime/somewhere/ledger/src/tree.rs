//! A sparse Merkle tree that shares all but the changed paths with the tree that it was made from.
//!
//! A leaf stands where its key first differs from all others, so the tree is as deep as the
//! logarithm of its size, though its digests are those of 256 levels.

use std::sync::Arc;

use ngari_somewhere::Id;
use ngari_somewhere::merkle::{DEPTH, branch, empty, is_right, join};

#[derive(Clone, Default)]
pub(crate) struct Tree(Option<Arc<Node>>);

struct Node {
    digest: Id,
    below: Below,
}

enum Below {
    Leaf(Leaf),
    Fork([Tree; 2]),
}

#[derive(Clone, Copy)]
pub(crate) struct Leaf {
    pub(crate) key: Id,
    pub(crate) digest: Id,
}

impl Leaf {
    /// Of a tree of that depth that holds it alone.
    fn lifted(self, depth: usize) -> Id {
        (0..depth).fold(self.digest, |node, depth| join(self.key, depth, node, empty(depth)))
    }
}

impl Tree {
    pub(crate) fn root(&self) -> Id {
        self.digest(DEPTH)
    }

    fn digest(&self, depth: usize) -> Id {
        self.0.as_ref().map_or_else(|| empty(depth), |node| node.digest)
    }

    fn below(&self) -> Option<&Below> {
        self.0.as_ref().map(|node| &node.below)
    }

    /// No two of `leaves` have the same key.
    pub(crate) fn with(&self, leaves: Vec<Leaf>) -> Self {
        self.grown(DEPTH, leaves)
    }

    fn grown(&self, depth: usize, mut leaves: Vec<Leaf>) -> Self {
        let node = |digest, below| Self(Some(Arc::new(Node { digest, below })));
        if leaves.is_empty() {
            return self.clone();
        }
        let children = match self.below() {
            Some(Below::Fork(children)) => children,
            other => {
                if let Some(Below::Leaf(old)) = other
                    && leaves.iter().all(|new| new.key != old.key)
                {
                    leaves.push(*old);
                }
                if let [only] = leaves[..] {
                    return node(only.lifted(depth), Below::Leaf(only));
                }
                &Default::default()
            }
        };
        let depth = depth - 1;
        let (right, left) = leaves.into_iter().partition(|leaf| is_right(leaf.key, depth));
        let children = [children[0].grown(depth, left), children[1].grown(depth, right)];
        node(branch(children[0].digest(depth), children[1].digest(depth)), Below::Fork(children))
    }

    /// Those that are not empty, from the leaf up. The key need not be in the tree.
    pub(crate) fn siblings(&self, key: Id) -> Vec<(u8, Id)> {
        let (mut tree, mut found) = (self, Vec::new());
        for depth in (0..=u8::MAX).rev() {
            let side = is_right(key, depth.into());
            match tree.below() {
                Some(Below::Fork(children)) => {
                    found.extend(
                        children[usize::from(!side)].0.as_ref().map(|it| (depth, it.digest)),
                    );
                    tree = &children[usize::from(side)];
                }
                Some(Below::Leaf(other)) if is_right(other.key, depth.into()) != side => {
                    found.push((depth, other.lifted(depth.into())));
                    break;
                }
                _ => {}
            }
        }
        found.reverse();
        found
    }
}
