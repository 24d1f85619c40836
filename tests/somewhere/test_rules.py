"""The two interpreters give each instruction the meaning that it is specified to have."""

import json
import subprocess
import sys

import pytest
import rules
from applications import publish
from assembly import all_of, permissive
from marketplace import Market
from testnet import LocalNetwork, refused
from wire import digest

INPUT = {"list": [1, [True]], "text": "ā🥝", "0": None}
HALF = ("mul", ("mul", 2**50, 2**50), 2**26)
LARGEST = ("add", HALF, ("sub", HALF, 1))
SMALLEST = ("sub", 0, LARGEST)

# An expression that is true, and one like it that is not.
MEANINGS = {
    "only true accepts": (True, 1),
    "booleans are not integers": (("not", ("eq", 1, True)), ("lt", False, True)),
    "comparisons": (("le", 2, 2), ("lt", 2, 2)),
    "text has no order": (("eq", "a", "a"), ("le", "a", "a")),
    "division floors": (("eq", ("div", -7, 2), -4), ("eq", ("div", 7, -2), -3)),
    "division by zero": (("le", ("div", 0, 1), 0), ("le", ("div", 0, 0), 0)),
    "the largest": (("lt", 0, LARGEST), ("lt", 0, ("add", LARGEST, 1))),
    "the smallest": (("lt", SMALLEST, 0), ("lt", ("sub", SMALLEST, 1), 0)),
    "strict logic": (("or", True, False), ("or", True, 0)),
    "no short circuit": (("or", True, ("input", "list", 1, 0)), ("or", True, ("input", "none"))),
    "a name is no index": (("eq", ("input", "0"), None), ("eq", ("input", 0), None)),
    "an index is no name": (("eq", ("input", "list", 0), 1), ("eq", ("input", "list", "0"), 1)),
    "code points": (("eq", ("len", ("input", "text")), 2), ("le", 0, ("len", 12))),
    "types": (("eq", ("type", ("input",)), "dict"), ("eq", ("type", True), "int")),
    "hashes": (("eq", ("hash", ("input",)), digest(INPUT)), ("eq", ("hash", "1"), digest(1))),
    "wide hashes": (("eq", ("hash", LARGEST), digest(2**127 - 1)), ("not", ("hash", 0))),
}


@pytest.mark.parametrize("meaning", MEANINGS)
def test_both_interpreters_accept_what_is_true_and_nothing_else(
    net: LocalNetwork, meaning: str
) -> None:
    true, untrue = map(all_of, MEANINGS[meaning])
    assert rules.accepts(true, {"input": INPUT}) and not rules.accepts(untrue, {"input": INPUT})
    account = net.funded()

    def ask(predicate: list) -> None:
        market = Market(publish(account, permissive(validate=predicate)), *[account] * 3)
        market.intent(market.grant(), input=INPUT)

    ask(true)
    with refused(400, code="REJECTED_BY_RULE"):
        ask(untrue)


def test_the_command_answers_each_line_and_allows_output_only_where_there_is_one() -> None:
    case = {"predicate": [["output", []], ["input", []], ["eq", 0, 1]], "input": None}
    lines = "".join(json.dumps(c) + "\n" for c in (case, case | {"output": None}))
    printed = subprocess.check_output([sys.executable, "-B", rules.__file__], input=lines.encode())
    without, given = map(json.loads, printed.splitlines())
    assert list(without) == ["error"]
    assert given == {"results": [digest(None), digest(None), digest(True)], "accepted": True}
