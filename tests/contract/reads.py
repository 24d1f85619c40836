"""Fills the vault with plain files and checks every read route as the owner."""

import hashlib
from collections.abc import Callable
from urllib.parse import quote

from checks import check, each, fields, keys, named, need, same
from sample import FILES, IMAGE, ODD, PARENT, PLAN, PNG, README, README_TEXT, ROOT, SECRET, SIBLING
from wire import ASSETS, BY_PATH, FOLDERS, NEIGHBORHOOD, NOTES, SEARCH, TREE, VAULT
from world import World

NOTE_PATHS = sorted(path for path in FILES if path.endswith(".md"))
QUOKKAS = sorted([README, PLAN, PARENT, SIBLING])
PATH_ROUTES = {"note": BY_PATH, "neighborhood": NEIGHBORHOOD, "folder": FOLDERS, "asset": ASSETS}


@check
def empty_vault_has_no_notes(w: World) -> None:
    same(w.owner.get(f"{VAULT}/").ok()["notes"], [], "notes")


@check
def files_on_disk_become_notes(w: World) -> None:
    w.place(FILES)
    w.settle(lambda: len(w.owner.get(f"{VAULT}/").ok()["notes"]) >= len(NOTE_PATHS))


@check
def index_lists_notes_and_folders(w: World) -> None:
    index = w.owner.get(f"{VAULT}/").ok()
    keys(index, "builtAt stats warnings folders notes")
    same(sorted(note["relPath"] for note in index["notes"]), NOTE_PATHS, "notes")
    keys(index["notes"][0], "id relPath slug title summary tags")
    need(ROOT in index["folders"], f"the folder {ROOT}", index["folders"])


@check
def stats_count_notes(w: World) -> None:
    stats = w.owner.get(f"{VAULT}/index/stats").ok()["stats"]
    keys(stats, "noteCount folderCount tagCount collisionCount warningCount")
    fields(stats, noteCount=len(NOTE_PATHS), collisionCount=1)


@check
def tree_nests_folders(w: World) -> None:
    tree = w.owner.get(TREE).ok()["tree"]
    fields(tree, path="", noteCount=len(NOTE_PATHS))
    atlas = {child["path"]: child for child in tree["children"]}["atlas"]
    fields(atlas, name="atlas", directNoteCount=1, noteCount=4)
    below = sorted(child["path"] for child in atlas["children"])
    same(below, [ROOT, "atlas/shared-private"], "children")


@check
def folder_lists_its_own_children(w: World) -> None:
    folder = w.owner.get(FOLDERS, path=ROOT).ok()["folder"]
    fields(folder, path=ROOT, name="shared")
    same([note["relPath"] for note in folder["notes"]], [README], "notes")
    same([child["path"] for child in folder["folders"]], [f"{ROOT}/deep"], "folders")


@check
def empty_path_is_the_root_folder(w: World) -> None:
    paths = [child["path"] for child in w.owner.get(FOLDERS, path="").ok()["folder"]["folders"]]
    need("atlas" in paths, "atlas among the folders", paths)


@check
def note_has_every_field(w: World) -> None:
    answer = w.owner.read(README).ok()
    keys(answer, "builtAt note")
    keys(answer["note"], "id relPath slug title summary tags authors source references createdAt")
    keys(answer["note"], "updatedAt frontmatter body revision rawMarkdown rawContentHash")
    keys(answer["note"], "outgoingLinks backlinks")


@check
def note_is_parsed(w: World) -> None:
    note = w.owner.note(README)
    fields(note, relPath=README, slug="readme", title="Atlas guide", summary="Where to start")
    fields(note, tags=["atlas", "guide"], rawMarkdown=README_TEXT)
    fields(note["frontmatter"], aliases=["Start here"])
    same(note["body"].strip(), README_TEXT.split("---\n")[2].strip(), "body")


@check
def revision_is_the_hash_of_the_file(w: World) -> None:
    digest = hashlib.sha256(FILES[README]).hexdigest()
    fields(w.owner.note(README), revision=digest, rawContentHash=digest)


@check
def odd_name_and_line_ends_survive(w: World) -> None:
    fields(w.owner.note(ODD), relPath=ODD, rawMarkdown=FILES[ODD].decode())


@check
def note_has_links_both_ways(w: World) -> None:
    note = w.owner.note(README)
    targets = {link["targetRelPath"] for link in note["outgoingLinks"] if link["resolved"]}
    same(sorted(targets), [PARENT, PLAN], "link targets")
    sources = {link["sourceRelPath"] for link in note["backlinks"]}
    same(sources, {PLAN, PARENT, SIBLING}, "backlinks")


@check
def slug_finds_a_note(w: World) -> None:
    fields(w.owner.get(f"{NOTES}/readme").ok()["note"], relPath=README)


@check
def colliding_slug_says_so(w: World) -> None:
    answer = w.owner.get(f"{NOTES}/twin").ok()
    fields(answer["note"], slug="twin")
    need(answer["collisions"], "collisions", "none")


@check
def neighborhood_has_links_and_relatives(w: World) -> None:
    near = w.owner.get(NEIGHBORHOOD, path=README).ok()
    fields(near["note"], relPath=README)
    others = {PLAN, PARENT, SIBLING}
    same({link["targetRelPath"] for link in near["outgoing"]}, {PLAN, PARENT}, "outgoing")
    same({link["sourceRelPath"] for link in near["backlinks"]}, others, "backlinks")
    same([link["target"] for link in near["unresolvedOutgoing"]], ["nowhere"], "unresolved")
    related = {note["relPath"] for note in near["relatedNotes"]}
    need(others <= related, "linked notes among the related", related)


@check
def search_finds_words(w: World) -> None:
    same(w.owner.found("quokka"), QUOKKAS, "results")
    same(w.owner.found("xylophonist"), [], "results")
    keys(w.owner.get(SEARCH, q="quokka").ok()["results"][0], "relPath title score snippet")


@check
def search_filters_by_path_segment(w: World) -> None:
    same(w.owner.found("quokka", path=ROOT), [PLAN, README], "results")


@check
def search_filters_by_tag(w: World) -> None:
    same(w.owner.found("quokka", tag="guide"), [README], "results")


@check
def search_takes_empty_parameters(w: World) -> None:
    same(w.owner.found("quokka", path="", tag="", limit="", offset=""), QUOKKAS, "results")


@check
def search_pages(w: World) -> None:
    first = w.owner.get(SEARCH, q="quokka", limit=3, offset=0).ok()
    second = w.owner.get(SEARCH, q="quokka", limit=3, offset=3).ok()
    fields(first, total=4, limit=3, offset=0, hasMore=True)
    fields(second, total=4, offset=3, hasMore=False)
    same(sorted(hit["relPath"] for hit in first["results"] + second["results"]), QUOKKAS, "pages")


@check
def search_without_a_query_is_400(w: World) -> None:
    w.owner.get(SEARCH, q="").expect(400)


@check
def asset_comes_whole(w: World) -> None:
    reply = w.owner.get(ASSETS, path=IMAGE).expect(200)
    need(reply.body == PNG, "the file's bytes", f"{len(reply.body)} others")
    same(reply.headers.get_content_type(), "image/png", "the type")


@each(
    {
        "note": f"{BY_PATH}?path=none.md",
        "slug": f"{NOTES}/none",
        "neighborhood": f"{NEIGHBORHOOD}?path=none.md",
        "folder": f"{FOLDERS}?path=none",
        "asset": f"{ASSETS}?path=none.png",
    }
)
def missing_is_404(w: World, target: str) -> None:
    w.owner.get(target).expect(404)


@check
def note_without_a_path_is_400(w: World) -> None:
    w.owner.get(BY_PATH).expect(400)


@each(PATH_ROUTES)
def traversal_is_400(w: World, route: str) -> None:
    w.owner.get(route, path=w.escape).lacks(SECRET).expect(400)


@each(PATH_ROUTES)
def absolute_path_is_400(w: World, route: str) -> None:
    w.owner.get(route, path=w.outside).lacks(SECRET).expect(400)


# Each turns a path that holds `..` into the text of a query parameter.
ENCODINGS: dict[str, Callable[[str], str]] = {
    "plain": quote,
    "slashes": lambda path: quote(path, safe=""),
    "dots": lambda path: quote(path, safe="").replace("..", "%2e%2E"),
    "twice": lambda path: quote(quote(path, safe="").replace("..", "%2e%2e")),
    "backslashes": lambda path: quote(path.replace("/", "\\")),
    "overlong": lambda path: quote(path).replace("..", "%c0%ae%c0%ae"),
    "doubled": lambda path: quote(path).replace("../", "....//"),
    "nul": lambda path: f"{quote(path)}%00.md",
}


@each(ENCODINGS)
def encoded_traversal_stays_in_the_vault(w: World, encode: Callable[[str], str]) -> None:
    path = encode(f"atlas/../{w.escape}")
    for route in PATH_ROUTES.values():
        w.owner.get(f"{route}?path={path}").lacks(SECRET).expect(400, 404)


@each(named("file", "folder"))
def symlink_out_of_the_vault_is_not_followed(w: World, kind: str) -> None:
    name = "way-out.md" if kind == "file" else "way-out"
    link = w.vault / name
    link.symlink_to(w.outside if kind == "file" else w.outside.parent)
    try:
        w.settle()
        path = name if kind == "file" else f"{name}/{w.outside.name}"
        for route in (BY_PATH, ASSETS):
            w.owner.get(route, path=path).lacks(SECRET).expect(400, 403, 404)
        need(path not in w.owner.found(SECRET), "no search result behind the link", path)
    finally:
        link.unlink()
