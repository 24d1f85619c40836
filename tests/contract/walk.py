"""Walks the Nabu agent contract against a running server and reports each check."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import agents
import documents
import errors
import invites
import login
import mcp_endpoint
import read_links
import reads
import revisions
import rules
import scope
import spaces
import writes
from checks import CHECKS, Failure
from wire import Server
from world import World

# `reads` fills the vault, `rules` adds the guides, and `errors` judges what the others met.
TOPICS = (
    login,
    reads,
    rules,
    writes,
    revisions,
    agents,
    spaces,
    invites,
    scope,
    read_links,
    documents,
    mcp_endpoint,
    errors,
)


def walk(world: World) -> int:
    """Runs every check, whatever became of those before it, and returns how many failed."""
    checks = [entry for topic in TOPICS for entry in CHECKS[topic.__name__]]
    checks = [entry for entry in checks if entry.rules in (None, world.rules)]
    failed = 0
    for entry in checks:
        try:
            entry.run(world)
        except Exception as error:  # noqa: BLE001
            failed += 1
            why = str(error)
            if not isinstance(error, Failure):
                why = f"expected an answer of the contract's shape, got {error!r}"
            line = " ".join(world.server.redact(why).split())
            print(f"FAIL {entry.name}: {line[:400]}", flush=True)
        else:
            print(f"ok {entry.name}", flush=True)
    print(f"{len(checks)} checks, {failed} failed")
    return failed


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="The owner's password comes from NABU_PASSWORD."
    )
    parser.add_argument("base_url", help="the server, with its base path if it has one")
    parser.add_argument("vault_dir", type=Path, help="the server's vault, which must be empty")
    parser.add_argument(
        "--rules", action="store_true", help="the guides and the continuity folder are enforced"
    )
    args = parser.parse_args()
    password = os.environ.get("NABU_PASSWORD", "")
    if not password.strip():
        parser.error("NABU_PASSWORD is not set")
    vault = args.vault_dir.resolve()
    if not vault.is_dir() or any(vault.rglob("*.md")):
        parser.error("the vault must be a folder without notes, since the walk writes to it")
    with tempfile.TemporaryDirectory(prefix="contract-") as outside:
        world = World(Server(args.base_url), password, vault, Path(outside).resolve(), args.rules)
        return 1 if walk(world) else 0


if __name__ == "__main__":
    sys.exit(main())
