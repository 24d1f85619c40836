"""Reads from the repository what the recipes would otherwise have to repeat."""

import re
import shlex
from pathlib import Path


def version(checkout: str) -> str:
    # Not tomllib: BitBake runs on Pythons that lack it.
    manifest = Path(checkout, "Cargo.toml").read_text()
    found = re.search(r'^version = "(.+)"$', manifest, re.MULTILINE)
    if not found:
        raise ValueError(f"{checkout}/Cargo.toml gives the workspace no version")
    return found[1]


def is_release_number(text: str) -> bool:
    """Whether RAUC and the package manager both take it as a version, and order it alike."""
    return re.fullmatch(r"(0|[1-9][0-9]*)(\.(0|[1-9][0-9]*)){2}", text) is not None


def users(sysusers: str) -> dict[str, int]:
    ids = {}
    for line in Path(sysusers).read_text().splitlines():
        words = shlex.split(line, comments=True)
        if not words:
            continue
        if len(words) != 4 or words[0] != "u" or not words[2].isdigit():
            raise ValueError(f'{sysusers}: expected `u NAME NUMBER "COMMENT"`, found `{line}`')
        ids[words[1]] = int(words[2])
    return ids


def groupadd(sysusers: str) -> str:
    return "; ".join(f"--system --gid {gid} {name}" for name, gid in users(sysusers).items())


def useradd(sysusers: str) -> str:
    locked = "--system --no-create-home --home-dir / --shell /sbin/nologin"
    return "; ".join(
        f"{locked} --uid {uid} --gid {name} {name}" for name, uid in users(sysusers).items()
    )
