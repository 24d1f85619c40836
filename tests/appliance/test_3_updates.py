"""Signed updates: refused, confirmed, rolled back, and cut short."""

import re

import build
import pytest
from box import OWNER
from machine import eventually

STAGED = "ls /data/cache/ngari/updates"


def refusal(box, name):
    return box.ngari("update", "install", f"/run/files/{name}.raucb")["error"]["message"]


def test_a_bundle_of_over_8_gib_is_refused_unread(box):
    box.run(f"truncate --size={(8 << 30) + 1} /run/vast.raucb")
    assert "at most 8 GiB" in box.ngari("update", "install", "/run/vast.raucb")["error"]["message"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("unsigned", "not signed"),
        ("strangers", "signature verification failed"),
        ("altered", "altered"),
        ("truncated", "cut short"),
        ("older", "older"),
        ("wrong-board", "is for ngari-jetson-agx-orin-devkit"),
    ],
)
def test_a_bad_bundle_is_refused_with_its_cause_and_no_slot_is_touched(box, name, cause):
    before = box.slots()
    assert cause in refusal(box, name)
    assert box.ok("approvals", "list")["approvals"] == [] and box.run(f"sync; {STAGED}") == ""
    assert (box.slots() == before) is True


def test_a_bundle_that_is_denied_or_does_not_fit_leaves_nothing_behind(box):
    approval = box.ok("update", "install", "/run/files/first.raucb")["approval_id"]
    box.ok("approvals", "deny", approval)
    eventually("it is cleared away", lambda: box.run(STAGED) == "")

    free = int(box.run("df --output=avail -B1 /data").split()[1])
    box.run(f"fallocate -l {free - 10_000_000} /data/filler")
    assert "No space left" in refusal(box, "good")
    assert box.run(f"{STAGED}; rm /data/filler") == ""


def test_a_signed_bundle_on_a_stick_installs_at_a_press_boots_and_is_confirmed(
    box, intact, mailbox
):
    good = box.folder / "good.raucb"
    build.run("mcopy", "-n", "-i", box.folder / "files", "::good.raucb", good)
    box.plug_in(build.stick(box.folder / "stick", "NGARI", {"new.raucb": good.read_bytes()}))
    box.until_shown("to version 1.1.0")
    [approval] = [it["id"] for it in box.ok("approvals", "list")["approvals"]]
    waiting = box.propose("Across the update")
    box.decide(approval, 0.3)
    box.until_shown("Installing")
    box.come_back()

    status = box.until_update("confirmed", "failed")
    assert [status[it] for it in ("state", "version", "slot")] == ["confirmed", "1.1.0", "B"]
    assert box.events(approval) == [
        *("approval_requested", "approval_granted", "update_started", "update_written"),
        *("approval_settled", "update_on_trial", "update_healthy", "update_confirmed"),
    ]
    intact()
    box.ok("approvals", "approve", waiting)
    assert mailbox.recipients_of("Across the update") == [[OWNER]]
    assert "the floor is 1.1.0" in refusal(box, "first")
    box.until_shown("Refused: the bundle is older")
    again = box.ngari("update", "install", "--if-newer", "/run/files/good.raucb")
    assert "running already" in again["error"]["message"]


def test_an_unhealthy_update_sends_nothing_and_rolls_back_by_itself(box, intact, mailbox):
    before = box.ngari("update", "status")
    box.begin_update("unhealthy")
    box.come_back()
    assert box.until_update("trial")["version"] == "1.2.0"
    made_on_trial = box.propose("On trial")
    assert "on trial" in box.ngari("approvals", "approve", made_on_trial)["error"]["message"]
    assert mailbox.recipients_of("On trial") == []

    box.come_back()
    after = box.until_update("confirmed", "failed")
    assert (after["version"], after["slot"]) == (before["version"], before["slot"])
    assert "1.2.0 is not running: its node did not become healthy" in after["error"]["message"]
    intact()
    box.ok("approvals", "approve", made_on_trial)
    assert mailbox.recipients_of("On trial") == [[OWNER]]


def test_a_bootloader_that_accepts_the_switch_and_boots_the_old_slot_is_a_failed_update(box):
    old = box.active_slot()
    box.begin_update("good")
    box.come_back(slot=old)
    assert "never started" in box.until_update("confirmed", "failed")["error"]["message"]
    assert box.active_slot() == old


def test_power_cuts_while_a_bundle_is_checked_and_while_it_is_written(box, intact):
    old = box.active_slot()
    box.port.send("ngari update install /run/files/good.raucb")
    box.until_shown("Checking the update")
    box.power_on()
    intact()
    assert box.ok("approvals", "list")["approvals"] == []

    approval = box.begin_update("good")
    # RAUC's share for copying the image runs from 46 to 99 per cent.
    midway = re.compile(r"Installing: [6-8]\d%")
    eventually("the slot is half written", lambda: midway.search("".join(box.display())), 0.05)
    box.power_on()
    status = box.until_update("confirmed", "failed")
    assert status["slot"] == old and "cut short" in status["error"]["message"]
    assert box.until_settled(approval) == "unknown"
    intact()


def test_power_cuts_as_the_slot_is_switched_during_the_trial_and_once_it_is_confirmed(box, intact):
    old = box.active_slot()
    box.begin_update("good")
    eventually("the slot is switched", lambda: box.active_slot() != old, 0.01)
    box.power_on()
    box.until_shown("Trying the new version")
    assert box.ok("audit", "verify")["ok"]
    assert box.ngari("update", "status")["state"] == "trial"
    box.power_on()
    assert box.until_update("confirmed", "failed")["state"] == "confirmed"
    assert box.ok("audit", "verify")["ok"]
    box.power_on()
    intact()
    assert box.run(STAGED) == ""
    box.run("systemctl start ngari-trial.service")
    status = box.ok("update", "status")
    assert status["state"] == "confirmed" and old != status["slot"] == box.active_slot()
