"""Canonical JSON, signatures, identifiers, and checks on the shape of what arrives."""

import base64
import hashlib
import json
import re
from typing import Any, NoReturn, Protocol

from nacl.exceptions import BadSignatureError
from nacl.signing import SigningKey, VerifyKey

Json = dict[str, Any]

LEDGER = "a2a.signed-ledger/2"
CONSENSUS = "a2a.bft/1"
MEMBERSHIP = "a2a.membership/1"
CHECKPOINT = "a2a.private-checkpoint/1"
MESSAGES = "somewhere.messages/2"
SEALED_BOX = "somewhere.sealed-box/1"

_ENCODER = json.JSONEncoder(sort_keys=True, separators=(",", ":"), allow_nan=False)


class Invalid(Exception):
    """Something failed a check, and must not be used."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Invalid(complaint)


def canonical(value: object) -> bytes:
    return _ENCODER.encode(value).encode("ascii")


def digest(value: object) -> str:
    return hashlib.sha256(canonical(value)).hexdigest()


def same(one: object, other: object) -> bool:
    """Equality on the wire, where 1 and true differ."""
    return canonical(one) == canonical(other)


def _unique(pairs: list[tuple[str, Any]]) -> Json:
    result = dict(pairs)
    require(len(result) == len(pairs), "a JSON object repeats a field")
    return result


def _inexact(text: str) -> NoReturn:
    raise Invalid(f"{text} is not an integer")


def parse(raw: bytes) -> Json:
    try:
        value = json.loads(
            raw.decode(), object_pairs_hook=_unique, parse_float=_inexact, parse_constant=_inexact
        )
    except ValueError as error:
        raise Invalid(f"not JSON: {raw[:80]!r}") from error
    return mapping(value, "the body")


def mapping(value: object, what: str) -> Json:
    if not isinstance(value, dict):
        raise Invalid(f"{what} is not an object")
    return value


def exactly(value: object, names: str, what: str) -> Json:
    """The value, if it is an object with just these space-separated fields."""
    found = mapping(value, what)
    require(set(found) == set(names.split()), f"{what} has the fields {sorted(found)}")
    return found


def array(value: object, what: str) -> list[Any]:
    if not isinstance(value, list):
        raise Invalid(f"{what} is not an array")
    return value


def integer(value: object, what: str, least: int = 0) -> int:
    if type(value) is not int or value < least:
        raise Invalid(f"{what} is not an integer of at least {least}")
    return value


def hexadecimal(value: object, what: str, length: int = 64) -> str:
    if not isinstance(value, str) or not re.fullmatch(f"[0-9a-f]{{{length}}}", value):
        raise Invalid(f"{what} is not {length} lowercase hex digits")
    return value


def to_base64(raw: bytes) -> str:
    return base64.b64encode(raw).decode()


def from_base64(value: object, what: str) -> bytes:
    try:
        raw = base64.b64decode(str(value), validate=True)
    except ValueError as error:
        raise Invalid(f"{what} is not base64") from error
    require(to_base64(raw) == value, f"{what} is not canonical base64")
    return raw


class Signs(Protocol):
    """A root key, a passkey, or a key that acts for one of them."""

    public: str

    def signed(self, body: Json) -> Json: ...


class Signer:
    def __init__(self, seed: bytes) -> None:
        self._key = SigningKey(seed)
        self.public = bytes(self._key.verify_key).hex()

    def sign(self, raw: bytes) -> str:
        return self._key.sign(raw).signature.hex()

    def signed(self, body: Json) -> Json:
        """The body with a new signature in place of any that it had."""
        body = unsigned(body)
        return body | {"signature": self.sign(canonical(body))}


def unsigned(envelope: Json) -> Json:
    return {name: value for name, value in envelope.items() if name != "signature"}


def check_signature(key: object, body: Json, signature: object, what: str) -> None:
    verifier = VerifyKey(bytes.fromhex(hexadecimal(key, f"the key of {what}")))
    mark = bytes.fromhex(hexadecimal(signature, f"the signature of {what}", 128))
    try:
        verifier.verify(canonical(body), mark)
    except BadSignatureError as error:
        raise Invalid(f"{what} has a bad signature") from error


def transaction_id(envelope: Json) -> str:
    return digest(unsigned(envelope))


def identity_id(network: str, public_key: str) -> str:
    return digest({"version": LEDGER, "network": network, "identity_key": public_key})


def balance_id(owner: str) -> str:
    return digest({"owner": owner, "resource": "balance"})


FAUCET_ID = digest({"version": 1, "resource": "testnet_faucet"})
