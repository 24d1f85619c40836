"""Checks a person's writes: folders and notes, their conflicts, and bad requests."""

from checks import check, each, fields, named, need, same
from routes import WRITES, Write, refused
from sample import SECRET, document
from wire import BY_PATH, FOLDERS, NOTES, Json
from world import World


@check
def folder_is_created_and_deleted(w: World) -> None:
    path = w.path("scratch/new/nested", "")
    fields(w.person.post(FOLDERS, path=path).ok(201)["folder"], path=path, created=True)
    need((w.vault / path).is_dir(), "a folder on disk", "none")
    fields(w.person.get(FOLDERS, path=path).ok()["folder"], notes=[], folders=[])
    fields(w.person.delete(path, FOLDERS).ok(), deleted=True)
    w.absent(path)
    w.person.get(FOLDERS, path=path).expect(404)
    w.person.delete(path, FOLDERS).expect(404)


@check
def existing_folder_is_not_created_again(w: World) -> None:
    reply = w.person.post(FOLDERS, path="atlas").expect(200, 409)
    if reply.status == 200:
        fields(reply.json["folder"], created=False)


@each(named("note.md", "image.png", "inner/note.md"))
def folder_with_content_is_409(w: World, child: str) -> None:
    folder = w.path("scratch", "")
    w.place({f"{folder}/{child}": b"First.\n"})
    w.person.delete(folder, FOLDERS).expect(409)
    w.holds(f"{folder}/{child}")


@check
def root_folder_cannot_be_deleted(w: World) -> None:
    w.person.delete("", FOLDERS).expect(400)


@check
def raw_note_is_stored_as_sent(w: World) -> None:
    path, text = w.path("scratch/made/on-the-way"), "---\nown: key\n---\n# Été\n\n[[plan]]\n"
    answer = w.person.create(path, rawMarkdown=text).ok(201)
    fields(answer, created=True)
    fields(answer["note"], relPath=path)
    fields(w.person.note(path), rawMarkdown=text)
    w.holds(path, text)


@check
def structured_note_keeps_its_metadata(w: World) -> None:
    path = w.path()
    sent = document(title='Yes: "a" #title', summary="a: [b]", references=["twins/one/twin.md"])
    w.person.create(path, document=sent).expect(201)
    note = w.person.note(path)
    same(note["body"].strip(), sent.pop("body"), "body")
    fields(note, **sent)
    fields(note["frontmatter"], **sent)
    w.holds(path, note["rawMarkdown"])


@check
def second_create_is_409(w: World) -> None:
    path, _ = w.fresh()
    w.person.create(path, rawMarkdown="Second.").expect(409)
    w.holds(path)


@check
def update_replaces_the_text(w: World) -> None:
    path, revision = w.fresh()
    fields(w.person.matching(revision).update(path, rawMarkdown="Second.\n").ok(), updated=True)
    fields(w.person.note(path), rawMarkdown="Second.\n")
    w.holds(path, "Second.\n")


@check
def move_renames_the_file(w: World) -> None:
    (path, revision), to = w.fresh(), w.path("scratch/moved")
    fields(w.person.matching(revision).move(path, to).ok(), moved=True, fromPath=path, toPath=to)
    w.person.read(path).expect(404)
    fields(w.person.note(to), relPath=to)
    w.absent(path)
    w.holds(to)


@check
def move_rewrites_no_links(w: World) -> None:
    path, revision = w.fresh()
    name = path.rpartition("/")[2]
    text = f"[[{name.removesuffix('.md')}]] and [it]({name})\n"
    source, _ = w.fresh(text=text)
    w.person.matching(revision).move(path, w.path()).ok()
    w.holds(source, text)


@check
def move_onto_a_note_is_409(w: World) -> None:
    (path, revision), (to, _) = w.fresh(), w.fresh(text="Other.\n")
    w.person.matching(revision).move(path, to).expect(409)
    w.holds(path)
    w.holds(to, "Other.\n")


@check
def delete_removes_the_file(w: World) -> None:
    path, _ = w.fresh()
    fields(w.person.delete(path).ok(), deleted=True)
    w.person.read(path).expect(404)
    w.absent(path)


@check
def note_delete_takes_no_folder(w: World) -> None:
    folder = w.path("scratch", "")
    path, _ = w.fresh(folder)
    w.person.delete(folder).expect(400, 404)
    w.holds(path)


@check
def missing_note_is_404(w: World) -> None:
    path = w.path()
    w.person.update(path, rawMarkdown="Text.").expect(404)
    w.person.move(path, w.path()).expect(404)
    w.person.delete(path).expect(404)
    w.absent(path)


@check
def index_follows_each_write(w: World) -> None:
    (path, _), to = w.fresh(text="axolotl\n"), w.path()
    same(w.person.found("axolotl"), [path], "after a create")
    w.person.update(path, rawMarkdown="narwhal\n").ok()
    same((w.person.found("axolotl"), w.person.found("narwhal")), ([], [path]), "after an update")
    w.person.move(path, to).ok()
    same(w.person.found("narwhal"), [to], "after a move")
    w.person.delete(to).ok()
    same(w.person.found("narwhal"), [], "after a delete")


BAD_BODIES: dict[str, Json] = {
    "no-text": {},
    "body": {"body": "Text."},
    "content": {"content": "Text."},
    "both-forms": {"rawMarkdown": "Text.", "document": document()},
    "number": {"rawMarkdown": 7},
}


@each(BAD_BODIES)
def bad_body_is_400(w: World, body: Json) -> None:
    new, (old, revision) = w.path(), w.fresh()
    w.person.create(new, **body).expect(400)
    w.person.matching(revision).update(old, **body).expect(400)
    w.absent(new)
    w.holds(old)


@each(
    {
        "folder": ("POST", FOLDERS),
        "create": ("POST", NOTES),
        "update": ("PUT", BY_PATH),
        "move": ("PATCH", BY_PATH),
    }
)
def malformed_request_is_400(w: World, route: tuple[str, str]) -> None:
    for body in (b'{"path":', b"[]", b"{}"):
        w.person.call(*route, body).expect(400)


@each(named("relative", "inner", "absolute"))
def path_out_of_the_vault_is_400(w: World, kind: str) -> None:
    old = {"relative": w.escape, "inner": f"atlas/../{w.escape}", "absolute": str(w.outside)}[kind]
    new = old.replace(w.outside.name, "escaped.md")
    path, _ = w.fresh()
    w.person.create(new, rawMarkdown="Text.").expect(400)
    w.person.post(FOLDERS, path=new.removesuffix(".md")).expect(400)
    w.person.update(old, rawMarkdown="Text.").expect(400)
    w.person.move(path, new).expect(400)
    w.person.move(old, w.path()).expect(400)
    w.person.delete(old).expect(400)
    w.person.delete(new.removesuffix(".md"), FOLDERS).expect(400)
    untouched(w)


@check
def write_through_a_symlink_is_refused(w: World) -> None:
    link = w.vault / "way-out"
    link.symlink_to(w.outside.parent)
    try:
        path, _ = w.fresh()
        old, no = f"way-out/{w.outside.name}", (400, 403, 404, 409)
        w.person.create("way-out/escaped.md", rawMarkdown="Text.").expect(*no)
        w.person.post(FOLDERS, path="way-out/escaped").expect(*no)
        w.person.update(old, rawMarkdown="Text.").expect(*no)
        w.person.move(path, "way-out/escaped.md").expect(*no)
        w.person.delete(old).expect(*no)
        untouched(w)
    finally:
        link.unlink()


def untouched(w: World) -> None:
    same([file.name for file in w.outside.parent.iterdir()], [w.outside.name], "outside the vault")
    same(w.outside.read_text(), SECRET, "the text outside the vault")


@each(WRITES)
def anonymous_write_is_401(w: World, write: Write) -> None:
    refused(w, w.nobody, write, "scratch", 401)
