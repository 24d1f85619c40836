"""Quotes: signing standing terms, and checking those that the directory lists."""

import time

from authority import check_authority
from ledger import Account
from wire import Json, digest, exactly, integer, mapping, require, same, unsigned
from writes import slot_id

QUOTES = "/v1/quotes"
VERSION = "a2a.quotes/1"
FIELDS = (
    "version network supplier signer issued_at contract price capacity expires"
    " estimated_latency_ms attempt_fee signature"
)


def quote(supplier: Account, contract: str, /, **changes: object) -> Json:
    now = time.time_ns() // 10**6
    terms: Json = {"version": VERSION, "network": supplier.network.id, "contract": contract}
    terms.update(supplier=supplier.id, signer=supplier.signer.public, issued_at=now)
    terms.update(price=30, attempt_fee=0, capacity=16, estimated_latency_ms=1000)
    return supplier.signer.signed(terms | {"expires": now // 1000 + 300} | changes)


def announce(account: Account, signed: Json) -> None:
    wanted = {"quote": digest(unsigned(signed)), "certified": False}
    require(same(account.transport.post(QUOTES, signed), wanted), "another quote was taken")


def check_quote(buyer: Account, value: object, contract: str) -> Json:
    """The quote, if its supplier stands behind it now and has room for more work."""
    terms, now = exactly(value, FIELDS, "a quote"), time.time()
    bound = [terms["version"], terms["network"], terms["contract"]]
    require(bound == [VERSION, buyer.network.id, contract], "a quote is for something else")
    issued_at, expires = integer(terms["issued_at"], "a time"), integer(terms["expires"], "a time")
    require(issued_at <= now * 1000 + 5000, "a quote is from the future")
    require(now < expires <= issued_at / 1000 + 300, "a quote has a bad expiry")
    integer(terms["price"], "a price", 1)
    integer(terms["attempt_fee"], "an attempt fee")
    require(integer(terms["estimated_latency_ms"], "a latency", 1) <= 600_000, "a bad latency")
    supplier, slot = terms["supplier"], slot_id(terms["supplier"], contract)
    objects = buyer.read([supplier, slot]).objects
    check_authority(terms, supplier, objects[supplier], int(now), "supply")
    active = mapping(objects[slot] or {"active": 0}, "a slot")["active"]
    require(active < integer(terms["capacity"], "a capacity") <= 16, "the supplier has no room")
    return terms


def listed(buyer: Account, contract: str) -> list[Json]:
    pages = buyer.transport.pages(QUOTES, "quotes", contract=contract)
    return [check_quote(buyer, value, contract) for page in pages for value in page]
