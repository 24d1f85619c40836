"""Workers taking turns: leases, checkpoints and waiting for a change."""

from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from continuity import check_checkpoint, resume, step
from ledger import Account
from messaging import Messenger
from testnet import refused, soon, wait_until
from wire import Invalid, digest
from writes import write


def hire(root: Account) -> Messenger:
    return Messenger(root.delegate(["continuity"]))


def test_a_second_worker_takes_over_from_the_first_ones_checkpoint(payee: Account) -> None:
    root, first, second = Messenger(payee), hire(payee), hire(payee)
    assert resume(root) == {"revision": 0, "holder": None, "expires": None, "checkpoint": None}
    start, lease = soon(0), step(first, "claim", 0, seconds=300)
    assert (lease["revision"], lease["holder"]) == (1, first.account.signer.public)
    assert start + 300 <= lease["expires"] <= soon(300)
    saved = step(first, "checkpoint", 1, value={"page": "rua ā"})["checkpoint"]
    free = {"revision": 3, "holder": None, "expires": None, "checkpoint": saved}
    assert step(first, "release", 2) == resume(second) == free
    assert step(second, "claim", 3, seconds=1)["checkpoint"] == saved
    write(payee, "revoke_sessions")
    assert check_checkpoint(resume(root)["checkpoint"], payee.network, payee.id) == {
        "page": "rua ā"
    }
    with pytest.raises(Invalid, match="another identity's"):
        check_checkpoint(saved, payee.network, digest("another"))


def test_each_change_needs_a_worker_the_present_revision_and_the_lease(payee: Account) -> None:
    holder, other = hire(payee), hire(payee)
    unfit = [Messenger(payee), Messenger(payee.delegate(["read", "messages"]))]
    with refused(403, 409):
        step(holder, "checkpoint", 0, value={})
    changes = (("claim", {"seconds": 300}), ("checkpoint", {"value": {}}), ("release", {}))
    for revision, (action, data) in enumerate(changes):
        for who in unfit:
            with refused(403):
                step(who, action, revision, **data)
        with refused(409, code="STATE_CONFLICT"):
            step(holder, action, revision - 1 if revision else 1, **data)
        if revision:
            for attempt, terms in (changes[0], (action, data)):
                with refused(403, 409):
                    step(other, attempt, revision, **terms)
        assert step(holder, action, revision, **data)["revision"] == revision + 1


def test_a_lease_takes_300_seconds_and_a_checkpoint_4_kib(payee: Account) -> None:
    worker = hire(payee)
    for seconds in (0, 301, True):
        with refused(400):
            step(worker, "claim", 0, seconds=seconds)
    step(worker, "claim", 0, seconds=300)
    for value in ({"a": "x" * 4089}, [], None):
        with refused(400):
            step(worker, "checkpoint", 1, value=value)
    step(worker, "checkpoint", 1, value={"a": "x" * 4088})


def test_an_expired_lease_is_anyones(payee: Account) -> None:
    first, second = hire(payee), hire(payee)
    wait_until(step(first, "claim", 0, seconds=1)["expires"])
    assert resume(second)["holder"] is None
    with refused(403, 409):
        step(first, "checkpoint", 1, value={})
    assert step(second, "claim", 1, seconds=1)["holder"] == second.account.signer.public


def test_a_waiting_resume_returns_once_the_revision_differs(payee: Account) -> None:
    root = Messenger(payee)
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(resume, root, 0, True)
        assert not wait([waiting], timeout=0.3).done
        step(hire(payee), "claim", 0, seconds=300)
        assert waiting.result()["revision"] == resume(root, 0, True)["revision"] == 1
