"""A new box with no shell: the console over TLS, and the panel as the proof of presence."""

import http.client
import json
import os
import re
import ssl

import build
import pytest
from box import OWNER, PIN
from machine import eventually

SECRET, PASSWORD = "0123456789abcdef" * 2, "flour and water"


class Browser:
    def __init__(self, box):
        self.port, self.cookie = box.console_port, ""
        self.tls = ssl.create_default_context(cadata=box.ok("tls", "show")["authority"])

    def send(self, method, route, body=None, **headers):
        connection = http.client.HTTPSConnection("127.0.0.1", self.port, context=self.tls)
        connection.request(method, f"/api/console/{route}", body, {"Cookie": self.cookie} | headers)
        answer = connection.getresponse()
        self.cookie = answer.getheader("set-cookie", self.cookie).split(";")[0]
        content = answer.read()
        assert answer.status == 200, content
        return content

    def call(self, route, **fields):
        return json.loads(self.send("POST", route, json.dumps(fields or None)))

    def approve(self, asked):
        proof = {"pin": PIN}
        decision = self.call("call/approve", id=asked["id"], digest=asked["digest"], proof=proof)
        assert decision["approval"]["state"] == "done", decision

    def permit(self, deed):
        self.approve(self.call("call/request", permit=deed))


@pytest.fixture(scope="module")
def browser(flashed):
    flashed.until_shown("Set up at https://")
    browser = Browser(flashed)
    asked = browser.call("door/knock", secret=SECRET)
    flashed.decide(asked["id"], 0.3)
    assert flashed.until_settled(asked["id"]) == "done"
    browser.call("door/claim", secret=SECRET, password=PASSWORD, pin=PIN)
    return browser


def test_a_box_that_was_claimed_by_its_button_mails_at_the_pin(browser, mailbox):
    settings = [["owner.email", OWNER], ["mail.smtp", "smtps://10.0.2.100"]]
    browser.approve(browser.call("call/request", settings=settings))
    mail = {"to": "me", "subject": "From the console", "body": "Hello"}
    outcome = browser.call("call/tool", name="send_email", arguments=mail)
    browser.approve(browser.call("call/approval", id=outcome["approval_id"]))
    assert mailbox.recipients_of("From the console") == [[OWNER]]
    assert browser.call("call/gauges")["disk"]["total"] > 3 << 30


def test_the_code_on_the_display_approves_a_new_pin(browser, box):
    asked = browser.call("call/request", pin=PIN)

    def code():
        return re.search(r"Code (\d{4} \d{4})", "".join(box.display()))

    box.until_shown(asked["digest"][:8])
    proof = {"code": eventually("the code is shown", code, 0.2)[1]}
    decision = browser.call("call/approve", id=asked["id"], digest=asked["digest"], proof=proof)
    assert decision["approval"]["state"] == "done"


def test_an_uploaded_update_is_checked_and_waits_for_a_person(browser, box):
    small = box.folder / "small.ext4"
    small.write_bytes(os.urandom(build.MIB))
    bundle = build.bundle(small, "3.0.0")
    with pytest.raises(AssertionError, match="cut short"):
        browser.send("POST", "update", bundle[: len(bundle) // 2])
    asked = json.loads(browser.send("POST", "update", bundle))
    assert asked["state"] == "pending" and "3.0.0" in asked["subject"]
    browser.call("call/deny", id=asked["id"])


def test_a_downloaded_backup_is_restored_by_upload(browser, box):
    browser.permit("make_recovery_code")
    code = browser.call("call/new_recovery_code")
    browser.call("call/confirm_recovery_code", code=code)
    browser.permit("download_backup")
    backup = browser.send("GET", f"downloads/{browser.call('call/back_up')}")
    browser.send("POST", "documents?path=later.txt&replace=false", b"After the backup")
    browser.permit("restore_backup")
    before = box.ok("status")
    browser.send("POST", "restore", backup, **{"x-recovery-code": code})

    eventually("it is restored", lambda: "later.txt" not in box.run("ls /data/ngari/vault"), 3)
    after = box.until_ready()
    assert (after["node_id"], after["sealed"]) == (before["node_id"], True)
    assert len(box.ok("audit", "verify")["epochs"]) == 1
    browser.call("door/log_in", password=PASSWORD)
    assert browser.call("call/pulse")["standing"]["pin"] == "lost"
    box.run(rf"printf '{PIN}\n{code}\n' | ngari owner pin")
    assert browser.call("call/pulse")["standing"]["pin"] == "set"
