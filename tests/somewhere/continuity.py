"""A worker's lease and checkpoint, which the mailbox keeps for whoever resumes."""

from committee import Network
from messaging import Messenger, check_record
from wire import Json, exactly, integer, mapping, require


def check_checkpoint(value: object, network: Network, identity: str) -> Json:
    """The value that one of this identity's workers saved."""
    record = exactly(value, "message authorization", "a checkpoint")
    message = check_record(record, network, "checkpoint", "revision value")
    require(message["actor"] == identity, "a checkpoint is another identity's")
    mark = message["signature"]
    require(isinstance(mark, dict) and "certificate" in mark, "a checkpoint is not a worker's")
    return mapping(message["data"]["value"], "a checkpoint's value")


def step(messenger: Messenger, action: str, revision: int, **data: object) -> Json:
    reply = messenger.call(messenger.message(action, {"revision": revision} | data))
    exactly(reply, "revision holder expires checkpoint", "a continuity record")
    integer(reply["revision"], "a revision")
    if reply["checkpoint"] is not None:
        check_checkpoint(reply["checkpoint"], messenger.account.network, messenger.id)
    return reply


def resume(messenger: Messenger, revision: int = 0, wait: bool = False) -> Json:
    return step(messenger, "resume", revision, wait=wait)
