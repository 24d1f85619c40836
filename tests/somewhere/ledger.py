"""An admitted participant's account: verified reads, and writes that are safe to repeat."""

import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from admission import Applicant
from authority import WORKER, Delegate, session
from committee import Network, check_certificate
from custody import Custody
from proofs import Snapshot, check_progress, check_snapshot
from transport import Refused, Transport
from wire import (
    FAUCET_ID,
    LEDGER,
    Json,
    Signer,
    Signs,
    balance_id,
    integer,
    mapping,
    require,
    same,
    transaction_id,
)

SUBMIT = "/v1/ledger/submit"
PROOF = "/v1/ledger/proof"
RECEIPT = "/v1/ledger/receipt"


@dataclass
class Account:
    network: Network
    transport: Transport
    custody: Custody
    signer: Signs
    id: str

    @classmethod
    def of(cls, applicant: Applicant) -> Self:
        network, signer = applicant.network(), applicant.signer
        return cls(network, applicant.transport, applicant.custody, signer, applicant.identity)

    @property
    def balance_id(self) -> str:
        return balance_id(self.id)

    def through(self, signer: Signs) -> Self:
        """The same identity, with another key signing for it."""
        return replace(self, signer=signer)

    def delegate(
        self, scopes: Sequence[str] | None, key: Signer | None = None, **changes: object
    ) -> Self:
        """The same identity through a new worker, or without scopes through a read session."""
        key = key or Signer(secrets.token_bytes(32))
        epoch = self.get(self.id).get("epoch", 0)
        terms = session(self.network.id, self.id, self.signer.public, key.public, epoch)
        if scopes is not None:
            terms.update(version=WORKER, scopes=list(scopes))
        return self.through(Delegate(key, self.signer.signed(terms | changes)))

    def envelope(self, kind: str, data: Json, nonce: str | None, expected: Json) -> Json:
        body: Json = {"version": LEDGER, "network": self.network.id, "actor": self.id}
        body.update(signer=self.signer.public, kind=kind, data=data, expected=expected)
        return self.signer.signed(body | {"nonce": nonce or secrets.token_hex(16)})

    def proof_request(
        self, objects: Sequence[str], revisions: Sequence[str] = (), nonce: str | None = None
    ) -> Json:
        """Keeps the identifiers in the order given, since messaging needs its own."""
        last = self.custody.load("checkpoint") or {"height": 0, "head": self.network.id}
        data: Json = {"objects": list(objects), "revisions": list(revisions)}
        data.update(at=int(time.time()), min_height=last["height"], min_head=last["head"])
        return self.envelope("proof", data, nonce, {})

    def accept(self, request: Json, response: object) -> Snapshot:
        """Verifies a fresh response, and keeps its checkpoint as the floor for all later ones."""
        snapshot = check_snapshot(request, response, self.network, int(time.time()))
        with self.custody.locked():
            retained = self.custody.load("checkpoint")
            check_progress(retained, snapshot.checkpoint)
            if retained is None or retained["height"] < snapshot.checkpoint["height"]:
                self.custody.save("checkpoint", snapshot.checkpoint)
        return snapshot

    def read(self, objects: Sequence[str], revisions: Sequence[str] = ()) -> Snapshot:
        whole = set(objects)
        request = self.proof_request(sorted(whole), sorted(set(revisions) - whole))
        return self.accept(request, self.transport.insist(PROOF, request))

    def get(self, key: str) -> Json:
        """An object that must exist, freshly proved."""
        return mapping(self.read([key]).objects[key], "an object")

    def balance(self) -> int:
        found = self.read([self.id, self.balance_id]).objects[self.balance_id]
        return integer(mapping(found, "the balance").get("amount"), "the amount")

    def registration(self) -> Json:
        return self.envelope("register", {}, f"{1:032x}", {self.id: None, self.balance_id: None})

    def following(self, kind: str, data: Json, snapshot: Snapshot) -> Json:
        """The next write, which depends on all that the snapshot proves."""
        identity = mapping(snapshot.objects[self.id], "the identity")
        nonce = f"{integer(identity.get('sequence'), 'the sequence') + 1:032x}"
        return self.envelope(kind, data, nonce, dict(snapshot.revisions))

    def prepare_claim(self) -> Json:
        return self.following(
            "claim_test_funds", {}, self.read([self.id, self.balance_id, FAUCET_ID])
        )

    def prepare_transfer(self, to: str, amount: int) -> Json:
        snapshot = self.read([self.id, self.balance_id], [to, balance_id(to)])
        return self.following("transfer", {"to": to, "amount": amount}, snapshot)

    def submit(self, envelope: Json) -> Json:
        """Saves the write, sends it, and returns its verified certificate.

        It stays saved until its outcome is known, and no other write may pass it.
        """
        require(same(self.custody.first("pending", envelope), envelope), "a write is unresolved")
        try:
            reply = self.transport.insist(SUBMIT, envelope)
        except Refused as refusal:
            if 400 <= refusal.status < 500 and refusal.status != 429:
                self.custody.forget("pending")
            raise
        txid = transaction_id(envelope)
        certificate = check_certificate(reply, self.network, txid)
        require(same(certificate["proposal"]["transaction"], envelope), "another signature")
        self.custody.save(f"receipt-{txid}", certificate)
        self.custody.forget("pending")
        return certificate

    def _resume(self, kind: str, data: Json) -> Json | None:
        """Finishes any interrupted write, and returns its certificate if it was this one."""
        pending = self.custody.load("pending")
        if pending is None:
            return None
        certificate = self.submit(pending)
        return certificate if same([pending["kind"], pending["data"]], [kind, data]) else None

    def register(self) -> Json:
        return self._resume("register", {}) or self.submit(self.registration())

    def claim(self) -> Json:
        return self._resume("claim_test_funds", {}) or self.submit(self.prepare_claim())

    def transfer(self, to: str, amount: int) -> Json:
        resumed = self._resume("transfer", {"to": to, "amount": amount})
        return resumed or self.submit(self.prepare_transfer(to, amount))

    def receipt(self, txid: str) -> Json:
        reply = self.transport.insist(RECEIPT, self.envelope("read", {"txid": txid}, None, {}))
        return check_certificate(reply, self.network, txid)
