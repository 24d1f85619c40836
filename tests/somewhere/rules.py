"""An interpreter of `a2a.rules/2`, written apart from the ledger's so that the two can be compared.

As a command it reads lines of `{"predicate", "input", "output"?}`, and answers each with
`{"results", "accepted"}` or `{"error"}`. Its input may be a context, so no value's bounds apply.
"""

import json
import operator
import re
import sys
from collections.abc import Callable
from typing import Any

from wire import Invalid, Json, array, canonical, digest, exactly, mapping, parse, require, same

PROGRAM = "a2a.program/1"
RUNTIME = "a2a.rules/2"
MOST_INSTRUCTIONS = 128
MOST_SEGMENTS = 8
MOST_BYTES = 8192
MOST_STORED = 2**53 - 1
OVERFLOW = 2**127
TYPES = {type(None): "null", bool: "bool", int: "int", str: "str", list: "list", dict: "dict"}
ANY = tuple(TYPES)

# For each operation on earlier results: how many it takes, of which types, and what it gives.
OPERATIONS: dict[str, tuple[int, tuple[type, ...], Callable[..., object]]] = {
    "eq": (2, ANY, same),
    "lt": (2, (int,), operator.lt),
    "le": (2, (int,), operator.le),
    "add": (2, (int,), operator.add),
    "sub": (2, (int,), operator.sub),
    "mul": (2, (int,), operator.mul),
    "div": (2, (int,), operator.floordiv),
    "and": (2, (bool,), operator.and_),
    "or": (2, (bool,), operator.or_),
    "not": (1, (bool,), operator.not_),
    "len": (1, (str, list, dict), len),
    "type": (1, ANY, lambda value: TYPES[type(value)]),
    "hash": (1, ANY, digest),
}


def _check_scalar(value: object) -> None:
    require(type(value) in (type(None), bool, int, str), "a value is not a scalar")
    if type(value) is int:
        require(abs(value) <= MOST_STORED, "an integer is too large to store")


def _nodes(value: object, depth: int) -> int:
    if not isinstance(value, list | dict):
        _check_scalar(value)
        return 1
    require(depth < 16, "a value is too deep")
    require(len(value) <= (256 if isinstance(value, list) else 128), "a value has too many entries")
    children = value if isinstance(value, list) else value.values()
    return 1 + sum(_nodes(child, depth + 1) for child in children)


def check_value(value: object, most_bytes: int = MOST_BYTES) -> None:
    """The bounds of an input, an output, a call's arguments or a resource's data."""
    require(_nodes(value, 0) <= 1024, "a value has too many nodes")
    require(len(canonical(value)) <= most_bytes, "a value is too long")


def check_predicate(value: object, sources: tuple[str, ...] = ("input",)) -> list[Any]:
    predicate = array(value, "a predicate")
    require(1 <= len(predicate) <= MOST_INSTRUCTIONS, "a predicate has 1 to 128 instructions")
    for position, instruction in enumerate(predicate):
        require(array(instruction, "an instruction"), "an instruction is empty")
        name, *operands = instruction
        require(name in ("const", *sources, *OPERATIONS), f"{name} is not allowed here")
        count = OPERATIONS[name][0] if name in OPERATIONS else 1
        require(len(operands) == count, f"{name} takes {count} operands")
        if name == "const":
            _check_scalar(operands[0])
        elif name in sources:
            require(len(array(operands[0], "a path")) <= MOST_SEGMENTS, "a path is too long")
            for step in operands[0]:
                require(type(step) is str or (type(step) is int and step >= 0), "a bad segment")
                _check_scalar(step)
        else:
            backward = all(type(n) is int and 0 <= n < position for n in operands)
            require(backward, "a reference does not point backward")
    return predicate


def check_descriptor(value: object) -> Json:
    stateful = "methods" in mapping(value, "a descriptor")
    names = "version runtime capability acceptance validate verify"
    found = exactly(value, names + " initialize methods finalize" * stateful, "a descriptor")
    require(len(canonical(found)) <= MOST_BYTES, "a package is too long")
    require([found["version"], found["runtime"]] == [PROGRAM, RUNTIME], "another profile")
    capability, acceptance = found["capability"], found["acceptance"]
    pattern = r"[a-z][a-z0-9._-]{0,63}/[1-9][0-9]{0,8}"
    require(isinstance(capability, str) and re.fullmatch(pattern, capability), "a bad capability")
    require(isinstance(acceptance, str) and len(acceptance) <= 256, "a bad acceptance text")
    check_predicate(found["validate"])
    check_predicate(found["verify"], ("input", "output"))
    if stateful:
        methods = mapping(found["methods"], "the methods")
        require(1 <= len(methods) <= 8, "a package has 1 to 8 methods")
        require(all(re.fullmatch("[a-z][a-z0-9_]{0,31}", n) for n in methods), "a bad method name")
        for predicate in (found["initialize"], found["finalize"], *methods.values()):
            check_predicate(predicate)
    return found


def _follow(value: Any, path: list[Any]) -> object:  # noqa: ANN401 - any JSON
    for step in path:
        if isinstance(step, str):
            require(isinstance(value, dict) and step in value, "a path names no such field")
        else:
            require(isinstance(value, list) and step < len(value), "a path names no such entry")
        value = value[step]
    return value


def _apply(name: str, operands: list[object]) -> object:
    _, types, function = OPERATIONS[name]
    require(all(type(operand) in types for operand in operands), f"{name} of the wrong type")
    require(name != "div" or operands[1] != 0, "division by zero")
    result = function(*operands)
    if type(result) is int:
        require(abs(result) < OVERFLOW, "overflow")
    return result


def evaluate(predicate: object, sources: Json) -> list[object]:
    """Every instruction's result. The sources are `input` and, in a verifier, `output`."""
    results: list[object] = []
    for name, *operands in check_predicate(predicate, tuple(sources)):
        if name == "const":
            results.append(operands[0])
        elif name in sources:
            results.append(_follow(sources[name], operands[0]))
        else:
            results.append(_apply(name, [results[position] for position in operands]))
    return results


def accepts(predicate: object, sources: Json) -> bool:
    try:
        return evaluate(predicate, sources)[-1] is True
    except Invalid:
        return False


def answer(line: bytes) -> Json:
    try:
        case = parse(line)
        sources: Json = {name: case[name] for name in ("input", "output") if name in case}
        results = evaluate(case.get("predicate"), sources)
    except Invalid as error:
        return {"error": str(error)}
    return {"results": [digest(result) for result in results], "accepted": results[-1] is True}


if __name__ == "__main__":
    for question in sys.stdin.buffer:
        print(json.dumps(answer(question)), flush=True)
