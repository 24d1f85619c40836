"""Ordinary work: grants, intents, awards and settlement, and each way of getting money back."""

import pytest
from ledger import SUBMIT
from marketplace import ANSWER, QUESTION, Market
from testnet import LocalNetwork, outlive, refused, soon, submit_exactly
from wire import digest, transaction_id
from writes import FEES_ID, made, performance_id, prepare, slot_id, write


def test_work_is_granted_asked_awarded_and_paid_once_with_exact_dependencies(
    market: Market,
) -> None:
    owner, requester, supplier = market.owner, market.requester, market.supplier
    fees = owner.get(FEES_ID)["amount"]
    grant = made(submit_exactly(owner, market.granting(), FEES_ID))
    assert (owner.balance(), market.funds(grant)) == (9800, (200, 0))
    operation = made(submit_exactly(requester, market.intending(grant), owner.id))
    assert (market.status(operation), market.funds(grant)) == (("OPEN", 100), (100, 1))
    submit_exactly(requester, market.awarding(operation), supplier.balance_id)
    assert (market.status(operation), market.funds(grant)) == (("RESERVED", 31), (169, 1))
    assert (market.busy(), supplier.get(operation)["input"]) == (1, QUESTION)

    for output in ({"a": 1, "b": 91}, {"a": -7, "b": -13}, {"a": 7, "b": "13"}, {"a": 7}, None):
        with refused(400, code="REJECTED_BY_RULE"):
            market.settle(operation, output)
    settlement = prepare(supplier, "settle", operation_id=operation, output=ANSWER)
    proposal = submit_exactly(supplier, settlement, owner.id, owner.balance_id)["proposal"]
    assert supplier.submit(settlement)["proposal"] == proposal
    with refused(400, 409):
        market.settle(operation)

    for party in (owner, requester, supplier):
        assert party.receipt(transaction_id(settlement))["proposal"] == proposal
        found = party.get(operation)
        assert (found["status"], found["winner"], found["output"]) == (
            "SETTLED",
            supplier.id,
            ANSWER,
        )
    assert (market.busy(), market.funds(grant), supplier.balance()) == (0, (169, 0), 30)
    assert owner.get(FEES_ID)["amount"] == fees + 1
    submit_exactly(owner, prepare(owner, "close", grant_id=grant), requester.id)
    assert (owner.balance(), market.funds(grant)) == (9969, (0, 0))


def test_a_supplier_reads_only_its_own_award_and_never_the_grant(market: Market) -> None:
    supplier = market.supplier
    granted = market.owner.submit(market.granting())
    grant = made(granted)
    asked = market.requester.submit(market.intending(grant))
    operation = made(asked)
    with refused(403):
        supplier.get(operation)
    awarded = market.requester.submit(market.awarding(operation))
    with refused(403):
        supplier.get(grant)
    assert supplier.read([operation], [grant]).revisions == {operation: 2, grant: 3}
    txids = [transaction_id(c["proposal"]["transaction"]) for c in (granted, asked, awarded)]
    for txid in txids:
        assert market.owner.receipt(txid)["proposal"] == market.requester.receipt(txid)["proposal"]
    for txid in txids[:2]:
        with refused(404):
            supplier.receipt(txid)
    supplier.receipt(txids[2])


def test_a_grant_keeps_to_its_limits(market: Market) -> None:
    for terms, *statuses in (
        ({"per_task": 0}, 400),
        ({"per_task": 201}, 400),
        ({"total": 10_001}, 409),
        ({"expires": soon(0)}, 400, 409),
        ({"expires": soon(86_460)}, 400),
        ({"agent": digest("nobody")}, 400, 404),
        ({"contract": digest("nothing")}, 400, 404),
        ({"contract": market.supplier.id}, 400, 404),
    ):
        with refused(*statuses):
            market.grant(**terms)
    market.grant(total=10_000, per_task=10_000, expires=soon(86_400))
    assert market.owner.balance() == 0


def test_an_intent_keeps_to_its_grant_and_its_contract(market: Market, note: str) -> None:
    grant, end = market.grant(total=150), soon(200)
    for terms, *statuses in (
        ({"max_total": 0}, 400),
        ({"max_total": 101}, 400, 403),
        ({"deadline": soon(0)}, 400, 409),
        ({"deadline": soon(660)}, 400),
        ({"contract": note}, 400, 403),
        ({"input": {"n": 3}}, 400),
        ({"input": {"n": True}}, 400),
        ({"max_attempt_total": 0}, 400),
    ):
        with refused(*statuses):
            market.intent(grant, **terms)
    market.intent(grant, deadline=soon(600), input={"n": 4})
    with refused(409, code="INSUFFICIENT_FUNDS"):
        market.intent(grant, max_total=51)
    market.intent(grant, max_total=50)
    brief = market.grant(expires=end)
    with refused(400, 409):
        market.intent(brief, deadline=end + 1)
    market.intent(brief, deadline=end)


def test_a_grant_has_16_active_operations(market: Market) -> None:
    grant = market.grant()
    operations = [market.intent(grant, max_total=1) for _ in range(16)]
    with refused(429, code="LIMIT_REACHED"):
        market.owner.transport.post(SUBMIT, market.intending(grant, max_total=1))
    write(market.requester, "cancel", operation_id=operations[0])
    market.intent(grant, max_total=1)


def test_each_step_is_for_its_own_party(market: Market) -> None:
    owner, requester, supplier = market.owner, market.requester, market.supplier
    usurped = Market(market.contract, owner, owner, supplier)
    grant = market.grant()
    with refused(403):
        usurped.intent(grant)
    operation = market.intent(grant)
    with refused(403):
        usurped.award(operation)
    with refused(403):
        write(supplier, "cancel", owner, operation_id=operation)
    market.award(operation)
    with refused(403):
        write(requester, "settle", operation_id=operation, output=ANSWER)
    market.settle(operation)
    with refused(403):
        write(requester, "close", grant_id=grant)
    write(owner, "close", grant_id=grant)


def test_an_award_fits_the_reservation_and_the_suppliers_capacity(market: Market) -> None:
    grant = market.grant()
    first, second = market.intent(grant), market.intent(grant)
    for terms in ({"price": 100}, {"attempt_fee": 1}):
        with refused(400, 409):
            market.award(first, **terms)
    market.award(first, price=99, capacity=1)
    with refused(400, 409):
        market.award(first)
    with refused(429, code="LIMIT_REACHED"):
        market.owner.transport.post(SUBMIT, market.awarding(second, capacity=1))
    market.award(second, capacity=2)
    assert (market.busy(), market.funds(grant)) == (2, (69, 2))


@pytest.mark.parametrize("party", ["owner", "requester"])
def test_only_open_work_is_cancelled_and_all_of_it_returns(market: Market, party: str) -> None:
    who, grant = getattr(market, party), market.grant()
    unawarded, awarded = market.intent(grant), market.award(market.intent(grant))
    submit_exactly(who, prepare(who, "cancel", operation_id=unawarded), market.owner.balance_id)
    for operation in (unawarded, awarded):
        with refused(409):
            write(who, "cancel", operation_id=operation)
    with refused(400, 409):
        market.award(unawarded)
    assert (market.status(unawarded), market.funds(grant)) == (("CANCELLED", 0), (169, 1))


def test_closing_stops_new_work_but_revokes_no_award(market: Market) -> None:
    owner, requester, grant = market.owner, market.requester, market.grant(total=300)
    unawarded, awarded = market.intent(grant), market.award(market.intent(grant))
    write(owner, "close", grant_id=grant)
    assert (owner.balance(), owner.get(grant)["closed"]) == (10_000 - 131, True)
    with refused(400, 403, 409):
        market.intent(grant, max_total=1)
    with refused(400, 403, 409):
        market.award(unawarded)
    submit_exactly(requester, prepare(requester, "cancel", operation_id=unawarded))
    market.settle(awarded)
    assert (owner.balance(), market.supplier.balance(), market.funds(grant)) == (9969, 30, (0, 0))


def test_nothing_is_refunded_before_its_deadline(market: Market) -> None:
    grant = market.grant()
    unawarded, awarded = market.intent(grant), market.award(market.intent(grant))
    for operation in (unawarded, awarded):
        with refused(400, 409):
            write(market.owner, "refund", operation_id=operation)
    market.settle(awarded)


@pytest.mark.parametrize("grant_is", ["open", "closed", "expired"])
def test_from_its_deadline_work_is_only_refunded_and_by_anyone(
    net: LocalNetwork, market: Market, grant_is: str
) -> None:
    owner, supplier, stranger = market.owner, market.supplier, net.registered()
    write(supplier, "publish_supplier", contract=market.contract)

    def arrange(end: int) -> tuple[str, ...]:
        grant = market.grant(total=300, expires=end if grant_is == "expired" else soon(3600))
        operations = [market.intent(grant, deadline=end) for _ in range(3)]
        market.award(operations[0])
        return grant, *operations

    grant, awarded, unawarded, cancelled = outlive(arrange)
    with refused(409, code="EXPIRED"):
        market.settle(awarded)
    with refused(409, code="EXPIRED"):
        market.award(unawarded)
    if grant_is == "closed":
        write(owner, "close", grant_id=grant)
    balance, available = owner.balance(), market.funds(grant)[0]
    spare = [owner.id, owner.balance_id] if grant_is == "open" else []
    records = [of(supplier.id, market.contract) for of in (slot_id, performance_id)]
    for operation, more in ((awarded, [FEES_ID]), (unawarded, records)):
        refund = prepare(stranger, "refund", owner, operation_id=operation)
        submit_exactly(stranger, refund, *spare, *more)
        with refused(400, 409):
            write(stranger, "refund", owner, operation_id=operation)
        assert market.status(operation) == ("REFUNDED", 0)
    submit_exactly(market.requester, prepare(market.requester, "cancel", operation_id=cancelled))
    returned = (market.funds(grant)[0] - available, owner.balance() - balance)
    assert returned == ((231, 0) if grant_is == "open" else (0, 231))
    assert (market.busy(), market.record()) == (0, {"awarded": 1, "timed_out": 1})


def test_performance_counts_only_others_work_awarded_after_the_supplier_published(
    market: Market,
) -> None:
    owner, supplier, contract = market.owner, market.supplier, market.contract
    grant = market.grant(total=400)
    early = market.award(market.intent(grant))
    publishing = prepare(supplier, "publish_supplier", contract=contract)
    submit_exactly(supplier, publishing, slot_id(supplier.id, contract), supplier.balance_id)
    market.settle(early)
    assert (market.record(), supplier.balance()) == ({}, 30)
    market.settle(market.award(market.intent(grant)))
    write(supplier, "publish_supplier", contract=contract)
    assert market.record() == {"awarded": 1, "settled": 1}
    for insider in (owner, market.requester):
        write(insider, "publish_supplier", contract=contract)
        own = Market(contract, owner, market.requester, insider)
        own.settle(own.award(own.intent(grant)))
        assert own.record() == {}


def test_a_supplier_publishes_only_for_a_contract(market: Market) -> None:
    for contract in (digest("nothing"), market.owner.id):
        with refused(400, 404):
            write(market.supplier, "publish_supplier", contract=contract)
    write(market.supplier, "publish_supplier", contract=market.contract)
