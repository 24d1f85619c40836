"""The button, the LED and the display, on the emulated GPIO chip and serial port."""

import time

from box import OWNER


def stays_lit(box):
    return all(box.is_lit() and not time.sleep(0.05) for _ in range(50))


def test_a_queued_mail_lights_the_led_and_a_press_sends_it_once(box, mailbox):
    to = "a.rather.long.name@accountants.example.com"
    box.until_shown("Ready")
    assert not stays_lit(box)
    approval = box.propose("Pressed", to)
    box.until_shown(f"to {to}")
    assert stays_lit(box) and mailbox.recipients_of("Pressed") == []

    box.decide(approval, 0.3)
    assert box.until_settled(approval) == "done"
    box.until_shown("Ready")
    box.press(0.3)
    assert box.events(approval).count("send_started") == 1
    assert mailbox.recipients_of("Pressed") == [[to]]


def test_a_long_press_sends_nothing(box, mailbox):
    approval = box.propose("Held")
    box.decide(approval, 3)
    assert box.until_settled(approval) == "denied"
    assert mailbox.recipients_of("Held") == []


def test_a_button_that_is_down_before_the_mail_comes_approves_nothing(box, mailbox):
    box.until_shown("Ready")
    box.hold_button(True)
    approval = box.propose("Stuck")
    box.until_shown("stuck")
    assert box.flashes() == 4
    box.hold_button(False)
    box.until_shown(f"to {OWNER}")
    assert box.ok("approvals", "deny", approval)["repeated"] is False
    assert mailbox.recipients_of("Stuck") == []


def test_under_button_only_not_even_root_approves_or_changes_a_setting(box, mailbox):
    box.ok("config", "set", "approval.button_only", "true")
    approval = box.propose("Only the button")
    assert "only the button" in box.ngari("approvals", "approve", approval)["error"]["message"]
    assert "real panel" in box.ngari("panel", "simulate")["error"]["message"]
    box.decide(approval, 0.3)
    assert box.until_settled(approval) == "done"
    assert mailbox.recipients_of("Only the button") == [[OWNER]]

    change = box.ok("config", "set", "approval.button_only", "false")
    assert change["value"] == "true"
    box.decide(change["approval_id"], 0.3)
    assert box.until_settled(change["approval_id"]) == "done"
