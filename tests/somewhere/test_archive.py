"""Taking one's records away: snapshots, the sealed archive, and all that its verifier refuses."""

import json
from dataclasses import dataclass
from pathlib import Path

import archive
import pytest
import views
from applications import create
from archive import export, message_pages, sealed, verify
from continuity import step
from ledger import PROOF, Account
from marketplace import Market
from messaging import Messenger
from snapshots import check_portable, take
from testnet import LocalNetwork, outlive
from wire import Invalid, Json, Signs, canonical, digest
from writes import rotate, write


@dataclass
class Export:
    messenger: Messenger
    path: Path
    records: list[Json]
    """All but the seal."""
    objects: list[str]
    """Some that the participant's writes made."""

    def values(self, kind: str) -> list[Json]:
        return [record["value"] for record in self.records if record["kind"] == kind]

    def resealed(self, records: list[Json], signer: Signs | None = None) -> bytes:
        return b"".join(sealed(records, signer or self.messenger.account.signer))

    def check(self, raw: bytes, **changes: object) -> Json:
        copy = self.path.with_name("copy")
        copy.write_bytes(raw)
        pins = {"fingerprint": self.messenger.account.network.id, "identity": self.messenger.id}
        return verify(copy, **pins | changes)


@pytest.fixture(scope="module")
def saved(
    net: LocalNetwork, note: str, factors: str, tmp_path_factory: pytest.TempPathFactory
) -> Export:
    """A supplier with more than a page of everything, and a key that it has since replaced."""
    me, peer = net.messenger(), net.messenger()
    me.account.claim()
    peer.account.claim()
    peer.account.transfer(me.id, 5)
    market = Market(factors, peer.account, peer.account, me.account)
    objects = [market.award(market.intent(market.grant()))]
    objects += [create(me.account, note, {"author": me.id, "text": ""}) for _ in range(32)]
    for _ in range(8):
        me.send(peer.id, "a private question")
        me.acknowledge(peer.send(me.id, "a private answer")["id"])
    peer.send(me.id, "unread")
    peer.send(net.messenger().id, "between others")
    worker = Messenger(me.account.delegate(["continuity"]))
    step(worker, "claim", 0, seconds=300)
    step(worker, "checkpoint", 1, value={"next": 7})
    me = Messenger(rotate(me.account, net.admitted().signer))
    path = tmp_path_factory.mktemp("archive") / "archive.jsonl"
    export(me, path)
    return Export(me, path, list(map(json.loads, path.read_bytes().splitlines()))[:-1], objects)


def test_a_snapshot_proves_its_past_under_outside_pins_only(payer: Account, payee: Account) -> None:
    snapshot, network = take(payer, [payer.balance_id]), payer.network.id
    payer.transfer(payee.id, 1)
    proved = check_portable(snapshot, network, payer.id)
    assert proved.objects[payer.balance_id]["amount"] == 10_000
    check_portable(snapshot, network, payer.id, proved.checkpoint)
    check_portable(take(payer.delegate(["read"])), network, payer.id)
    request = payer.proof_request([payee.id])
    response = payer.transport.post(PROOF, request)
    for complaint, *arguments in (
        ("fingerprint", snapshot, digest("elsewhere"), payer.id),
        ("another identity's", snapshot, network, payee.id),
        ("rolled back", snapshot, network, payer.id, payer.read([payer.id]).checkpoint),
        ("fork", snapshot, network, payer.id, proved.checkpoint | {"head": digest("fork")}),
        ("an identity", snapshot | {"request": request, "response": response}, network, payer.id),
        ("scopes", take(payer.delegate(["supply"])), network, payer.id),
    ):
        with pytest.raises(Invalid, match=complaint):
            check_portable(*arguments)


def test_an_archive_holds_all_of_ones_own_records_and_no_secret(saved: Export) -> None:
    raw, me = saved.path.read_bytes(), saved.messenger
    assert saved.check(raw) == {"receipt": 37, "snapshot": 3, "message": 17, "continuity": 1}
    kinds = [receipt["proposal"]["transaction"]["kind"] for receipt in saved.values("receipt")]
    assert kinds[:4] == ["register", "claim_test_funds", "transfer", "award"]
    proved = {
        key for value in saved.values("snapshot") for key in value["request"]["data"]["objects"]
    }
    assert proved >= {me.account.balance_id, *saved.objects}
    secrets = [me.custody.load(f"{use}-secret") for use in ("signing", "encryption")]
    assert not any(text.encode() in raw for text in (*secrets, "a private"))
    assert saved.path.stat().st_mode & 0o777 == 0o600
    assert [item.text for item in me.items()] == ["unread"]


def test_every_party_to_work_exports_it_and_so_does_a_stranger_who_refunded_it(
    net: LocalNetwork, market: Market, tmp_path: Path
) -> None:
    stranger, grant = net.registered(), market.grant()
    operation = outlive(lambda end: market.award(market.intent(grant, deadline=end)))
    write(market.owner, "close", grant_id=grant)
    refund = write(stranger, "refund", market.owner, operation_id=operation)
    for party in (market.owner, market.requester, market.supplier, stranger):
        export(Messenger(party), tmp_path / party.id)
        raw = (tmp_path / party.id).read_bytes()
        assert canonical(refund["proposal"]) in raw
        assert (b'"type":"grant"' in raw) == (party in (market.owner, market.requester))


def test_an_export_neither_overwrites_nor_leaves_half_a_file(
    ana: Messenger, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    path = tmp_path / "archive"
    assert export(ana, path)["receipt"] == 1
    raw = path.read_bytes()
    with pytest.raises(FileExistsError):
        export(ana, path)
    monkeypatch.setattr(archive, "MOST_BYTES", 1000)
    with pytest.raises(Invalid, match="too long"):
        export(ana, tmp_path / "second")
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], raw)


def test_an_archives_pages_end_where_the_first_one_said(ana: Messenger, ben: Messenger) -> None:
    def add() -> None:
        write(ana.account, "revoke_sessions")
        ana.send(ben.id, "more")

    for _ in range(17):
        add()
    listings = [views.pages(ana.account, "archive", through=None), message_pages(ana)]
    assert [len(next(pages)["items"]) for pages in listings] == [16, 16]
    add()
    assert [[len(page["items"]) for page in pages] for pages in listings] == [[2], [1]]


def test_the_verifier_refuses_a_broken_seal_and_wrong_pins(saved: Export, payer: Account) -> None:
    raw = saved.path.read_bytes()
    *lines, seal = raw.splitlines(keepends=True)
    body, terms, sign = b"".join(lines), json.loads(seal), saved.messenger.account.signer.signed
    for complaint, bad in (
        ("no seal", body),
        ("no seal", b""),
        ("not canonical", raw[:-1]),
        ("not canonical", b" " + raw),
        ("follows the seal", raw + lines[1]),
        ("another count", b"".join([lines[0], *lines[2:], seal])),
        ("another count", body + canonical(sign(terms | {"count": len(lines) + 1})) + b"\n"),
        ("another digest", b"".join([lines[0], lines[2], lines[1], *lines[3:], seal])),
        ("bad signature", body + canonical(payer.signer.signed(terms)) + b"\n"),
        ("not by the identity's key", saved.resealed(saved.records, payer.signer)),
        ("line is too long", lines[0] + b" " * (4 << 20) + b"\n"),
    ):
        with pytest.raises(Invalid, match=complaint):
            saved.check(bad)
    for complaint, pins in (
        ("another network", {"fingerprint": digest("elsewhere")}),
        ("another identity's", {"identity": payer.id}),
        ("rolled back", {"retained": payer.read([payer.id]).checkpoint}),
    ):
        with pytest.raises(Invalid, match=complaint):
            saved.check(raw, **pins)
    saved.check(raw, retained=saved.values("snapshot")[-1]["response"]["checkpoint"])


def test_a_good_seal_does_not_vouch_for_a_bad_record(
    saved: Export, ana: Messenger, ben: Messenger
) -> None:
    header, *_, final, scope = saved.records
    receipt, snapshot, item, checkpoint = (saved.values(kind)[0] for kind in archive.KINDS)
    ana.send(ben.id, "between others")
    [foreign] = next(message_pages(ana))["items"]
    changed = json.loads(canonical(snapshot))
    changed["response"]["proofs"][0]["value"]["revision"] += 1
    rewritten = checkpoint["message"] | {"data": {"revision": 1, "value": {"next": 8}}}

    def holding(kind: str, value: Json) -> bytes:
        return saved.resealed([header, {"kind": kind, "value": value}, final, scope])

    for complaint, kind, value in (
        ("too few", "receipt", receipt | {"votes": receipt["votes"][:2]}),
        ("certified root", "snapshot", changed),
        ("another identity's", "snapshot", take(ana.account)),
        ("rolled back", "snapshot", take(saved.messenger.account)),
        ("between others", "message", foreign),
        ("has the fields", "message", item | {"plaintext": "a private question"}),
        ("another nonce", "continuity", checkpoint | {"message": rewritten}),
        ("out of place", "grant", receipt),
    ):
        with pytest.raises(Invalid, match=complaint):
            saved.check(holding(kind, value))
    with pytest.raises(Invalid, match="does not prove"):
        saved.check(saved.resealed([header, scope]))
    assert saved.check(holding("message", item))["message"] == 1
