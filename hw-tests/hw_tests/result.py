"""The three ways in which a check ends."""

from collections.abc import Callable
from dataclasses import dataclass

PASSED, FAILED, NOT_RUN = "passed", "failed", "not run"


class Failed(Exception):
    pass


class NotRun(Exception):
    pass


@dataclass
class Result:
    name: str
    state: str
    detail: str


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Failed(otherwise)


def judge(name: str, check: Callable[[], str]) -> Result:
    """A check passes only by returning what it saw."""
    try:
        return Result(name, PASSED, check())
    except NotRun as reason:
        return Result(name, NOT_RUN, str(reason))
    except (Failed, OSError) as cause:
        return Result(name, FAILED, str(cause))
    except (LookupError, TypeError, ValueError) as cause:
        return Result(name, FAILED, f"an answer was not understood: {cause!r}")
