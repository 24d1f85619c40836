"""Follows a node's signing keys through their rotations and checks what they signed."""

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from cryptography.hazmat.primitives.serialization import load_pem_public_key
from decode import Invalid, Object, hex_field, require
from merkle import sha256


def key_from_pem(pem: bytes) -> bytes:
    try:
        key = load_pem_public_key(pem)
    except (ValueError, UnsupportedAlgorithm):
        raise Invalid("the given key is not a public key in PEM") from None
    if not isinstance(key, Ed25519PublicKey):
        raise Invalid("the given key is not an Ed25519 key")
    return key.public_bytes_raw()


def is_signed(key: bytes, signature: bytes, message: bytes) -> bool:
    try:
        Ed25519PublicKey.from_public_bytes(key).verify(signature, message)
    except (InvalidSignature, ValueError):
        return False
    return True


class Keys:
    def __init__(self, first_key: bytes) -> None:
        self.node_id = "ngari-" + sha256(first_key).hex()[:12]
        self._history = [(0, first_key)]

    @property
    def rotations(self) -> list[int]:
        return [seq for seq, _ in self._history[1:]]

    def signing_key(self, size: int) -> bytes:
        return next(key for seq, key in reversed(self._history) if seq < size)

    def require_known(self, given_key: bytes) -> None:
        known = any(key == given_key for _, key in self._history)
        require(known, "the given key is none of this node's keys")

    def rotate(self, seq: int, fields: Object) -> None:
        require(seq > self._history[-1][0], "the rotations' seq does not rise")
        key = hex_field(fields, "key", 32)
        self._check_statement("key rotation", seq, key, fields)
        self._history.append((seq, key))

    def check_epoch(self, seq: int, prev: bytes, fields: Object) -> None:
        self._check_statement("epoch", seq, prev, fields)

    def _check_statement(self, kind: str, seq: int, subject: bytes, fields: Object) -> None:
        statement = f"ngari {kind}\n{self.node_id}\n{seq}\n{subject.hex()}\n".encode()
        signed = is_signed(self._history[-1][1], hex_field(fields, "signature", 64), statement)
        require(signed, f"the {kind} is not signed by the current key")
