"""One box, built once. A boot takes a minute or more, so the tests share it, in their order."""

import json
import os
import shutil
import subprocess
import sys

import build
import pytest
from box import OWNER, Box

FOLDER = build.WORK / "test"
UNHEALTHY = {
    "etc/systemd/system/ngari.service.d/unhealthy.conf": (
        "[Service]\nExecStart=\n"
        "ExecStart=/usr/bin/ngari run --appliance --tpm ${NGARI_TPM} --model /etc/passwd\n"
    ),
    "etc/systemd/system/ngari-trial.timer.d/soon.conf": "[Timer]\nOnStartupSec=150\n",
}


class Mailbox:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        build.run(
            *("openssl", "req", "-x509", "-nodes", "-newkey", "rsa:2048", "-subj", "/CN=mail"),
            *("-addext", "subjectAltName=IP:10.0.2.100", "-addext", "basicConstraints=CA:FALSE"),
            *("-keyout", folder / "key.pem", "-out", folder / "certificate.pem"),
        )
        script = build.REPOSITORY / "tests/mail_server.py"
        command = [sys.executable, script, folder, "--security", "tls"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.port = int(self.process.stdout.readline())

    def mails(self, subject):
        mails = [json.loads(path.read_text()) for path in self.folder.glob("*.json")]
        return [mail for mail in mails if mail["subject"] == subject]

    def recipients_of(self, subject):
        return [mail["recipients"] for mail in self.mails(subject)]


@pytest.fixture(scope="session")
def mailbox():
    build.prepare()
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir()
    server = Mailbox(FOLDER / "mail")
    yield server
    server.process.communicate()


def bad_bundles():
    small = FOLDER / "small.ext4"
    small.write_bytes(os.urandom(build.MIB))
    build.run(build.REPOSITORY / "image/make-keys", FOLDER / "strangers", "Somebody else")
    whole = build.bundle(small, "2.0.0")
    signature = int.from_bytes(whole[-8:], "big") + 8
    return {
        "unsigned": whole[:-signature] + bytes(8),
        "strangers": build.bundle(small, "2.0.0", keys=FOLDER / "strangers"),
        "altered": whole[:9000] + bytes([whole[9000] ^ 1]) + whole[9001:],
        "truncated": whole[: len(whole) // 2],
        "older": build.bundle(small, "0.9.0"),
        "first": build.bundle(small, "1.0.0"),
        "wrong-board": build.bundle(small, "2.0.0", board="ngari-jetson-agx-orin-devkit"),
    }


@pytest.fixture(scope="session")
def flashed(mailbox):
    box, image = Box(FOLDER, mailbox.port), FOLDER / "root.ext4"
    certificate = (mailbox.folder / "certificate.pem").read_text()
    trust = {"etc/ssl/certs/ca-certificates.crt": certificate}
    build.flash(box.disk, build.root(image, "1.0.0", trust))
    bundles = bad_bundles()
    bundles["good"] = build.bundle(build.root(image, "1.1.0", trust), "1.1.0")
    bundles["unhealthy"] = build.bundle(build.root(image, "1.2.0", trust | UNHEALTHY), "1.2.0")
    build.stick(FOLDER / "files", "FILES", {f"{name}.raucb": it for name, it in bundles.items()})
    try:
        box.power_on()
        box.node_id = box.until_ready()["node_id"]
        box.ok("config", "set", "owner.email", OWNER)
        box.ok("config", "set", "mail.smtp", "smtps://10.0.2.100")
        box.run(r"printf 'Date,Supplier,Total\n2026-03-02,Mill,12.50 EUR\n' >/run/bills.csv")
        box.ok("documents", "add", "/run/bills.csv")
        yield box
    finally:
        box.cut_power()


@pytest.fixture
def box(flashed):
    if not flashed.is_on():
        flashed.power_on()
        flashed.until_ready()
    return flashed


@pytest.fixture
def intact(box):
    """Checks that it is the same node, with its data and a log that extends the last one seen."""
    held = [box.ok("audit", "checkpoint")["checkpoint"]]

    def check():
        assert box.until_ready()["node_id"] == box.node_id
        box.run(f"printf %b '{held.pop()}' >/run/held".replace("\n", r"\n"))
        assert box.ok("audit", "verify", "--checkpoint", "/run/held")["ok"]
        summary = box.ok("tool", "invoice_summary", '{"period": "March 2026"}')
        assert summary["result"]["totals"] == {"EUR": "12.50"}
        held.append(box.ok("audit", "checkpoint")["checkpoint"])

    return check
