"""The first boot, users, limits, devices, the journal and the watchdog."""

import http.client
import json
import re
import ssl

from machine import eventually

SERVICES = ["intake", "a2a", "agent", "approval", "courier", "inference", "update", "discovery"]


def test_the_first_boot_seals_the_key_and_encrypts_the_rest_of_the_disk(box):
    assert "sealed to the TPM at /dev/tpmrm0" in box.ok("status")["key_storage"]
    header = box.run("cryptsetup luksDump /dev/disk/by-partlabel/ngari-data")
    assert re.search(r"Version:\s+2", header) and "systemd-tpm2" in header
    source, size = box.run("findmnt -bno SOURCE,SIZE /data").split()
    assert source == "/dev/mapper/ngari-data" and int(size) > 3 << 30
    assert box.shell("touch /etc/anything")[0] != 0
    box.run("sync")
    with box.disk.open("rb") as disk:
        assert not any(
            box.node_id.encode() in part for part in iter(lambda: disk.read(1 << 26), b"")
        )


def test_every_service_has_its_executable_user_cgroup_and_all_sandbox_layers(box):
    services = box.ok("status")["services"]
    assert [service["name"] for service in services] == [*SERVICES, "notary"]
    for service in services:
        name, folder = service["name"], f"/proc/{service['pid']}"
        assert list(service["sandbox"].values()) == [True] * 4
        assert box.run(f"readlink {folder}/exe") == f"/usr/libexec/ngari/ngari-{name}"
        user = "root" if name == "notary" else f"ngari-{name}"
        text = box.run(f"cat {folder}/status {folder}/cgroup; echo id: $(id -u {user})")
        seen = {key: value.strip() for key, value in re.findall(r"(?m)^(\w+):(.*)", text)}
        assert seen["Uid"].split() == [seen["id"]] * 4 and seen["Groups"] in ("", seen["id"])
        assert (seen["Seccomp"], seen["NoNewPrivs"]) == ("2", "1")
        assert {int(seen[kind], 16) for kind in ("CapEff", "CapPrm", "CapBnd")} == {0}
        assert seen["0"] == f":/ngari.slice/ngari.service/{name}"


def test_each_device_and_folder_opens_for_its_own_user_alone(box):
    def opens(user, line):
        return box.shell(f"setpriv --reuid ngari-{user} --regid ngari-{user} --clear-groups {line}")

    for line, owner in [
        ("test -w /dev/ngari-gpio", "approval"),
        ("test -w /dev/ngari-display", "approval"),
        ("test -r /dev/tpmrm0", None),
        ("test -r /data/ngari/supervisor/keys.json", None),
        ("test -r /data/ngari/vault/bills.csv", "agent"),
        ("test -w /data/ngari/run/approval.sock", None),
        ("busctl call de.pengutronix.rauc / de.pengutronix.rauc.Installer GetPrimary", "update"),
    ]:
        allowed = [user for user in SERVICES if opens(user, line)[0] == 0]
        assert allowed == ([owner] if owner else []), line


def test_a_model_that_takes_all_memory_ends_alone_and_approvals_go_on(box):
    before = {service["name"]: service["pid"] for service in box.ok("status")["services"]}
    group = "/sys/fs/cgroup/ngari.slice/ngari.service/inference"
    # In the model's place, a process that never stops growing.
    status, _ = box.shell(f"sh -c 'echo $$ >{group}/cgroup.procs; exec tail /dev/zero'")
    assert status == 137 and "oom_kill 0" not in box.run(f"cat {group}/memory.events")
    assert box.ok("approvals", "approve", box.propose("After the flood"))["state"] == "done"
    after = {service["name"]: service["pid"] for service in box.ok("status")["services"]}
    assert all(after[name] == before[name] for name in SERVICES if name != "inference")


def delegate(box, token):
    """The status of the answer to a search from outside the box, and the answer."""
    tls = ssl.create_default_context(cadata=box.ok("tls", "show")["authority"])
    connection = http.client.HTTPSConnection("127.0.0.1", box.a2a_port, context=tls, timeout=120)
    parts = [{"data": {"skill": "knowledge-search", "query": "Mill"}}]
    params = {"message": {"messageId": "1", "role": "user", "parts": parts}}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "message/send", "params": params})
    connection.request("POST", "/a2a", body, {"Authorization": f"Bearer {token}"})
    answer = connection.getresponse()
    return answer.status, answer.read().decode()


def test_a2a_answers_over_tls_and_an_expired_grant_stays_expired_in_1970(box):
    eventually("it has an address", lambda: "10.0.2." in box.ok("status")["endpoints"]["a2a"], 1)
    assert box.ok("peers", "discover")["nodes"] == []
    token = box.ok("grants", "add", "acme", "--for", "a2a", "--folder", ".", "--days", "1")["token"]
    status, answer = delegate(box, token)
    assert status == 200 and "bills.csv" in answer and "ngariResult" in answer

    now = int(box.run("date +%s"))
    try:
        for time in (now + 86_460, now + 600, 90_000):
            box.run(f"date --set @{time}")
            assert box.ok("grants", "list")["grants"][0]["state"] == "expired"
    finally:
        box.run(f"date --set @{now + 60}")
    assert delegate(box, token)[0] == 401


def test_the_journal_names_the_service(box):
    courier = next(it for it in box.ok("status")["services"] if it["name"] == "courier")
    box.run(f"kill -9 {courier['pid']}")
    eventually("it is logged", lambda: "SIGKILL" in box.run("journalctl NGARI_SERVICE=courier"))
    box.until_ready()


def test_doctor_finds_every_part_and_notices_a_clock_in_1970(box):
    def states():
        return {check["name"]: check["state"] for check in box.ngari("doctor")["checks"]}

    assert {name for name, state in states().items() if state != "ok"} == {"recovery"}
    now = int(box.run("date +%s"))
    box.run("date --set @90000")
    try:
        assert states()["clock"] == "failed"
        refusal = box.ngari("tool", "invoice_summary", '{"period": "last week"}')
        assert "clock" in refusal["error"]["message"]
    finally:
        box.run(f"date --set @{now + 60}")
    assert box.ok("audit", "verify")["ok"]


def test_a_frozen_supervisor_is_restarted_by_the_watchdog(box, intact):
    frozen = box.ok("status")["pid"]
    assert box.run("systemctl show --value -p NRestarts ngari") == "0"
    box.run(f"kill -STOP {frozen}")
    restarts = "systemctl show --value -p NRestarts ngari"
    eventually("it is restarted", lambda: box.run(restarts) == "1", 3)
    assert "Watchdog timeout" in box.run("journalctl -u ngari")
    assert box.until_ready()["pid"] != frozen
    intact()


def test_after_a_reboot_it_is_the_same_node(box, intact):
    box.restart()
    intact()
