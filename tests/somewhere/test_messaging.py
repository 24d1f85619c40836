"""Messages: keys, sending, replies, duplicates, acknowledgment, and malformed requests."""

import pytest
from messaging import PATH, Messenger
from participant import undecryptable
from testnet import LocalNetwork, refused
from wire import Json, canonical, digest, to_base64

SMALL_ORDER_KEYS = [
    "00" * 32,
    "01" + "00" * 31,
    "ec" + "ff" * 30 + "7f",
    "ed" + "ff" * 30 + "7f",
    "e0eb7a7c3b41b8ae1656e3faf19fc46ada098deb9c32b1fd866205165f49b800",
]


def texts(reader: Messenger, peer: Messenger | None = None) -> list[str | None]:
    return [item.text for item in reader.items(peer and peer.id)]


def resealed(sender: Messenger, message: Json, **changes: object) -> Json:
    data = message["data"] | {"encrypted": message["data"]["encrypted"] | changes}
    return sender.message("send", data, message["id"])


def test_a_key_is_absent_until_published_and_then_anyone_can_verify_it(
    net: LocalNetwork, ana: Messenger
) -> None:
    newcomer = Messenger(net.registered())
    assert ana.key_of(newcomer.id) is None
    newcomer.publish_key()
    assert ana.key_of(newcomer.id) == newcomer.key_of(newcomer.id) == newcomer.key


def test_a_binding_never_changes(ana: Messenger, ben: Messenger) -> None:
    first = ben.call(ben.message("keys", {"peer": ana.id}))["binding"]
    with refused(400, 409, code="ENCRYPTION_KEY_CHANGED"):
        ana.call(ana.message("publish_key", {"key": ben.key}))
    ana.publish_key()
    assert ben.call(ben.message("keys", {"peer": ana.id}))["binding"] == first


def test_a_key_of_small_order_cannot_be_published(net: LocalNetwork) -> None:
    newcomer = Messenger(net.registered())
    for key in (*SMALL_ORDER_KEYS, newcomer.key.upper(), newcomer.key[2:]):
        with refused(400):
            newcomer.call(newcomer.message("publish_key", {"key": key}))
    newcomer.publish_key()


def test_both_parties_must_be_registered(net: LocalNetwork, ana: Messenger) -> None:
    newcomer = Messenger(net.admitted())
    message = ana.compose(newcomer.id, "early", recipient_key=newcomer.key)
    with refused(403):
        newcomer.publish_key()
    with refused(400, 403, 404):
        ana.key_of(newcomer.id)
    with refused(400, 403, 404):
        ana.deliver(message)
    newcomer.account.register()
    newcomer.publish_key()
    assert not ana.deliver(message)["duplicate"]


def test_both_parties_must_have_published_a_key(net: LocalNetwork, ana: Messenger) -> None:
    newcomer = Messenger(net.registered())
    inward = ana.compose(newcomer.id, "in", recipient_key=newcomer.key)
    outward = newcomer.compose(ana.id, "out")
    for sender, message in ((ana, inward), (newcomer, outward)):
        with refused(400, 403, 404, 409, code="ENCRYPTION_KEY_REQUIRED"):
            sender.deliver(message)
    newcomer.publish_key()
    ana.deliver(inward)
    newcomer.deliver(outward)
    assert texts(ana, newcomer) == ["in", "out"]


@pytest.mark.parametrize("side", ["sender_key", "recipient_key"])
def test_a_message_names_the_published_keys(ana: Messenger, ben: Messenger, side: str) -> None:
    good = ana.compose(ben.id, "hello")
    with refused(400, 409, code="ENCRYPTION_KEY_MISMATCH"):
        ana.call(resealed(ana, good, **{side: "09" + "00" * 31}))
    assert not ana.deliver(good)["duplicate"]


@pytest.mark.parametrize("text", ["x", "Tēnā koe, 世界 🥝\n\x00", "é" * 2048], ids=len)
def test_both_parties_read_the_text_that_was_sent(
    ana: Messenger, ben: Messenger, text: str
) -> None:
    receipt = ana.send(ben.id, text)
    [item] = ben.items()
    assert (item.id, item.sequence) == (receipt["id"], receipt["sequence"])
    assert (item.sender, item.text) == (ana.id, text)
    assert (texts(ana), texts(ana, ben)) == ([], [text])


@pytest.mark.parametrize("side", ["sender_box", "recipient_box"])
def test_a_box_is_canonical_base64_of_81_to_4176_bytes(
    ana: Messenger, ben: Messenger, side: str
) -> None:
    padded = to_base64(bytes(82))
    sizes = [to_base64(bytes(size)) for size in (80, 4177)]
    for box in (*sizes, padded.rstrip("="), padded[:-3] + "B==", padded + "\n", "-" * 108):
        with refused(400, code="INVALID_CIPHERTEXT"):
            ana.call(resealed(ana, ana.compose(ben.id, "x"), **{side: box}))
    for size in (81, 4176):
        ana.call(resealed(ana, ana.compose(ben.id, "x"), **{side: to_base64(bytes(size))}))
    assert len(texts(ben)) == 2


def test_an_undecryptable_message_does_not_hide_the_next(ana: Messenger, ben: Messenger) -> None:
    ana.deliver(undecryptable(ana, ben.id))
    ana.deliver(ana.message("send", ana.compose(ben.id, "sealed for another id")["data"]))
    ana.send(ben.id, "clear")
    found = [item.text or item.decryption_error for item in ben.items()]
    assert found == ["INVALID_CIPHERTEXT", "INVALID_CIPHERTEXT", "clear"]


def test_a_resend_is_a_duplicate_even_after_acknowledgment(ana: Messenger, ben: Messenger) -> None:
    message = ana.compose(ben.id, "once")
    first = ana.deliver(message)
    assert first["duplicate"] is False
    assert ana.deliver(message) == first | {"duplicate": True}
    ben.acknowledge(message["id"])
    assert ana.deliver(message) == first | {"duplicate": True}
    assert (texts(ben), texts(ben, ana)) == ([], ["once"])


def test_an_id_keeps_its_first_content(ana: Messenger, ben: Messenger) -> None:
    ana.deliver(ana.compose(ben.id, "first", label="one"))
    for text in ("second", "first"):
        with refused(409):
            ana.call(ana.compose(ben.id, text, label="one"))
    ana.deliver(ana.compose(ben.id, "second", label="tuarua ā"))
    assert texts(ben) == ["first", "second"]


def test_a_reply_stays_within_its_conversation(
    net: LocalNetwork, ana: Messenger, ben: Messenger
) -> None:
    question = ana.send(ben.id, "question")["id"]
    elsewhere = net.messenger().send(ben.id, "aside")["id"]
    for parent in (elsewhere, digest("no such message")):
        with refused(400, 403, 404):
            ben.send(ana.id, "answer", parent)
    ben.send(ana.id, "answer", question)
    assert [(item.text, item.reply_to) for item in ana.items()] == [("answer", question)]


def test_only_the_recipient_acknowledges_and_history_keeps_the_message(
    net: LocalNetwork, ana: Messenger, ben: Messenger
) -> None:
    sent = ana.send(ben.id, "hello")["id"]
    for who, message_id in ((ana, sent), (net.messenger(), sent), (ben, digest("nothing"))):
        with refused(403, 404):
            who.acknowledge(message_id)
    assert texts(ben) == ["hello"]
    ben.acknowledge(sent)
    ben.acknowledge(sent)
    assert texts(ben) == []
    assert [(item.id, item.acknowledged) for item in ben.items(ana.id)] == [(sent, True)]


def test_a_third_party_sees_nothing_of_a_conversation(
    net: LocalNetwork, ana: Messenger, ben: Messenger
) -> None:
    ana.send(ben.id, "ours")
    third = net.messenger()
    assert texts(third) == texts(third, ana) == texts(third, ben) == []
    theirs = third.request(third.message("inbox", {"after": 0, "peer": None, "wait": False}))
    message = third.account.signer.signed(theirs["message"] | {"actor": ben.id})
    proof = third.request(message)["proof"] | {"actor": ben.id}
    with refused(403):
        net.transport.post(PATH, {"message": message, "proof": third.account.signer.signed(proof)})
    assert texts(ben) == ["ours"]


def test_messaging_costs_no_credits(ana: Messenger, ben: Messenger) -> None:
    ana.account.claim()
    ana.send(ben.id, "free")
    assert ana.account.balance() == 10_000


def test_a_proof_must_belong_to_its_message(ana: Messenger, ben: Messenger) -> None:
    message = ana.compose(ben.id, "hello")
    account, nonce, pair = ana.account, digest(message)[:32], [ana.id, ben.id]
    good = account.proof_request(pair, nonce=nonce)
    for proof in (
        account.proof_request(pair),
        account.proof_request(pair[::-1], nonce=nonce),
        account.proof_request(pair[:1], nonce=nonce),
        account.proof_request(pair, [account.balance_id], nonce),
        account.envelope("proof", good["data"] | {"at": good["data"]["at"] - 600}, nonce, {}),
        ben.account.proof_request(pair, nonce=nonce),
        ben.account.signer.signed(good),
    ):
        with refused(400, 403):
            account.transport.post(PATH, {"message": message, "proof": proof})
    assert not ana.deliver(message)["duplicate"]


def test_a_malformed_message_is_not_stored(ana: Messenger, ben: Messenger) -> None:
    good, sign = ana.compose(ben.id, "hello"), ana.account.signer.signed
    for message in (
        sign(good | {"extra": 1}),
        sign(good | {"version": "somewhere.messages/1"}),
        sign(good | {"network": digest("elsewhere")}),
        sign(good | {"id": "1"}),
        sign(good | {"action": "broadcast"}),
        sign(good | {"data": good["data"] | {"text": "in the clear"}}),
        sign(good | {"data": {k: v for k, v in good["data"].items() if k != "reply_to"}}),
        resealed(ana, good, version="somewhere.sealed-box/2"),
        resealed(ana, good, extra=1),
        ben.account.signer.signed(good),
    ):
        with refused(400):
            ana.call(message)
    with refused(400):
        ana.account.transport.post(PATH, ana.request(good) | {"extra": 1})
    assert texts(ben) == []
    assert not ana.deliver(good)["duplicate"]


def test_a_body_takes_at_most_32_kib(ana: Messenger, ben: Messenger) -> None:
    raw = canonical(ana.request(ana.compose(ben.id, "hello")))
    with refused(400, 413):
        ana.account.transport.exchange(PATH, raw.ljust(32 * 1024 + 1))
    assert not ana.account.transport.exchange(PATH, raw.ljust(32 * 1024))[1]["duplicate"]


def test_a_page_request_has_exactly_its_fields(ana: Messenger, ben: Messenger) -> None:
    inbox = {"after": 0, "peer": None, "wait": False}
    history = inbox | {"peer": ben.id}
    for action, data in (
        ("inbox", history),
        ("inbox", inbox | {"after": -1}),
        ("inbox", inbox | {"after": 0.0}),
        ("inbox", inbox | {"wait": 0}),
        ("inbox", {"after": 0, "wait": False}),
        ("history", inbox),
        ("history", history | {"wait": True}),
    ):
        with refused(400):
            ana.call(ana.message(action, data))
    assert ana.page() == ana.page(ben.id) == ([], None)
