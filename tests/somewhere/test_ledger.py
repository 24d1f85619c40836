"""Credits: registering, claiming, paying, retrying, and who may read what."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from ledger import PROOF, RECEIPT, SUBMIT, Account
from testnet import LocalNetwork, refused
from transport import Refused, Transport
from wire import FAUCET_ID, Invalid, Json, balance_id, canonical, digest, transaction_id


class InterruptedWrite(Exception):
    """Stands for the end of the payer's process."""


class Lossy(Transport):
    """Delivers every write, but loses the first few replies."""

    def __init__(self, origin: str, losses: int, failure: type[Exception]) -> None:
        super().__init__(origin)
        self.losses, self.failure = losses, failure
        self.writes: list[bytes] = []

    def post(self, path: str, body: Json) -> Json:
        reply = super().post(path, body)
        if path == SUBMIT:
            self.writes.append(canonical(body))
            if len(self.writes) <= self.losses:
                raise self.failure
        return reply


def test_registration_makes_an_identity_with_nothing_in_its_balance(payee: Account) -> None:
    identity = payee.read([payee.id]).objects[payee.id]
    assert (identity["key"], identity["sequence"]) == (payee.signer.public, 1)
    assert "test_funds_claimed" not in identity
    assert payee.balance() == 0


def test_registering_again_returns_the_first_receipt(net: LocalNetwork) -> None:
    account = net.admitted()
    assert account.register()["proposal"] == account.register()["proposal"]


def test_an_identity_can_claim_only_once(payee: Account) -> None:
    claim = payee.prepare_claim()
    first = payee.submit(claim)
    assert payee.read([payee.id]).objects[payee.id]["test_funds_claimed"] is True
    with refused(400, 403, 409):
        payee.claim()
    assert payee.submit(claim)["proposal"] == first["proposal"]
    assert payee.balance() == 10_000


def test_a_transfer_moves_its_amount_and_only_the_revisions_it_touches(
    payer: Account, payee: Account
) -> None:
    keys = [payer.id, payer.balance_id, payee.id, payee.balance_id]
    before = payer.read([], keys).revisions
    payer.transfer(payee.id, 250)
    after = payer.read([], keys).revisions
    assert (payer.balance(), payee.balance()) == (9750, 250)
    assert [after[key] - before[key] for key in keys] == [1, 1, 0, 1]


@pytest.mark.parametrize("amount", [0, -1, 10_001, 2**64 + 1])
def test_an_amount_is_positive_and_within_the_balance(
    payer: Account, payee: Account, amount: int
) -> None:
    with refused(400, 409):
        payer.transfer(payee.id, amount)
    payer.transfer(payee.id, 10_000)
    assert (payer.balance(), payee.balance()) == (0, 10_000)


def test_paying_oneself_makes_no_credits(payer: Account) -> None:
    payer.transfer(payer.id, 7)
    assert payer.balance() == 10_000


def test_a_recipient_must_be_registered(net: LocalNetwork, payer: Account) -> None:
    newcomer = net.admitted()
    with refused(400, 404, 409):
        payer.transfer(newcomer.id, 1)
    newcomer.register()
    payer.transfer(newcomer.id, 1)
    assert (payer.balance(), newcomer.balance()) == (9999, 1)


def test_a_resend_after_a_lost_reply_pays_once(payer: Account, payee: Account) -> None:
    payer.transport = lossy = Lossy(payer.transport.origin, 1, ConnectionResetError)
    payer.transfer(payee.id, 5)
    assert lossy.writes == [lossy.writes[0]] * 2
    assert (payer.balance(), payee.balance()) == (9995, 5)


def test_a_payer_that_stopped_before_the_reply_resumes_and_pays_once(
    payer: Account, payee: Account
) -> None:
    payer.transport = Lossy(payer.transport.origin, 1, InterruptedWrite)
    with pytest.raises(InterruptedWrite):
        payer.transfer(payee.id, 5)
    with pytest.raises(Invalid, match="unresolved"):
        payer.submit(payer.prepare_transfer(payee.id, 5))
    payer.transfer(payee.id, 5)
    assert (payer.balance(), payee.balance()) == (9995, 5)


def test_simultaneous_resends_share_one_receipt(payer: Account, payee: Account) -> None:
    transfer = payer.prepare_transfer(payee.id, 5)
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda _: payer.transport.insist(SUBMIT, transfer), range(4)))
    assert len({digest(reply["proposal"]) for reply in replies}) == 1
    assert payee.balance() == 5


def test_of_two_simultaneous_spends_of_one_balance_one_commits(
    net: LocalNetwork, payer: Account
) -> None:
    payees = [net.registered(), net.registered()]
    transfers = [payer.prepare_transfer(payee.id, 10_000) for payee in payees]
    with ThreadPoolExecutor(2) as pool:
        tries = [pool.submit(net.transport.insist, SUBMIT, transfer) for transfer in transfers]
    failures = [attempt.exception() for attempt in tries]
    assert [failure.status for failure in failures if isinstance(failure, Refused)] == [409]
    assert sorted(payee.balance() for payee in payees) == [0, 10_000]


def test_an_old_write_still_returns_its_receipt_after_later_ones(
    payer: Account, payee: Account
) -> None:
    first = payer.transfer(payee.id, 1)["proposal"]
    second = payer.transfer(payee.id, 2)["proposal"]
    assert second["height"] == first["height"] + 1
    assert payer.submit(first["transaction"])["proposal"] == first
    assert payee.balance() == 3


def test_only_the_two_parties_read_a_receipt(
    net: LocalNetwork, payer: Account, payee: Account
) -> None:
    proposal = payer.transfer(payee.id, 9)["proposal"]
    txid = transaction_id(proposal["transaction"])
    with refused(403, 404):
        net.registered().receipt(txid)
    assert payer.receipt(txid)["proposal"] == payee.receipt(txid)["proposal"] == proposal


def test_a_receipt_is_not_found_until_its_write_commits(payee: Account) -> None:
    claim = payee.prepare_claim()
    with refused(404):
        payee.receipt(transaction_id(claim))
    payee.submit(claim)
    payee.receipt(transaction_id(claim))


def test_of_anothers_balance_one_reads_only_the_revision(payer: Account, payee: Account) -> None:
    with refused(403):
        payee.read([payee.id, payer.balance_id])
    revision = payer.read([payer.balance_id]).objects[payer.balance_id]["revision"]
    assert payee.read([payee.id], [payer.balance_id]).revisions[payer.balance_id] == revision


def test_nobody_reads_by_naming_another_as_the_actor(payer: Account, payee: Account) -> None:
    transfer = payer.transfer(payee.id, 1)["proposal"]["transaction"]
    for path, request in (
        (PROOF, payer.proof_request([payer.balance_id])),
        (RECEIPT, payer.envelope("read", {"txid": transaction_id(transfer)}, None, {})),
    ):
        with refused(403):
            payee.transport.post(
                path, payee.signer.signed(request | {"signer": payee.signer.public})
            )
        payer.transport.post(path, request)


def test_absence_is_proved(payee: Account) -> None:
    nobody = digest("nobody")
    snapshot = payee.read([nobody, FAUCET_ID], [balance_id(nobody)])
    assert snapshot.objects[nobody] is snapshot.revisions[balance_id(nobody)] is None
    assert snapshot.objects[FAUCET_ID] is not None


def test_a_read_names_at_most_32_identifiers_in_all(payee: Account) -> None:
    keys = [digest(number) for number in range(33)]
    with refused(400):
        payee.read(keys[:16], keys[16:])
    assert len(payee.read(keys[:16], keys[17:]).revisions) == 32


def test_a_read_names_each_identifier_once(payee: Account) -> None:
    with refused(400):
        payee.transport.post(PROOF, payee.proof_request([payee.id, payee.id]))
    payee.transport.post(PROOF, payee.proof_request([payee.id]))


def read_with(account: Account, **changes: object) -> Json:
    data = account.proof_request([account.id])["data"] | changes
    return account.transport.post(PROOF, account.envelope("proof", data, None, {}))


@pytest.mark.parametrize("offset", [-600, 600])
def test_a_read_must_be_of_the_present(payee: Account, offset: int) -> None:
    with refused(400):
        read_with(payee, at=int(time.time()) + offset)
    read_with(payee)


def test_validators_do_not_answer_from_behind_the_reader_or_from_a_fork(payee: Account) -> None:
    height = payee.read([payee.id]).checkpoint["height"]
    with refused(409, 503):
        read_with(payee, min_height=height + 1000)
    with refused(400, 409, 503):
        read_with(payee, min_head="0" * 64)
    assert read_with(payee)["checkpoint"]["height"] == height
