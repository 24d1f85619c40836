"""Checks the two guides and the continuity folder, whether the server enforces them or not."""

from dataclasses import replace

from checks import check, each, named, with_rules, without_rules
from routes import WRITES
from sample import ROOT, document
from wire import NOTES, Caller
from world import ENGINEERING, PUBLISHING, World

GUIDE = "governance/02-nabu-context-highway.md"
ENTRYPOINTS = [
    f"company/engineering/{name}.md" for name in ("README", "backend", "codebase-map", "frontend")
]
GUARDED = "company/engineering/services/queue-design.md"
CONTINUITY = "company/agent-continuity"
AGENTS = named("owner", "agent", "collaborator")


def outdated(headers: dict[str, str]) -> dict[str, str]:
    return {name: value.replace("@2026", "@2025") for name, value in headers.items()}


def unacknowledged(who: Caller) -> list[Caller]:
    return [replace(who, publishing=headers) for headers in ({}, outdated(PUBLISHING))]


def continuity_note(w: World) -> tuple[str, str]:
    path = w.path(CONTINUITY)
    return path, w.agent.create(path, document=document()).ok(201)["note"]["revision"]


@check
def guides_are_read_without_a_header(w: World) -> None:
    for path in (GUIDE, *ENTRYPOINTS):
        w.person.create(path, rawMarkdown="A guide.\n").expect(201)
    w.person.create(GUARDED, rawMarkdown="Backpressure.\n").expect(201)
    for path in (GUIDE, *ENTRYPOINTS):
        w.owner.read(path).ok()
        w.agent.read(path).ok()


@check
def person_needs_no_header(w: World) -> None:
    w.person.read(GUARDED).ok()
    path, revision = w.fresh()
    w.person.matching(revision).update(path, document=document()).ok()


@each(AGENTS, rules=False)
def publishing_needs_no_header(w: World, who: str) -> None:
    path = w.path(ROOT)
    revision = w.who(who).create(path, document=document()).ok(201)["note"]["revision"]
    w.who(who).matching(revision).update(path, document=document("Second.")).ok()


@without_rules
def engineering_needs_no_header(w: World) -> None:
    w.owner.read(GUARDED).ok()
    w.agent.read(GUARDED).ok()


@without_rules
def continuity_folder_is_ordinary(w: World) -> None:
    for verb in ("update", "move", "delete"):
        WRITES[verb](w.other_agent, *continuity_note(w)).ok()


@each(AGENTS, rules=True)
def create_without_the_guide_is_428(w: World, who: str) -> None:
    for caller in unacknowledged(w.who(who)):
        path = w.path(ROOT)
        caller.create(path, document=document()).expect(428)
        w.absent(path)


@each(AGENTS, rules=True)
def update_without_the_guide_is_428(w: World, who: str) -> None:
    for caller in unacknowledged(w.who(who)):
        path, revision = w.fresh(ROOT)
        caller.matching(revision).update(path, document=document()).expect(428)
        w.holds(path)


@each({"missing": {}, "wrong": outdated(ENGINEERING)}, rules=True)
def engineering_without_the_guide_is_428(w: World, headers: dict[str, str]) -> None:
    for who in (w.owner, w.agent):
        who.sending(headers).read(GUARDED).expect(428).lacks("Backpressure")


@with_rules
def slug_is_no_way_round_the_engineering_guide(w: World) -> None:
    w.agent.get(f"{NOTES}/queue-design").expect(428).lacks("Backpressure")


@with_rules
def engineering_opens_with_the_header(w: World) -> None:
    w.agent.sending(ENGINEERING).read(GUARDED).ok()


@with_rules
def engineering_rule_goes_by_segment(w: World) -> None:
    w.agent.read(w.fresh("company/engineering-blog")[0]).ok()


@each(named("update", "move", "delete"), rules=True)
def continuity_note_of_another_agent_is_403(w: World, verb: str) -> None:
    path, revision = continuity_note(w)
    text = w.person.note(path)["rawMarkdown"]
    WRITES[verb](w.other_agent, path, revision).expect(403)
    w.holds(path, text)


@with_rules
def agent_keeps_its_own_continuity_notes(w: World) -> None:
    for verb in ("update", "move", "delete"):
        WRITES[verb](w.agent, *continuity_note(w)).ok()
