"""Fixtures: one network, run by the binary that NGARI names, and new participants on it."""

from collections.abc import Iterator

import pytest
from ledger import Account
from messaging import Messenger
from testnet import LocalNetwork, running


@pytest.fixture(scope="session")
def net() -> Iterator[LocalNetwork]:
    with running() as network:
        yield network


@pytest.fixture
def payer(net: LocalNetwork) -> Account:
    return net.funded()


@pytest.fixture
def payee(net: LocalNetwork) -> Account:
    return net.registered()


@pytest.fixture
def ana(net: LocalNetwork) -> Messenger:
    return net.messenger()


@pytest.fixture
def ben(net: LocalNetwork) -> Messenger:
    return net.messenger()
