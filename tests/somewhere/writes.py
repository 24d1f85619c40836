"""What each instruction depends on, and writes that name exactly that."""

import time

from authority import ROTATION
from ledger import Account
from rules import PROGRAM
from wire import LEDGER, Json, Signer, balance_id, canonical, digest

FEES_ID = digest({"resource": "protocol_fees", "version": LEDGER})
REGISTRY_ID = digest({"resource": "published_programs", "version": PROGRAM})


def slot_id(supplier: str, contract: str) -> str:
    return digest({"record": "standing_offer", "supplier": supplier, "contract": contract})


def performance_id(supplier: str, contract: str) -> str:
    return digest({"profile": "a2a.performance/1", "supplier": supplier, "contract": contract})


def handle_id(handle: object) -> str:
    return digest({"version": "a2a.profiles/1", "handle": handle})


def created_id(envelope: Json) -> str:
    names = ("version", "network", "actor", "nonce", "kind")
    return digest({name: envelope[name] for name in names})


def _next_nonce(account: Account) -> str:
    return f"{account.get(account.id)['sequence'] + 1:032x}"


def _of_operation(account: Account, kind: str, data: Json, closed: set[str]) -> list[str]:
    operation = account.get(data["operation_id"])
    grant, contract, owner = operation["grant_id"], operation["contract"], operation["owner"]
    race = operation["max_attempt_total"] is not None
    needed = [data["operation_id"], grant]
    if kind in ("award", "race_award"):
        suppliers = [contender["supplier"] for contender in data.get("contenders", [data])]
        needed += [contract, *suppliers]
        if kind == "race_award":
            needed += map(balance_id, suppliers)
    else:
        contenders = [] if kind == "cancel" else operation["contenders"]
        suppliers = [contender["supplier"] for contender in contenders]
        if kind == "settle":
            needed += [contract, account.balance_id, FEES_ID]
        if race and kind != "cancel":
            needed += [owner, balance_id(owner)]
        elif kind != "settle":
            terms = account.get(grant)
            if grant in closed or terms["closed"] or terms["expires"] <= time.time():
                needed += [owner, balance_id(owner)]
    return needed + [of(who, contract) for who in suppliers for of in (slot_id, performance_id)]


def dependencies(account: Account, kind: str, data: Json) -> list[str]:
    """All but the actor."""

    def created() -> str:
        return created_id(account.envelope(kind, {}, _next_nonce(account), {}))

    paid = [account.balance_id, FEES_ID]
    match kind:
        case "publish_contract":
            return [*paid, REGISTRY_ID, digest(data["descriptor"])]
        case "create_program_resource":
            return [*paid, REGISTRY_ID, data["program"], created()]
        case "invoke":
            return paid + [key for c in data["calls"] for key in (c["program"], *c["resources"])]
        case "grant":
            return [data["agent"], data["contract"], account.balance_id, created()]
        case "intent" | "race_intent":
            return [data["grant_id"], data["contract"], created()]
        case "subcontract":
            return [data["parent_operation"], data["grant_id"], data["contract"], created()]
        case "award" | "race_award" | "settle" | "cancel" | "refund":
            return _of_operation(account, kind, data, set())
        case "close":
            return [data["grant_id"], account.balance_id]
        case "transfer":
            return [account.balance_id, data["to"], balance_id(data["to"])]
        case "publish_supplier":
            return [data["contract"], performance_id(account.id, data["contract"])]
        case "claim_handle":
            return [handle_id(data["handle"])]
        case "batch":
            return _of_batch(account, data["instructions"])
        case "update_profile" | "rotate_key" | "revoke_sessions":
            return []
    raise ValueError(f"{kind} is not an instruction")


def _of_batch(account: Account, instructions: list[Json]) -> list[str]:
    needed: list[str] = []
    closed: set[str] = set()
    for step in instructions:
        kind, data = step["kind"], step["data"]
        if kind in ("cancel", "refund"):
            needed += _of_operation(account, kind, data, closed)
        else:
            needed += dependencies(account, kind, data)
        if kind == "close":
            closed.add(data["grant_id"])
    return needed


def prepare(
    account: Account, kind: str, informant: Account | None = None, /, **data: object
) -> Json:
    """The signed write. An informant looks up the private objects that the account cannot read."""
    needed = dependencies(informant or account, kind, data)
    return account.following(kind, data, account.read([account.id], needed))


def write(account: Account, kind: str, informant: Account | None = None, /, **data: object) -> Json:
    return account.submit(prepare(account, kind, informant, **data))


def made(certificate: Json) -> str:
    """The id of the grant, operation or resource that this write made."""
    return created_id(certificate["proposal"]["transaction"])


def acceptance(account: Account, successor: Signer, **changes: object) -> str:
    """The new key's consent to the account's next write being a rotation to it."""
    terms: Json = {"version": ROTATION, "network": account.network.id, "actor": account.id}
    terms.update(key=successor.public, nonce=_next_nonce(account))
    return successor.sign(canonical(terms | changes))


def rotate(account: Account, successor: Signer) -> Account:
    write(account, "rotate_key", key=successor.public, acceptance=acceptance(account, successor))
    return account.through(successor)
