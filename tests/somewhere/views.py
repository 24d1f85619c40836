"""The ledger's inbox: verified pages of publications, program activity and one's own history."""

from collections.abc import Iterator

from committee import Network, check_certificate
from ledger import Account
from wire import Json, array, digest, exactly, integer, mapping, require, transaction_id

INBOX = "/v1/ledger/inbox"
PAGE_ITEMS = 16


def check_receipt(value: object, network: Network) -> Json:
    """The proposal of a certificate that was not asked for by its transaction's id."""
    proposal = mapping(mapping(value, "a certificate").get("proposal"), "a proposal")
    txid = transaction_id(mapping(proposal.get("transaction"), "a transaction"))
    check_certificate(value, network, txid)
    return proposal


def pages(account: Account, view: str, **query: object) -> Iterator[Json]:
    after = 0
    while True:
        request = account.envelope("inbox", {"view": view, "after": after} | query, None, {})
        names = "items next" + " objects through" * (view == "archive")
        page = exactly(account.transport.insist(INBOX, request), names, "a page")
        require(len(array(page["items"], "the items")) <= PAGE_ITEMS, "a page is too long")
        height = after
        for item in page["items"]:
            height = integer(check_receipt(item, account.network)["height"], "a height", height + 1)
        if view == "archive":
            require(query["through"] in (None, page["through"]), "the archive's end has moved")
            query["through"] = integer(page["through"], "the archive's end", height)
        yield page
        if page["next"] is None:
            return
        after = integer(page["next"], "a cursor", max(height, after + 1))


def _writes(account: Account, view: str, **query: object) -> list[Json]:
    found = pages(account, view, **query)
    return [item["proposal"]["transaction"] for page in found for item in page["items"]]


def _programs(write: Json) -> list[str]:
    match write["kind"]:
        case "publish_contract":
            return [digest(write["data"]["descriptor"])]
        case "create_program_resource":
            return [write["data"]["program"]]
        case "invoke":
            return [call["program"] for call in write["data"]["calls"]]
    return []


def publications(account: Account, publisher: str) -> list[str]:
    writes = _writes(account, "programs", publisher=publisher)
    for write in writes:
        require([write["actor"], write["kind"]] == [publisher, "publish_contract"], "a stray write")
    return [program for write in writes for program in _programs(write)]


def activity(account: Account, program: str) -> list[Json]:
    writes = _writes(account, "program_activity", program=program)
    for write in writes:
        require(write["actor"] == account.id and program in _programs(write), "a stray write")
    return writes
