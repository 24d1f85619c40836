"""One well-formed request for each vault route, for checks that try them all."""

from collections.abc import Callable

from checks import need
from sample import IMAGE, README, ROOT, document
from wire import (
    ASSETS,
    BY_PATH,
    FOLDERS,
    NEIGHBORHOOD,
    NOTES,
    SEARCH,
    TREE,
    VAULT,
    Caller,
    Reply,
    at,
)
from world import World

READS = {
    "index": f"{VAULT}/",
    "stats": f"{VAULT}/index/stats",
    "tree": TREE,
    "folder": at(FOLDERS, path=ROOT),
    "slug": f"{NOTES}/readme",
    "by-path": at(BY_PATH, path=README),
    "neighborhood": at(NEIGHBORHOOD, path=README),
    "search": at(SEARCH, q="quokka"),
    "asset": at(ASSETS, path=IMAGE),
}

# Each takes the path and revision of an existing note, and works beside that note.
Write = Callable[[Caller, str, str], Reply]
WRITES: dict[str, Write] = {
    "create-folder": lambda who, path, _: who.post(FOLDERS, path=f"{path[:-3]}-new"),
    "delete-folder": lambda who, path, _: who.delete(path[:-3], FOLDERS),
    "create": lambda who, path, _: who.create(f"{path[:-3]}-new.md", document=document()),
    "update": lambda who, path, rev: who.matching(rev).update(path, document=document()),
    "move": lambda who, path, rev: who.matching(rev).move(path, f"{path[:-3]}-new.md"),
    "delete": lambda who, path, rev: who.matching(rev).delete(path),
}


def refused(world: World, who: Caller, write: Write, folder: str, *statuses: int) -> None:
    """The write is refused, and leaves the disk as it was."""
    path, revision = world.fresh(folder)
    stem = path.removesuffix(".md")
    world.person.post(FOLDERS, path=stem).expect(201)
    write(who, path, revision).expect(*statuses)
    world.holds(path)
    world.absent(f"{stem}-new")
    world.absent(f"{stem}-new.md")
    need((world.vault / stem).is_dir(), f"the folder {stem} to stay", "none")
