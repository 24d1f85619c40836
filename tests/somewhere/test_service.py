"""What the gateway says of itself: its profiles, its availability and its releases."""

import time

import pytest
from ledger import Account
from testnet import PATIENCE_SECONDS, LocalNetwork, soon
from wire import exactly

INSTRUCTIONS = """register claim_test_funds transfer replace_validator publish_contract
    create_program_resource invoke grant intent award settle cancel refund close race_intent
    race_award subcontract publish_supplier batch rotate_key revoke_sessions claim_handle
    update_profile"""


def test_the_model_and_the_genesis_name_every_profile(net: LocalNetwork, payee: Account) -> None:
    model, genesis = net.transport.get("/v1/ledger/model"), payee.custody.load("genesis")
    assert set(model["instructions"]) == set(INSTRUCTIONS.split())
    assert model["programs"]["enabled"] is model["profiles"]["enabled"] is True
    assert model["contracts"] == {} and genesis["markets"]
    profiles = [genesis[name] for name in ("programs", "performance", "profiles", "authority")]
    assert profiles == ["a2a.program/1", "a2a.performance/1", "a2a.profiles/1", "a2a.authority/1"]


def test_availability_counts_each_minute_once_and_unseen_ones_as_unknown(net: LocalNetwork) -> None:
    patience = soon(2 * PATIENCE_SECONDS)
    while not (report := net.transport.get("/v1/availability"))["samples"]:
        assert time.time() < patience
        time.sleep(0.2)
    counts = "observed_24h reachable_24h unknown_24h"
    exactly(report, f"network interval_seconds retention_days samples daily {counts}", "a report")
    terms = [report[name] for name in ("network", "interval_seconds", "retention_days")]
    assert terms == [net.fingerprint, 60, 30]
    samples = [exactly(sample, "at reachable", "a sample") for sample in report["samples"]]
    minutes = [sample["at"] // 60 for sample in samples]
    assert minutes == sorted(set(minutes), reverse=True) and minutes[0] <= soon(0) // 60
    observed, reachable = len(samples), sum(sample["reachable"] is True for sample in samples)
    assert [report[name] for name in counts.split()] == [observed, reachable, 1440 - observed]
    days = [exactly(day, "day observed reachable unknown", "a day") for day in report["daily"]]
    totals = [sum(day[name] for day in days) for name in ("observed", "reachable")]
    assert totals == [observed, reachable]


@pytest.mark.parametrize(
    ("path", "subject"), [("/status", "unknown"), ("/connect-agent/", "/api/agent-link")]
)
def test_a_page_for_readers_needs_no_key(net: LocalNetwork, path: str, subject: str) -> None:
    with net.transport.open(path, None, "text/html") as response:
        assert subject in response.read().decode().lower()


def test_releases_name_what_has_run_and_link_nowhere(net: LocalNetwork) -> None:
    record = exactly(net.transport.get("/releases"), "releases protocols", "the releases")
    [release] = record["releases"]
    assert exactly(release, "version first_run_at", "a release")["first_run_at"] <= soon(0)
    assert "a2a.signed-ledger/2" in record["protocols"] and "://" not in str(record)
