"""Verifies a receipt."""

import re
from codecs import BOM_UTF8

import checkpoint
import merkle
import record
from checkpoint import Checkpoint
from decode import (
    SIZE_LIMIT,
    Object,
    blaming,
    field,
    from_hex,
    hex_field,
    json_object,
    objects,
    require,
    utf8,
)
from keys import Keys
from record import Record
from summary import Summary


def is_receipt(start: bytes) -> bool:
    return re.match(rb'\s*\{\s*"receipt"\s*:', start.removeprefix(BOM_UTF8)) is not None


def verify(data: bytes, given_key: bytes, earlier: Checkpoint | None) -> Summary:
    require(len(data) <= SIZE_LIMIT, "the receipt is larger than 4 MiB")
    receipt = json_object(data.removeprefix(BOM_UTF8), "the receipt")
    require(field(receipt, "receipt", int) == 1, "the receipt's format is not 1")
    own = checkpoint.from_note(field(receipt, "checkpoint", str), checkpoint.OWN)

    keys = _keys(field(receipt, "keys", dict), own.size)
    keys.require_known(given_key)
    _check_signer(own, keys)
    records = _proven_records(objects(receipt, "records"), own)

    disclosures = [] if receipt.get("disclosures") is None else objects(receipt, "disclosures")
    for disclosure in disclosures:
        seq = field(disclosure, "seq", int)
        with blaming(seq):
            require(seq in records, "a disclosure is for a record that the receipt lacks")
            records[seq].check_disclosure(disclosure)

    if earlier is not None:
        _check_consistency(receipt, own, earlier, keys)
    return Summary(keys.node_id, len(records), keys.rotations, [], len(disclosures))


def _keys(fields: Object, size: int) -> Keys:
    keys = Keys(hex_field(fields, "first_key", 32))
    for rotation in objects(fields, "rotations"):
        seq = field(rotation, "seq", int)
        with blaming(seq):
            require(seq < size, "the rotation is not below the checkpoint's size")
            keys.rotate(seq, rotation)
    return keys


def _check_signer(note: Checkpoint, keys: Keys) -> None:
    note.check_signature(keys)
    # A signature line's name is not signed. Were the origin left alone, anyone could rotate from
    # a first key of their own to the node's key, and show its records under another node id.
    ours = re.fullmatch(keys.node_id + "(/[0-9a-f]{16})?", note.origin) is not None
    require(ours, f"{note.label}'s origin is not of node {keys.node_id}")


def _proof(parent: Object) -> list[bytes]:
    return [from_hex(item, 32, "a hash of a proof") for item in field(parent, "proof", list)]


def _proven_records(items: list[Object], own: Checkpoint) -> dict[int, Record]:
    require(bool(items), "the receipt has no records")
    records = {}
    last_seq = -1
    for item in items:
        entry = record.from_line(utf8(field(item, "line", str), "a record"))
        with blaming(entry.seq):
            require(entry.seq > last_seq, "the records' seq does not rise")
            proven = merkle.includes(own.root, own.size, entry.seq, entry.hash, _proof(item))
            require(proven, "the proof does not lead from the record to the checkpoint's root")
        records[entry.seq] = entry
        last_seq = entry.seq
    return records


def _check_consistency(receipt: Object, own: Checkpoint, earlier: Checkpoint, keys: Keys) -> None:
    require(earlier.size <= own.size, f"{earlier.label} covers more records than the receipt's")
    _check_signer(earlier, keys)
    if receipt.get("consistency") is None:
        require(earlier.size == own.size, "the receipt has no consistency proof")
        proof = []
    else:
        consistency = field(receipt, "consistency", dict)
        same_size = field(consistency, "size", int) == earlier.size
        require(same_size, f"the consistency proof does not start at {earlier.label}'s size")
        proof = _proof(consistency)
    consistent = merkle.extends(own.root, own.size, earlier.root, earlier.size, proof)
    require(consistent, f"the checkpoint is not shown to extend {earlier.label}")
