"""Checks that collaborators and read-only links reach the shared root and nothing else."""

from collections.abc import Callable

from checks import check, each, fields, named, need, same
from reads import ENCODINGS, PATH_ROUTES
from routes import READS, WRITES, Write, refused
from sample import PARENT, PLAN, PRIVATE, PRIVATE_IMAGE, README, ROOT, SECRET, SIBLING, document
from wire import (
    ASSETS,
    BY_PATH,
    FOLDERS,
    NEIGHBORHOOD,
    NOTES,
    PROPOSALS,
    SEARCH,
    SPACES,
    TREE,
    VAULT,
    at,
)
from world import World, manage, terms

GUESTS = named("collaborator", "visitor")
HIDDEN = (403, 404)
DENIED = (400, 403, 404)

# A private target, and one like it that does not exist.
OUTSIDE = {
    "parent-note": (at(BY_PATH, path=PARENT), at(BY_PATH, path="atlas/none.md")),
    "sibling-note": (at(BY_PATH, path=SIBLING), at(BY_PATH, path=f"{ROOT}-private/none.md")),
    "slug": (f"{NOTES}/ledger", f"{NOTES}/none"),
    "neighborhood": (at(NEIGHBORHOOD, path=PARENT), at(NEIGHBORHOOD, path="atlas/none.md")),
    "parent-folder": (at(FOLDERS, path="atlas"), at(FOLDERS, path="none")),
    "sibling-folder": (at(FOLDERS, path=f"{ROOT}-private"), at(FOLDERS, path=f"{ROOT}-none")),
    "asset": (at(ASSETS, path=PRIVATE_IMAGE), at(ASSETS, path=f"{ROOT}-private/none.png")),
}


@each({f"{who}-{name}": (who, target) for who in GUESTS for name, target in READS.items()})
def read_shows_nothing_private(w: World, case: tuple[str, str]) -> None:
    w.who(case[0]).get(case[1]).expect(200).lacks(*PRIVATE)


@each({f"{who}-{name}": (who, *pair) for who in GUESTS for name, pair in OUTSIDE.items()})
def outside_looks_like_nothing(w: World, case: tuple[str, str, str]) -> None:
    who, real, unreal = case
    reply = w.who(who).get(real).lacks(SECRET).expect(*HIDDEN)
    other = w.who(who).get(unreal).expect(reply.status)
    same(reply.json.get("code"), other.json.get("code"), "the code for a missing path")


@each(GUESTS)
def links_are_filtered(w: World, who: str) -> None:
    note = w.who(who).note(README)
    same([link["sourceRelPath"] for link in note["backlinks"]], [PLAN], "backlinks")
    near = w.who(who).get(NEIGHBORHOOD, path=README).ok()
    same([link["targetRelPath"] for link in near["outgoing"]], [PLAN], "outgoing")
    fields(near["stats"], backlinkCount=1, outgoingResolvedCount=1)


@each(GUESTS)
def search_is_filtered(w: World, who: str) -> None:
    guest = w.who(who)
    same(guest.found("quokka"), [PLAN, README], "results")
    fields(guest.get(SEARCH, q="quokka", limit=1).ok(), total=2)
    fields(guest.get(SEARCH, q=SECRET).ok(), total=0, results=[])
    same(guest.found("quokka", tag=SECRET), [], "results")
    for path in ("atlas", f"{ROOT}-private"):
        guest.get(SEARCH, q="quokka", path=path).expect(200, *HIDDEN).lacks(SECRET, "payroll")


@each(GUESTS)
def counts_are_of_the_space(w: World, who: str) -> None:
    count = len(list((w.vault / ROOT).rglob("*.md")))
    fields(w.who(who).get(TREE).ok()["tree"], path=ROOT, noteCount=count)
    fields(w.who(who).get(f"{VAULT}/index/stats").ok()["stats"], noteCount=count, collisionCount=0)


@each(GUESTS)
def later_files_are_shared_too(w: World, who: str) -> None:
    guest = w.who(who)
    guest.read(w.fresh(w.path(ROOT, ""))[0]).ok()


@check
def colliding_slug_resolves_in_scope(w: World) -> None:
    reply = w.join(w.share("twins/two")).get(f"{NOTES}/twin").lacks("twins/one")
    fields(reply.ok()["note"], relPath="twins/two/twin.md")


@each(ENCODINGS)
def traversal_stays_in_the_space(w: World, encode: Callable[[str], str]) -> None:
    for who in GUESTS:
        for path in (
            f"{ROOT}/../ledger.md",
            f"{ROOT}/../../atlas/shared-private/chart.png",
            f"{ROOT}/../",
        ):
            for route in PATH_ROUTES.values():
                w.who(who).get(f"{route}?path={encode(path)}").lacks(SECRET).expect(*DENIED)


# The link's name, what it points at, and the path to read through it.
SYMLINKS = {
    "note": ("door.md", "../ledger.md", "door.md"),
    "folder": ("door", "../../atlas/shared-private", "door/payroll.md"),
    "asset": ("door.png", "../../atlas/shared-private/chart.png", "door.png"),
    "folder-asset": ("door", "../../atlas/shared-private", "door/chart.png"),
}


@each(SYMLINKS)
def symlink_is_not_read(w: World, case: tuple[str, str, str]) -> None:
    name, target, path = case
    guests = [w.who(who) for who in GUESTS]
    link = w.vault / ROOT / name
    link.symlink_to(target)
    try:
        w.settle()
        for guest in guests:
            for route in (BY_PATH, ASSETS, NEIGHBORHOOD):
                guest.get(route, path=f"{ROOT}/{path}").lacks(SECRET).expect(*DENIED)
            for listing in ("index", "tree", "folder", "search"):
                guest.get(READS[listing]).expect(200).lacks(*PRIVATE)
    finally:
        link.unlink()


@each(WRITES)
def symlink_is_not_written(w: World, write: Write) -> None:
    guest, link = w.collaborator, w.vault / ROOT / "door"
    link.symlink_to("../../scratch")
    try:
        refused(
            w,
            guest,
            lambda who, path, rev: write(who, path.replace("scratch", f"{ROOT}/door"), rev),
            "scratch",
            *DENIED,
        )
    finally:
        link.unlink()


@each(WRITES)
def write_beside_the_root_is_refused(w: World, write: Write) -> None:
    refused(w, w.collaborator, write, f"{ROOT}-private", *HIDDEN)


@check
def write_by_traversal_is_refused(w: World) -> None:
    w.collaborator.create(f"{ROOT}/../escaped.md", document=document()).expect(*DENIED)
    w.absent("atlas/escaped.md")


@check
def move_cannot_cross_the_boundary(w: World) -> None:
    for source, destination in ((ROOT, "scratch"), ("scratch", ROOT)):
        (path, revision), to = w.fresh(source), w.path(destination)
        w.collaborator.matching(revision).move(path, to).expect(*HIDDEN)
        w.holds(path)
        w.absent(to)


@check
def conflict_does_not_betray_a_private_note(w: World) -> None:
    w.collaborator.create(PARENT, document=document()).expect(*HIDDEN)
    w.collaborator.update(PARENT, document=document()).expect(*HIDDEN)
    w.collaborator.matching("0" * 64).update(PARENT, document=document()).expect(*HIDDEN)


@check
def write_answers_show_nothing_private(w: World) -> None:
    path, sent = w.path(ROOT), document("See [[ledger]].")
    reply = w.collaborator.create(path, document=sent).expect(201).lacks(*PRIVATE)
    guest = w.collaborator.matching(reply.json["note"]["revision"])
    guest.update(path, document=sent).expect(200).lacks(*PRIVATE)


@each(WRITES)
def reading_collaborator_cannot_write(w: World, write: Write) -> None:
    w.reading_collaborator.read(README).ok()
    refused(w, w.reading_collaborator, write, ROOT, 403)


@check
def collaborator_sees_and_makes_no_spaces(w: World) -> None:
    w.collaborator.get(SPACES).expect(403)
    w.collaborator.get(manage(w.space)).expect(403)
    w.collaborator.post(PROPOSALS, **terms()).expect(403)
    proposal = w.propose(terms())
    w.collaborator.post(SPACES, proposalId=proposal, confirmed=True, **terms()).expect(403)


@each(named("POST invites", "POST extend", "POST revoke", "POST read-link", "DELETE read-link"))
def collaborator_manages_nothing(w: World, request: str) -> None:
    method, action = request.split()
    space = w.share()
    guest, before = w.join(space), w.owner.get(manage(space)).ok()
    body = {"confirmed": True, "durationDays": 30} if method == "POST" else None
    guest.call(method, manage(space, action), body).expect(403)
    w.nobody.call(method, manage(space, action), body).expect(401)
    need(w.owner.get(manage(space)).ok() == before, "the space to stay as it was")
