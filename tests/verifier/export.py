"""Verifies an export, one line at a time."""

from codecs import BOM_UTF8
from typing import BinaryIO

import checkpoint
import record
from checkpoint import Checkpoint
from decode import SIZE_LIMIT, Invalid, blaming, field, hex_field, json_object, require
from keys import Keys
from merkle import Tree
from record import Record
from summary import Summary

_CHECKPOINT_LINE = b'{"checkpoint":'


class _Log:
    def __init__(self, first: Record) -> None:
        created = (first.source, first.event) == ("supervisor", "node_created")
        require(created, "the first record is not the supervisor's node_created")
        self.keys = Keys(hex_field(first.arguments, "key", 32))
        self.origin = self.keys.node_id
        self.epochs: list[int] = []
        self.tree = Tree()
        self.tree.append(first.hash)
        self.last_hash = first.hash

    def append(self, entry: Record) -> None:
        if entry.source == "supervisor":
            require(entry.event != "node_created", "the node is created a second time")
            if entry.event == "key_rotated":
                self.keys.rotate(entry.seq, entry.arguments)
            elif entry.event == "epoch_started":
                self.keys.check_epoch(entry.seq, entry.prev, entry.arguments)
                self.epochs.append(entry.seq)
                self.origin = f"{self.keys.node_id}/{entry.hash.hex()[:16]}"
        self.tree.append(entry.hash)
        self.last_hash = entry.hash


def verify(file: BinaryIO, given_key: bytes, earlier: Checkpoint | None) -> Summary:
    if file.read(len(BOM_UTF8)) != BOM_UTF8:
        file.seek(0)
    with blaming(0):
        log = _Log(_linked_record(_read_line(file) or b"", 0, bytes(32), file))

    # Compared only at the end, so that a broken chain gets to name its record first.
    earlier_state = None
    while True:
        if earlier is not None and earlier.size == log.tree.size:
            earlier_state = (log.origin, log.tree.root())
        with blaming(log.tree.size):
            line = _read_line(file)
            if line is None or line.startswith(_CHECKPOINT_LINE):
                break
            log.append(_linked_record(line, log.tree.size, log.last_hash, file))

    own = _last_checkpoint(line, file)
    size = log.tree.size
    require(own.size == size, f"the checkpoint covers {own.size} records, the export has {size}")
    _check(own, log.keys, log.origin, log.tree.root())
    log.keys.require_known(given_key)
    if earlier is not None:
        if earlier_state is None:
            raise Invalid(f"{earlier.label} covers {earlier.size} records, the export has {size}")
        _check(earlier, log.keys, *earlier_state)
    return Summary(log.keys.node_id, size, log.keys.rotations, log.epochs, disclosures=0)


def _read_line(file: BinaryIO) -> bytes | None:
    line = file.readline(SIZE_LIMIT)
    require(len(line) < SIZE_LIMIT, "a line is not shorter than 4 MiB")
    return line.rstrip(b" \t\r\n") if line else None


def _linked_record(line: bytes, seq: int, prev: bytes, rest: BinaryIO) -> Record:
    entry = record.from_line(line)
    require(entry.seq == seq, f"record {entry.seq} stands where record {seq} should")
    if entry.prev == prev:
        return entry
    require(seq > 0, "the first record's prev is not zero")
    if _next_record_holds(entry.hash, rest):
        raise Invalid("the record's hash is not the next record's prev", seq - 1)
    raise Invalid("the record's prev is not the hash of the record before")


def _next_record_holds(prev: bytes, rest: BinaryIO) -> bool:
    try:
        return record.from_line(_read_line(rest) or b"").prev == prev
    except Invalid:
        return False


def _last_checkpoint(line: bytes | None, rest: BinaryIO) -> Checkpoint:
    if line is None:
        raise Invalid("the export does not end in a checkpoint")
    fields = json_object(line, "the checkpoint's line")
    require(len(fields) == 1, "the checkpoint's line has other fields")
    while (extra := _read_line(rest)) is not None:
        require(not extra, "the export goes on after its checkpoint")
    return checkpoint.from_note(field(fields, "checkpoint", str), checkpoint.OWN)


def _check(note: Checkpoint, keys: Keys, origin: str, root: bytes) -> None:
    note.check_signature(keys)
    require(note.root == root, f"{note.label} does not have the records' root")
    require(note.origin == origin, f"{note.label} does not have the origin {origin}")
