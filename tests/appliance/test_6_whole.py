"""Every service at once: a real model does the main job, and the box writes to a ledger."""

import datetime
import json
import time

import build
import pytest
from box import OWNER
from machine import eventually

MODEL = build.TARGET / "test-tools/model"
DROP_IN = "/run/systemd/system/ngari.service.d"
NETWORK = ("--state", "/run/network")


@pytest.fixture(scope="module")
def whole(flashed):
    box = flashed
    box.until_ready()
    # The model gets all but 1.5 GiB.
    box.mebibytes = 3072
    box.restart()
    files = {path.name: path.read_bytes() for path in MODEL.iterdir() if path.is_file()}
    box.plug_in(build.stick(box.folder / "model", "MODEL", files))
    box.run("mkdir /run/model && udevadm wait /dev/vdb && mount -r /dev/vdb /run/model")

    box.until_ready()
    box.run(f"ngari somewhere testnet --json {' '.join(NETWORK)} >/run/testnet 2>/dev/null &")
    network = json.loads(eventually("the network runs", lambda: box.run("cat /run/testnet"), 2))
    pin = ("--genesis", network["genesis_fingerprint"])
    asked = box.ok("somewhere", "join", network["origin"], *pin)
    box.ok("somewhere", "admit", asked["public_key"], *NETWORK)
    eventually("it has joined", lambda: box.ok("somewhere", "status")["state"] == "joined", 2)

    box.run(f"mkdir -p {DROP_IN} && echo NGARI_MODEL=/run/model >/run/model.conf")
    box.run(rf"printf '[Service]\nEnvironmentFile=/run/model.conf\n' >{DROP_IN}/model.conf")
    began = time.monotonic()
    box.run("systemctl daemon-reload && systemctl restart ngari")
    eventually("the model is ready", lambda: box.ngari("status")["ready"], 15, patience=3600)
    print(f"The model was ready after {time.monotonic() - began:.0f} s.")
    return box


def test_all_ten_services_are_ready_and_confined(whole):
    services = whole.ok("status")["services"]
    assert len(services) == 10 and "participant" in [it["name"] for it in services]
    for service in services:
        assert (service["state"], service["restarts"]) == ("ready", 0), service
        assert list(service["sandbox"].values()) == [True] * 4
        user = whole.run(f"stat -c %U /proc/{service['pid']}")
        assert user == ("root" if service["name"] == "notary" else f"ngari-{service['name']}")


def test_a_real_model_plans_the_main_job_and_the_button_sends_it(whole, mailbox):
    whole.ok("config", "set", "owner.email", OWNER)
    whole.ok("config", "set", "mail.smtp", "smtps://10.0.2.100")
    day = datetime.date.fromisoformat(whole.run("date +%F")) - datetime.timedelta(days=7)
    rows = rf"Date,Supplier,Total\n{day},Mill,12.50 EUR\n{day},Dairy,30.25 EUR\n"
    whole.run(f"printf '{rows}' >/run/week.csv")
    whole.ok("documents", "add", "/run/week.csv")

    began = time.monotonic()
    # In the README's wording, this model forgets the mail.
    turn = whole.ok("ask", "Please email me a summary of last week's invoices.")
    print(f"The plan took {time.monotonic() - began:.0f} s.")
    assert [step["tool"] for step in turn["steps"]] == ["invoice_summary", "send_email"]
    [approval] = whole.ok("approvals", "list")["approvals"]
    assert mailbox.mails(approval["subject"]) == []
    whole.decide(approval["id"], 0.3)
    assert whole.until_settled(approval["id"]) == "done"
    [mail] = mailbox.mails(approval["subject"])
    assert mail["recipients"] == [OWNER] and "42.75" in mail["text"]


def test_a_write_to_the_ledger_waits_for_the_button_and_the_log_holds_it_all(whole):
    whole.ok("somewhere", "claim")
    approval = whole.ok("somewhere", "handle", "bakery")["approval_id"]
    assert "error" in whole.ngari("somewhere", "whois", "bakery")
    whole.decide(approval, 0.3)
    assert whole.until_settled(approval) == "done"
    identity = whole.ok("somewhere", "status")["identity"]
    assert whole.ok("somewhere", "whois", "bakery")["identity"] == identity
    events = {it["event"] for it in whole.ok("audit", "show", "--count", "10000")["records"]}
    assert {"model_loaded", "plan_made", "ledger_receipt"} <= events
    assert whole.ok("audit", "verify")["ok"]
