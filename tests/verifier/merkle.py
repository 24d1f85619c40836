"""Computes the roots of RFC 6962's Merkle tree and checks its proofs."""

import hashlib


def sha256(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


def leaf_hash(line: bytes) -> bytes:
    return sha256(b"\x00" + line)


def _parent(left: bytes, right: bytes) -> bytes:
    return sha256(b"\x01" + left + right)


class Tree:
    """Keeps only the roots of its full subtrees, so that a log of any length fits in memory."""

    def __init__(self) -> None:
        self.size = 0
        self._peaks: list[bytes] = []

    def append(self, leaf: bytes) -> None:
        self.size += 1
        self._peaks.append(leaf)
        width = 2
        while self.size % width == 0:
            self._peaks[-2:] = [_parent(*self._peaks[-2:])]
            width *= 2

    def root(self) -> bytes:
        root = self._peaks[-1]
        for peak in reversed(self._peaks[:-1]):
            root = _parent(peak, root)
        return root


def _split(size: int) -> int:
    return 1 << ((size - 1).bit_length() - 1)


def includes(root: bytes, size: int, index: int, leaf: bytes, proof: list[bytes]) -> bool:
    if not 0 <= index < size:
        return False
    sibling_is_left = []
    while size > 1:
        k = _split(size)
        sibling_is_left.append(index >= k)
        index, size = (index - k, size - k) if index >= k else (index, k)
    if len(proof) != len(sibling_is_left):
        return False
    node = leaf
    for sibling, is_left in zip(proof, reversed(sibling_is_left), strict=True):
        node = _parent(sibling, node) if is_left else _parent(node, sibling)
    return node == root


def extends(root: bytes, size: int, old_root: bytes, old_size: int, proof: list[bytes]) -> bool:
    if not 0 < old_size <= size:
        return False
    sibling_is_left = []
    while old_size != size:
        k = _split(size)
        sibling_is_left.append(old_size > k)
        old_size, size = (old_size - k, size - k) if old_size > k else (old_size, k)
    # A proof leaves out the subtree it starts from when that is the whole old tree.
    hashes = proof if any(sibling_is_left) else [old_root, *proof]
    if len(hashes) != len(sibling_is_left) + 1:
        return False
    old = new = hashes[0]
    for sibling, is_left in zip(hashes[1:], reversed(sibling_is_left), strict=True):
        if is_left:
            old, new = _parent(sibling, old), _parent(sibling, new)
        else:
            new = _parent(new, sibling)
    return old == old_root and new == root
