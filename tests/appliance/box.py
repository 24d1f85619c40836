"""The virtual appliance as the tests drive it."""

import json
import shlex
import time

import build
from machine import Machine, eventually

OWNER = "owner@example.com"
PIN = "730194"


class Box(Machine):
    def run(self, line: str) -> str:
        status, output = self.shell(line)
        assert status == 0, f"{line}: {output}"
        return output.strip()

    def ngari(self, *words: str) -> dict:
        line = f"NGARI_PIN={PIN} ngari {shlex.join(words)} --json 2>/dev/null"
        return json.loads(self.shell(line)[1])

    def ok(self, *words: str) -> dict:
        reply = self.ngari(*words)
        assert "error" not in reply, reply
        return reply

    def power_on(self, slot: str | None = None, tpm: str | None = "tpm") -> None:
        super().power_on(slot, tpm)
        self.run("mkdir /run/files && udevadm wait /dev/vda && mount -r /dev/vda /run/files")

    def until_ready(self) -> dict:
        return eventually(
            "the node is ready", lambda: (s := self.ngari("status"))["ready"] and s, 3
        )

    def restart(self, **how: str | None) -> None:
        self.port.send("systemctl reboot")
        eventually("the box is off", lambda: not self.is_on())
        self.power_on(**how)

    def until_shown(self, words: str) -> list[str]:
        def look() -> list[str] | None:
            rows = self.display()
            texts = ("".join(rows), " ".join(" ".join(rows).split()))
            return rows if any(words in text for text in texts) else None

        return eventually(f"the display shows {words}", look, 0.1)

    def decide(self, approval: str, seconds: float) -> None:
        self.until_shown(self.ok("approvals", "show", approval)["digest"][:8])
        eventually("the last page is shown", lambda: not self.display()[-1].endswith(">"), 0.1)
        time.sleep(2)
        self.press(seconds)

    def until_settled(self, approval: str) -> str:
        def look() -> str | None:
            state = self.ngari("approvals", "show", approval)["state"]
            return None if state in ("pending", "sending") else state

        return eventually("the approval is settled", look, 1)

    def propose(self, subject: str, to: str = "me") -> str:
        mail = json.dumps({"to": to, "subject": subject, "body": "Hello"})
        return self.ok("tool", "send_email", mail)["approval_id"]

    def begin_update(self, name: str) -> str:
        approval = self.ok("update", "install", f"/run/files/{name}.raucb")["approval_id"]
        self.ok("approvals", "select", approval)
        self.decide(approval, 0.3)
        return approval

    def until_update(self, *states: str) -> dict:
        def look() -> dict | None:
            status = self.ngari("update", "status")
            return status if status.get("state") in states else None

        return eventually(f"the update is {states}", look, 3)

    def events(self, approval: str) -> list[str]:
        records = self.ok("audit", "show", "--count", "10000")["records"]
        return [record["event"] for record in records if record.get("approval") == approval]

    def slots(self) -> bytes:
        with self.disk.open("rb") as disk:
            disk.seek(build.FIRMWARE_AT)
            return disk.read((1 + 2 * build.ROOT_MIB) * build.MIB)

    def flashes(self) -> int:
        """How many the LED gives between two long pauses."""
        counts, dark_since = [], None
        while len(counts) < 2:
            now = time.monotonic()
            if not self.is_lit():
                dark_since = dark_since or now
            elif dark_since:
                if now - dark_since > 1.5:
                    counts.append(0)
                if counts:
                    counts[-1] += 1
                dark_since = None
            time.sleep(0.02)
        return counts[0]
