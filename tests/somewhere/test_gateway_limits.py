"""What one party can make the gateway hold: each takes its last, and refuses the next."""

from contextlib import ExitStack

import pytest
from admission import Applicant
from applications import publish
from assembly import permissive
from ledger import Account
from links import manage
from messaging import Messenger
from quotes import announce, quote
from testnet import refused, running
from transport import Refused
from wire import canonical


def test_a_supplier_has_128_quotes(payer: Account) -> None:
    contract = publish(payer, permissive())
    for price in range(1, 129):
        announce(payer, quote(payer, contract, price=price))
    with refused(429):
        announce(payer, quote(payer, contract, price=129))


def test_an_owner_has_64_invitations(payer: Account) -> None:
    for _ in range(64):
        manage(payer, "invite")
    with refused(429):
        manage(payer, "invite")


def test_a_signed_message_is_judged_by_its_size_only_past_16_kib(ana: Messenger) -> None:
    def cause(length: int) -> str:
        spare = length - len(canonical(ana.message("keys", {"peer": ana.id, "more": ""})))
        with pytest.raises(Refused) as refusal:
            ana.call(ana.message("keys", {"peer": ana.id, "more": "x" * spare}))
        return str(refusal.value)

    assert ["over 16 KiB" in cause(16_384 + more) for more in (0, 1)] == [False, True]


def test_1000_wait_for_the_operator_and_64_of_them_on_a_stream() -> None:
    with running() as net, ExitStack() as streams:

        def listen(applicant: Applicant) -> None:
            envelope = canonical(applicant.envelope())
            streams.enter_context(net.transport.open("/events", envelope, "text/event-stream"))

        *waiting, late = (net.stranger() for _ in range(1001))
        assert {applicant.apply() for applicant in waiting} == {"pending"}
        with refused(429):
            late.apply()
        for applicant in waiting[:64]:
            listen(applicant)
        with refused(429):
            listen(waiting[64])
        net.operate("reject", waiting[-1].signer.public)
        assert late.apply() == "pending"
