"""Registers checks by topic and gives them their assertions."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from world import World

T = TypeVar("T")
Run = Callable[["World"], None]
STARTED = datetime.now(UTC)


class Failure(Exception):
    """The server did not do what the contract says."""


@dataclass(frozen=True)
class Check:
    name: str
    run: Run
    # Runs only with the rules on (True), only with them off (False), or always (None).
    rules: bool | None


CHECKS: dict[str, list[Check]] = defaultdict(list)


def check(run: Run, rules: bool | None = None) -> Run:
    """Registers a check under the names of its module and function."""
    CHECKS[run.__module__].append(Check(f"{run.__module__}.{run.__name__}", run, rules))
    return run


def with_rules(run: Run) -> Run:
    return check(run, True)


def without_rules(run: Run) -> Run:
    return check(run, False)


def each(
    cases: Mapping[str, T], rules: bool | None = None
) -> Callable[[Callable[["World", T], None]], None]:
    """Registers one check for each labelled case."""

    def register(run: Callable[["World", T], None]) -> None:
        def bind(case: T) -> Run:
            return lambda world: run(world, case)

        for label, case in cases.items():
            name = f"{run.__module__}.{run.__name__}[{label}]"
            CHECKS[run.__module__].append(Check(name, bind(case), rules))

    return register


def named(*names: str) -> dict[str, str]:
    """Cases that are their own labels."""
    return {name: name for name in names}


def need(holds: object, expected: str, came: object = "the opposite") -> None:
    if not holds:
        raise Failure(f"expected {expected}, got {came}")


def same(came: object, expected: object, what: str) -> None:
    need(came == expected, f"{what} {expected!r}", repr(came))


def fields(came: Mapping[str, Any], /, **expected: object) -> None:
    for key, value in expected.items():
        same(came.get(key), value, key)


def keys(came: Mapping[str, Any], names: str) -> None:
    missing = [name for name in names.split() if name not in came]
    need(not missing, f"the fields {missing}", f"only {sorted(came)}")


def expires(stamp: str, **span: int) -> None:
    """The stamp lies `span` after some moment of this walk, however slow the walk is."""
    issued = datetime.fromisoformat(stamp) - timedelta(**span)
    slack = timedelta(minutes=1)
    need(STARTED - slack <= issued <= datetime.now(UTC) + slack, f"an expiry in {span}", stamp)
