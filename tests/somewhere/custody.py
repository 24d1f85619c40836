"""A participant's private folder: keys, pins and unsent requests, each written atomically."""

import fcntl
import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from wire import canonical, require, same


class Custody:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.chmod(0o700)
        self.folder = folder

    @contextmanager
    def _directory(self) -> Iterator[int]:
        descriptor = os.open(self.folder, os.O_RDONLY)
        try:
            yield descriptor
        finally:
            os.close(descriptor)

    @contextmanager
    def locked(self) -> Iterator[None]:
        with self._directory() as descriptor:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield

    def load(self, name: str) -> Any:  # noqa: ANN401 - whatever JSON was saved
        try:
            return json.loads((self.folder / f"{name}.json").read_bytes())
        except FileNotFoundError:
            return None

    def save(self, name: str, value: object) -> None:
        with tempfile.NamedTemporaryFile(dir=self.folder, delete=False) as file:
            file.write(canonical(value))
            file.flush()
            os.fsync(file.fileno())
        os.replace(file.name, self.folder / f"{name}.json")
        with self._directory() as descriptor:
            os.fsync(descriptor)

    def forget(self, name: str) -> None:
        (self.folder / f"{name}.json").unlink(missing_ok=True)

    def first(self, name: str, value: object) -> Any:  # noqa: ANN401 - as for load
        """Whatever was first saved under this name, which is this value if nothing was."""
        with self.locked():
            if self.load(name) is None:
                self.save(name, value)
            return self.load(name)

    def pin(self, name: str, value: object) -> None:
        require(same(self.first(name, value), value), f"the pinned {name} has changed")

    def secret(self, name: str) -> bytes:
        return bytes.fromhex(self.first(name, os.urandom(32).hex()))
