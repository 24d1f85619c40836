"""A participant's sealed archive: writing it, and verifying it offline."""

import hashlib
import os
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import views
from authority import check_root_signature
from committee import check_genesis
from continuity import check_checkpoint, resume
from messaging import PAGE_ITEMS, Messenger, check_item
from proofs import Snapshot, check_progress
from snapshots import check_portable, take
from wire import Invalid, Json, Signs, array, canonical, exactly, integer, parse, require, unsigned

ARCHIVE = "somewhere.participant-archive/1"
KINDS = ("receipt", "snapshot", "message", "continuity")
MOST_LINE_BYTES = 4 << 20
MOST_BYTES = 256 << 20
COMPLETENESS = "All that the gateway disclosed. Nothing proves that it disclosed everything."


def message_pages(messenger: Messenger) -> Iterator[Json]:
    after, through = 0, None
    while True:
        reply = messenger.call(messenger.message("archive", {"after": after, "through": through}))
        page = exactly(reply, "items next through", "a page")
        require(len(array(page["items"], "the items")) <= PAGE_ITEMS, "a page is too long")
        require(through in (None, page["through"]), "the archive's end has moved")
        through = integer(page["through"], "the archive's end")
        yield page
        if page["next"] is None:
            return
        after = integer(page["next"], "a cursor", after + 1)


def _records(messenger: Messenger) -> Iterator[Json]:
    account = messenger.account
    header = {"kind": "header", "version": ARCHIVE, "genesis": account.custody.load("genesis")}
    yield header | {"network": account.network.id, "actor": account.id}
    scope: Json = {"kind": "scope", "completeness": COMPLETENESS}
    named: set[str] = set()
    for page in views.pages(account, "archive", through=None):
        yield from ({"kind": "receipt", "value": item} for item in page["items"])
        named.update(array(page["objects"], "the objects"))
        scope["history_through"] = page["through"]
    objects = sorted(named - {account.id})
    for start in range(0, len(objects), 31):
        yield {"kind": "snapshot", "value": take(account, objects[start : start + 31])}
    for page in message_pages(messenger):
        yield from ({"kind": "message", "value": item} for item in page["items"])
        scope["messages_through"] = page["through"]
    if checkpoint := resume(messenger)["checkpoint"]:
        yield {"kind": "continuity", "value": checkpoint}
    yield {"kind": "snapshot", "value": take(account)}
    yield scope


def sealed(records: Iterable[Json], signer: Signs) -> Iterator[bytes]:
    """The lines of these records, and of their seal."""
    hashed, count = hashlib.sha256(), 0
    for record in records:
        line = canonical(record) + b"\n"
        hashed.update(line)
        count += 1
        yield line
    seal = {"kind": "seal", "count": count, "digest": hashed.hexdigest(), "signer": signer.public}
    yield canonical(signer.signed(seal)) + b"\n"


def export(messenger: Messenger, path: Path) -> Json:
    """Writes a new private file, which appears only once it is whole and has been verified."""
    account = messenger.account
    with tempfile.NamedTemporaryFile(dir=path.parent) as file:
        for line in sealed(_records(messenger), account.signer):
            file.write(line)
            require(file.tell() <= MOST_BYTES, "the archive is too long")
        file.flush()
        os.fsync(file.fileno())
        counts = verify(Path(file.name), account.network.id, account.id)
        os.link(file.name, path)
    return counts


def _lines(path: Path) -> Iterator[tuple[bytes, Json]]:
    with path.open("rb") as file:
        while line := file.readline(MOST_LINE_BYTES + 1):
            require(len(line) <= MOST_LINE_BYTES, "a line is too long")
            require(file.tell() <= MOST_BYTES, "the archive is too long")
            record = parse(line)
            require(line == canonical(record) + b"\n", "a line is not canonical")
            yield line, record


class _Contents:
    """The records between the header and the scope, verified one by one."""

    def __init__(self, header: Json, fingerprint: str, identity: str) -> None:
        exactly(header, "kind version network actor genesis", "the header")
        require([header["kind"], header["version"]] == ["header", ARCHIVE], "not an archive")
        require(header["network"] == fingerprint, "the archive is of another network")
        require(header["actor"] == identity, "the archive is another identity's")
        self.network, self.identity = check_genesis(header["genesis"], fingerprint), identity
        self.counts = dict.fromkeys(KINDS, 0)
        self.latest: Snapshot | None = None

    def add(self, record: Json) -> None:
        require(record.get("kind") in KINDS, "a record is out of place")
        value = exactly(record, "kind value", "a record")["value"]
        self.counts[record["kind"]] += 1
        match record["kind"]:
            case "receipt":
                views.check_receipt(value, self.network)
            case "snapshot":
                floor = self.latest.checkpoint if self.latest else None
                self.latest = check_portable(value, self.network.id, self.identity, floor)
            case "message":
                message = check_item(value, self.network)
                parties = (message["actor"], message["data"]["to"])
                require(self.identity in parties, "a message is between others")
            case _:
                check_checkpoint(value, self.network, self.identity)


def verify(path: Path, fingerprint: str, identity: str, retained: Json | None = None) -> Json:
    """How many records of each kind the archive holds, if all of it is sound."""
    lines, hashed = _lines(path), hashlib.sha256()

    def following() -> Json:
        for line, record in lines:
            if record.get("kind") != "seal":
                hashed.update(line)
            return record
        raise Invalid("the archive has no seal")

    contents = _Contents(following(), fingerprint, identity)
    while (record := following()).get("kind") != "scope":
        contents.add(record)
    scope = exactly(record, "kind history_through messages_through completeness", "the scope")
    for name in ("history_through", "messages_through"):
        integer(scope[name], name)
    require(isinstance(scope["completeness"], str), "the scope's completeness is not text")
    seal = exactly(following(), "kind count digest signer signature", "the seal")
    require(next(lines, None) is None, "a record follows the seal")
    require(seal["kind"] == "seal", "the archive has no seal")
    count = sum(contents.counts.values()) + 2
    require(integer(seal["count"], "a count") == count, "the seal has another count")
    require(seal["digest"] == hashed.hexdigest(), "the seal has another digest")
    if contents.latest is None:
        raise Invalid("the archive does not prove its identity")
    check_progress(retained, contents.latest.checkpoint)
    key = (contents.latest.objects[identity] or {})["key"]
    require(seal["signer"] == key, "the seal is not by the identity's key")
    check_root_signature(key, unsigned(seal), seal["signature"], "the seal")
    return contents.counts
