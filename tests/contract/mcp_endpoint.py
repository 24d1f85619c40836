"""Checks `POST /mcp` as a newcomer, a collaborator and the owner."""

import json

from agents import provenance
from checks import Failure, check, each, fields, named, need, same, with_rules
from rules import GUARDED, unacknowledged
from sample import PARENT, PLAN, PRIVATE, README, ROOT, SECRET, SIBLING, document
from wire import Caller, Json, Reply
from world import ENGINEERING, World, manage

REDEEM = "redeem_shared_space_invite"
READS: dict[str, Json] = {
    "get_vault_summary": {},
    "search_notes": {"query": "quokka"},
    "read_note": {"path": README},
    "list_folder": {"path": ROOT},
    "get_neighborhood": {"path": README},
}
VAULT_TOOLS = {*READS, "create_note", "update_note", "move_note", "delete_note"}
OWNER_TOOLS = {
    *(f"{verb}_shared_space" for verb in ("propose", "confirm", "get", "revoke", "extend")),
    "list_shared_spaces",
    "create_shared_space_invite",
}


def post(who: Caller, method: str, params: Json) -> Reply:
    who = who.sending({"Accept": "application/json, text/event-stream"})
    return who.post("/mcp", jsonrpc="2.0", id=7, method=method, params=params)


def message(reply: Reply) -> Json:
    """The JSON-RPC answer, from a JSON body or from a stream of events."""
    if reply.expect(200).headers.get_content_type() != "text/event-stream":
        fields(reply.json, jsonrpc="2.0", id=7)
        return reply.json
    for event in reply.text.replace("\r\n", "\n").split("\n\n"):
        data = "\n".join(line[5:] for line in event.split("\n") if line.startswith("data:"))
        found: Json = json.loads(data) if data.strip() else {}
        if found.get("id") == 7:
            return found
    raise Failure("expected an event that answers the request, got none")


def tools(who: Caller) -> set[str]:
    return {tool["name"] for tool in message(post(who, "tools/list", {}))["result"]["tools"]}


def invoke(who: Caller, name: str, arguments: Json) -> Reply:
    if name in ("create_note", "update_note"):
        who = who.sending(who.publishing)
    return post(who, "tools/call", {"name": name, "arguments": arguments})


def use(who: Caller, name: str, **arguments: object) -> Json:
    answer = message(invoke(who, name, arguments))
    need("result" in answer, f"a result from {name}", answer.get("error"))
    result = answer["result"]
    need(not result.get("isError"), f"success from {name}", result["content"])
    value: Json = result.get("structuredContent") or json.loads(result["content"][0]["text"])
    return value


def fails(who: Caller, name: str, **arguments: object) -> Reply:
    """A refusal may come as an HTTP status, as a JSON-RPC error or as a tool's error."""
    reply = invoke(who, name, arguments).expect(200, 400, 401, 403, 404, 409, 410, 428)
    if reply.status == 200:
        answer = message(reply)
        need("error" in answer or answer["result"].get("isError"), f"{name} to fail", "success")
    return reply


@each(named("nobody", "collaborator", "owner"))
def initialize_offers_tools(w: World, who: str) -> None:
    client = {"name": "contract-walk", "version": "1"}
    params = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    result = message(post(w.who(who), "initialize", params))["result"]
    need(result["protocolVersion"] and "tools" in result["capabilities"], "tools", result)


@check
def notification_is_accepted(w: World) -> None:
    who = w.owner.sending({"Accept": "application/json, text/event-stream"})
    who.post("/mcp", jsonrpc="2.0", method="notifications/initialized").expect(202)


@each(named("nobody", "person", "visitor"))
def without_a_bearer_there_is_only_redemption(w: World, who: str) -> None:
    same(tools(w.who(who)), {REDEEM}, "tools")
    fails(w.who(who), "read_note", path=README).lacks("quokka")


@check
def unknown_bearer_is_401(w: World) -> None:
    post(w.bearer("A" * 43), "tools/list", {}).expect(401)


@check
def redeemed_token_works_on_both_surfaces(w: World) -> None:
    space = w.share()
    answer = use(w.nobody, REDEEM, inviteUrl=space["inviteUrl"])
    fields(answer, sharedSpaceId=space["sharedSpaceId"], rootPath=ROOT)
    guest = w.bearer(answer["accessToken"])
    same(
        use(guest, "read_note", path=README)["note"]["revision"],
        guest.note(README)["revision"],
        "revision",
    )
    w.redeem(space, w.key()).expect(410)


@check
def spent_invite_fails(w: World) -> None:
    space = w.share()
    w.join(space)
    reply = fails(w.nobody, REDEEM, inviteUrl=space["inviteUrl"])
    need("SHARED_SPACE_INVITE_INVALID" in reply.text, "SHARED_SPACE_INVITE_INVALID", reply.text)


@check
def owner_has_every_tool(w: World) -> None:
    same((VAULT_TOOLS | OWNER_TOOLS) - tools(w.owner), set(), "missing tools")


@each(named("collaborator", "agent"))
def others_have_only_vault_tools(w: World, who: str) -> None:
    offered = tools(w.who(who))
    same(VAULT_TOOLS - offered, set(), "missing tools")
    same(OWNER_TOOLS & offered, set(), "owner's tools")
    fails(w.who(who), "list_shared_spaces")
    fails(w.who(who), "propose_shared_space", path=ROOT)


@check
def owner_reads_the_whole_vault(w: World) -> None:
    fields(use(w.owner, "read_note", path=PARENT)["note"], relPath=PARENT)
    found = {hit["relPath"] for hit in use(w.owner, "search_notes", query="quokka")["results"]}
    same(found, {README, PLAN, PARENT, SIBLING}, "results")


@each(named(*READS))
def collaborator_reads_nothing_private(w: World, name: str) -> None:
    text = json.dumps(use(w.collaborator, name, **READS[name])).lower()
    same([word for word in PRIVATE if word in text], [], "private words")


@check
def collaborator_stays_in_scope(w: World) -> None:
    for path in (PARENT, SIBLING, f"{ROOT}/../ledger.md"):
        fails(w.collaborator, "read_note", path=path).lacks(SECRET)
    path = w.path(f"{ROOT}-private")
    fails(w.collaborator, "create_note", path=path, document=document())
    w.absent(path)


@each(named("owner", "collaborator"))
def note_is_created_updated_moved_and_deleted(w: World, name: str) -> None:
    who, path, to = w.who(name), w.path(ROOT), w.path(ROOT)
    use(who, "create_note", path=path, document=document())
    revision = who.note(path)["revision"]
    use(who, "update_note", path=path, document=document("Second."), expectedRevision=revision)
    same(who.note(path)["body"].strip(), "Second.", "body")
    use(who, "move_note", path=path, toPath=to, expectedRevision=who.note(path)["revision"])
    who.read(to).ok()
    use(who, "delete_note", path=to)
    w.absent(path)
    w.absent(to)


@each(
    {
        "WRITE_REVISION_REQUIRED": ("WRITE_REVISION_REQUIRED", {}),
        "STALE_NOTE_REVISION": ("STALE_NOTE_REVISION", {"expectedRevision": "0" * 64}),
    }
)
def revisions_guard_updates(w: World, case: tuple[str, Json]) -> None:
    (path, _), (code, extra) = w.fresh(ROOT), case
    reply = fails(w.collaborator, "update_note", path=path, document=document(), **extra)
    w.holds(path)
    need(code in reply.text, code, reply.text)


@check
def raw_write_fails(w: World) -> None:
    path = w.path()
    fails(w.owner, "create_note", path=path, rawMarkdown="# Raw")
    w.absent(path)


@check
def created_note_has_provenance(w: World) -> None:
    path = w.path()
    use(w.agent, "create_note", path=path, document=document())
    provenance(w, path)


@each(named("reading_agent", "reading_collaborator"))
def reader_cannot_write(w: World, who: str) -> None:
    new, (old, _) = w.path(ROOT), w.fresh(ROOT)
    use(w.who(who), "read_note", path=old)
    fails(w.who(who), "create_note", path=new, document=document())
    fails(w.who(who), "delete_note", path=old)
    w.absent(new)
    w.holds(old)


@check
def owner_manages_a_space(w: World) -> None:
    proposal = use(w.owner, "propose_shared_space", path=ROOT)["proposalId"]
    fails(w.owner, "confirm_shared_space", proposalId=proposal, confirmed=False)
    space = use(w.owner, "confirm_shared_space", proposalId=proposal, confirmed=True)
    which = {"sharedSpaceId": space["sharedSpaceId"]}
    fields(use(w.owner, "get_shared_space", **which), rootPath=ROOT)
    listed = json.dumps(use(w.owner, "list_shared_spaces"))
    need(space["sharedSpaceId"] in listed, "the space in the list", "a list without it")
    use(w.owner, "extend_shared_space", confirmed=True, durationDays=30, **which)
    guest = w.join(use(w.owner, "create_shared_space_invite", **which))
    guest.read(README).ok()
    use(w.owner, "revoke_shared_space", **which)
    guest.read(README).expect(401)


@check
def revoked_token_is_401(w: World) -> None:
    space = w.share()
    guest = w.join(space)
    tools(guest)
    w.owner.post(manage(space, "revoke")).ok()
    post(guest, "tools/list", {}).expect(401)


@with_rules
def publishing_needs_the_guide(w: World) -> None:
    for who in unacknowledged(w.owner):
        new, (old, revision) = w.path(), w.fresh()
        fails(who, "create_note", path=new, document=document())
        fails(who, "update_note", path=old, document=document(), expectedRevision=revision)
        w.absent(new)
        w.holds(old)


@with_rules
def engineering_needs_the_guide(w: World) -> None:
    fails(w.owner, "read_note", path=GUARDED).lacks("Backpressure")
    use(w.owner.sending(ENGINEERING), "read_note", path=GUARDED)
