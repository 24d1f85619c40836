"""The report, and what a run leaves for the next boot."""

import json
import os
from dataclasses import asdict
from pathlib import Path

from .box import Json
from .result import FAILED, NOT_RUN, Result
from .update import Progress


class Report:
    def __init__(self, folder: Path) -> None:
        self.file, self.progress = folder / "report.json", folder / "progress.json"
        self.results: dict[str, Result] = {}

    def add(self, result: Result) -> None:
        self.results[result.name] = result
        write(self.file, {"checks": [asdict(result) for result in self.results.values()]})

    def save_progress(self, progress: Progress) -> None:
        write(self.progress, asdict(progress))

    def load(self) -> Progress:
        checks = json.loads(self.file.read_text())["checks"]
        self.results = {check["name"]: Result(**check) for check in checks}
        return Progress(**json.loads(self.progress.read_text()))

    def text(self) -> str:
        lines = [f"{it.state:8} {it.name:18} {it.detail}" for it in self.results.values()]
        return "\n".join([*lines, f"The report is in {self.file}."])

    def exit_status(self) -> int:
        states = {result.state for result in self.results.values()}
        if FAILED in states:
            return 1
        return 3 if NOT_RUN in states else 0


def write(path: Path, content: Json) -> None:
    """Whole or not at all, as the box may restart at any moment."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".draft")
    with draft.open("w") as file:
        file.write(json.dumps(content, indent=2) + "\n")
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
    folder = os.open(path.parent, os.O_RDONLY)
    os.fsync(folder)
    os.close(folder)
