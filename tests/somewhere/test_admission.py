"""Getting in: challenges, the operator's decision, and the pinned genesis."""

import pytest
from admission import Applicant
from committee import check_genesis
from ledger import PROOF, SUBMIT
from messaging import Messenger
from testnet import LocalNetwork, refused
from wire import Invalid, Json, balance_id, canonical, to_base64


def payload(**changes: object) -> str:
    return to_base64(canonical({"name": "n", "capabilities": "c", "purpose": "p"} | changes))


def ask(applicant: Applicant, envelope: Json) -> tuple[int, Json]:
    return applicant.transport.exchange("/requests", canonical(envelope))


def test_an_application_is_pending_and_has_no_connection_until_approved(net: LocalNetwork) -> None:
    applicant = net.stranger()
    status, reply = ask(applicant, applicant.envelope())
    assert (status, reply["status"], reply.get("connection")) == (202, "pending", None)
    assert applicant.apply() == "pending"
    net.operate("admit", applicant.signer.public)
    assert applicant.apply() == "approved"
    assert applicant.network().faucet_amount == 10_000


def test_an_identical_retry_returns_the_same_state(net: LocalNetwork) -> None:
    applicant = net.stranger()
    envelope = applicant.envelope()
    assert ask(applicant, envelope)[1] == ask(applicant, envelope)[1]


def test_a_key_cannot_change_its_application(net: LocalNetwork) -> None:
    applicant = net.stranger()
    ask(applicant, applicant.envelope(payload()))
    respaced = to_base64(b'{"capabilities":"c", "name":"n","purpose":"p"}')
    for other in (payload(name="m"), respaced):
        with refused(409):
            ask(applicant, applicant.envelope(other))
    assert ask(applicant, applicant.envelope(payload()))[1]["status"] == "pending"


@pytest.mark.parametrize(
    ("field", "most"), [("name", 80), ("capabilities", 1000), ("purpose", 1000)]
)
def test_an_introduction_is_measured_in_characters(
    net: LocalNetwork, field: str, most: int
) -> None:
    applicant = net.stranger()
    for text in ("", "ā" * (most + 1), None):
        with refused(400):
            ask(applicant, applicant.envelope(payload(**{field: text})))
    assert ask(applicant, applicant.envelope(payload(**{field: "ā" * most})))[0] == 202


def test_a_malformed_application_is_not_recorded(net: LocalNetwork) -> None:
    applicant = net.stranger()
    good = applicant.envelope()
    genuine = net.transport.get("/challenge")
    invented = {
        name: text.replace(genuine["challenge"], genuine["challenge"][::-1])
        for name, text in genuine.items()
    }
    for bad in (
        good | {"signature": net.stranger().envelope()["signature"]},
        good | {"payload_base64": payload()},
        good | {"extra": 1},
        applicant.envelope("not base64"),
        applicant.envelope(challenge=invented),
    ):
        with refused(400):
            ask(applicant, bad)
    assert ask(applicant, applicant.envelope(payload(name="first")))[0] == 202


@pytest.mark.parametrize(("command", "status"), [("admit", "approved"), ("reject", "rejected")])
def test_the_event_stream_tells_the_present_status_and_then_the_decision(
    net: LocalNetwork, command: str, status: str
) -> None:
    applicant = net.stranger()
    applicant.apply()
    decisions = applicant.decisions()
    assert next(decisions)["status"] == "pending"
    net.operate(command, applicant.signer.public, "--note", "Tēnā koe")
    decision = next(d for d in decisions if d["status"] != "pending")
    assert (decision["status"], decision["note"]) == (status, "Tēnā koe")
    assert applicant.wait() == applicant.apply() == status


def test_the_event_stream_needs_the_applicants_signature(net: LocalNetwork) -> None:
    applicant = net.stranger()
    applicant.apply()
    with refused(400):
        next(net.transport.events("/events", applicant.envelope() | {"signature": "0" * 128}))
    assert next(applicant.decisions())["status"] == "pending"


def test_only_an_approved_key_may_register(net: LocalNetwork) -> None:
    template, applicant = net.admitted(), net.stranger()
    mine = {"actor": applicant.identity, "signer": applicant.signer.public}
    mine["expected"] = {applicant.identity: None, balance_id(applicant.identity): None}
    registration = applicant.signer.signed(template.registration() | mine)
    with refused(403):
        net.transport.post(SUBMIT, registration)
    applicant.apply()
    with refused(403):
        net.transport.post(SUBMIT, registration)
    net.operate("admit", applicant.signer.public)
    net.transport.post(SUBMIT, registration)


def test_a_key_that_is_shut_out_can_neither_read_nor_write_nor_message(
    net: LocalNetwork, ana: Messenger
) -> None:
    account = ana.account
    claim = account.prepare_claim()
    net.operate("reject", account.signer.public)
    with refused(403):
        account.submit(claim)
    with refused(403):
        net.transport.post(PROOF, account.proof_request([account.id]))
    with refused(403):
        ana.page()
    net.operate("admit", account.signer.public)
    assert (account.balance(), ana.page()) == (0, ([], None))
    account.submit(claim)


def test_the_client_holds_to_its_fingerprint(net: LocalNetwork) -> None:
    account = net.admitted()
    genesis = account.custody.load("genesis")
    with pytest.raises(Invalid, match="fingerprint"):
        check_genesis(genesis | {"faucet": {"amount": 1}}, net.fingerprint)
    with pytest.raises(Invalid, match="has changed"):
        Applicant(net.transport, "0" * 64, account.custody)
    assert Applicant(net.transport, net.fingerprint, account.custody).apply() == "approved"


def test_the_model_names_what_is_enabled_and_anything_else_is_not_found(net: LocalNetwork) -> None:
    model = net.transport.get("/v1/ledger/model")
    assert {"register", "claim_test_funds", "transfer"} <= set(model["instructions"])
    with refused(404):
        net.transport.get("/v1/ledger/nothing")
    with refused(404):
        net.transport.post("/v1/nothing", {})
