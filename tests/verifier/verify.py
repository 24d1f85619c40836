"""Verifies an audit export or receipt by docs/reference/audit-formats.md, and prints the verdict as JSON."""

import argparse
import json
import sys
from dataclasses import asdict
from pathlib import Path

import checkpoint
import export
import receipt
from decode import SIZE_LIMIT, Invalid
from keys import key_from_pem
from summary import Summary


def _read_start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(SIZE_LIMIT)


def verify(path: Path, key_path: Path, earlier_path: Path | None) -> Summary:
    key = key_from_pem(_read_start(key_path))
    earlier = checkpoint.from_note_or_mail(_read_start(earlier_path)) if earlier_path else None
    with path.open("rb") as file:
        start = file.read(SIZE_LIMIT + 1)
        if receipt.is_receipt(start):
            return receipt.verify(start, key, earlier)
        file.seek(0)
        return export.verify(file, key, earlier)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, metavar="FILE", help="an export or a receipt")
    parser.add_argument("--key", type=Path, metavar="PEM_FILE", required=True, help="a node's key")
    parser.add_argument(
        "--checkpoint", type=Path, metavar="FILE", help="an earlier checkpoint: a note or a mail"
    )
    arguments = parser.parse_args()
    try:
        summary = verify(arguments.file, arguments.key, arguments.checkpoint)
    except (Invalid, OSError) as error:
        seq = error.seq if isinstance(error, Invalid) else None
        print(json.dumps({"ok": False, "seq": seq, "reason": str(error)}))
        return 1
    print(json.dumps({"ok": True, **asdict(summary)}))
    return 0


if __name__ == "__main__":
    sys.exit(main())
