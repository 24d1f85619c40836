"""Verifying a passkey's proof of a body."""

import base64
import hashlib
from urllib.parse import urlsplit

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import load_der_public_key
from transport import is_protected
from wire import LEDGER, Invalid, Json, digest, exactly, integer, mapping, parse, require, same

WEBAUTHN = "a2a.webauthn/1"
ENROLLMENT = "somewhere.enrollment/1"
ACCOUNT_READ = "a2a.account-read/1"
MOST_CEREMONY_SECONDS = 120
PRESENT, VERIFIED = 0x01, 0x04


def to_base64url(raw: bytes) -> str:
    return base64.urlsafe_b64encode(raw).decode().rstrip("=")


def _decode(value: object) -> bytes:
    try:
        return base64.b64decode(f"{value}{'=' * (-len(str(value)) % 4)}", b"-_", validate=True)
    except ValueError as error:
        raise Invalid("a passkey's proof holds something that is not base64url") from error


def challenge(body: Json, issued_at: int, expires: int) -> bytes:
    terms = {"version": WEBAUTHN, "body": body, "issued_at": issued_at, "expires": expires}
    return bytes.fromhex(digest(terms))


def _check_enrollment(proof: Json, key: object, body: Json) -> Json:
    bundle = exactly(proof["enrollment"], "version registration read", "an enrolment")
    write, read = mapping(bundle["registration"], "a write"), mapping(bundle["read"], "a session")
    require(bundle["version"] == ENROLLMENT, "an enrolment has another version")
    require(same(body, write) or same(body, read), "an enrolment proves only its own two bodies")
    shared = {name: write.get(name) for name in ("network", "actor")}
    registers = {"version": LEDGER, "kind": "register", "data": {}, "signer": key}
    reads = {"version": ACCOUNT_READ, "root": key, "epoch": 0, "issued_at": proof["issued_at"]}
    require(same(write, write | registers), "an enrolment holds no registration")
    require(same(read, read | shared | reads), "an enrolment holds no matching read session")
    return bundle


def _check_ecdsa(public_key: object, signed: bytes, signature: object) -> None:
    try:
        key = load_der_public_key(_decode(public_key))
        if not isinstance(key, ec.EllipticCurvePublicKey) or key.curve.name != "secp256r1":
            raise Invalid("a passkey is not on P-256")
        key.verify(_decode(signature), signed, ec.ECDSA(SHA256()))
    except (InvalidSignature, UnsupportedAlgorithm, ValueError) as error:
        raise Invalid("a passkey's proof has a bad signature") from error


def check_proof(key: object, body: Json, proof: Json) -> None:
    """Checks all but the ceremony's freshness, which binds only whoever first accepts it."""
    bundled = "enrollment" in proof
    names = "version credential issued_at expires assertion" + " enrollment" * bundled
    require(exactly(proof, names, "a passkey's proof")["version"] == WEBAUTHN, "another version")
    credential = exactly(proof["credential"], "rp_id origin id public_key", "a credential")
    require(digest(credential) == key, "the credential is not the identity's key")
    origin, rp_id = str(credential["origin"]), str(credential["rp_id"])
    require(urlsplit(origin).hostname == rp_id and is_protected(origin), "a bad relying party")
    issued_at, expires = integer(proof["issued_at"], "a time"), integer(proof["expires"], "a time")
    require(0 < expires - issued_at <= MOST_CEREMONY_SECONDS, "a ceremony has a bad length")

    assertion = mapping(proof["assertion"], "an assertion")
    require(assertion.get("type") == "public-key", "an assertion has another type")
    require(assertion.get("id") == assertion.get("rawId") == credential["id"], "another credential")
    response = mapping(assertion.get("response"), "an assertion's response")
    raw, device = (_decode(response.get(name)) for name in ("clientDataJSON", "authenticatorData"))
    client = parse(raw)
    require(client.get("type") == "webauthn.get", "the ceremony is not an assertion")
    require(client.get("origin") == origin, "the ceremony had another origin")
    require(client.get("crossOrigin", False) is False and "topOrigin" not in client, "in a frame")
    wanted = challenge(_check_enrollment(proof, key, body) if bundled else body, issued_at, expires)
    require(_decode(client.get("challenge")) == wanted, "the ceremony had another challenge")
    require(len(device) >= 37, "the authenticator's data is cut short")
    require(device[:32] == hashlib.sha256(rp_id.encode()).digest(), "another relying party")
    require(device[32] & PRESENT and device[32] & VERIFIED, "the user was not verified")
    signed = device + hashlib.sha256(raw).digest()
    _check_ecdsa(credential["public_key"], signed, response.get("signature"))
