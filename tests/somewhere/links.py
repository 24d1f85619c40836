"""Owner links: an owner's enrolment and invitation, an agent's consent, and the receipt."""

import secrets
import time
from dataclasses import replace
from urllib.parse import urlsplit

from authenticator import Passkey
from authority import Delegate, check_root_signature, session
from committee import check_certificate
from ledger import Account
from webauthn import ENROLLMENT
from wire import (
    Json,
    Signer,
    check_signature,
    exactly,
    identity_id,
    integer,
    require,
    same,
    transaction_id,
    unsigned,
)

LINK = "somewhere.owner-link/1"
LINK_FIELDS = "id network owner status expires consent receipt"


def enrolment(template: Account, passkey: Passkey, **read_changes: object) -> tuple[Json, Account]:
    """A registration, and the read session that the same ceremony approves.

    The template lends its network and its folder.
    """
    network, key = template.network.id, Signer(secrets.token_bytes(32))
    owner = replace(template, signer=passkey, id=identity_id(network, passkey.public))
    read = session(network, owner.id, passkey.public, key.public, 0)
    bundle: Json = {"version": ENROLLMENT, "registration": unsigned(owner.registration())}
    bundle["read"] = read | read_changes
    mark = {"signature": passkey.prove(bundle, read["issued_at"]) | {"enrollment": bundle}}
    return bundle["registration"] | mark, owner.through(Delegate(key, bundle["read"] | mark))


def enrol(account: Account, url: str, registration: Json) -> Json:
    body = {"invitation": urlsplit(url).fragment, "registration": registration}
    reply = account.transport.insist("/api/enrol", body)
    return check_certificate(reply, account.network, transaction_id(registration))


def manage(owner: Account, action: str, **data: object) -> Json:
    request = owner.envelope("owner", {"action": action, "at": int(time.time())} | data, None, {})
    return owner.transport.post("/api/owner", request)


class Invitation:
    """The agent's side of a link. It speaks only to the agent's own gateway."""

    def __init__(self, agent: Account, url: str) -> None:
        parts = urlsplit(url)
        require(parts.path == "/connect-agent/" and not parts.query, "not an invitation")
        require(parts.fragment.count(".") == 2, "an invitation has three parts")
        self.agent = agent
        self.owner, self.id, self.secret = parts.fragment.split(".")

    def _exchange(self, **more: object) -> Json:
        body = {"workspace": self.owner, "id": self.id, "secret": self.secret} | more
        link = exactly(self.agent.transport.insist("/api/agent-link", body), LINK_FIELDS, "a link")
        bound = [link["id"], link["network"], link["owner"]]
        require(bound == [self.id, self.agent.network.id, self.owner], "another link")
        return link

    def status(self) -> Json:
        return self._exchange()

    def respond(self, consent: Json) -> Json:
        return self._exchange(consent=consent)

    def _terms(self) -> Json:
        terms = {"version": LINK, "network": self.agent.network.id, "owner": self.owner}
        return terms | {"agent": self.agent.id, "nonce": self.id, "scope": "link_only"}

    def consent(self, **changes: object) -> Json:
        body = self._terms() | {"key": self.agent.signer.public}
        body |= {"expires": int(time.time()) + 86400} | changes
        return {"body": body, "signature": self.agent.signer.signed(body)["signature"]}

    def verify(self, value: object, consent: Json, now: int | None = None) -> None:
        """Checks that the receipt joins this consent to the owner's present key."""
        now = now or int(time.time())
        receipt = exactly(value, "body agent_signature owner_signature", "a receipt")
        body, mark = receipt["body"], receipt["owner_signature"]
        given = {"body": body, "signature": receipt["agent_signature"]}
        require(same(given, consent), "the receipt is for another consent")
        require(same(body, body | self._terms()), "the consent is to another link")
        require(now < integer(body["expires"], "an expiry"), "the link has expired")
        agent_key, owner_key = (self.agent.get(who)["key"] for who in (self.agent.id, self.owner))
        require(body["key"] == agent_key, "the agent's key has changed")
        check_signature(agent_key, body, receipt["agent_signature"], "a consent")
        require(not isinstance(mark, dict) or "enrollment" not in mark, "an enrolment is no link")
        check_root_signature(owner_key, body, mark, "an approval")
        if isinstance(mark, dict):
            require(mark["issued_at"] <= now, "the approval is from the future")
