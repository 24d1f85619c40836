"""Keys that come and go: rotation, workers and read sessions."""

from collections.abc import Callable
from dataclasses import replace

import pytest
import views
from applications import call, create, plan, publish
from archive import message_pages
from assembly import permissive
from authority import SCOPES, Delegate
from continuity import resume
from ledger import Account
from links import manage
from marketplace import ANSWER, Market
from messaging import Messenger
from quotes import announce, quote
from testnet import LocalNetwork, outlive, refused, soon, submit_exactly
from wire import Json, digest, transaction_id
from writes import acceptance, prepare, rotate, write


def test_rotation_keeps_the_identity_and_the_new_key_needs_its_own_admission(
    net: LocalNetwork, payer: Account, payee: Account
) -> None:
    applicant, worker = net.stranger(), payer.delegate(["read"])
    successor = applicant.signer
    terms = {"key": successor.public, "acceptance": acceptance(payer, successor)}
    rotation = prepare(payer, "rotate_key", **terms)
    proposal = submit_exactly(payer, rotation, payer.balance_id)["proposal"]
    renewed = payer.through(successor)
    with refused(403, code="NOT_APPROVED"):
        renewed.balance()
    applicant.apply()
    net.operate("admit", successor.public)
    transfer = renewed.prepare_transfer(payee.id, 5)
    for former in (payer, worker):
        with refused(403, code="NOT_AUTHORIZED"):
            former.balance()
    with refused(403, code="NOT_AUTHORIZED"):
        payer.submit(signed_by(payer, transfer))
    renewed.submit(transfer)
    assert [payee.get(payer.id)[name] for name in ("key", "epoch")] == [successor.public, 1]
    assert (renewed.balance(), renewed.receipt(transaction_id(rotation))["proposal"]) == (
        9995,
        proposal,
    )


def test_a_rotation_needs_the_new_keys_consent_to_this_very_write(
    net: LocalNetwork, payee: Account
) -> None:
    successor = net.stranger().signer
    wrong = [{"nonce": "0" * 32}, {"actor": digest("other")}, {"network": digest("other")}]
    marks = [acceptance(payee, successor, **change) for change in wrong]
    for mark in (*marks, acceptance(payee, payee.signer, key=successor.public)):
        with refused(400, 403):
            write(payee, "rotate_key", key=successor.public, acceptance=mark)
    rotate(payee, successor)


def test_messaging_survives_a_rotation_but_cannot_start_after_one(
    net: LocalNetwork, ana: Messenger, ben: Messenger
) -> None:
    ana.send(ben.id, "before")
    renewed = Messenger(rotate(ana.account, net.admitted().signer))
    with refused(403):
        ana.page()
    renewed.publish_key()
    renewed.send(ben.id, "after")
    ben.send(ana.id, "reply")
    assert [item.text for item in renewed.items(ben.id)] == ["before", "after", "reply"]
    late = Messenger(rotate(net.registered(), net.admitted().signer))
    with refused(403, code="ORIGINAL_IDENTITY_KEY_REQUIRED"):
        late.publish_key()


def signed_by(account: Account, envelope: Json) -> Json:
    return account.signer.signed(envelope | {"signer": account.signer.public})


def only(scope: str, root: Account, action: Callable[[Account], object]) -> object:
    """Does this as a worker with just that scope, once all other delegates have been refused."""
    denied = [root.delegate([other for other in SCOPES if other != scope])]
    for delegate in denied if scope == "read" else [*denied, root.delegate(None)]:
        with refused(403, code="NOT_AUTHORIZED"):
            action(delegate)
    return action(root.delegate([scope]))


def submitting(envelope: Json) -> Callable[[Account], Json]:
    return lambda account: account.submit(signed_by(account, envelope))


def test_the_read_scope_opens_private_objects_and_receipts(payer: Account) -> None:
    txid = transaction_id(payer.registration())
    assert only("read", payer, Account.balance) == payer.delegate(None).balance() == 10_000
    only("read", payer, lambda worker: worker.receipt(txid))
    payer.delegate(None).receipt(txid)
    assert payer.delegate(["supply"]).get(payer.id)["key"] == payer.signer.public


def test_the_messages_scope_converses_and_its_mail_outlasts_it(
    ana: Messenger, ben: Messenger
) -> None:
    question = ben.send(ana.id, "question")["id"]
    for action in (
        lambda worker: worker.key_of(ben.id),
        lambda worker: worker.deliver(worker.compose(ben.id, "answer", recipient_key=ben.key)),
        lambda worker: worker.page(),
        lambda worker: worker.page(ben.id),
        lambda worker: worker.acknowledge(question),
    ):
        only("messages", ana.account, lambda worker, action=action: action(Messenger(worker)))
    write(ana.account, "revoke_sessions")
    assert [(item.sender, item.text) for item in ben.items()] == [(ana.id, "answer")]


def test_the_continuity_scope_resumes(payee: Account) -> None:
    only("continuity", payee, lambda worker: resume(Messenger(worker)))


def test_the_request_and_supply_scopes_each_do_their_side_of_the_work(market: Market) -> None:
    requester, supplier, grant = market.requester, market.supplier, market.grant(total=500)

    def request(envelope: Json, root: Account = requester) -> None:
        only("request", root, submitting(envelope))

    def offer(worker: Account) -> Json:
        announce(worker, terms := quote(worker, market.contract))
        return terms

    request(market.intending(grant))
    request(market.intending(grant, "race_intent"))
    request(prepare(requester, "cancel", operation_id=market.intent(grant)))
    request(market.racing(market.intent(grant, "race_intent"), (supplier, 30, 0)))
    operation = market.intent(grant, deadline=soon(500))
    with refused(403):
        replace(market, supplier=supplier.delegate(["request"])).award(operation)
    terms = only("supply", supplier, offer)
    request(prepare(requester, "award", operation_id=operation, supplier=supplier.id, quote=terms))
    below = replace(market, requester=supplier)
    request(below.intending(below.grant(), "subcontract", parent_operation=operation), supplier)
    settlement = prepare(supplier, "settle", operation_id=operation, output=ANSWER)
    only("supply", supplier, submitting(settlement))
    overdue = outlive(lambda end: market.intent(grant, deadline=end))
    request(prepare(requester, "refund", operation_id=overdue))


def test_no_delegate_does_what_is_the_roots_alone(net: LocalNetwork, market: Market) -> None:
    root, successor = market.owner, net.stranger().signer
    program, grant = publish(root, permissive()), market.grant()
    pay = {"to": market.supplier.id, "amount": 1}
    resource = create(root, program, 0)
    for build in (
        lambda: prepare(root, "transfer", **pay),
        lambda: prepare(root, "batch", instructions=[{"kind": "transfer", "data": pay}]),
        market.granting,
        lambda: prepare(root, "close", grant_id=grant),
        lambda: prepare(root, "publish_supplier", contract=program),
        lambda: prepare(root, "publish_contract", descriptor=permissive()),
        lambda: prepare(root, "create_program_resource", program=program, amount=0, data=0),
        lambda: plan(root, call(program, "any", {resource: (0, 1)})),
        lambda: prepare(root, "claim_handle", handle=f"a{root.id[:20]}"),
        lambda: prepare(root, "update_profile", display_name="A", bio="", avatar=""),
        lambda: prepare(root, "revoke_sessions"),
        lambda: prepare(
            root, "rotate_key", key=successor.public, acceptance=acceptance(root, successor)
        ),
    ):
        action = submitting(build())
        for delegate in (root.delegate(SCOPES), root.delegate(None)):
            with refused(403, code="NOT_AUTHORIZED"):
                action(delegate)
        action(root)


def test_a_read_session_sees_more_than_a_worker_but_no_archive(payee: Account, note: str) -> None:
    worker, session = payee.delegate(SCOPES), payee.delegate(None)
    for action, denied, allowed in (
        (lambda who: views.publications(who, payee.id), [worker], session),
        (lambda who: views.activity(who, note), [worker], session),
        (lambda who: manage(who, "list"), [worker], session),
        (lambda who: list(views.pages(who, "archive", through=None)), [worker, session], payee),
        (lambda who: Messenger(who).publish_key(), [worker, session], payee),
        (lambda who: list(message_pages(Messenger(who))), [worker, session], payee),
    ):
        for who in denied:
            with refused(403):
                action(who)
        action(allowed)


@pytest.mark.parametrize("end", ["expiry", "revocation", "exclusion"])
def test_a_worker_ends_with_its_certificate_its_epoch_or_its_roots_admission(
    net: LocalNetwork, market: Market, end: str
) -> None:
    root, grant = market.requester, market.grant()

    def hire(expires: int) -> Account:
        worker = root.delegate(SCOPES, expires=expires)
        worker.balance()
        return worker

    worker = outlive(hire) if end == "expiry" else hire(soon(600))
    if end == "revocation":
        submit_exactly(root, prepare(root, "revoke_sessions"), root.balance_id)
    actions = [Account.balance, lambda who: Messenger(who).page()]
    actions.append(submitting(market.intending(grant)))
    if end == "exclusion":
        net.operate("reject", root.signer.public)
    for action in actions:
        with refused(403, 409):
            action(worker)
    net.operate("admit", root.signer.public)
    for action in actions:
        action(root.delegate(SCOPES))


def test_a_certificate_that_is_wrong_in_one_way_gives_nothing(
    payer: Account, payee: Account
) -> None:
    worker = payer.delegate(["read"])
    key, good = worker.signer.key, worker.signer.certificate
    mistakes = [
        {"epoch": 1},
        {"expires": good["expires"] + 1},
        {"issued_at": soon(600)},
        {"scopes": []},
        {"scopes": ["read", "everything"]},
        {"network": digest("elsewhere")},
        {"actor": payee.id},
        {"key": payee.signer.public},
        {"version": "a2a.account-read/1"},
        {"more": 1},
    ]
    forged = [
        good | {"scopes": ["read", "request"]},
        payee.signer.signed(good | {"root": payee.signer.public}),
        worker.signer.signed(good | {"root": key.public}),
        worker.signer.signed(good),
    ]
    for bad in forged + [payer.signer.signed(good | mistake) for mistake in mistakes]:
        with refused(400, 403):
            payer.through(Delegate(key, bad)).balance()
    assert worker.balance() == 10_000
