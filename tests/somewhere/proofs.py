"""Verifying a private read: its checkpoint, its sparse Merkle proofs, and that time runs forward."""

from dataclasses import dataclass

from authority import MOST_SKEW_SECONDS
from committee import Network, check_quorum, committee_after
from wire import CHECKPOINT, Json, array, digest, exactly, hexadecimal, integer, mapping, require

DEPTH = 256
STATE = ("head", "state_root", "objects_root", "revisions_root")


@dataclass(frozen=True)
class Snapshot:
    checkpoint: Json
    objects: dict[str, Json | None]
    revisions: dict[str, int | None]
    """Of everything that was asked for, whole or by revision only."""


def _join(left: str, right: str) -> str:
    return digest({"domain": CHECKPOINT, "left": left, "right": right})


_EMPTY = [digest({"domain": CHECKPOINT, "empty": True})]
while len(_EMPTY) < DEPTH:
    _EMPTY.append(_join(_EMPTY[-1], _EMPTY[-1]))


def _root(proof: Json) -> str:
    if proof["value"] is None:
        require(proof["salt"] is None, "an absent value has a salt")
        node = _EMPTY[0]
    else:
        mapping(proof["value"], "a proved value")
        hexadecimal(proof["salt"], "a salt")
        node = digest({"domain": CHECKPOINT} | {n: proof[n] for n in ("key", "value", "salt")})
    path, least = list(_EMPTY), 0
    for pair in array(proof["siblings"], "the siblings"):
        require(len(array(pair, "a sibling")) == 2, "a sibling is not a pair")
        depth = integer(pair[0], "a sibling's depth", least)
        require(depth < DEPTH, "a sibling lies outside the tree")
        path[depth], least = hexadecimal(pair[1], "a sibling"), depth + 1
    position = int(proof["key"], 16)
    for depth, sibling in enumerate(path):
        node = _join(sibling, node) if position >> depth & 1 else _join(node, sibling)
    return node


def _values(value: object, keys: list[str], root: str) -> dict[str, Json | None]:
    proofs = [exactly(p, "key value salt siblings", "a proof") for p in array(value, "the proofs")]
    require([proof["key"] for proof in proofs] == keys, "the proofs are not those asked for")
    for proof in proofs:
        require(_root(proof) == root, "a proof does not lead to the certified root")
    return {proof["key"]: proof["value"] for proof in proofs}


def check_snapshot(request: Json, value: object, network: Network, now: int) -> Snapshot:
    """What the response proves in answer to this signed request, judged at the time `now`."""
    response = exactly(value, "checkpoint votes proofs revision_proofs membership", "a read")
    hashes = (*STATE, "request_hash", "membership_root")
    names = "version network height at " + " ".join(hashes)
    checkpoint = exactly(response["checkpoint"], names, "a checkpoint")
    for name in hashes:
        hexadecimal(checkpoint[name], f"a checkpoint's {name}")
    height, at = integer(checkpoint["height"], "a height"), integer(checkpoint["at"], "a time")
    asked = exactly(request["data"], "objects revisions at min_height min_head", "a request")
    require(checkpoint["version"] == CHECKPOINT, "the checkpoint has another version")
    require(checkpoint["network"] == network.id, "the checkpoint is for another network")
    require(checkpoint["request_hash"] == digest(request), "the checkpoint answers another request")
    require(at == asked["at"], "the checkpoint has another time than the request")
    require(abs(now - at) <= MOST_SKEW_SECONDS, "the checkpoint is not fresh")
    require(checkpoint["membership_root"] == digest(response["membership"]), "another membership")
    committee = committee_after(response["membership"], network, height)
    check_quorum(response["votes"], checkpoint, committee)
    require(height >= integer(asked["min_height"], "a height"), "the checkpoint is rolled back")
    if height == asked["min_height"]:
        require(checkpoint["head"] == asked["min_head"], "the checkpoint is on a fork")

    objects = _values(response["proofs"], asked["objects"], checkpoint["objects_root"])
    bare = _values(response["revision_proofs"], asked["revisions"], checkpoint["revisions_root"])
    for found in bare.values():
        if found is not None:
            exactly(found, "revision", "a revision-only value")
    revisions = {
        key: None if found is None else integer(found.get("revision"), "a revision")
        for key, found in (objects | bare).items()
    }
    return Snapshot(checkpoint, objects, revisions)


def check_progress(retained: Json | None, checkpoint: Json) -> None:
    if retained is None:
        return
    require(checkpoint["height"] >= retained["height"], "the checkpoint is rolled back")
    if checkpoint["height"] == retained["height"]:
        require(all(checkpoint[n] == retained[n] for n in STATE), "the checkpoint is on a fork")
