"""One-to-one messages: key bindings, an outbox, and verified pages of what arrived."""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass

from authority import check_authority, check_envelope
from committee import Network
from ledger import Account
from nacl.public import PrivateKey
from proofs import check_snapshot
from sealing import Undecryptable, check_key, check_sealed, seal, unseal
from wire import (
    MESSAGES,
    Invalid,
    Json,
    array,
    digest,
    exactly,
    hexadecimal,
    identity_id,
    integer,
    mapping,
    require,
    same,
)

PATH = "/v1/messages"
PAGE_ITEMS = 16
SCOPES = {"send": "messages", "keys": "messages", "checkpoint": "continuity"}


@dataclass(frozen=True)
class Item:
    id: str
    sequence: int
    acknowledged: bool
    sender: str
    reply_to: str | None
    text: str | None
    decryption_error: str | None


def proved_objects(message: Json) -> list[str]:
    actor = message["actor"]
    if message["action"] == "send":
        return [actor, message["data"]["to"]]
    if message["action"] == "keys" and message["data"]["peer"] != actor:
        return [actor, message["data"]["peer"]]
    return [actor]


def check_record(record: Json, network: Network, action: str, fields: str) -> Json:
    """The record's message, if its signer spoke for its actor when it was accepted."""
    names = "version network actor signer action data id signature"
    message = exactly(record["message"], names, "a message")
    require(message["version"] == MESSAGES, "a message has another version")
    require(message["network"] == network.id, "a message is for another network")
    require(message["action"] == action, "a message has another action")
    exactly(message["data"], fields, "a message's data")
    hexadecimal(message["id"], "a message's id")

    evidence = exactly(record["authorization"], "request response", "an authorization")
    request = check_envelope(evidence["request"], network.id)
    wanted = {"kind": "proof", "expected": {}, "nonce": digest(message)[:32]}
    wanted.update(actor=message["actor"], signer=message["signer"])
    for name, value in wanted.items():
        require(request[name] == value, f"a message's proof has another {name}")
    asked = request["data"]
    require(asked.get("objects") == proved_objects(message), "a proof is of other objects")
    require(asked.get("revisions") == [], "a message's proof asks for revisions")
    then = integer(asked.get("at"), "a proof's time")
    objects = check_snapshot(request, evidence["response"], network, then).objects
    require(None not in objects.values(), "a party to a message is not registered")
    check_authority(message, message["actor"], objects[message["actor"]], then, SCOPES.get(action))
    return message


def check_item(value: object, network: Network) -> Json:
    """The message in an item of an inbox, a history or an archive."""
    item = exactly(value, "sequence acknowledged message authorization", "an item")
    integer(item["sequence"], "a sequence", 1)
    require(isinstance(item["acknowledged"], bool), "acknowledged is not a boolean")
    message = check_record(item, network, "send", "to encrypted reply_to")
    if message["data"]["reply_to"] is not None:
        hexadecimal(message["data"]["reply_to"], "reply_to")
    check_sealed(message["data"]["encrypted"])
    return message


class Messenger:
    def __init__(self, account: Account) -> None:
        self.account = account
        self.custody = account.custody
        self.id = account.id
        lost = self.custody.load(f"key-{self.id}") and not self.custody.load("encryption-secret")
        require(not lost, "the encryption secret is lost, and cannot be replaced")
        self.secret = PrivateKey(self.custody.secret("encryption-secret"))
        self.key = bytes(self.secret.public_key).hex()

    def message(self, action: str, data: Json, message_id: str | None = None) -> Json:
        body: Json = {"version": MESSAGES, "network": self.account.network.id, "actor": self.id}
        body.update(signer=self.account.signer.public, action=action, data=data)
        return self.account.signer.signed(body | {"id": message_id or secrets.token_hex(32)})

    def request(self, message: Json) -> Json:
        proof = self.account.proof_request(proved_objects(message), nonce=digest(message)[:32])
        return {"message": message, "proof": proof}

    def call(self, message: Json) -> Json:
        return self.account.transport.post(PATH, self.request(message))

    def publish_key(self) -> None:
        reply = self.call(self.message("publish_key", {"key": self.key}))
        require(reply == {"key": self.key}, "another key was published")
        self.custody.pin(f"key-{self.id}", self.key)

    def key_of(self, peer: str) -> str | None:
        """The peer's verified encryption key, pinned from now on; None if it has published none."""
        lookup = self.request(self.message("keys", {"peer": hexadecimal(peer, "a peer")}))
        reply = exactly(self.account.transport.post(PATH, lookup), "binding authorization", "keys")
        echo = exactly(reply["authorization"], "message authorization", "a lookup")
        require(same(echo["message"], lookup["message"]), "the reply is to another lookup")
        check_record(echo, self.account.network, "keys", "peer")
        require(same(echo["authorization"]["request"], lookup["proof"]), "another proof request")
        self.account.accept(lookup["proof"], echo["authorization"]["response"])
        if reply["binding"] is None:
            require(self.custody.load(f"key-{peer}") is None, "a pinned key has vanished")
            return None
        record = exactly(reply["binding"], "message authorization", "a binding")
        binding = check_record(record, self.account.network, "publish_key", "key")
        require(binding["actor"] == peer, "the binding is another identity's")
        original = identity_id(self.account.network.id, binding["signer"]) == peer
        require(original, "the binding is not signed by the identity's original key")
        key = check_key(binding["data"]["key"])
        require(peer != self.id or key == self.key, "the published key is not this secret's")
        self.custody.pin(f"key-{peer}", key)
        return key

    def compose(
        self,
        to: str,
        text: str,
        reply_to: str | None = None,
        label: str | None = None,
        recipient_key: str | None = None,
    ) -> Json:
        """A signed message, whose id follows from the label. The key is looked up unless given."""
        recipient_key = recipient_key or self.key_of(to)
        if recipient_key is None:
            raise Invalid("ENCRYPTION_KEY_REQUIRED")
        message_id = digest(
            [MESSAGES, self.account.network.id, self.id, label or secrets.token_hex(16)]
        )
        draft = self.message("send", {"to": to, "reply_to": reply_to}, message_id)
        sealed = seal(draft, text, self.key, recipient_key)
        return self.message("send", draft["data"] | {"encrypted": sealed}, message_id)

    def deliver(self, message: Json) -> Json:
        self.custody.pin(f"sent-{message['id']}", message)
        reply = self.account.transport.insist(PATH, self.request(message))
        receipt = exactly(reply, "id sequence duplicate", "a send receipt")
        require(receipt["id"] == message["id"], "the receipt is for another message")
        integer(receipt["sequence"], "a sequence", 1)
        require(isinstance(receipt["duplicate"], bool), "duplicate is not a boolean")
        return receipt

    def send(self, to: str, text: str, reply_to: str | None = None) -> Json:
        return self.deliver(self.compose(to, text, reply_to))

    def _item(self, value: object, peer: str | None) -> Item:
        record, message = mapping(value, "an item"), check_item(value, self.account.network)
        sender, data = message["actor"], message["data"]
        if peer is None:
            require(data["to"] == self.id, "the inbox holds another's message")
            require(not record["acknowledged"], "the inbox holds an acknowledged message")
        else:
            require({sender, data["to"]} == {self.id, peer}, "a message is from another pair")
        text = failure = None
        try:
            text = unseal(message, "recipient" if data["to"] == self.id else "sender", self.secret)
        except Undecryptable as error:
            failure = str(error)
        sequence, acknowledged = record["sequence"], record["acknowledged"]
        return Item(message["id"], sequence, acknowledged, sender, data["reply_to"], text, failure)

    def page(
        self, peer: str | None = None, after: int = 0, wait: bool = False
    ) -> tuple[list[Item], int | None]:
        """One page of the inbox, or of the history with a peer, and where the next one starts."""
        action = "inbox" if peer is None else "history"
        reply = self.call(self.message(action, {"after": after, "peer": peer, "wait": wait}))
        page = exactly(reply, "items next", "a page")
        require(len(array(page["items"], "the items")) <= PAGE_ITEMS, "a page is too long")
        items = [self._item(value, peer) for value in page["items"]]
        for item in items:
            require(item.sequence > after, "a page is out of order")
            after = item.sequence
        require(page["next"] is None or (items and same(page["next"], after)), "a wrong cursor")
        return items, page["next"]

    def items(self, peer: str | None = None) -> Iterator[Item]:
        after: int | None = 0
        while after is not None:
            items, after = self.page(peer, after)
            yield from items

    def acknowledge(self, message_id: str) -> None:
        reply = self.call(self.message("ack", {"message": message_id}))
        require(same(reply, {"id": message_id, "acknowledged": True}), "a wrong acknowledgment")
