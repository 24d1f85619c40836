"""Races, subcontracts and batches."""

import pytest
from ledger import SUBMIT, Account
from marketplace import ANSWER, Market
from testnet import LocalNetwork, outlive, refused, soon, submit_exactly
from wire import Json, transaction_id
from writes import FEES_ID, made, prepare, write


def step(kind: str, **data: object) -> Json:
    return {"kind": kind, "data": data}


@pytest.fixture
def rival(net: LocalNetwork, market: Market) -> Account:
    rival = net.registered()
    for supplier in (market.supplier, rival):
        write(supplier, "publish_supplier", contract=market.contract)
    return rival


@pytest.mark.parametrize("closed", [False, True])
def test_a_race_pays_each_attempt_and_one_winner(
    market: Market, rival: Account, closed: bool
) -> None:
    owner, requester, winner = market.owner, market.requester, market.supplier
    grant = market.grant()
    race = made(submit_exactly(requester, market.intending(grant, "race_intent")))
    submit_exactly(requester, market.racing(race, (rival, 50, 5), (winner, 30, 3)), FEES_ID)
    assert (market.status(race), market.funds(grant)) == (("RESERVED", 51), (141, 1))
    assert (winner.balance(), rival.balance(), market.busy(rival)) == (3, 5, 1)
    if closed:
        write(owner, "close", grant_id=grant)
    with refused(400, code="REJECTED_BY_RULE"):
        write(rival, "settle", operation_id=race, output={"a": 2, "b": 45})
    late = prepare(rival, "settle", operation_id=race, output=ANSWER)
    settlement = prepare(winner, "settle", operation_id=race, output=ANSWER)
    submit_exactly(winner, settlement, rival.balance_id)
    with refused(409):
        rival.submit(late)
    with refused(400, 409):
        write(rival, "settle", operation_id=race, output=ANSWER)
    assert (winner.balance(), rival.balance(), rival.get(race)["winner"]) == (33, 5, winner.id)
    assert (owner.balance(), market.funds(grant)[0]) == ((9961, 0) if closed else (9800, 161))
    assert (market.busy(), market.record()) == (0, {"awarded": 1, "settled": 1})
    assert (market.busy(rival), market.record(rival)) == (0, {"awarded": 1, "lost": 1})


def test_a_race_has_up_to_four_distinct_suppliers_within_its_liability(
    net: LocalNetwork, market: Market
) -> None:
    grant, suppliers = market.grant(), [net.registered() for _ in range(5)]
    for most in (-1, 101):
        with refused(400):
            market.intent(grant, "race_intent", max_attempt_total=most)
    race = market.intent(grant, "race_intent")
    good = [(supplier, 91, 2) for supplier in suppliers[:4]]
    for bids in (
        [],
        [*good, (suppliers[4], 1, 0)],
        [good[0], good[0]],
        [(suppliers[0], 1, 9)],
        [*good[:3], (suppliers[3], 92, 2)],
    ):
        with refused(400, 409):
            market.requester.submit(market.racing(race, *bids))
    market.requester.submit(market.racing(race, *good))
    assert (market.status(race), market.funds(grant)) == (("RESERVED", 92), (100, 1))
    with refused(403):
        write(market.owner, "settle", operation_id=race, output=ANSWER)
    write(suppliers[3], "settle", operation_id=race, output=ANSWER)


def test_an_award_is_of_its_intents_kind_and_an_open_race_cancels_like_any_work(
    market: Market,
) -> None:
    requester, grant = market.requester, market.grant()
    race, ordinary = market.intent(grant, "race_intent"), market.intent(grant)
    with refused(400, 409):
        requester.submit(market.racing(ordinary, (market.supplier, 30, 0)))
    with refused(400, 409):
        market.award(race)
    market.award(ordinary)
    cancel = prepare(requester, "cancel", operation_id=race)
    submit_exactly(requester, cancel, market.owner.id, market.owner.balance_id)
    assert market.funds(grant) == (169, 1)


def test_an_owner_that_wins_its_own_race_makes_no_credits(market: Market, rival: Account) -> None:
    owner, grant = market.owner, market.grant()
    race = market.intent(grant, "race_intent")
    submit_exactly(market.requester, market.racing(race, (owner, 30, 3), (rival, 50, 5)))
    close, win = step("close", grant_id=grant), step("settle", operation_id=race, output=ANSWER)
    with refused(400, 409):
        write(owner, "batch", instructions=[close, win, win])
    submit_exactly(owner, prepare(owner, "batch", instructions=[close, win]))
    assert (owner.balance(), rival.balance(), market.funds(grant)) == (10_000 - 5 - 1, 5, (0, 0))


def test_a_refunded_race_leaves_its_attempts_paid(market: Market, rival: Account) -> None:
    def arrange(end: int) -> tuple[str, ...]:
        grant = market.grant()
        races = [market.intent(grant, "race_intent", deadline=end) for _ in range(2)]
        market.requester.submit(market.racing(races[0], (rival, 50, 5), (market.supplier, 30, 3)))
        return grant, *races

    grant, awarded, unawarded = outlive(arrange)
    for who, race in ((rival, awarded), (market.requester, unawarded)):
        submit_exactly(who, prepare(who, "refund", operation_id=race), who.balance_id)
    assert (market.funds(grant), rival.balance(), market.busy(rival)) == ((192, 0), 5, 0)
    assert market.record() == market.record(rival) == {"awarded": 1, "timed_out": 1}


def test_a_subcontract_has_its_own_funds_and_does_not_settle_its_parent(
    market: Market, payee: Account
) -> None:
    end, grant = soon(200), market.grant()
    parent = market.intent(grant, deadline=end)
    below = Market(market.contract, market.owner, market.supplier, payee)
    funds, terms = below.grant(), {"parent_operation": parent, "deadline": end}
    with refused(400, 403, 409):
        below.intent(funds, "subcontract", **terms)
    market.award(parent)
    for party in (below, market):
        with refused(403):
            party.intent(market.grant(), "subcontract", **terms)
    with refused(400, 409):
        below.intent(funds, "subcontract", **terms | {"deadline": end + 1})
    asking = below.intending(funds, "subcontract", **terms)
    child = made(submit_exactly(below.requester, asking, grant))
    below.settle(below.award(child))
    assert [payee.get(child)[name] for name in ("parent_operation", "depth")] == [parent, 1]
    assert (market.status(parent), market.funds(grant)) == (("RESERVED", 31), (169, 1))
    market.settle(parent)
    with refused(400, 409):
        below.intent(funds, "subcontract", **terms)


def test_subcontracts_go_four_deep_each_on_a_grant_of_its_own(payer: Account, factors: str) -> None:
    market, end = Market(factors, payer, payer, payer), soon(200)
    parent = market.award(market.intent(market.grant(), deadline=end))
    used = payer.get(parent)["grant_id"]
    with refused(400, 403):
        market.intent(used, "subcontract", parent_operation=parent, deadline=end)
    for _ in range(4):
        child = market.intent(market.grant(), "subcontract", parent_operation=parent, deadline=end)
        parent = market.award(child)
    grant = market.grant()
    asking = market.intending(grant, "subcontract", parent_operation=parent, deadline=end)
    with refused(400, 429):
        payer.transport.post(SUBMIT, asking)


def test_a_batch_commits_whole_or_not_at_all_and_raises_each_revision_once(
    market: Market, payee: Account
) -> None:
    supplier, grant = market.supplier, market.grant()
    operations = [market.award(market.intent(grant)) for _ in range(2)]
    earn = [step("settle", operation_id=operation, output=ANSWER) for operation in operations]
    good = prepare(
        supplier, "batch", instructions=[*earn, step("transfer", to=payee.id, amount=60)]
    )
    with refused(409, code="INSUFFICIENT_FUNDS"):
        write(supplier, "batch", instructions=[*earn, step("transfer", to=payee.id, amount=61)])
    before = good["expected"]
    assert supplier.read([], list(before)).revisions == before
    submit_exactly(supplier, good)
    after = supplier.read([], list(before)).revisions
    rises = {key: after[key] - before[key] for key in before if before[key]}
    assert rises == dict.fromkeys(rises, 1) | {market.contract: 0, payee.id: 0}
    assert (payee.balance(), supplier.get(supplier.id)["sequence"]) == (60, 2)


@pytest.mark.parametrize("order", [1, -1], ids=["close first", "cancel first"])
def test_a_batchs_dependencies_follow_from_its_order(market: Market, order: int) -> None:
    owner, grant = market.owner, market.grant()
    steps = [step("close", grant_id=grant), step("cancel", operation_id=market.intent(grant))]
    submit_exactly(owner, prepare(owner, "batch", instructions=steps[::order]))
    assert (owner.balance(), market.funds(grant)) == (10_000, (0, 0))


def test_a_batch_holds_one_to_eight_plain_instructions(
    payer: Account, payee: Account, factors: str
) -> None:
    pay = step("transfer", to=payee.id, amount=1)
    nested, other = step("batch", instructions=[pay]), step("publish_supplier", contract=factors)
    for steps in ([], [pay] * 9, [nested], [pay, other], [pay | {"more": 1}]):
        with refused(400, code="INVALID_REQUEST"):
            write(payer, "batch", instructions=steps)
    write(payer, "batch", instructions=[pay] * 8)
    assert payee.balance() == 8


def test_a_batch_is_read_only_by_those_who_may_read_all_of_it(market: Market) -> None:
    owner, requester, supplier = market.owner, market.requester, market.supplier
    close = step("close", grant_id=market.grant())
    for payee, readers in ((supplier, [owner]), (requester, [owner, requester])):
        steps = [step("transfer", to=payee.id, amount=1), close]
        txid = transaction_id(write(owner, "batch", instructions=steps)["proposal"]["transaction"])
        for party in (owner, requester, supplier):
            if party in readers:
                party.receipt(txid)
            else:
                with refused(404):
                    party.receipt(txid)
        close = step("close", grant_id=market.grant())
