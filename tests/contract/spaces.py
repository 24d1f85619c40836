"""Checks how a shared space comes to be: proposal and confirmation, in both versions."""

from checks import check, each, expires, fields, keys, named, need, same
from sample import README, ROOT
from wire import PROPOSALS, REDEEM, SPACES, Json, Reply
from world import READ, WRITE, World, terms

LIVE = "Any files or folders added under this path later will also be part of the shared space."


def confirm(w: World, proposal: str, **body: object) -> Reply:
    return w.owner.post(SPACES, proposalId=proposal, confirmed=True, **body)


def listed(w: World) -> list[str]:
    return sorted(space["sharedSpaceId"] for space in w.owner.get(SPACES).ok()["spaces"])


@check
def proposal_previews_everything(w: World) -> None:
    files = {"preview/a.md": b"One\n", "preview/in/b.md": b"Two\n", "preview/in/most/c.bin": b"3"}
    w.place(files)
    w.settle()
    preview = w.owner.post(PROPOSALS, **terms("preview")).ok(201)
    keys(preview, "proposalId expiresAt")
    fields(preview, contractVersion=2, rootPath="preview", fileCount=3, totalBytes=9)
    same(sorted(preview["files"]), sorted(files), "files")
    same(sorted(preview["folders"]), ["preview/in", "preview/in/most"], "folders")
    need(LIVE in preview["warnings"], "the warning about later files", preview["warnings"])


@check
def proposal_is_normalized(w: World) -> None:
    preview = w.owner.post(PROPOSALS, **terms(f"{ROOT}/", permissions=WRITE[::-1])).ok(201)
    fields(preview, rootPath=ROOT, durationDays=14, permissions=WRITE)


@check
def proposal_shares_nothing(w: World) -> None:
    before = listed(w)
    fields(w.owner.post(PROPOSALS, **terms()).ok(201), inviteUrl=None)
    same(listed(w), before, "spaces")


@each({"empty": "", "slash": "/", "dot": ".", "absolute": "/atlas", "up": "..", "back": "atlas/.."})
def bad_root_is_400(w: World, path: str) -> None:
    w.owner.post(PROPOSALS, **terms(path)).expect(400)
    w.owner.post(PROPOSALS, path=path).expect(400)


@check
def missing_root_is_refused(w: World) -> None:
    w.owner.post(PROPOSALS, **terms("no/such/folder")).expect(400, 404)


@each(named("alias", "alias/shared"))
def symlink_as_root_is_400(w: World, path: str) -> None:
    link = w.vault / "alias"
    link.symlink_to("atlas")
    try:
        w.owner.post(PROPOSALS, **terms(path)).expect(400)
    finally:
        link.unlink()


@each({"zero": 0, "negative": -1, "184": 184, "text": "soon"})
def bad_duration_is_400(w: World, days: object) -> None:
    w.owner.post(PROPOSALS, **terms(durationDays=days)).expect(400)
    confirm(w, w.propose({"path": ROOT}), durationDays=days).expect(400)


@each({"none": [], "write-only": ["write"], "unknown": ["read", "admin"]})
def bad_permissions_are_400(w: World, permissions: list[str]) -> None:
    w.owner.post(PROPOSALS, **terms(permissions=permissions)).expect(400)


@each(named("path", "durationDays", "permissions"))
def version_2_needs_every_field(w: World, name: str) -> None:
    body = terms()
    del body[name]
    w.owner.post(PROPOSALS, **body).expect(400)


@each({"1": 1, "183": 183})
def lease_takes_its_bounds(w: World, days: int) -> None:
    expires(w.share(durationDays=days)["sharedSpaceExpiresAt"], days=days)


UNCONFIRMED: dict[str, Json] = {
    "missing": {},
    "false": {"confirmed": False},
    "text": {"confirmed": "true"},
}
MISMATCHES: dict[str, Json] = {
    "path": {"path": "atlas"},
    "days": {"durationDays": 15},
    "rights": {"permissions": WRITE},
}


@each(UNCONFIRMED)
def confirmation_must_be_explicit(w: World, body: Json) -> None:
    before = listed(w)
    for proposed in (terms(), {"path": ROOT}):
        w.owner.post(SPACES, proposalId=w.propose(proposed), **proposed, **body).expect(400)
    same(listed(w), before, "spaces")


@each(MISMATCHES)
def mismatch_is_rejected(w: World, change: Json) -> None:
    before, body = listed(w), terms(permissions=READ)
    confirm(w, w.propose(body), **{**body, **change}).expect(400, 409)
    same(listed(w), before, "spaces")


@check
def proposal_binds_what_is_not_repeated(w: World) -> None:
    proposal = w.propose(terms(durationDays=3, permissions=READ))
    space = confirm(w, proposal, contractVersion=2).ok(201)
    fields(space, rootPath=ROOT, permissions=READ)
    expires(space["sharedSpaceExpiresAt"], days=3)


@check
def unknown_proposal_is_refused(w: World) -> None:
    confirm(w, "proposal_none").expect(400, 404, 410)


@check
def confirmation_describes_redemption(w: World) -> None:
    space = w.share()
    keys(space, "sharedSpaceId inviteUrl")
    fields(space, contractVersion=2, rootPath=ROOT, permissions=WRITE)
    expires(space["inviteExpiresAt"], hours=1)
    expires(space["sharedSpaceExpiresAt"], days=14)
    how = space["redemption"]
    fields(how, contractVersion=2, endpoint=REDEEM, method="POST", bodyField="inviteUrl")
    fields(how, idempotencyHeader="Idempotency-Key", idempotencyRequired=True)
    fields(how, expiresAt=space["inviteExpiresAt"], nextAction="redeem_and_save_profile")


@check
def invite_ignores_a_forwarded_host(w: World) -> None:
    caller = w.owner.sending({"X-Forwarded-Host": "forged.invalid"})
    reply = caller.post(SPACES, proposalId=w.propose(terms()), confirmed=True, **terms())
    reply.expect(201).lacks("forged.invalid")


@check
def version_1_defaults_to_a_week_and_is_one_shot(w: World) -> None:
    space = confirm(w, w.propose({"path": ROOT})).ok(201)
    expires(space["sharedSpaceExpiresAt"], days=7)
    w.bearer(w.redeem(space).ok()["accessToken"]).read(README).ok()
    w.redeem(space).expect(410, code="SHARED_SPACE_INVITE_INVALID")


@check
def version_1_takes_terms_at_confirmation(w: World) -> None:
    space = confirm(w, w.propose({"path": ROOT}), durationDays=2, permissions=READ).ok(201)
    fields(space, permissions=READ)
    expires(space["sharedSpaceExpiresAt"], days=2)
