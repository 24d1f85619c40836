"""Reads one record and opens its redacted values."""

from dataclasses import dataclass

from decode import Object, field, hex_field, json_object, require, typed, utf8
from merkle import leaf_hash, sha256


@dataclass(frozen=True)
class Record:
    hash: bytes
    seq: int
    prev: bytes
    source: str
    event: str
    fields: Object

    @property
    def arguments(self) -> Object:
        return field(self.fields, "arguments", dict)

    def check_disclosure(self, disclosure: Object) -> None:
        name = field(disclosure, "field", str)
        if name.startswith("arguments."):
            value = self.arguments.get(name.removeprefix("arguments."))
        else:
            require(name == "result", "a disclosure names neither the result nor an argument")
            value = self.fields.get("result")
        salted = hex_field(typed(value, dict, f"the redacted `{name}`"), "salted_sha256", 32)
        # With free lengths, bytes could move between the two and the hash would still match.
        salt, digest = hex_field(disclosure, "salt", 32), hex_field(disclosure, "sha256", 32)
        require(sha256(salt + digest) == salted, f"the disclosure does not open `{name}`")
        if disclosure.get("text") is not None:
            text = utf8(field(disclosure, "text", str), "the disclosed text")
            require(sha256(text) == digest, f"the disclosed text is not that of `{name}`")


def from_line(line: bytes) -> Record:
    require(b"\n" not in line and b"\r" not in line, "the record has a line break in it")
    fields = json_object(line, "the record")
    require(field(fields, "v", int) == 1, "the record's format is not 1")
    hex_field(fields, "nonce", 16)
    field(fields, "time", str)
    return Record(
        hash=leaf_hash(line),
        seq=field(fields, "seq", int),
        prev=hex_field(fields, "prev", 32),
        source=field(fields, "source", str),
        event=field(fields, "event", str),
        fields=fields,
    )
