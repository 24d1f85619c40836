"""The committee changing and failing, each time on a network of its own."""

import os
import signal
from collections.abc import Iterator
from pathlib import Path

import pytest
from committee import check_certificate, committee_after
from ledger import SUBMIT
from testnet import LocalNetwork, refused, running
from wire import Invalid, canonical, transaction_id


@pytest.fixture
def net() -> Iterator[LocalNetwork]:
    with running() as network:
        yield network


def test_a_handover_is_verified_from_the_genesis_and_keeps_old_evidence_good(
    net: LocalNetwork,
) -> None:
    ana, ben = net.messenger(), net.messenger()
    account, network = ana.account, ana.account.network
    old = transaction_id(account.claim()["proposal"]["transaction"])
    ana.send(ben.id, "before")

    fifth = net.operate("key", "--number", "5")
    Path(fifth["folder"], "genesis.json").write_bytes(canonical(account.custody.load("genesis")))
    newcomer, terms = fifth["public_key"], str(net.folder / "terms")
    net.operate("handover", "draft", network.founders[3], newcomer, terms)
    for number in "1235":
        net.operate("handover", "sign", terms, "--number", number)
    net.operate("handover", "submit", terms)

    certificate = account.transfer(ben.id, 3)
    membership, height = certificate["membership"], certificate["proposal"]["height"]
    assert committee_after(membership, network, height) == [*network.founders[:3], newcomer]
    assert ben.account.balance() == 3
    assert account.receipt(old)["membership"] == []
    ana.send(ben.id, "after")
    assert [item.text for item in ben.items()] == ["before", "after"]
    txid = transaction_id(certificate["proposal"]["transaction"])
    with pytest.raises(Invalid, match="out of order"):
        check_certificate(certificate | {"membership": membership * 2}, network, txid)


def test_without_a_quorum_the_outcome_is_unknown_and_a_resend_pays_once(net: LocalNetwork) -> None:
    payer, payee = net.funded(), net.registered()
    transfer = payer.prepare_transfer(payee.id, 5)
    paused = [net.pids["validator-3"], net.pids["validator-4"]]
    try:
        for pid in paused:
            os.kill(pid, signal.SIGSTOP)
        with refused(503):
            net.transport.post(SUBMIT, transfer)
    finally:
        for pid in paused:
            os.kill(pid, signal.SIGCONT)
    payer.submit(transfer)
    assert (payer.balance(), payee.balance()) == (9995, 5)
