//! The Merkle tree of RFC 6962, section 2.1. No I/O.
//!
//! A proof is described by the ranges of leaves whose hashes it holds, so that making one and
//! checking one follow the same walk.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::Hash;

pub(crate) fn parent(left: Hash, right: Hash) -> Hash {
    Hash::of_parts(&[&[1], &left.0, &right.0])
}

/// The left and right halves of a subtree with at least two leaves.
pub(crate) fn halves(Range { start, end }: Range<u64>) -> (Range<u64>, Range<u64>) {
    let middle = start + (1 << (end - start - 1).ilog2());
    (start..middle, middle..end)
}

/// All that it takes to go on with a tree: the roots of its complete subtrees, largest first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Frontier {
    pub(crate) size: u64,
    peaks: Vec<Hash>,
}

impl Frontier {
    /// `completed` hears of each subtree that the leaf completes.
    pub(crate) fn push(&mut self, leaf: Hash, mut completed: impl FnMut(Range<u64>, Hash)) {
        self.size += 1;
        let mut hash = leaf;
        for level in 1..=self.size.trailing_zeros() {
            hash = parent(self.peaks.pop().unwrap_or_default(), hash);
            completed(self.size - (1 << level)..self.size, hash);
        }
        self.peaks.push(hash);
    }

    pub(crate) fn root(&self) -> Hash {
        let from_the_right = self.peaks.iter().rev().copied();
        from_the_right.reduce(|right, left| parent(left, right)).unwrap_or_else(|| Hash::of([]))
    }
}

/// Walks from the root towards `leaf` until `arrived`. Returns the subtree that it stopped at,
/// and the siblings on the way, lowest first.
fn descend(
    leaf: u64,
    size: u64,
    arrived: impl Fn(&Range<u64>) -> bool,
) -> (Range<u64>, Vec<Range<u64>>) {
    let (mut here, mut siblings) = (0..size, Vec::new());
    while !arrived(&here) {
        let (left, right) = halves(here);
        let (next, sibling) = if leaf < left.end { (left, right) } else { (right, left) };
        siblings.push(sibling);
        here = next;
    }
    siblings.reverse();
    (here, siblings)
}

/// Needs `leaf < size`.
pub(crate) fn inclusion(leaf: u64, size: u64) -> Vec<Range<u64>> {
    descend(leaf, size, |here| here.end - here.start == 1).1
}

/// Needs `0 < old <= size`.
pub(crate) fn consistency(old: u64, size: u64) -> Vec<Range<u64>> {
    let (last, siblings) = descend(old - 1, size, |here| here.end == old);
    // If that subtree is the whole old tree, the verifier has its hash already.
    Some(last).filter(|last| last.start > 0).into_iter().chain(siblings).collect()
}

pub(crate) fn includes((size, root): (u64, Hash), leaf: (u64, Hash), proof: &[Hash]) -> bool {
    if leaf.0 >= size {
        return false;
    }
    let ranges = inclusion(leaf.0, size);
    let climb = |hash, (range, sibling): (&Range<u64>, &Hash)| match range.start > leaf.0 {
        true => parent(hash, *sibling),
        false => parent(*sibling, hash),
    };
    ranges.len() == proof.len() && ranges.iter().zip(proof).fold(leaf.1, climb) == root
}

pub(crate) fn extends((size, root): (u64, Hash), old: (u64, Hash), proof: &[Hash]) -> bool {
    if old.0 == 0 || old.0 > size {
        return false;
    }
    let ranges = consistency(old.0, size);
    let (mut earlier, mut later) = (old.1, old.1);
    for (range, hash) in ranges.iter().zip(proof) {
        (earlier, later) = match range.end.cmp(&old.0) {
            std::cmp::Ordering::Equal => (*hash, *hash),
            std::cmp::Ordering::Less => (parent(*hash, earlier), parent(*hash, later)),
            std::cmp::Ordering::Greater => (earlier, parent(later, *hash)),
        };
    }
    ranges.len() == proof.len() && (earlier, later) == (old.1, root)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn leaf(number: u64) -> Hash {
        Hash::of_record(&number.to_string())
    }

    fn subtree(range: Range<u64>) -> Hash {
        let mut frontier = Frontier::default();
        range.for_each(|number| frontier.push(leaf(number), |_, _| {}));
        frontier.root()
    }

    #[test]
    fn the_proofs_are_those_of_the_rfcs_seven_leaves() {
        assert_eq!(inclusion(0, 7), [1..2, 2..4, 4..7]);
        assert_eq!(inclusion(3, 7), [2..3, 0..2, 4..7]);
        assert_eq!(inclusion(6, 7), [4..6, 0..4]);
        assert_eq!(consistency(3, 7), [2..3, 3..4, 0..2, 4..7]);
        assert_eq!(consistency(4, 7), [Range { start: 4, end: 7 }]);
        assert_eq!(consistency(6, 7), [4..6, 6..7, 0..4]);
    }

    #[test]
    fn every_proof_holds_and_none_does_with_a_hash_changed_added_or_dropped() {
        let check = |ranges: Vec<Range<u64>>, holds: &dyn Fn(&[Hash]) -> bool| {
            let proof: Vec<Hash> = ranges.into_iter().map(subtree).collect();
            assert!(holds(&proof) && !holds(&[&proof[..], &[leaf(0)]].concat()));
            for at in 0..proof.len() {
                assert!(!holds(&proof[..at]));
                assert!(!holds(&[&proof[..at], &[leaf(99)], &proof[at + 1..]].concat()));
            }
        };
        for size in 1..=18 {
            let tree = (size, subtree(0..size));
            for at in 0..size {
                check(inclusion(at, size), &|proof| includes(tree, (at, leaf(at)), proof));
                let old = (at + 1, subtree(0..at + 1));
                check(consistency(old.0, size), &|proof| extends(tree, old, proof));
                let proof: Vec<_> = consistency(old.0, size).into_iter().map(subtree).collect();
                assert!(!extends(tree, (old.0, leaf(99)), &proof));
            }
        }
    }
}
