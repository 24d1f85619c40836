"""The mailbox at its edges: pages, long polls and a full inbox."""

from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

import pytest
from messaging import Messenger
from testnet import LocalNetwork, refused


def start_waiting(pool: ThreadPoolExecutor, reader: Messenger) -> Future:
    """A long poll that is known to be live, because its twin was turned away."""
    polls = [pool.submit(reader.page, wait=True) for _ in range(2)]
    [turned_away], [live] = wait(polls, return_when=FIRST_COMPLETED)
    with refused(429):
        turned_away.result()
    assert turned_away.exception().retry_after.isdecimal()
    return live


def test_pages_hold_16_items_and_miss_none(ana: Messenger, ben: Messenger) -> None:
    sent = [ana.send(ben.id, str(number))["id"] for number in range(17)]
    first, cursor = ben.page()
    assert (len(first), cursor) == (16, first[-1].sequence)
    ben.acknowledge(sent[0])
    rest, end = ben.page(after=cursor)
    assert ([item.id for item in first + rest], end) == (sent, None)
    sent.append(ben.send(ana.id, "reply")["id"])
    assert len(ana.page(ben.id)[0]) == 16
    assert (
        [item.id for item in ana.items(ben.id)] == [item.id for item in ben.items(ana.id)] == sent
    )


def test_a_long_poll_returns_what_is_already_there(ana: Messenger, ben: Messenger) -> None:
    ana.send(ben.id, "early")
    assert [item.text for item in ben.page(wait=True)[0]] == ["early"]


def test_an_identity_has_one_long_poll_which_an_arrival_ends(
    ana: Messenger, ben: Messenger
) -> None:
    with ThreadPoolExecutor(2) as pool:
        live = start_waiting(pool, ben)
        assert ben.page() == ([], None)
        ana.send(ben.id, "wake up")
        assert [item.text for item in live.result()[0]] == ["wake up"]


def test_four_long_polls_are_live_at_most(net: LocalNetwork, ana: Messenger) -> None:
    *readers, fifth = (net.messenger() for _ in range(5))
    with ThreadPoolExecutor(8) as pool:
        polls = [start_waiting(pool, reader) for reader in readers]
        with refused(429):
            fifth.page(wait=True)
        for reader, poll in zip(readers, polls, strict=True):
            ana.send(reader.id, reader.id)
            assert [item.text for item in poll.result()[0]] == [reader.id]
        poll = start_waiting(pool, fifth)
        ana.send(fifth.id, "room now")
        assert [item.text for item in poll.result()[0]] == ["room now"]


@pytest.fixture(scope="module")
def idle_poll(net: LocalNetwork) -> Iterator[Future]:
    """Runs its course while another inbox fills. It takes a place, so its tests come last."""
    with ThreadPoolExecutor(2) as pool:
        yield start_waiting(pool, net.messenger())


@pytest.mark.usefixtures("idle_poll")
def test_an_inbox_holds_256_pending_messages_and_drops_none(
    net: LocalNetwork, ana: Messenger, ben: Messenger
) -> None:
    messages = [ana.compose(ben.id, str(number), recipient_key=ben.key) for number in range(256)]
    for message in messages:
        ana.call(message)
    other = net.messenger()
    late = other.compose(ben.id, "one too many")
    with refused(409, 429):
        other.call(late)
    assert ana.deliver(messages[-1])["duplicate"]
    ana.send(other.id, "another inbox has room")
    ben.acknowledge(messages[0]["id"])
    assert not other.deliver(late)["duplicate"]
    assert [item.id for item in ben.items()] == [m["id"] for m in (*messages[1:], late)]


def test_a_long_poll_that_no_mail_ends_comes_back_empty(idle_poll: Future) -> None:
    assert idle_poll.result() == ([], None)
