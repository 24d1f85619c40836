"""The client rejects altered evidence, so that its accepting the network's means something."""

import threading
from collections.abc import Callable, Iterator
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from committee import check_certificate
from ledger import PROOF, Account
from messaging import Messenger
from proofs import check_snapshot
from testnet import LocalNetwork
from transport import Refused, Transport
from wire import Invalid, Json, digest, transaction_id

Leaf = tuple[Json | list, str | int]


def leaves(value: object) -> Iterator[Leaf]:
    if isinstance(value, dict | list):
        for place in value if isinstance(value, dict) else range(len(value)):
            if isinstance(value[place], dict | list):
                yield from leaves(value[place])
            else:
                yield value, place


def every_alteration_fails(evidence: Json, check: Callable[[Json], object]) -> None:
    check(evidence)
    for holder, place in leaves(evidence):
        original = holder[place]
        if isinstance(original, str):
            holder[place] = original[:-1] + ("1" if original[-1] == "0" else "0")
        else:
            holder[place] = (original or 0) + 1
        with pytest.raises(Invalid):
            check(evidence)
        holder[place] = original


class Replaying(Transport):
    """Passes each reply through a function first."""

    def __init__(self, origin: str, alter: Callable[[Json], Json]) -> None:
        super().__init__(origin)
        self.alter = alter

    def post(self, path: str, body: Json) -> Json:
        return self.alter(super().post(path, body))


def test_every_part_of_a_read_is_checked(payer: Account, payee: Account) -> None:
    request = payer.proof_request([payer.balance_id], [payee.balance_id])
    response, at = payer.transport.post(PROOF, request), request["data"]["at"]
    every_alteration_fails(response, lambda r: check_snapshot(request, r, payer.network, at + 30))
    with pytest.raises(Invalid, match="not fresh"):
        check_snapshot(request, response, payer.network, at + 31)
    with pytest.raises(Invalid, match="not those asked for"):
        check_snapshot(request, response | {"proofs": []}, payer.network, at)


def test_every_part_of_a_certificate_is_checked(payer: Account, payee: Account) -> None:
    certificate = payer.transfer(payee.id, 1)
    txid = transaction_id(certificate["proposal"]["transaction"])
    every_alteration_fails(certificate, lambda c: check_certificate(c, payer.network, txid))
    twice = certificate | {"votes": certificate["votes"][:2] * 2}
    with pytest.raises(Invalid, match="too few"):
        check_certificate(twice, payer.network, txid)
    with pytest.raises(Invalid, match="another transaction"):
        check_certificate(certificate, payer.network, digest("another"))


def test_a_checkpoint_older_than_the_retained_one_is_refused(payee: Account) -> None:
    request = payee.proof_request([payee.id])
    response = payee.transport.post(PROOF, request)
    payee.accept(request, response)
    payee.claim()
    payee.balance()
    with pytest.raises(Invalid, match="rolled back"):
        payee.accept(request, response)


def test_every_signed_part_of_a_message_is_checked(ana: Messenger, ben: Messenger) -> None:
    ana.send(ben.id, "hello")
    [item] = ben.call(ben.message("inbox", {"after": 0, "peer": None, "wait": False}))["items"]

    def check(signed: Json) -> None:
        page = {"items": [item | signed], "next": None}
        ben.account.transport = Replaying(ben.account.transport.origin, lambda _: page)
        ben.page()

    request = item["authorization"]["request"]
    every_alteration_fails({"message": item["message"]}, check)
    every_alteration_fails(request, lambda _: check({}))


def test_a_directory_cannot_substitute_or_withdraw_a_key(
    net: LocalNetwork, ana: Messenger, ben: Messenger
) -> None:
    assert ana.key_of(ben.id) == ben.key
    for binding in (ana.call(ana.message("keys", {"peer": ana.id}))["binding"], None):
        swap = {"binding": binding}
        ana.account.transport = Replaying(net.transport.origin, lambda r, swap=swap: r | swap)
        with pytest.raises(Invalid, match="another identity's|vanished"):
            ana.key_of(ben.id)


def test_a_lost_encryption_secret_is_not_replaced(ana: Messenger) -> None:
    assert Messenger(ana.account).key == ana.key
    ana.custody.forget("encryption-secret")
    with pytest.raises(Invalid, match="lost"):
        Messenger(ana.account)


def test_the_client_follows_no_redirect_and_uses_no_proxy(monkeypatch: pytest.MonkeyPatch) -> None:
    seen = []

    class Redirecting(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            seen.append(self.path)
            self.send_response(307)
            self.send_header("Location", "/elsewhere")
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Redirecting) as server:
        origin = f"http://127.0.0.1:{server.server_port}"
        # As a proxy, the same server would see a whole URL in place of the path.
        monkeypatch.setenv("http_proxy", origin)
        monkeypatch.setenv("no_proxy", "")
        threading.Thread(target=server.handle_request, daemon=True).start()
        with pytest.raises(Refused, match="307"):
            Transport(origin).get("/challenge")
    assert seen == ["/challenge"]
