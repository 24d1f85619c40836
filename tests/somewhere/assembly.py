"""Small programs for the tests, put together from nested expressions."""

import secrets

from rules import PROGRAM, RUNTIME
from wire import Json

ALWAYS = [["const", True]]


def all_of(*conditions: object) -> list[list[object]]:
    """A tuple is an instruction with its operands, or its path. Anything else is a constant."""
    code: list[list[object]] = []

    def emit(expression: object) -> int:
        if not isinstance(expression, tuple):
            code.append(["const", expression])
        elif expression[0] in ("input", "output"):
            code.append([expression[0], list(expression[1:])])
        else:
            code.append([expression[0], *map(emit, expression[1:])])
        return len(code) - 1

    whole = conditions[0]
    for condition in conditions[1:]:
        whole = ("and", whole, condition)
    emit(whole)
    return code


def permissive(**changes: object) -> Json:
    """A new package that allows everything, but for these changes."""
    package: Json = {"version": PROGRAM, "runtime": RUNTIME, "capability": "tests.anything/1"}
    package.update(dict.fromkeys(("validate", "verify", "initialize", "finalize"), ALWAYS))
    return package | {"acceptance": secrets.token_hex(8), "methods": {"any": ALWAYS}} | changes
