"""Boots the virtual appliance for a person, with its panel and a root shell in one terminal."""

import argparse
import contextlib
import io
import select
import sys

import build
from machine import Machine

HELP = """Each line runs in the box, such as:
  ngari doctor
  ngari config set owner.email you@example.com
  ngari tool send_email '{"to": "me", "subject": "Hello", "body": "From the box"}'
These work on its outside: press, hold, power-cut. Ctrl-D switches it off."""


def show(rows: list[str]) -> None:
    edge = "─" * len(rows[0])
    print(f"┌{edge}┐", *(f"│{row}│" for row in rows), f"└{edge}┘", sep="\n")


def obey(box: Machine, line: str) -> None:
    if line in ("press", "hold"):
        box.press(0.3 if line == "press" else 3)
    elif line == "power-cut":
        box.cut_power()
    elif line:
        print(box.shell(line)[1], end="")


def attend(box: Machine) -> None:
    shown: list[str] = []
    # Unbuffered, so that `select` sees every line that waits.
    typed = io.FileIO(sys.stdin.fileno(), closefd=False)
    while True:
        if not box.is_on():
            print(f"Booting slot {box.active_slot()}, which takes a minute or two.", flush=True)
            box.power_on()
            print(HELP, f"The console is at https://localhost:{box.console_port}", sep="\n")
        if (rows := box.display()) and rows != shown:
            show(shown := rows)
        sys.stdout.flush()
        if select.select([typed], [], [], 0.2)[0]:
            if not (line := typed.readline()):
                return
            with contextlib.suppress(ConnectionError):
                obey(box, line.decode().strip())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--new", action="store_true", help="build and flash it anew")
    box = Machine(build.WORK / "box")
    if parser.parse_args().new or not box.disk.exists():
        build.prepare()
        box.folder.mkdir(exist_ok=True)
        build.flash(box.disk, build.root(build.WORK / "root.ext4", "1.0.0"))
    try:
        with contextlib.suppress(KeyboardInterrupt):
            attend(box)
    finally:
        box.cut_power()


if __name__ == "__main__":
    main()
