"""Checks versioned PDFs, whose identifier is the percent-encoded path in the vault."""

import hashlib
from urllib.parse import quote

from checks import check, each, fields, named, need, same
from sample import ROOT, pdf
from wire import VAULT, Caller, Reply
from world import World

FIRST, SECOND = pdf("First"), pdf("Second edition")


def route(path: str) -> str:
    return f"{VAULT}/documents/{quote(path, safe='')}"


def upload(who: Caller, path: str, content: bytes = FIRST) -> Reply:
    return who.sending({"Content-Type": "application/pdf"}).call("POST", route(path), content)


def act(who: Caller, path: str, action: str) -> Reply:
    return who.call("PATCH", route(path), {"action": action})


def stored(w: World, folder: str = ROOT) -> str:
    path = w.path(folder, ".pdf")
    upload(w.person, path).expect(201)
    return path


def describes(reply: Reply, path: str, *contents: bytes) -> None:
    document = reply.json["document"]
    fields(document, relPath=path, version=len(contents), archived=False)
    versions = sorted(document["versions"], key=lambda entry: entry["version"])
    same(len(versions), len(contents), "the number of versions")
    for number, (entry, content) in enumerate(zip(versions, contents, strict=True), 1):
        fields(entry, version=number, sha256=hashlib.sha256(content).hexdigest(), size=len(content))


@each(named("person", "owner", "agent", "collaborator"))
def upload_reads_back(w: World, who: str) -> None:
    path = w.path(ROOT, " é.pdf")
    describes(upload(w.who(who), path).expect(201), path, FIRST)
    describes(w.who(who).get(route(path)).expect(200), path, FIRST)


@check
def every_version_is_kept(w: World) -> None:
    path = stored(w)
    describes(upload(w.agent, path, SECOND).expect(201), path, FIRST, SECOND)
    for number, content in enumerate((FIRST, SECOND), 1):
        reply = w.agent.get(route(path), version=number).expect(200)
        need(reply.body == content, f"the bytes of version {number}", "others")


@each({"text": b"Just text.", "empty": b""})
def what_is_no_pdf_is_400(w: World, content: bytes) -> None:
    path = stored(w)
    upload(w.agent, path, content).expect(400)
    describes(w.agent.get(route(path)).expect(200), path, FIRST)


@check
def missing_document_or_version_is_404(w: World) -> None:
    w.agent.get(route(stored(w)), version=2).expect(404)
    w.agent.get(route(w.path(ROOT, ".pdf"))).expect(404)
    act(w.person, w.path(ROOT, ".pdf"), "archive").expect(404)


@check
def path_out_of_the_vault_is_400(w: World) -> None:
    for path in (w.escape, str(w.outside)):
        upload(w.agent, f"{path}.pdf").expect(400)
    need(not w.outside.with_suffix(".md.pdf").exists(), "no file outside the vault", "one")


@check
def archive_hides_from_bearers_until_restored(w: World) -> None:
    path = stored(w)
    act(w.person, path, "archive").expect(200)
    fields(w.person.get(route(path)).ok()["document"], archived=True)
    for who in (w.owner, w.agent, w.collaborator):
        who.get(route(path)).expect(404)
        who.get(route(path), version=1).expect(404)
    act(w.person, path, "restore").expect(200)
    describes(w.agent.get(route(path)).expect(200), path, FIRST)


@each(named("owner", "agent", "collaborator"))
def bearer_cannot_archive_or_restore(w: World, who: str) -> None:
    path = stored(w)
    act(w.who(who), path, "archive").expect(403)
    fields(w.person.get(route(path)).ok()["document"], archived=False)
    act(w.person, path, "archive").expect(200)
    act(w.who(who), path, "restore").expect(403)
    fields(w.person.get(route(path)).ok()["document"], archived=True)


@check
def unknown_action_is_400(w: World) -> None:
    act(w.person, stored(w), "shred").expect(400)


@check
def anonymous_is_401(w: World) -> None:
    path = stored(w)
    w.nobody.get(route(path)).expect(401)
    upload(w.nobody, path, SECOND).expect(401)
    act(w.nobody, path, "archive").expect(401)


@each(named("reading_agent", "reading_collaborator"))
def reader_cannot_upload(w: World, who: str) -> None:
    path = stored(w)
    upload(w.who(who), path, SECOND).expect(403)
    describes(w.who(who).get(route(path)).expect(200), path, FIRST)


@check
def collaborator_stays_in_scope(w: World) -> None:
    path = stored(w, f"{ROOT}-private")
    w.collaborator.get(route(path)).expect(403, 404)
    w.collaborator.get(route(path), version=1).expect(403, 404)
    upload(w.collaborator, path, SECOND).expect(403, 404)
