"""Applications: a note's life, what a plan's rules see, and finding programs and their use."""

from collections.abc import Callable

import pytest
import views
from applications import (
    CONTRACTS,
    call,
    create,
    inspect,
    invoke,
    load,
    plan,
    publish,
    state,
    storage_fee,
)
from assembly import ALWAYS, all_of, permissive
from ledger import SUBMIT, Account
from marketplace import Market
from testnet import LocalNetwork, refused, soon, submit_exactly
from wire import Json, canonical, digest, transaction_id
from writes import FEES_ID, REGISTRY_ID, made, prepare


def text(author: Account, words: object = "first") -> Json:
    return {"author": author.id, "text": words}


def test_a_note_is_published_made_and_edited_for_exact_fees_and_dependencies(
    payer: Account, payee: Account
) -> None:
    descriptor = load("note") | {"acceptance": payer.id}
    program, fee = digest(descriptor), storage_fee(descriptor)

    def totals() -> list[int]:
        found = payer.read([FEES_ID, REGISTRY_ID]).objects
        counts = (found[FEES_ID] or {}) | (found[REGISTRY_ID] or {})
        return [counts.get(name, 0) for name in ("amount", "programs", "resources")]

    before = totals()
    submit_exactly(payer, prepare(payer, "publish_contract", descriptor=descriptor))
    assert payer.balance() == 10_000 - fee
    making = prepare(payer, "create_program_resource", program=program, amount=0, data=text(payer))
    resource = made(submit_exactly(payer, making))
    assert payer.balance() == 10_000 - fee - 2
    edit = plan(payer, call(program, "edit", {resource: (0, text(payer, "tuarua ā"))}))
    first = submit_exactly(payer, edit, REGISTRY_ID)
    assert payer.submit(edit)["proposal"] == first["proposal"]
    assert payer.balance() == 10_000 - fee - 3
    assert [now - then for now, then in zip(totals(), before, strict=True)] == [fee + 3, 1, 1]

    assert inspect(payee, program)["publisher"] == payer.id
    assert state(payee, program, resource) == (0, text(payer, "tuarua ā"))
    assert payee.read([], [program, resource]).revisions == {program: 1, resource: 2}


def test_storage_is_paid_by_the_256_bytes_begun(payer: Account, note: str) -> None:
    spare = 256 - len(canonical(text(payer, "")))
    for length, fee in ((spare, 2), (spare + 1, 3)):
        before = payer.balance()
        create(payer, note, text(payer, "x" * length))
        assert before - payer.balance() == fee


def test_each_write_needs_its_fee(payer: Account, payee: Account, note: str) -> None:
    descriptor = permissive()

    def paid(fee: int, action: Callable, *args: object) -> object:
        if fee > 1:
            payer.transfer(payee.id, fee - 1)
        with refused(409, code="INSUFFICIENT_FUNDS"):
            action(payee, *args)
        payer.transfer(payee.id, 1)
        return action(payee, *args)

    paid(storage_fee(descriptor), publish, descriptor)
    resource = paid(2, create, note, text(payee))
    paid(1, invoke, call(note, "edit", {resource: (0, text(payee, "second"))}))
    assert payee.balance() == 0


def test_a_program_is_published_once_and_must_be_before_its_use(payer: Account) -> None:
    descriptor = permissive()
    with refused(404):
        inspect(payer, digest(descriptor))
    with refused(400, 404):
        create(payer, digest(descriptor), {})
    create(payer, publish(payer, descriptor), {})
    with refused(400, 409):
        publish(payer, descriptor)


def test_only_the_author_edits_a_note_and_it_keeps_its_author_and_shape(
    net: LocalNetwork, payer: Account, note: str
) -> None:
    other = net.funded()
    malformed = [text(other), text(payer, 7), text(payer) | {"more": 1}, {"author": payer.id}, []]
    for amount, data in [(1, text(payer)), *((0, data) for data in malformed)]:
        with refused(400, code="REJECTED_BY_RULE"):
            create(payer, note, data, amount)
    resource = create(payer, note, text(payer))
    edits = [(payer, 0, data) for data in malformed] + [(payer, 1, text(payer))]
    for who, amount, data in [*edits, (other, 0, text(payer, "mine")), (other, 0, text(other))]:
        with refused(400, code="REJECTED_BY_RULE"):
            invoke(who, call(note, "edit", {resource: (amount, data)}), funding=amount)
    assert (state(other, note, resource), other.balance()) == ((0, text(payer)), 10_000)
    invoke(payer, call(note, "edit", {resource: (0, text(payer, "second"))}))


def test_a_note_takes_no_work_and_a_work_contract_keeps_no_state(market: Market, note: str) -> None:
    with refused(400, 404):
        create(market.owner, market.contract, {})
    with refused(400, code="REJECTED_BY_RULE"):
        market.intent(market.grant(contract=note), contract=note)
    market.intent(market.grant())


def test_rules_see_exactly_their_context(payer: Account) -> None:
    names = ("actor", "program", "method", "before", "after", "funding", "withdrawal")
    nine = ("eq", ("len", ("input",)), 9)
    timely = ("and", ("le", soon(0), ("input", "at")), ("lt", ("input", "at"), soon(600)))
    compared = [("eq", ("hash", ("input", n)), ("input", "args", n)) for n in names]

    def lifecycle(method: str, earlier: int, funding: object) -> list:
        facts = {"method": method, "args": None, "actor": payer.id, "funding": funding}
        sizes = [("eq", ("len", ("input", n)), k) for n, k in (("before", earlier), ("after", 1))]
        return all_of(nine, timely, *sizes, *(("eq", ("input", n), v) for n, v in facts.items()))

    descriptor = permissive(
        initialize=lifecycle("initialize", 0, ("input", "after", 0, "amount")),
        methods={"look": all_of(nine, timely, *compared)},
        finalize=lifecycle("finalize", 1, 5),
    )
    program = publish(payer, descriptor)
    seen, changed = sorted((create(payer, program, "old", 3) for _ in range(2)), reverse=True)
    before = [{"id": r, "program": program, "amount": 3, "data": "old"} for r in (seen, changed)]
    after = [before[0], before[1] | {"amount": 6, "data": "new"}]
    context = dict(zip(names, (payer.id, program, "look", before, after, 5, 2), strict=True))
    args = {"input": {name: digest(value) for name, value in context.items()}}
    look = call(program, "look", {seen: None, changed: (6, "new")}) | args
    with refused(400, code="REJECTED_BY_RULE"):
        invoke(payer, look | {"resources": [changed, seen]}, funding=5, withdrawal=2)
    invoke(payer, look, funding=5, withdrawal=2)
    assert payer.read([], [seen, changed]).revisions == {seen: 1, changed: 2}


def test_calls_see_earlier_updates_and_a_finalizer_sees_only_both_ends(payer: Account) -> None:
    old, new = ("input", "before", 0, "data"), ("input", "after", 0, "data")
    methods = {"any": ALWAYS, "halve": all_of(("eq", ("div", old, 2), new))}
    descriptor = permissive(methods=methods, finalize=all_of(("eq", ("add", old, 1), new)))
    program = publish(payer, descriptor)
    counter = create(payer, program, 0)
    with refused(400, code="REJECTED_BY_RULE"):
        invoke(payer, *(call(program, "any", {counter: (0, n)}) for n in (1, 2)))
    steps = (("any", 4), ("halve", 2), ("halve", 1))
    invoke(payer, *(call(program, method, {counter: (0, n)}) for method, n in steps))
    assert (state(payer, program, counter), payer.get(counter)["revision"]) == ((0, 1), 2)


def test_a_plan_conserves_credits(payer: Account) -> None:
    program = publish(payer, permissive())
    start = payer.balance()
    one, two = create(payer, program, 0, 10), create(payer, program, 0)
    assert payer.balance() == start - 14

    def move(first: int, second: int, **terms: int) -> None:
        invoke(payer, call(program, "any", {one: (first, 0), two: (second, 0)}), **terms)

    for amounts, terms in (
        ((10, 1), {}),
        ((9, 0), {}),
        ((11, -1), {}),
        ((10, 0), {"withdrawal": 1}),
        ((10, 0), {"funding": 1}),
        ((9, 0), {"funding": -1}),
        ((11, 0), {"withdrawal": -1}),
    ):
        with refused(400):
            move(*amounts, **terms)
    with refused(409, code="INSUFFICIENT_FUNDS"):
        move(10, start - 14, funding=start - 14)
    move(4, 26, funding=20)
    move(0, 5, withdrawal=25)
    assert (payer.balance(), state(payer, program, two)) == (start - 14 - 21 + 24, (5, 0))


def test_a_call_updates_only_what_it_declares_and_owns(payer: Account, note: str) -> None:
    program = publish(payer, permissive())
    own, spare = create(payer, program, 0), create(payer, program, 0)
    foreign = create(payer, note, text(payer))
    good = call(program, "any", {foreign: None, own: (0, 1)})
    for bad in (
        call(program, "any", {foreign: (0, text(payer, "taken")), own: (0, 1)}),
        call(program, "any", {spare: (0, 1), own: (0, 1)}) | {"resources": [own]},
        call(program, "any", {digest("absent"): None, own: (0, 1)}),
        call(program, "any", {payer.balance_id: None, own: (0, 1)}),
        good | {"resources": [own, own]},
        good | {"method": "unknown"},
        good | {"method": "finalize"},
        good | {"more": 1},
    ):
        with refused(400, 403, 404):
            invoke(payer, bad)
    invoke(payer, good)


def test_a_plan_that_fails_late_leaves_no_change_fee_or_receipt(payer: Account, note: str) -> None:
    program = publish(payer, permissive())
    pot, resource = create(payer, program, 0), create(payer, note, text(payer))
    fill = call(program, "any", {pot: (9, 1)})
    bad = plan(payer, fill, call(note, "edit", {resource: (0, text(payer, 7))}), funding=9)
    before = payer.read(list(bad["expected"])).objects
    with refused(400, code="REJECTED_BY_RULE"):
        payer.submit(bad)
    assert payer.read(list(before)).objects == before
    with refused(404):
        payer.receipt(transaction_id(bad))
    invoke(payer, fill, call(note, "edit", {resource: (0, text(payer, "7"))}), funding=9)
    assert state(payer, program, pot) == (9, 1)


@pytest.fixture(scope="module")
def shelves(net: LocalNetwork) -> list[tuple[Account, list[str]]]:
    publishers = [(net.funded(), count) for count in (16, 16, 1)]
    return [(who, [publish(who, permissive()) for _ in range(n)]) for who, n in publishers]


def test_an_identity_publishes_16_programs(shelves: list[tuple[Account, list[str]]]) -> None:
    full = shelves[0][0]
    with refused(429, code="LIMIT_REACHED"):
        full.transport.post(SUBMIT, prepare(full, "publish_contract", descriptor=permissive()))
    assert full.get(full.id)["programs"] == 16


def test_the_catalogue_comes_32_at_a_time_and_misses_none(
    net: LocalNetwork, shelves: list[tuple[Account, list[str]]]
) -> None:
    pages = list(net.transport.pages(CONTRACTS, "contracts"))
    assert {len(page) for page in pages[:-1]} == {32} and len(pages[-1]) <= 32
    entries = {entry["id"]: entry for page in pages for entry in page}
    assert len(entries) == sum(map(len, pages)) == shelves[0][0].get(REGISTRY_ID)["programs"]
    for publisher, programs in shelves:
        shown = {
            n: publisher.get(programs[0])["descriptor"][n] for n in ("capability", "acceptance")
        }
        assert entries[programs[0]] == shown | {"id": programs[0], "publisher": publisher.id}
        assert set(programs) <= set(entries)


def test_anyone_registered_sees_a_publishers_programs(
    net: LocalNetwork, shelves: list[tuple[Account, list[str]]]
) -> None:
    reader = net.admitted()
    with refused(403):
        views.publications(reader, shelves[0][0].id)
    reader.register()
    for publisher, programs in [*shelves, (reader, [])]:
        assert views.publications(reader, publisher.id) == programs


def test_activity_is_ones_own_and_goes_on_past_empty_pages(
    net: LocalNetwork, payer: Account, note: str
) -> None:
    other, program = net.funded(), publish(payer, permissive())
    resource = create(payer, program, 0)
    create(payer, note, text(payer))
    for _ in range(28):
        payer.transfer(other.id, 1)
    for who in (payer, other):
        invoke(who, call(program, "any", {resource: (0, who.id)}))
    pages = views.pages(payer, "program_activity", program=program)
    assert [len(page["items"]) for page in pages] == [2, 0, 1]
    kinds = [[write["kind"] for write in views.activity(who, program)] for who in (payer, other)]
    assert kinds == [["publish_contract", "create_program_resource", "invoke"], ["invoke"]]
