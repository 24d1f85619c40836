"""Fixtures: one network, run by the binary that NGARI names, its programs, and new participants."""

from collections.abc import Iterator

import pytest
from applications import load, publish
from ledger import Account
from marketplace import Market
from messaging import Messenger
from testnet import LocalNetwork, running


@pytest.fixture(scope="session")
def net() -> Iterator[LocalNetwork]:
    with running() as network:
        yield network


@pytest.fixture(scope="session")
def note(net: LocalNetwork) -> str:
    return publish(net.funded(), load("note"))


@pytest.fixture(scope="session")
def factors(net: LocalNetwork) -> str:
    return publish(net.funded(), load("factors"))


@pytest.fixture
def market(net: LocalNetwork, factors: str) -> Market:
    return Market(factors, net.funded(), net.registered(), net.registered())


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
