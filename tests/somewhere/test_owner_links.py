"""Human owners: enrolling a passkey, and linking an agent with both parties' signatures."""

import secrets
from urllib.parse import urlsplit

import pytest
from authenticator import Passkey
from authority import SCOPES
from ledger import SUBMIT, Account
from links import Invitation, enrol, enrolment, manage
from testnet import LocalNetwork, outlive, refused, soon
from webauthn import PRESENT, VERIFIED
from wire import Invalid, Json, Signs, digest, unsigned
from writes import rotate, write

ELSEWHERE = "https://elsewhere.example"
Owner = tuple[Account, Signs]
"""The account that calls the gateway, and the root that approves."""

BAD_CEREMONIES = {
    "another origin": {"origin": ELSEWHERE},
    "another relying party": {"rp_id": "elsewhere.example"},
    "no user verification": {"flags": PRESENT},
    "no user presence": {"flags": VERIFIED},
    "a creation": {"type": "webauthn.create"},
    "a frame": {"crossOrigin": True},
    "a top origin": {"topOrigin": ELSEWHERE},
    "another challenge": {"challenge": "A" * 43},
    "too long": {"seconds": 121},
    "the future": {"issued_at": soon(3600)},
}


def invited(net: LocalNetwork) -> tuple[str, Passkey]:
    url = net.operate("invite", f"owner-{secrets.token_hex(4)}")["url"]
    parts = urlsplit(url)
    return url, Passkey(f"{parts.scheme}://{parts.netloc}")


def enrolled(net: LocalNetwork) -> Owner:
    url, passkey = invited(net)
    registration, session = enrolment(net.admitted(), passkey)
    enrol(session, url, registration)
    return session, passkey


@pytest.fixture
def owner(payer: Account) -> Owner:
    return payer, payer.signer


def invite(owner: Owner, agent: Account) -> Invitation:
    return Invitation(agent, manage(owner[0], "invite")["url"])


def responded(owner: Owner, agent: Account, **changes: object) -> tuple[Invitation, Json]:
    invitation = invite(owner, agent)
    consent = invitation.consent(**changes)
    assert invitation.respond(consent)["status"] == "responded"
    return invitation, consent


def approve(owner: Owner, consent: Json, mark: object = None) -> Json:
    mark = mark or owner[1].signed(consent["body"])["signature"]
    return manage(owner[0], "approve", id=consent["body"]["nonce"], owner_signature=mark)


def test_one_ceremony_registers_a_passkey_and_opens_a_session_that_only_reads(
    net: LocalNetwork, payee: Account
) -> None:
    url, passkey = invited(net)
    registration, session = enrolment(net.admitted(), passkey)
    lookup = {"id": passkey.credential["id"]}
    with refused(403, code="NOT_APPROVED"):
        net.transport.post(SUBMIT, registration)
    with refused(404):
        net.transport.post("/api/credential", lookup)
    with refused(404):
        enrol(session, url[:-1] + ("1" if url[-1] == "0" else "0"), registration)
    assert (
        enrol(session, url, registration)["proposal"]
        == enrol(session, url, registration)["proposal"]
    )
    with refused(404, 409):
        enrol(session, url, enrolment(session, Passkey(passkey.credential["origin"]))[0])
    assert (payee.get(session.id)["key"], session.balance()) == (digest(passkey.credential), 0)
    found = net.transport.post("/api/credential", lookup)
    assert found == {"credential": passkey.credential, "identity": session.id, "epoch": 0}

    root = session.through(passkey)
    claim = root.prepare_claim()
    with refused(403):
        session.claim()
    with refused(400, 403):
        root.submit(claim | {"signature": registration["signature"]})
    root.submit(claim)
    write(root, "revoke_sessions")
    with refused(403):
        session.balance()
    assert root.delegate(None).balance() == 10_000


def test_a_faulty_enrolment_does_not_use_up_its_invitation(net: LocalNetwork) -> None:
    (url, passkey), template = invited(net), net.admitted()
    good, session = enrolment(template, passkey)
    mismatches = [{"epoch": 1}, {"actor": template.id}, {"root": template.signer.public}]
    mismatches += [{"issued_at": soon(-10), "expires": soon(60)}]
    mismatches += [{"version": "ngari.worker/1", "scopes": ["request"]}]
    faulty = [enrolment(template, passkey, **change)[0] for change in mismatches]
    faulty += [enrolment(template, Passkey(ELSEWHERE))[0], template.registration()]
    for change in (*BAD_CEREMONIES.values(), {"issued_at": soon(-300)}):
        faulty.append(good | {"signature": passkey.prove(unsigned(good), **change)})
    for registration in faulty:
        with refused(400, 403, 409):
            enrol(session, url, registration)
    enrol(session, url, good)


@pytest.mark.parametrize("root", ["Ed25519", "passkey"])
def test_a_link_is_approved_by_both_signatures_and_gives_no_authority(
    net: LocalNetwork, owner: Owner, payee: Account, root: str
) -> None:
    owner = enrolled(net) if root == "passkey" else owner
    start, invitation = soon(0), invite(owner, payee)
    link, consent = invitation.status(), invitation.consent()
    assert (link["status"], link["consent"], link["receipt"]) == ("open", None, None)
    assert start + 900 <= link["expires"] <= soon(900) and invitation.owner == owner[0].id
    with refused(400, 409):
        approve(owner, consent)
    assert invitation.respond(consent) == link | {"status": "responded", "consent": consent}
    link = approve(owner, consent)
    assert link["status"] == "approved"
    assert manage(owner[0], "list") == {"links": [link]} and invitation.status() == link
    invitation.verify(link["receipt"], consent)
    invitation.verify(link["receipt"], consent, soon(3600))
    with pytest.raises(Invalid, match="expired"):
        invitation.verify(link["receipt"], consent, consent["body"]["expires"])
    for reader, other in ((owner[0], payee), (payee, owner[0])):
        with refused(403):
            reader.get(other.balance_id)


def test_neither_the_gateway_nor_the_agent_takes_a_faulty_approval(
    net: LocalNetwork, payee: Account
) -> None:
    owner = session, passkey = enrolled(net)
    invitation, consent = responded(owner, payee)
    body, bundled = consent["body"], session.signer.certificate["signature"]
    smuggled = bundled["enrollment"] | {"read": body}
    marks = [passkey.prove(body, **change) for change in BAD_CEREMONIES.values()]
    marks += [bundled, passkey.prove(smuggled) | {"enrollment": smuggled}]
    marks += [Passkey(passkey.credential["origin"]).prove(body), consent["signature"]]
    marks += [session.signer.signed(body)["signature"], passkey.prove(body | {"expires": 1})]
    for mark in marks:
        with refused(400, 403, 409):
            approve(owner, consent, mark)
        receipt = {"body": body, "agent_signature": consent["signature"], "owner_signature": mark}
        with pytest.raises(Invalid):
            invitation.verify(receipt, consent)
    with refused(400, 403, 409):
        approve(owner, consent, passkey.prove(body, issued_at=soon(-120)))
    invitation.verify(approve(owner, consent)["receipt"], consent)


def test_a_consent_is_the_agents_roots_and_binds_exactly_this_invitation(
    net: LocalNetwork, owner: Owner, payee: Account
) -> None:
    invitation, worker = invite(owner, payee), payee.delegate(SCOPES).signer
    good = invitation.consent(expires=soon(30 * 86400))
    mistakes = [{name: digest("other")} for name in ("network", "owner", "agent", "nonce", "key")]
    mistakes += [{"scope": "spend"}, {"version": "somewhere.owner-link/2"}, {"more": 1}]
    mistakes += [{"expires": soon(0)}, {"expires": soon(30 * 86400 + 600)}]
    faulty = [invitation.consent(**mistake) for mistake in mistakes]
    for body in (good["body"], good["body"] | {"key": worker.public}):
        faulty += [
            {"body": body, "signature": by.signed(body)["signature"]} for by in (worker, worker.key)
        ]
    for consent in faulty:
        with refused(400, 403, 404, 409):
            invitation.respond(consent)
    secret, invitation.secret = invitation.secret, digest("a guess")[: len(invitation.secret)]
    for action in (invitation.status, lambda: invitation.respond(good)):
        with refused(404):
            action()
    invitation.secret = secret
    assert invitation.respond(good)["status"] == "responded"


def test_one_response_occupies_an_invitation(
    net: LocalNetwork, owner: Owner, payee: Account
) -> None:
    url = manage(owner[0], "invite")["url"]
    invitation, rival = Invitation(payee, url), Invitation(net.registered(), url)
    consent = invitation.consent()
    link = invitation.respond(consent)
    for replacement in (rival.consent(), invitation.consent(expires=soon(600))):
        with refused(409):
            invitation.respond(replacement)
    assert invitation.respond(consent) == link


def test_only_its_owner_sees_approves_or_cancels_a_link(owner: Owner, payee: Account) -> None:
    invitation, consent = responded(owner, payee)
    assert manage(payee, "list") == {"links": []}
    for action in (
        lambda: approve((payee, owner[1]), consent),
        lambda: approve((owner[0], payee.signer), consent),
        lambda: manage(payee, "cancel", id=invitation.id),
        lambda: manage(owner[0], "cancel", id=invitation.id, at=soon(-600)),
    ):
        with refused(400, 403, 404):
            action()
    assert approve(owner, consent)["status"] == "approved"


@pytest.mark.parametrize("stage", ["open", "responded", "approved"])
def test_cancelling_ends_a_link_at_any_stage(owner: Owner, payee: Account, stage: str) -> None:
    invitation = invite(owner, payee)
    consent = invitation.consent()
    if stage != "open":
        invitation.respond(consent)
    if stage == "approved":
        approve(owner, consent)
    assert manage(owner[0], "cancel", id=invitation.id)["status"] == "cancelled"
    if stage == "open":
        with refused(409):
            invitation.respond(consent)
    with refused(409):
        approve(owner, consent)
    assert invitation.status()["status"] == "cancelled"


def test_approval_needs_a_consent_that_is_unexpired_and_by_the_agents_present_key(
    net: LocalNetwork, owner: Owner, payee: Account
) -> None:
    expired = outlive(lambda end: responded(owner, payee, expires=end))[1]
    with refused(409, code="EXPIRED"):
        approve(owner, expired)
    outdated, renewed = responded(owner, payee)[1], rotate(payee, net.admitted().signer)
    with refused(403, 409):
        approve(owner, outdated)
    invitation, consent = responded(owner, renewed)
    receipt = approve(owner, consent)["receipt"]
    invitation.verify(receipt, consent)
    rotate(owner[0], net.stranger().signer)
    with pytest.raises(Invalid, match="approval has a bad signature"):
        invitation.verify(receipt, consent)


@pytest.mark.parametrize(
    "addition",
    [{"a": {"b": {"c": {"d": 1}}}}, "x" * 8192, {"a": 1, "$serde_json::private::RawValue": "1"}],
    ids=["deep", "long", "reserved"],
)
def test_what_a_browser_adds_to_an_assertion_is_bounded(
    net: LocalNetwork, payee: Account, addition: object
) -> None:
    person = enrolled(net)
    _, consent = responded(person, payee)
    mark = person[1].signed(consent["body"])["signature"]
    mark["assertion"]["clientExtensionResults"] = addition
    with refused(400):
        approve(person, consent, mark)
    mark["assertion"]["clientExtensionResults"] = {"credProps": {"rk": True}}
    assert approve(person, consent, mark)["status"] == "approved"
