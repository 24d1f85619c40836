"""Every bound on a package, a value and a plan: at its edge, and one step past it."""

import pytest
from applications import call, create, invoke, publish
from assembly import ALWAYS, permissive
from ledger import SUBMIT, Account
from marketplace import Market
from rules import check_descriptor, check_value
from testnet import LocalNetwork, refused, soon
from wire import Invalid, Json, canonical
from writes import prepare


def starting(*instructions: list) -> Json:
    return permissive(validate=[*instructions, *ALWAYS])


def methods(*names: str) -> Json:
    return permissive(methods=dict.fromkeys(names, ALWAYS))


def sized(size: int) -> Json:
    return starting(["const", "x" * (size - len(canonical(starting(["const", ""]))))])


def without(*names: str) -> Json:
    return {name: value for name, value in permissive().items() if name not in names}


def nested(depth: int) -> object:
    return [nested(depth - 1)] if depth else 0


# A package that may be published, and then those like it that may not.
PACKAGES = {
    "size": [sized(8192), sized(8193)],
    "instructions": [permissive(finalize=ALWAYS * n) for n in (128, 129, 0)],
    "segments": [starting(["input", ["a"] * n]) for n in (8, 9)],
    "segment types": [
        starting(["input", p]) for p in ([0], [-1], [2**53], [True], [None], [[]], "a")
    ],
    "constants": [starting(["const", c]) for c in (1 - 2**53, -(2**53), 2**53, [], {})],
    "references": [starting(*ALWAYS, ["not", n]) for n in (0, 1, 2, -1, False, "0")],
    "operands": [starting(*ALWAYS, i) for i in (["eq", 0, 0], ["eq", 0], ["not", 0, 0], [])],
    "operations": [starting(*ALWAYS, [name, 0, 0]) for name in ("div", "mod", "DIV", 0)],
    "output": [permissive(**{n: [["output", []]]}) for n in ("verify", "validate", "initialize")],
    "methods": [methods(*"abcdefgh"), methods(*"abcdefghi"), methods()],
    "method names": [methods(n) for n in ("a_1" + "z" * 29, "z" * 33, "A", "1a", "a-b", "a\n")],
    "acceptance": [permissive(acceptance=text) for text in ("ā" * 256, "a" * 257, None)],
    "capability": [
        permissive(capability=name)
        for name in ("a._-1" + "z" * 59 + "/999999999", "z" * 65 + "/1", "a/0", "a/01", "A/1", "a")
    ],
    "fields": [
        without("initialize", "methods", "finalize"),
        *map(without, ("initialize", "methods", "finalize", "verify")),
        permissive(more=1),
        permissive(initialize=None, methods=None, finalize=None),
        permissive(runtime="a2a.rules/1"),
        permissive(version="a2a.program/2"),
    ],
}

VALUES = {
    "nodes": [[[0] * 255] * 3 + [[0] * n] for n in (254, 255)],
    "depth": [nested(16), nested(17)],
    "list": [[0] * 256, [0] * 257],
    "dictionary": [dict.fromkeys(map(str, range(n))) for n in (128, 129)],
    "bytes": ["ā" * 1365, "ā" * 1365 + "x"],
    "integer": [2**53 - 1, 2**53],
    "negative integer": [1 - 2**53, -(2**53)],
    "float": [1, 1.5],
}


@pytest.fixture(scope="module")
def program(net: LocalNetwork) -> str:
    lengths = {"any": ALWAYS, "of_127": ALWAYS * 127, "of_128": ALWAYS * 128}
    return publish(net.funded(), permissive(methods=lengths))


@pytest.mark.parametrize("bound", PACKAGES)
def test_both_interpreters_hold_a_package_to_its_bounds(payer: Account, bound: str) -> None:
    good, *others = PACKAGES[bound]
    for bad in others:
        with pytest.raises(Invalid):
            check_descriptor(bad)
        with refused(400, code="INVALID_REQUEST"):
            publish(payer, bad)
    publish(payer, check_descriptor(good))


@pytest.mark.parametrize("bound", VALUES)
def test_an_input_and_an_output_keep_to_a_values_bounds(
    payer: Account, program: str, bound: str
) -> None:
    good, bad = VALUES[bound]
    check_value(good)
    with pytest.raises(Invalid):
        check_value(bad)
    market = Market(program, payer, payer, payer)
    grant = market.grant()
    with refused(400, code="INVALID_REQUEST"):
        market.intent(grant, input=bad)
    operation = market.award(market.intent(grant, input=good))
    with refused(400, code="INVALID_REQUEST"):
        market.settle(operation, bad)
    market.settle(operation, good)
    assert [payer.get(operation)[name] for name in ("input", "output")] == [good, good]


@pytest.mark.parametrize("shape", ["bytes", "depth", "integer"])
def test_data_takes_512_bytes_and_arguments_1_kib(payer: Account, program: str, shape: str) -> None:
    data, too_much = ("x" * 510, "x" * 511) if shape == "bytes" else VALUES[shape]
    args, too_many = ("x" * 1022, "x" * 1023) if shape == "bytes" else VALUES[shape]
    with refused(400, code="INVALID_REQUEST"):
        create(payer, program, too_much)
    resource = create(payer, program, data)
    good = call(program, "any", {resource: (0, data)}) | {"input": args}
    for bad in (good | {"input": too_many}, call(program, "any", {resource: (0, too_much)})):
        with refused(400, code="INVALID_REQUEST"):
            invoke(payer, bad)
    invoke(payer, good)


def test_a_plan_has_8_calls_and_8_resources_with_4_to_a_call(payer: Account, program: str) -> None:
    resources = [create(payer, program, 0) for _ in range(9)]

    def run(*spans: tuple[int, int]) -> None:
        groups = [dict.fromkeys(resources[start:end], (0, 1)) for start, end in spans]
        invoke(payer, *(call(program, "any", group) for group in groups))

    for spans in ([], [(0, 0)], [(0, 5)], [(0, 1)] * 9, [(0, 4), (4, 8), (8, 9)]):
        with refused(400, code="INVALID_REQUEST"):
            run(*spans)
    run(*[(0, 4), (4, 8)] * 4)


def test_the_largest_plan_fits_in_a_request(payer: Account, program: str) -> None:
    updates = {create(payer, program, 0): (0, "ā" * 85) for _ in range(4)}
    invoke(payer, *[call(program, "any", updates) | {"input": "x" * 1022}] * 8)


def test_a_plan_evaluates_1024_instructions_with_its_finalizers(
    payer: Account, program: str
) -> None:
    update = {create(payer, program, 0): (0, 1)}
    seven = [call(program, "of_128", update)] * 7
    with refused(400):
        invoke(payer, *seven, call(program, "of_128", update))
    invoke(payer, *seven, call(program, "of_127", update))


def test_a_plan_expires_within_the_next_300_seconds(payer: Account, program: str) -> None:
    update = call(program, "any", {create(payer, program, 0): (0, 1)})
    with refused(409, code="EXPIRED"):
        invoke(payer, update, expires=soon(0))
    with refused(400, code="INVALID_REQUEST"):
        invoke(payer, update, expires=soon(330))
    invoke(payer, update, expires=soon(300))


def test_an_identity_makes_32_resources(net: LocalNetwork, payer: Account, program: str) -> None:
    for _ in range(32):
        create(payer, program, 0)
    late = prepare(payer, "create_program_resource", program=program, amount=0, data=0)
    with refused(429, code="LIMIT_REACHED"):
        net.transport.post(SUBMIT, late)
    create(net.funded(), program, 0)
