"""Portable snapshots: one proof of an identity and its objects, verified offline."""

from collections.abc import Iterable

from authority import check_authority, check_envelope
from committee import check_genesis
from ledger import PROOF, Account
from proofs import Snapshot, check_progress, check_snapshot
from wire import Json, exactly, integer, require

SNAPSHOT = "somewhere.participant-snapshot/1"


def take(account: Account, objects: Iterable[str] = ()) -> Json:
    request = account.proof_request(sorted({account.id, *objects}))
    response = account.transport.insist(PROOF, request)
    account.accept(request, response)
    genesis = account.custody.load("genesis")
    return {"version": SNAPSHOT, "genesis": genesis, "request": request, "response": response}


def check_portable(
    value: object, fingerprint: str, identity: str, retained: Json | None = None
) -> Snapshot:
    """What the snapshot proved at its own time. The pins must not come from the snapshot."""
    found = exactly(value, "version genesis request response", "a snapshot")
    require(found["version"] == SNAPSHOT, "a snapshot has another version")
    network = check_genesis(found["genesis"], fingerprint)
    request = check_envelope(found["request"], network.id)
    require(request["kind"] == "proof" and not request["expected"], "a snapshot is of no read")
    require(request["actor"] == identity, "a snapshot is another identity's")
    at = integer(request["data"].get("at"), "a proof's time")
    snapshot = check_snapshot(request, found["response"], network, at)
    require(len(snapshot.revisions) <= 32, "a snapshot holds too much")
    check_authority(request, identity, snapshot.objects.get(identity), at, "read")
    check_progress(retained, snapshot.checkpoint)
    return snapshot
