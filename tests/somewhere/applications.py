"""Programs: publishing and inspecting them, and making and changing their resources."""

import time
from pathlib import Path

from ledger import Account
from rules import check_descriptor
from wire import Json, canonical, digest, exactly, parse, require, same
from writes import made, prepare, write

CONTRACTS = "/v1/ledger/contracts"


def load(name: str) -> Json:
    return check_descriptor(parse((Path(__file__).parent / f"programs/{name}.json").read_bytes()))


def storage_fee(value: object) -> int:
    return -(-len(canonical(value)) // 256)


def publish(account: Account, descriptor: Json) -> str:
    write(account, "publish_contract", descriptor=descriptor)
    return digest(descriptor)


def inspect(account: Account, program: str) -> Json:
    """The listing of a program, once a proof bears it out."""
    listed = account.transport.get(f"{CONTRACTS}/{program}")
    exactly(listed, "id descriptor publisher", "a listed program")
    require(listed["id"] == digest(listed["descriptor"]) == program, "another program")
    proved = account.get(program)
    require(all(same(proved[n], listed[n]) for n in ("descriptor", "publisher")), "a false listing")
    check_descriptor(listed["descriptor"])
    return listed


def create(account: Account, program: str, data: object, amount: int = 0) -> str:
    kind = "create_program_resource"
    return made(write(account, kind, program=program, amount=amount, data=data))


def state(account: Account, program: str, resource: str) -> tuple[int, object]:
    """A resource's proved amount and data, if it is this program's."""
    objects = account.read([program, resource]).objects
    code, found = objects[program] or {}, objects[resource] or {}
    require(digest(code.get("descriptor")) == program, "the program is not published")
    require(found.get("program") == program, "the resource is not the program's")
    return found["amount"], found["data"]


def call(program: str, method: str, states: dict[str, tuple[int, object] | None]) -> Json:
    """Declares these resources in order, and updates those given an amount and data."""
    updates = {key: {"amount": new[0], "data": new[1]} for key, new in states.items() if new}
    target = {"program": program, "method": method, "input": None}
    return target | {"resources": list(states), "updates": updates}


def plan(account: Account, *calls: Json, **changes: int) -> Json:
    terms = {"funding": 0, "withdrawal": 0, "expires": int(time.time()) + 120} | changes
    return prepare(account, "invoke", calls=list(calls), **terms)


def invoke(account: Account, *calls: Json, **changes: int) -> Json:
    return account.submit(plan(account, *calls, **changes))
