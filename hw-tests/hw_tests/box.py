"""All that the checks touch: files, programs, time and the operator."""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .result import Failed, NotRun, require

Json = dict[str, Any]


class Box:
    root = Path("/")

    def path(self, name: str) -> Path:
        return self.root / name.lstrip("/")

    def read(self, name: str) -> str:
        return self.path(name).read_text().strip("\0\n ")

    def find(self, pattern: str) -> list[Path]:
        return sorted(self.root.glob(pattern.lstrip("/")))

    def owner(self, path: Path) -> str:
        return path.owner()

    def call(self, *command: str) -> subprocess.CompletedProcess[str]:
        # A login shell has the board's settings, and a unit does not.
        script = 'set -a && . /etc/ngari/board.conf && XDG_CACHE_HOME=/data/cache exec "$@"'
        try:
            return subprocess.run(
                ["sh", "-c", script, "sh", *command],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=1800,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise Failed(f"`{' '.join(command)}` did not end") from None

    def run(self, *command: str) -> str:
        done = self.call(*command)
        cause = done.stderr.strip() or done.stdout.strip()
        require(done.returncode == 0, f"`{' '.join(command)}` failed: {cause}")
        return done.stdout.strip()

    def ngari(self, *words: str) -> Json:
        answer: Json = json.loads(self.run("ngari", *words, "--json"))
        return answer

    def ngari_verdict(self, *words: str) -> Json:
        """For commands that exit with 1 when their answer is bad news."""
        done = self.call("ngari", *words, "--json")
        require(done.stdout, f"`ngari {' '.join(words)}` gave no answer: {done.stderr.strip()}")
        answer: Json = json.loads(done.stdout)
        return answer

    def doctor(self, name: str) -> None:
        checks = self.ngari_verdict("doctor")["checks"]
        check = {check["name"]: check for check in checks}[name]
        require(
            check["state"] == "ok", f"doctor says {name} is {check['state']}: {check['detail']}"
        )

    def sleep(self, seconds: int) -> None:
        time.sleep(seconds)

    def wait(self, seconds: int, what: str, condition: Callable[[], bool]) -> None:
        """A node that does not answer may be starting, so that only counts as not yet."""
        last = ""
        for _ in range(seconds):
            try:
                if condition():
                    return
            except Failed as cause:
                last = f" ({cause})"
            self.sleep(1)
        raise Failed(f"waited {seconds} s for {what}{last}")

    def tell(self, text: str) -> None:
        print(text, file=sys.stderr, flush=True)

    def has_operator(self) -> bool:
        return sys.stdin.isatty()

    def ask(self, question: str) -> bool:
        self.tell(f"{question} [y/n]")
        answer = sys.stdin.readline()
        if not answer:
            raise NotRun("the operator gave no answer")
        return answer.strip().lower() in ("y", "yes")
