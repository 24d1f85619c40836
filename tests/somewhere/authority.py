"""Who may sign for an identity: its root key or passkey, and the keys that those certify."""

import time

from webauthn import ACCOUNT_READ, check_proof
from wire import (
    LEDGER,
    Json,
    Signer,
    array,
    canonical,
    check_signature,
    exactly,
    hexadecimal,
    integer,
    mapping,
    require,
    unsigned,
)

DELEGATED = "ngari.delegated/1"
WORKER = "ngari.worker/1"
ROTATION = "ngari.rotation/1"
SCOPES = ("read", "messages", "continuity", "request", "supply")
MOST_SESSION_SECONDS = 3600
MOST_SKEW_SECONDS = 30


class Delegate:
    def __init__(self, key: Signer, certificate: Json) -> None:
        self.key, self.certificate, self.public = key, certificate, key.public

    def signed(self, body: Json) -> Json:
        mark = {"version": DELEGATED, "certificate": self.certificate}
        return body | {"signature": mark | {"signature": self.key.sign(canonical(unsigned(body)))}}


def session(network: str, actor: str, root: str, key: str, epoch: int) -> Json:
    """The terms of a read session that starts now, and lasts as long as one may."""
    now = int(time.time())
    terms = {"version": ACCOUNT_READ, "network": network, "actor": actor, "root": root, "key": key}
    return terms | {"epoch": epoch, "issued_at": now, "expires": now + MOST_SESSION_SECONDS}


def check_root_signature(key: object, body: Json, signature: object, what: str) -> None:
    if isinstance(signature, dict):
        check_proof(key, body, signature)
    else:
        check_signature(key, body, signature, what)


def check_signer(signed: Json, actor: str) -> Json | None:
    """Checks the signatures on an envelope, a message or a quote, and gives any certificate."""
    mark, body = signed["signature"], unsigned(signed)
    if not isinstance(mark, dict) or mark.get("version") != DELEGATED:
        check_root_signature(signed["signer"], body, mark, "a body")
        return None
    exactly(mark, "version certificate signature", "a delegated signature")
    check_signature(signed["signer"], body, mark["signature"], "a body")
    version = mapping(mark["certificate"], "a certificate").get("version")
    require(version in (WORKER, ACCOUNT_READ), "a certificate has an unknown version")
    names = "version network actor root key epoch issued_at expires signature"
    terms = exactly(mark["certificate"], names + " scopes" * (version == WORKER), "a certificate")
    check_root_signature(terms["root"], unsigned(terms), terms["signature"], "a certificate")
    bound = [terms["network"], terms["actor"], terms["key"]]
    require(bound == [signed["network"], actor, signed["signer"]], "a certificate is another's")
    lasts = integer(terms["expires"], "an expiry") - integer(terms["issued_at"], "a time")
    require(0 < lasts <= MOST_SESSION_SECONDS, "a certificate has a bad lifetime")
    return terms


def check_authority(signed: Json, actor: str, proved: object, at: int, scope: str | None) -> None:
    """Checks that the signer spoke for the proved identity then. Without a scope, as its root."""
    identity, terms = mapping(proved, "an identity"), check_signer(signed, actor)
    if terms is None:
        require(identity.get("key") == signed["signer"], "the signer was not the actor's key")
        return
    require(terms["root"] == identity.get("key"), "a certificate is not from the actor's key")
    require(integer(terms["epoch"], "an epoch") == identity.get("epoch", 0), "a revoked session")
    require(terms["issued_at"] - MOST_SKEW_SECONDS <= at < terms["expires"], "an expired session")
    require(scope in array(terms.get("scopes", ["read"]), "the scopes"), "outside the scopes")


def check_envelope(value: object, network: str) -> Json:
    names = "version network actor signer kind data nonce expected signature"
    envelope = exactly(value, names, "an envelope")
    require(envelope["version"] == LEDGER, "an envelope has another version")
    require(envelope["network"] == network, "an envelope is for another network")
    hexadecimal(envelope["nonce"], "a nonce", 32)
    mapping(envelope["data"], "an envelope's data")
    mapping(envelope["expected"], "an envelope's dependencies")
    check_signer(envelope, hexadecimal(envelope["actor"], "an actor"))
    return envelope
