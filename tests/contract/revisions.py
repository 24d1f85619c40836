"""Checks revisions: ETags, each kind of precondition, 428, 409 and the migration notice."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from checks import check, each, fields, named, need, same
from sample import README, ROOT, document
from wire import BY_PATH, NOTES, Caller, Reply, at
from world import World

STALE = "0" * 64


def change(w: World, who: Caller, verb: str, path: str, **body: object) -> Reply:
    if verb == "move":
        return who.move(path, w.path(ROOT), **body)
    return who.update(path, document=document("Second."), **body)


Guarded = Callable[[World, Caller, str, str], Reply]
GUARDED: dict[str, Guarded] = {
    "update-If-Match": lambda w, who, path, rev: change(w, who.matching(rev), "update", path),
    "update-body": lambda w, who, path, rev: change(w, who, "update", path, expectedRevision=rev),
    "move-If-Match": lambda w, who, path, rev: change(w, who.matching(rev), "move", path),
    "move-body": lambda w, who, path, rev: change(w, who, "move", path, expectedRevision=rev),
}
BY_WHOM = {
    f"{who}-{label}": (who, write)
    for who in ("owner", "collaborator")
    for label, write in GUARDED.items()
}


def reread(who: Caller, refusal: Reply, path: str) -> str:
    """Follows a refusal's `readUrl`, and returns the revision that is found there."""
    need(refusal.json.get("nextAction"), "a nextAction", refusal)
    url = refusal.json["readUrl"]
    need(url.startswith("/api/"), "a readUrl relative to the base", url)
    note = who.get(url).ok()["note"]
    fields(note, relPath=path)
    return str(note["revision"])


@each({"by-path": at(BY_PATH, path=README), "slug": f"{NOTES}/readme"})
def etag_is_the_quoted_revision(w: World, target: str) -> None:
    reply = w.owner.get(target)
    same(reply.headers.get("ETag"), f'"{reply.ok()["note"]["revision"]}"', "ETag")


@check
def update_returns_the_new_revision(w: World) -> None:
    path, old = w.fresh()
    reply = w.person.matching(old).update(path, rawMarkdown="Second.")
    new = reply.ok()["note"]["revision"]
    need(new != old, "a new revision", "the old one")
    same(reply.headers.get("ETag"), f'"{new}"', "ETag")
    fields(w.person.note(path), revision=new)


@each(BY_WHOM)
def current_revision_is_accepted(w: World, case: tuple[str, Guarded]) -> None:
    path, revision = w.fresh(ROOT)
    fields(case[1](w, w.who(case[0]), path, revision).ok(), migration=None)


@each(BY_WHOM)
def stale_revision_is_409(w: World, case: tuple[str, Guarded]) -> None:
    who, write = w.who(case[0]), case[1]
    path, old = w.fresh(ROOT)
    new = w.person.update(path, rawMarkdown="Newer.\n").ok()["note"]["revision"]
    refusal = write(w, who, path, old).expect(409, code="STALE_NOTE_REVISION")
    w.holds(path, "Newer.\n")
    fields(refusal.json, currentRevision=new)
    write(w, who, path, reread(who, refusal, path)).ok()


@each(named("update", "move"))
def collaborator_without_a_revision_is_428(w: World, verb: str) -> None:
    path, _ = w.fresh(ROOT)
    refusal = change(w, w.collaborator, verb, path).expect(428, code="WRITE_REVISION_REQUIRED")
    w.holds(path)
    change(w, w.collaborator.matching(reread(w.collaborator, refusal, path)), verb, path).ok()


@each(named("update", "move"))
def owner_without_a_revision_is_told_to_migrate(w: World, verb: str) -> None:
    path, _ = w.fresh(ROOT)
    notice = change(w, w.owner, verb, path).ok()["migration"]
    fields(notice, code="WRITE_REVISION_MIGRATION_REQUIRED")


@check
def raw_hash_guards_a_source_save(w: World) -> None:
    path, _ = w.fresh()
    digest = w.person.note(path)["rawContentHash"]
    w.person.update(path, rawMarkdown="Second.\n", expectedRawContentHash=digest).ok()
    w.person.update(path, rawMarkdown="Third.\n", expectedRawContentHash=digest).expect(409)
    w.holds(path, "Second.\n")


# The contract does not say how the parsed-note hash is made, so only a wrong one can be sent.
@each(named("update", "move"))
def stale_content_hash_is_409(w: World, verb: str) -> None:
    path, _ = w.fresh(ROOT)
    change(w, w.owner, verb, path, expectedContentHash=STALE).expect(409)
    w.holds(path)


@each(named("expectedRevision", "expectedRawContentHash"))
def edit_on_disk_is_not_overwritten(w: World, precondition: str) -> None:
    path, _ = w.fresh()
    seen = w.person.note(path)[
        "revision" if precondition == "expectedRevision" else "rawContentHash"
    ]
    w.place({path: b"Edited on disk.\n"})
    w.person.update(path, rawMarkdown="Second.", **{precondition: seen}).expect(409)
    w.holds(path, "Edited on disk.\n")


@check
def edit_on_disk_gives_a_new_revision(w: World) -> None:
    path, old = w.fresh()
    w.place({path: b"Edited on disk.\n"})
    w.settle(lambda: w.person.note(path)["revision"] != old)
    fields(w.person.note(path), rawMarkdown="Edited on disk.\n")


@check
def one_of_racing_updates_wins(w: World) -> None:
    path, revision = w.fresh()
    who = w.person.matching(revision)
    with ThreadPoolExecutor(4) as pool:
        came = list(pool.map(lambda n: who.update(path, rawMarkdown=f"{n}\n").status, range(4)))
    same(sorted(came), [200, 409, 409, 409], "statuses")
    w.holds(path, f"{came.index(200)}\n")
