"""Three parties to a market for the tests, and their writes with the usual terms filled in."""

from dataclasses import dataclass

from ledger import Account
from quotes import quote
from testnet import soon
from wire import Json
from writes import made, performance_id, prepare, slot_id, write

QUESTION = {"n": 91}
ANSWER = {"a": 7, "b": 13}
COUNTS = ("awarded", "settled", "lost", "timed_out")


@dataclass
class Market:
    contract: str
    owner: Account
    requester: Account
    supplier: Account

    def granting(self, **changes: object) -> Json:
        terms: Json = {"agent": self.requester.id, "contract": self.contract}
        terms.update(total=200, per_task=100, expires=soon(3600))
        return prepare(self.owner, "grant", **terms | changes)

    def grant(self, **changes: object) -> str:
        return made(self.owner.submit(self.granting(**changes)))

    def intending(self, grant: str, kind: str = "intent", **changes: object) -> Json:
        terms: Json = {"grant_id": grant, "contract": self.contract, "input": QUESTION}
        terms.update(max_total=100, deadline=soon(300))
        if kind == "race_intent":
            terms["max_attempt_total"] = 8
        return prepare(self.requester, kind, **terms | changes)

    def intent(self, grant: str, kind: str = "intent", **changes: object) -> str:
        return made(self.requester.submit(self.intending(grant, kind, **changes)))

    def awarding(self, operation: str, **changes: object) -> Json:
        terms = quote(self.supplier, self.contract, **changes)
        return prepare(
            self.requester, "award", operation_id=operation, supplier=self.supplier.id, quote=terms
        )

    def award(self, operation: str, **changes: object) -> str:
        self.requester.submit(self.awarding(operation, **changes))
        return operation

    def racing(self, operation: str, *bids: tuple[Account, int, int]) -> Json:
        """Each bid is a supplier, its price and its attempt fee."""
        contenders = [
            {"supplier": who.id, "quote": quote(who, self.contract, price=price, attempt_fee=fee)}
            for who, price, fee in bids
        ]
        return prepare(self.requester, "race_award", operation_id=operation, contenders=contenders)

    def settle(self, operation: str, output: object = ANSWER) -> Json:
        return write(self.supplier, "settle", operation_id=operation, output=output)

    def status(self, operation: str) -> tuple[str, int]:
        found = self.requester.get(operation)
        return found["status"], found["reserved"]

    def funds(self, grant: str) -> tuple[int, int]:
        """What the grant has available, and how many operations it has active."""
        found = self.owner.get(grant)
        return found["available"], found["active"]

    def busy(self, supplier: Account | None = None) -> object:
        return self.owner.get(slot_id((supplier or self.supplier).id, self.contract))["active"]

    def record(self, supplier: Account | None = None) -> Json:
        """The supplier's counts that are not zero."""
        found = self.owner.get(performance_id((supplier or self.supplier).id, self.contract))
        return {name: found[name] for name in COUNTS if found[name]}
