"""Checks agents: connection links, their credentials, structured writes and provenance."""

import re

from checks import check, each, expires, fields, keys, named, need, same
from routes import WRITES, Write, refused
from sample import PARENT, ROOT, document
from wire import CONNECTIONS, PROPOSALS, SPACES, Caller, Json, Reply
from world import READ, WRITE, World, terms

AGENTS = named("owner", "agent", "collaborator")
INVALID = "AGENT_CONNECTION_INVALID"
ORDINARY = {*document(), "references", "createdAt", "updatedAt"}


def redeem(w: World, url: str) -> Reply:
    return w.nobody.post(f"{CONNECTIONS}/redeem", connectionUrl=url)


@each({"read": READ, "write": WRITE})
def link_gives_a_credential(w: World, permissions: list[str]) -> None:
    link = w.person.post(CONNECTIONS, permissions=permissions).ok(201)
    fields(link, permissions=permissions)
    expires(link["expiresAt"], minutes=10)
    endpoint = f"{w.server.base.path}{CONNECTIONS}/redeem"
    fields(link["redemption"], endpoint=endpoint, method="POST")
    fields(link["redemption"], bodyField="connectionUrl")
    answer = redeem(w, link["connectionUrl"]).ok()
    keys(answer, "credential apiBaseUrl createdAt")
    fields(answer, permissions=permissions, nextAction="configure_agent")
    expires(answer["expiresAt"], days=90)
    need(answer["credential"] not in link["connectionUrl"], "a credential that the link lacks")
    w.bearer(answer["credential"]).read(PARENT).ok()


@check
def link_works_once(w: World) -> None:
    url = w.person.post(CONNECTIONS, permissions=READ).ok(201)["connectionUrl"]
    redeem(w, url).ok()
    redeem(w, url).expect(410, code=INVALID)


@check
def malformed_link_is_410(w: World) -> None:
    url = w.person.post(CONNECTIONS, permissions=READ).ok(201)["connectionUrl"]
    redeem(w, "not a link").expect(410, code=INVALID)
    redeem(w, f"{url.rpartition('/')[0]}/{'A' * 43}").expect(410, code=INVALID)


@each({"none": [], "write-only": ["write"], "unknown": ["read", "admin"], "text": "read"})
def bad_permissions_are_400(w: World, permissions: object) -> None:
    w.person.post(CONNECTIONS, permissions=permissions).expect(400)


@each(named("nobody", "owner", "agent", "collaborator", "visitor"))
def only_a_person_issues_links(w: World, who: str) -> None:
    allowed = (401,) if who == "nobody" else (401, 403)
    w.who(who).post(CONNECTIONS, permissions=READ).expect(*allowed)


@each(WRITES)
def reading_agent_cannot_write(w: World, write: Write) -> None:
    refused(w, w.reading_agent, write, "scratch", 403)


@check
def connected_agent_manages_no_spaces(w: World) -> None:
    w.agent.get(SPACES).expect(403)
    w.agent.post(PROPOSALS, **terms()).expect(403)


@each(AGENTS)
def agent_makes_every_write(w: World, who: str) -> None:
    for write in WRITES.values():
        path, revision = w.fresh(ROOT)
        (w.vault / path.removesuffix(".md")).mkdir()
        write(w.who(who), path, revision).expect(200, 201)


@each(AGENTS)
def structured_write_reads_back(w: World, who: str) -> None:
    path, sent = w.path(ROOT), document("Seen today.", references=["a reference"])
    w.who(who).create(path, document=sent).expect(201)
    note = w.who(who).note(path)
    same(note["body"].strip(), sent.pop("body"), "body")
    fields(note, **sent)


@each(AGENTS)
def raw_create_is_400(w: World, who: str) -> None:
    path = w.path(ROOT)
    w.who(who).create(path, rawMarkdown="# Raw").expect(400)
    w.absent(path)


@each(AGENTS)
def raw_update_is_400(w: World, who: str) -> None:
    path, revision = w.fresh(ROOT)
    w.who(who).matching(revision).update(path, rawMarkdown="# Raw").expect(400)
    w.holds(path)


@each(named(*document()))
def incomplete_document_is_400(w: World, name: str) -> None:
    whole = document()
    missing = {key: value for key, value in whole.items() if key != name}
    empty = {**whole, name: type(whole[name])()}
    new, (old, revision) = w.path(), w.fresh()
    for sent in (missing, empty):
        w.agent.create(new, document=sent).expect(400)
        w.agent.matching(revision).update(old, document=sent).expect(400)
    w.absent(new)
    w.holds(old)


def provenance(w: World, path: str) -> Json:
    """What the server added to the frontmatter: the contract leaves the keys' names open."""
    frontmatter = w.person.note(path)["frontmatter"]
    added = {key: value for key, value in frontmatter.items() if key not in ORDINARY}
    need(added, "publisher provenance in the frontmatter", f"only {sorted(frontmatter)}")
    return added


def publisher(w: World, path: str) -> str:
    """The provenance without its times."""
    return re.sub(r"\d{4}-\d\d-\d\d(T[\d:.+Z-]+)?", "", repr(sorted(provenance(w, path).items())))


def publish(w: World, who: Caller) -> str:
    path = w.path(ROOT)
    who.create(path, document=document()).expect(201)
    return path


@each(AGENTS)
def created_note_has_provenance(w: World, who: str) -> None:
    path = publish(w, w.who(who))
    provenance(w, path)
    token = w.who(who).headers["Authorization"].removeprefix("Bearer ")
    need(token not in (w.vault / path).read_text(), "no credential in the note", "the bearer")


@check
def updated_note_has_provenance(w: World) -> None:
    path, revision = w.fresh()
    w.agent.matching(revision).update(path, document=document()).ok()
    provenance(w, path)


@check
def provenance_tells_agents_apart(w: World) -> None:
    callers = (w.agent, w.agent, w.other_agent)
    first, again, other = (publisher(w, publish(w, who)) for who in callers)
    same(again, first, "one agent's provenance to stay")
    need(other != first, "another provenance for another agent", other)


@check
def provenance_cannot_be_forged(w: World) -> None:
    genuine, path = publish(w, w.agent), w.path()
    stolen = provenance(w, genuine)
    forged = {**stolen, "frontmatter": stolen, **document()}
    if w.other_agent.create(path, document=forged).expect(201, 400, 403).status == 201:
        need(publisher(w, path) != publisher(w, genuine), "the true publisher", "the forged one")
