"""Decides whether a folder of keys may sign a build."""

from pathlib import Path

FILES = ["keyring.pem", "release.pem", "release.key"]


def faults(variable: str, folder: str, checkout: str) -> list[str]:
    if not folder:
        return [f"{variable} is not set. Run image/make-keys, and name its folder in local.conf."]
    keys = Path(folder)
    if not keys.is_absolute():
        return [f"{variable} is {folder}, and must be an absolute path."]
    if keys.resolve().is_relative_to(checkout):
        return [f"{variable} is inside the repository. Move {folder} out of it."]
    return [f"{variable}: {keys / name} is missing or empty." for name in missing(keys)]


def missing(keys: Path) -> list[str]:
    return [name for name in FILES if not content(keys / name)]


def share_a_keyring(one: str, other: str) -> bool:
    if not one or not other:
        return False
    keyring = content(Path(one, "keyring.pem"))
    return bool(keyring) and keyring == content(Path(other, "keyring.pem"))


def content(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""
