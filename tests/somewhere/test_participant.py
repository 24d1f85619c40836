"""The participant command, driven as other tests drive it."""

import json
import subprocess
import sys
from pathlib import Path

from messaging import Messenger
from testnet import LocalNetwork
from wire import Json


def test_the_command_joins_pays_converses_and_exports(
    net: LocalNetwork, ben: Messenger, tmp_path: Path
) -> None:
    def run(folder: Path, *words: str, status: int = 0) -> Json:
        script = Path(__file__).with_name("participant.py")
        command = [sys.executable, "-B", script, net.transport.origin, net.fingerprint, folder]
        done = subprocess.run([*command, *words], stdout=subprocess.PIPE, check=False)
        assert done.returncode == status, done.stdout
        return json.loads(done.stdout)

    mine, theirs = tmp_path / "keys", ben.custody.folder
    me = run(mine, "apply")
    assert me["status"] == "pending"
    assert "pending" in run(mine, "enrol", status=1)["message"]
    net.operate("admit", me["public_key"])
    assert run(mine, "apply") == me | {"status": "approved"}
    assert run(mine, "enrol") == run(mine, "enrol")

    run(mine, "claim")
    paid = run(mine, "transfer", ben.id, "40")
    assert run(mine, "balance") == {"amount": 9960}
    assert run(theirs, "receipt", paid["txid"]) == paid | {"handovers": 0}

    noise = run(mine, "send-undecryptable", ben.id)["id"]
    run(mine, "send", ben.id, "Kia ora 🥝")
    assert run(theirs, "inbox")["items"] == [{"from": me["identity"], "text": "Kia ora 🥝"}]
    again = run(theirs, "inbox")
    assert (again["items"], [item["id"] for item in again["undecryptable"]]) == ([], [noise])

    file, counts = str(tmp_path / "archive"), {"receipt": 3, "snapshot": 2, "message": 2}
    assert run(mine, "export", file) == counts | {"continuity": 0}
    assert run(mine, "export", file, status=1)["error"] == "WRONG_FILE"
    assert run(theirs, "verify-archive", file, me["identity"]) == counts | {"continuity": 0}
    assert run(theirs, "verify-archive", file, ben.id, status=1)["error"] == "NOT_VERIFIED"
    assert not any(path.stat().st_mode & 0o077 for path in (mine, *mine.iterdir()))
