"""Writes that are wrong in one way are refused, change nothing, and leave the right one good."""

import json
from collections.abc import Callable

import pytest
from ledger import PROOF, SUBMIT, Account
from testnet import LocalNetwork, refused
from wire import FAUCET_ID, Json, canonical, digest, unsigned
from writes import prepare

BODY_BYTES = 96 * 1024


def data(**changes: object) -> Callable[[Json], Json]:
    return lambda write: write | {"data": write["data"] | changes}


def fields(**changes: object) -> Callable[[Json], Json]:
    return lambda write: write | changes


def revisions(change: Callable[[int], object]) -> Callable[[Json], Json]:
    return lambda write: write | {"expected": {k: change(n) for k, n in write["expected"].items()}}


def nonce(step: int) -> Callable[[Json], Json]:
    return lambda write: write | {"nonce": f"{int(write['nonce'], 16) + step:032x}"}


SIGNED_MISTAKES = {
    "unknown field": (fields(memo="x"), [400]),
    "unknown data field": (data(memo="x"), [400]),
    "missing field": (lambda write: {k: v for k, v in write.items() if k != "expected"}, [400]),
    "float amount": (data(amount=5.0), [400]),
    "text amount": (data(amount="5"), [400]),
    "boolean amount": (data(amount=True), [400]),
    "float revisions": (revisions(float), [400]),
    "data as an array": (lambda write: write | {"data": [write["data"]["to"], 5]}, [400]),
    "uppercase recipient": (lambda write: data(to=write["data"]["to"].upper())(write), [400]),
    "another network": (fields(network=digest("elsewhere")), [400]),
    "another version": (fields(version="a2a.signed-ledger/1"), [400]),
    "unknown kind": (fields(kind="mint"), [400]),
    "a read's kind": (fields(kind="proof"), [400]),
    "short nonce": (fields(nonce="3"), [400]),
    "used nonce": (nonce(-1), [400, 409]),
    "skipped nonce": (nonce(1), [400, 409]),
    "future revisions": (revisions(lambda n: n + 1), [409]),
    "null revisions": (revisions(lambda n: None), [409]),
}

TEXTUAL_MISTAKES: dict[str, Callable[[bytes], bytes]] = {
    "duplicate field": lambda raw: b'{"kind":"transfer",' + raw[1:],
    "duplicate data field": lambda raw: raw.replace(b'"amount":5', b'"amount":9,"amount":5'),
    "escaped duplicate": lambda raw: raw.replace(b'"amount":5', b'"\\u0061mount":5,"amount":5'),
    "whole float": lambda raw: raw.replace(b'"amount":5', b'"amount":5.0'),
    "exponent": lambda raw: raw.replace(b'"amount":5', b'"amount":5e0'),
    "not a number": lambda raw: raw.replace(b'"amount":5', b'"amount":NaN'),
    "changed after signing": lambda raw: raw.replace(b'"amount":5', b'"amount":6'),
    "trailing text": lambda raw: raw + b"{}",
    "cut short": lambda raw: raw[:-1],
    "not UTF-8": lambda raw: raw.replace(b"transfer", b"transf\xffr"),
    "deep nesting": lambda raw: b"[" * 10_000 + b"]" * 10_000,
    "empty": lambda raw: b"",
}


@pytest.fixture(scope="module")
def payer(net: LocalNetwork) -> Account:
    return net.funded()


@pytest.fixture(scope="module")
def payee(net: LocalNetwork) -> Account:
    return net.registered()


def changes_nothing(payer: Account, raw: bytes, *statuses: int, code: str | None = None) -> None:
    before = payer.read([payer.id, payer.balance_id])
    with refused(*statuses, code=code):
        payer.transport.exchange(SUBMIT, raw)
    after = payer.read([payer.id, payer.balance_id])
    assert after.objects == before.objects
    assert after.checkpoint["state_root"] == before.checkpoint["state_root"]


@pytest.mark.parametrize("mistake", SIGNED_MISTAKES)
def test_a_signed_mistake_changes_nothing(payer: Account, payee: Account, mistake: str) -> None:
    spoil, statuses = SIGNED_MISTAKES[mistake]
    good = payer.prepare_transfer(payee.id, 5)
    changes_nothing(payer, canonical(payer.signer.signed(spoil(good))), *statuses)
    payer.submit(good)


@pytest.mark.parametrize("mistake", TEXTUAL_MISTAKES)
def test_a_malformed_body_changes_nothing(payer: Account, payee: Account, mistake: str) -> None:
    good = payer.prepare_transfer(payee.id, 5)
    changes_nothing(payer, TEXTUAL_MISTAKES[mistake](canonical(good)), 400)
    payer.submit(good)


def test_dependencies_are_neither_missing_nor_extra(payer: Account, payee: Account) -> None:
    good = payer.prepare_transfer(payee.id, 5)
    needed = good["expected"]
    wrong = [{k: n for k, n in needed.items() if k != left_out} for left_out in needed]
    wrong += [needed | payer.read([FAUCET_ID]).revisions, needed | {digest("absent"): None}]
    for expected in wrong:
        write = payer.signer.signed(good | {"expected": expected})
        changes_nothing(payer, canonical(write), 400, 409)
    payer.submit(good)


def test_a_stale_revision_is_a_conflict(net: LocalNetwork, payer: Account, payee: Account) -> None:
    stale = payer.prepare_transfer(payee.id, 5)
    net.funded().transfer(payee.id, 1)
    changes_nothing(payer, canonical(stale), 409, code="STATE_CONFLICT")
    assert payer.transfer(payee.id, 5)["proposal"]["transaction"]["nonce"] == stale["nonce"]


def test_nobody_spends_anothers_balance(payer: Account, payee: Account) -> None:
    good = payer.prepare_transfer(payee.id, 5)
    changes_nothing(payer, canonical(payee.signer.signed(good)), 400)
    taken = payee.signer.signed(good | {"signer": payee.signer.public})
    changes_nothing(payer, canonical(taken), 403)
    payer.submit(good)


def test_a_key_registers_only_its_own_identity(net: LocalNetwork, payer: Account) -> None:
    owner = net.admitted()
    taken = payer.signer.signed(owner.registration() | {"signer": payer.signer.public})
    changes_nothing(payer, canonical(taken), 400, 403)
    owner.register()


def test_an_oversized_body_changes_nothing(payer: Account, payee: Account) -> None:
    raw = canonical(payer.prepare_transfer(payee.id, 5))
    changes_nothing(payer, raw.ljust(BODY_BYTES + 1), 400, 413)
    payer.transport.exchange(SUBMIT, raw.ljust(BODY_BYTES))


def test_a_read_has_a_smaller_body_than_a_write(payer: Account) -> None:
    raw = canonical(payer.proof_request([payer.id]))
    with refused(400):
        payer.transport.exchange(PROOF, raw.ljust(32 * 1024 + 1))
    payer.transport.exchange(PROOF, raw.ljust(32 * 1024))


def test_a_signature_covers_the_value_and_not_its_spelling(payer: Account, payee: Account) -> None:
    good = payer.prepare_transfer(payee.id, 5)
    raw = json.dumps(dict(reversed(good.items())), indent=1).replace("transfer", "\\u0074ransfer")
    assert payer.transport.exchange(SUBMIT, raw.encode())[1]["proposal"]["transaction"] == good


@pytest.mark.parametrize("escaped", [True, False])
def test_text_outside_ascii_is_signed_in_its_escaped_form(payer: Account, escaped: bool) -> None:
    profile = {"display_name": "", "bio": f"Māori \x7f \u2028 🥝 {escaped}", "avatar": ""}
    good = prepare(payer, "update_profile", **profile)
    plain = json.dumps(unsigned(good), sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    bad = good | {"signature": payer.signer.sign(plain.encode())}
    changes_nothing(payer, json.dumps(bad, ensure_ascii=escaped).encode(), 400)
    payer.transport.exchange(SUBMIT, json.dumps(good, ensure_ascii=escaped).encode())
    assert payer.get(payer.id)["profile"] == profile
