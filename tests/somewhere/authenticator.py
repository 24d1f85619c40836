"""A passkey in software, which can also be told to get its ceremony wrong."""

import hashlib
import secrets
import time
from urllib.parse import urlsplit

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from webauthn import MOST_CEREMONY_SECONDS, PRESENT, VERIFIED, WEBAUTHN, challenge, to_base64url
from wire import Json, canonical, digest, unsigned


class Passkey:
    def __init__(self, origin: str) -> None:
        self._key = ec.generate_private_key(ec.SECP256R1())
        der = self._key.public_key().public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)
        self.credential: Json = {"rp_id": urlsplit(origin).hostname, "origin": origin}
        self.credential.update(id=secrets.token_urlsafe(16), public_key=to_base64url(der))
        self.public = digest(self.credential)

    def prove(
        self,
        body: Json,
        issued_at: int | None = None,
        seconds: int = MOST_CEREMONY_SECONDS,
        flags: int = PRESENT | VERIFIED,
        rp_id: str | None = None,
        **client_changes: object,
    ) -> Json:
        issued_at = issued_at or int(time.time())
        client: Json = {"type": "webauthn.get", "origin": self.credential["origin"]}
        client["challenge"] = to_base64url(challenge(body, issued_at, issued_at + seconds))
        # Not canonical, so that a verifier that encodes it again fails.
        raw = canonical(client | {"crossOrigin": False} | client_changes) + b" "
        party = hashlib.sha256((rp_id or self.credential["rp_id"]).encode()).digest()
        device = party + bytes([flags]) + bytes(4)
        signature = self._key.sign(device + hashlib.sha256(raw).digest(), ec.ECDSA(SHA256()))
        response = {"clientDataJSON": raw, "authenticatorData": device, "signature": signature}
        assertion: Json = dict.fromkeys(("id", "rawId"), self.credential["id"])
        assertion["type"] = "public-key"
        assertion["response"] = {name: to_base64url(part) for name, part in response.items()}
        proof = {"version": WEBAUTHN, "credential": self.credential, "assertion": assertion}
        return proof | {"issued_at": issued_at, "expires": issued_at + seconds}

    def signed(self, body: Json) -> Json:
        return body | {"signature": self.prove(unsigned(body))}
