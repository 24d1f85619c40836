"""Reads a checkpoint from a signed note or a mail, and checks its signature."""

import re
from dataclasses import dataclass
from email.parser import BytesHeaderParser

from decode import Invalid, from_base64, require, utf8
from keys import Keys, is_signed
from merkle import sha256

OWN = "the checkpoint"
EARLIER = "the earlier checkpoint"

_LINE = r"[^\x00-\x1f]+\n"
_NOTE = re.compile(
    rf"(?P<text>(?P<origin>[^\x00-\x1f]+)\n(?P<size>[1-9][0-9]{{0,19}})\n(?P<root>\S+)\n"
    rf"(?:{_LINE})*)\n(?P<signatures>(?:{_LINE})+)"
)
_SIGNATURE_LINE = re.compile(r"\u2014 ([^\s+]+) (\S+)")


@dataclass(frozen=True)
class Checkpoint:
    label: str
    origin: str
    size: int
    root: bytes
    text: bytes
    signatures: list[tuple[str, bytes]]

    def check_signature(self, keys: Keys) -> None:
        key = keys.signing_key(self.size)
        signer = (keys.node_id, sha256(keys.node_id.encode() + b"\n\x01" + key)[:4])
        own = [data[4:] for name, data in self.signatures if (name, data[:4]) == signer]
        require(bool(own), f"{self.label} has no signature by the node's key for its size")
        signed = all(is_signed(key, signature, self.text) for signature in own)
        require(signed, f"{self.label} has a bad signature")


def from_note(note: str, label: str) -> Checkpoint:
    parts = _NOTE.fullmatch(note)
    if parts is None:
        raise Invalid(f"{label} is not a well-formed note")
    root = from_base64(parts["root"], f"{label}'s root")
    require(len(root) == 32, f"{label}'s root is not 32 bytes")
    signatures = []
    for line in parts["signatures"].split("\n")[:-1]:
        signature = _SIGNATURE_LINE.fullmatch(line)
        if signature is None:
            raise Invalid(f"{label} has a malformed signature line")
        signatures.append((signature[1], from_base64(signature[2], f"a signature of {label}")))
    text = utf8(parts["text"], label)
    return Checkpoint(label, parts["origin"], int(parts["size"]), root, text, signatures)


def from_note_or_mail(data: bytes) -> Checkpoint:
    headers = BytesHeaderParser().parsebytes(data).get_all("Ngari-Checkpoint", [])
    require(len(headers) <= 1, "the mail has more than one Ngari-Checkpoint header")
    if headers:
        data = from_base64("".join(str(headers[0]).split()), "the Ngari-Checkpoint header")
    try:
        return from_note(data.decode(), EARLIER)
    except UnicodeDecodeError:
        raise Invalid(f"{EARLIER} is not UTF-8") from None
