"""Quotes and the directories: what the gateway takes, what an award takes, and paging."""

import pytest
from applications import publish
from assembly import permissive
from ledger import Account
from marketplace import COUNTS, Market
from quotes import QUOTES, announce, check_quote, listed, quote
from testnet import LocalNetwork, outlive, refused, soon
from wire import Invalid, Json, digest
from writes import rotate, slot_id, write


@pytest.fixture
def market(net: LocalNetwork, payer: Account) -> Market:
    return Market(publish(payer, permissive()), payer, payer, net.registered())


def award(market: Market, operation: str, terms: Json) -> None:
    write(
        market.requester, "award", operation_id=operation, supplier=market.supplier.id, quote=terms
    )


def test_a_listed_quote_costs_nothing_and_outlasts_repricing(market: Market) -> None:
    buyer, supplier, contract = market.owner, market.supplier, market.contract
    first, second = quote(supplier, contract), quote(supplier, contract, price=60)
    second = supplier.signer.signed(second | {"issued_at": first["issued_at"] + 1000})
    height = buyer.read([buyer.id]).checkpoint["height"]
    for terms in (first, first, second):
        announce(supplier, terms)
    assert second in listed(buyer, contract)
    assert buyer.transport.get(f"{QUOTES}?contract={contract}")["certified"] is False
    slot = buyer.read([slot_id(supplier.id, contract)])
    assert (slot.checkpoint["height"], list(slot.objects.values())) == (height, [None])
    operation = market.intent(market.grant())
    award(market, operation, first)
    assert market.status(operation) == ("RESERVED", 31)


def test_the_directory_an_award_and_a_buyer_all_refuse_a_bad_quote(market: Market) -> None:
    buyer, supplier, contract = market.owner, market.supplier, market.contract
    operation = market.intent(market.grant())
    good = quote(supplier, contract, price=1, capacity=16, estimated_latency_ms=600_000)
    mistakes = [
        {"price": 0},
        {"price": True},
        {"capacity": 0},
        {"capacity": 17},
        {"estimated_latency_ms": 0},
        {"estimated_latency_ms": 600_001},
        {"attempt_fee": -1},
        {"expires": good["expires"] + 1},
        {"expires": soon(0)},
        {"issued_at": soon(60) * 1000},
        {"network": digest("elsewhere")},
        {"contract": digest("nothing")},
        {"version": "a2a.quotes/2"},
        {"supplier": buyer.id},
        {"more": 1},
    ]
    forged = [good | {"price": 2}, buyer.signer.signed(good | {"signer": buyer.signer.public})]
    for bad in forged + [supplier.signer.signed(good | mistake) for mistake in mistakes]:
        with pytest.raises(Invalid):
            check_quote(buyer, bad, contract)
        with refused(400, 403, 404, 409):
            announce(supplier, bad)
        with refused(400, 403, 409):
            award(market, operation, bad)
    assert listed(buyer, contract) == []
    announce(supplier, good)
    award(market, operation, check_quote(buyer, good, contract))


def test_an_award_takes_only_the_named_suppliers_quote_for_its_own_contract(
    market: Market, factors: str
) -> None:
    operation = market.intent(market.grant())
    for terms in (quote(market.supplier, factors), quote(market.owner, market.contract)):
        with refused(400, 403):
            award(market, operation, terms)
    market.award(operation)


def test_an_expired_quote_is_neither_listed_nor_awarded(market: Market) -> None:
    def arrange(end: int) -> Json:
        terms = quote(market.supplier, market.contract, expires=end)
        announce(market.supplier, terms)
        return terms

    operation, expired = market.intent(market.grant()), outlive(arrange)
    assert listed(market.owner, market.contract) == []
    with refused(409, code="EXPIRED"):
        award(market, operation, expired)
    market.award(operation)


def test_a_quote_falls_with_its_signers_key(net: LocalNetwork, market: Market) -> None:
    operation, old = market.intent(market.grant()), quote(market.supplier, market.contract)
    market.supplier = rotate(market.supplier, net.admitted().signer)
    with refused(403):
        award(market, operation, old)
    with refused(403):
        announce(market.supplier, old)
    market.award(operation)


def test_quotes_and_suppliers_come_32_at_a_time_and_miss_none(
    net: LocalNetwork, market: Market
) -> None:
    contract, crowd = market.contract, [net.registered() for _ in range(33)]
    for supplier in crowd:
        write(supplier, "publish_supplier", contract=contract)
        announce(supplier, quote(supplier, contract))
    everyone = sorted(supplier.id for supplier in crowd)
    for path, field, query, sizes in (
        (QUOTES, "quotes", {}, [32, 1]),
        (QUOTES, "quotes", {"limit": 64}, [33]),
        (QUOTES, "quotes", {"limit": 20}, [20, 13]),
        ("/v1/ledger/suppliers", "suppliers", {}, [32, 1]),
    ):
        pages = list(net.transport.pages(path, field, contract=contract, **query))
        assert [len(page) for page in pages] == sizes
        assert sorted(entry["supplier"] for page in pages for entry in page) == everyone
    [last] = pages[-1]
    assert [last[name] for name in ("contract", *COUNTS)] == [contract, 0, 0, 0, 0]
    for query in (f"contract={contract}&limit=0", f"contract={contract}&limit=65", "limit=1"):
        with refused(400):
            net.transport.get(f"{QUOTES}?{query}")
