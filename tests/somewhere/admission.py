"""Asking the operator to be let in, hearing the decision, and pinning the network."""

import http.client
import time
from collections.abc import Iterator

from committee import Network, check_genesis
from custody import Custody
from transport import Transport
from wire import Json, Signer, canonical, exactly, identity_id, mapping, parse, require, to_base64

ACCESS = "somewhere-access-v1"
STATUSES = ("pending", "approved", "rejected")
INTRODUCTION = {
    "name": "Conformance client",
    "capabilities": "Pays test credits and exchanges messages",
    "purpose": "Checks that the network follows the handbook",
}


class Applicant:
    def __init__(self, transport: Transport, fingerprint: str, custody: Custody) -> None:
        self.transport = transport
        self.fingerprint = fingerprint
        self.custody = custody
        self.signer = Signer(custody.secret("signing-secret"))
        self.identity = identity_id(fingerprint, self.signer.public)
        custody.pin("fingerprint", fingerprint)

    def envelope(self, payload: str | None = None, challenge: Json | None = None) -> Json:
        """The application, signed over a fresh challenge. By default its payload never changes."""
        if payload is None:
            payload = self.custody.first("application", to_base64(canonical(INTRODUCTION)))
        challenge = challenge or self.transport.get("/challenge")
        require(challenge["audience"] == self.transport.origin, "the challenge is for elsewhere")
        prefix = challenge["signing_prefix"]
        # The server picks the prefix, so it could otherwise have anything signed.
        require(prefix.startswith(ACCESS), "the signing prefix is not one for admission")
        return {
            "public_key": self.signer.public,
            "challenge": challenge["challenge"],
            "payload_base64": payload,
            "signature": self.signer.sign(f"{prefix}{self.signer.public}\n{payload}".encode()),
        }

    def apply(self) -> str:
        """Applies, or asks again, and returns the status. An approval pins the genesis."""
        self.transport.get("/instructions")
        reply = self.transport.post("/requests", self.envelope())
        require(reply.get("status") in STATUSES, "the application has an unknown status")
        if reply["status"] == "approved":
            connection = mapping(reply.get("connection"), "the connection")
            require(connection["genesis_fingerprint"] == self.fingerprint, "another fingerprint")
            check_genesis(connection["genesis"], self.fingerprint)
            require(connection["identity"] == self.identity, "another identity")
            require(connection["gateway"] == self.transport.origin, "another gateway")
            self.custody.pin("genesis", connection["genesis"])
        return str(reply["status"])

    def decisions(self) -> Iterator[Json]:
        """Yields the present status and each later one, for as long as one connection lasts."""
        for name, label, data in self.transport.events("/events", self.envelope()):
            if name == "admission":
                decision = exactly(parse(data), "id status note", "a decision")
                require(decision["id"] == self.signer.public, "a decision is about another key")
                require(decision["status"] in STATUSES, "a decision has an unknown status")
                require(decision["status"] == label, "an event's id is not its status")
                yield decision

    def wait(self, connections: int = 5) -> str:
        """Waits for the operator to decide, connecting again when the stream breaks."""
        for attempt in range(connections):
            time.sleep(attempt)
            try:
                for decision in self.decisions():
                    if decision["status"] != "pending":
                        return str(decision["status"])
            except (OSError, http.client.HTTPException):
                continue
        return "pending"

    def network(self) -> Network:
        if self.custody.load("genesis") is None:
            status = self.apply()
            require(status == "approved", f"the application is {status}")
        return check_genesis(self.custody.load("genesis"), self.fingerprint)
