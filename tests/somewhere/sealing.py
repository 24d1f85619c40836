"""Sealed boxes that tie a text to the message that carries it."""

from nacl.bindings import crypto_scalarmult
from nacl.exceptions import CryptoError
from nacl.public import PrivateKey, PublicKey, SealedBox
from wire import (
    SEALED_BOX,
    Invalid,
    Json,
    digest,
    exactly,
    from_base64,
    hexadecimal,
    require,
    to_base64,
)

MOST_TEXT_BYTES = 4096
OVERHEAD_BYTES = 80
"""An ephemeral key, a tag and the context's hash."""


class Undecryptable(Exception):
    """An authentic message whose box holds no text for this reader."""


def check_key(value: object) -> str:
    key = hexadecimal(value, "an encryption key")
    try:
        crypto_scalarmult(bytes(range(32)), bytes.fromhex(key))
    except CryptoError as error:
        raise Invalid("an encryption key has a small order") from error
    return key


def _context(message: Json) -> bytes:
    fields = message | message["data"]
    names = ("version", "network", "actor", "id", "to", "reply_to")
    return bytes.fromhex(digest({name: fields[name] for name in names}))


def seal(message: Json, text: str, sender_key: str, recipient_key: str) -> Json:
    raw = text.encode()
    require(1 <= len(raw) <= MOST_TEXT_BYTES, "a text takes 1 to 4096 bytes")

    def box(key: str) -> str:
        return to_base64(SealedBox(PublicKey(bytes.fromhex(key))).encrypt(_context(message) + raw))

    return {
        "version": SEALED_BOX,
        "sender_key": sender_key,
        "sender_box": box(sender_key),
        "recipient_key": recipient_key,
        "recipient_box": box(recipient_key),
    }


def check_sealed(value: object) -> None:
    sealed = exactly(value, "version sender_key sender_box recipient_key recipient_box", "a seal")
    require(sealed["version"] == SEALED_BOX, "a seal has another version")
    for side in ("sender", "recipient"):
        hexadecimal(sealed[f"{side}_key"], "an encryption key")
        size = len(from_base64(sealed[f"{side}_box"], "a box")) - OVERHEAD_BYTES
        require(1 <= size <= MOST_TEXT_BYTES, "a box has an impossible size")


def unseal(message: Json, side: str, secret: PrivateKey) -> str:
    sealed = message["data"]["encrypted"]
    if sealed[f"{side}_key"] != bytes(secret.public_key).hex():
        raise Undecryptable("ENCRYPTION_KEY_MISMATCH")
    try:
        opened = SealedBox(secret).decrypt(from_base64(sealed[f"{side}_box"], "a box"))
        if opened[:32] == _context(message):
            return opened[32:].decode()
    except (CryptoError, UnicodeDecodeError):
        pass
    raise Undecryptable("INVALID_CIPHERTEXT")
