"""A TPM that is missing or is another one, and the factory reset."""

import build


def test_with_no_tpm_no_node_runs_and_the_led_and_doctor_say_why(box):
    box.code = box.ok("key", "recovery-code")["recovery_code"]
    box.restart(tpm=None)
    box.until_shown("the TPM does not unlock")
    assert box.flashes() == 3
    assert box.shell("systemctl is-active ngari-alarm@node")[1].strip() == "inactive"
    checks = {check["name"]: check for check in box.ngari("doctor")["checks"]}
    assert checks["tpm"]["detail"] == "/dev/tpmrm0 is missing"
    assert checks["node"]["state"] == "failed" and box.run("ls /data") == ""


def test_another_tpm_unlocks_nothing_until_the_recovery_code_comes_on_a_stick(box):
    box.power_on(tpm="another")
    box.until_shown("the TPM does not unlock")
    assert "not this box's" in box.shell("echo 0000-0000 | ngari-recover")[1]

    typed = f"\ufeff{box.code.lower()}\r\n".encode()
    box.plug_in(build.stick(box.folder / "stick", "NGARI", {"recovery-code.txt": typed}))
    assert box.until_ready()["node_id"] == box.node_id
    box.restart(tpm="another")
    assert box.until_ready()["node_id"] == box.node_id
    assert box.ok("audit", "verify")["ok"]


def test_a_factory_reset_asks_first_and_then_makes_a_new_empty_node(box):
    assert "nothing was erased" in box.shell("echo yes | ngari-factory-reset")[1]
    assert box.ok("status")["node_id"] == box.node_id
    box.port.send("echo ERASE | ngari-factory-reset")
    box.come_back()
    assert box.until_ready()["node_id"] != box.node_id
    assert box.run("ls /data/ngari/vault") == ""
