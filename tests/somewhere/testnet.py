"""A throwaway network for the tests, its operator, and ways to expect a refusal or an expiry."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from admission import Applicant
from custody import Custody
from ledger import Account
from messaging import Messenger
from transport import Refused, Transport
from wire import FAUCET_ID, Json, exactly

PATIENCE_SECONDS = 60
T = TypeVar("T")


class LocalNetwork:
    def __init__(self, folder: Path, announcement: Json) -> None:
        self.folder = folder
        self.fingerprint: str = announcement["genesis_fingerprint"]
        self.transport = Transport(announcement["origin"])
        self.pids: dict[str, int] = {p["name"]: p["pid"] for p in announcement["processes"]}

    def operate(self, *words: str) -> Json:
        command = _command(self.folder, *words)
        done = subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=PATIENCE_SECONDS)
        return dict(json.loads(done.stdout))

    def stranger(self) -> Applicant:
        custody = Custody(Path(tempfile.mkdtemp(dir=self.folder)))
        return Applicant(Transport(self.transport.origin), self.fingerprint, custody)

    def admitted(self) -> Account:
        applicant = self.stranger()
        applicant.apply()
        self.operate("admit", applicant.signer.public)
        return Account.of(applicant)

    def registered(self) -> Account:
        account = self.admitted()
        account.register()
        return account

    def funded(self) -> Account:
        account = self.registered()
        account.claim()
        return account

    def messenger(self) -> Messenger:
        messenger = Messenger(self.registered())
        messenger.publish_key()
        return messenger


def _command(folder: Path, *words: str) -> list[str]:
    return [os.environ["NGARI"], "somewhere", *words, "--state", str(folder / "state"), "--json"]


@contextmanager
def running() -> Iterator[LocalNetwork]:
    # A short path, since the operator's socket lies under it.
    with tempfile.TemporaryDirectory(prefix="somewhere-") as name:
        command = _command(Path(name), "testnet", "--listen", "127.0.0.1:0")
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            try:
                assert process.stdout
                yield LocalNetwork(Path(name), json.loads(process.stdout.readline()))
            finally:
                process.terminate()


@contextmanager
def refused(*statuses: int, code: str | None = None) -> Iterator[None]:
    """Expects one of these statuses, which are several where the handbook leaves a choice."""
    try:
        yield
    except Refused as refusal:
        assert refusal.status in statuses, str(refusal)
        body = exactly(refusal.body, "error message", f"the refusal {refusal}")
        assert all(isinstance(text, str) and text for text in body.values()), body
        assert code in (None, refusal.code), str(refusal)
    else:
        raise AssertionError("the request was allowed")


def submit_exactly(account: Account, write: Json, *tempting: str) -> Json:
    """Submits the write, once it has been refused without each dependency and with one more."""
    needed = write["expected"]
    spare = account.read([], [FAUCET_ID, *tempting]).revisions
    assert not set(spare) & set(needed)
    wrong = [{key: n for key, n in needed.items() if key != left_out} for left_out in needed]
    wrong += [needed | {key: revision} for key, revision in spare.items()]
    for expected in wrong:
        with refused(400, code="INVALID_REQUEST"):
            account.submit(account.signer.signed(write | {"expected": expected}))
    return account.submit(write)


def soon(seconds: int) -> int:
    return int(time.time()) + seconds


def wait_until(end: int) -> None:
    while time.time() < end:
        time.sleep(0.05)


def outlive(arrange: Callable[[int], T]) -> T:
    """Arranges something that ends at a near time, and waits for that time.

    On a machine too slow to arrange it by then, it starts again with a later one.
    """
    seconds = 2
    while True:
        end = soon(seconds)
        try:
            arranged = arrange(end)
        except Refused:
            if time.time() < end or seconds > PATIENCE_SECONDS:
                raise
            seconds *= 2
            continue
        wait_until(end)
        return arranged
