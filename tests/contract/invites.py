"""Checks a shared space once it exists: redemption, further invites, extension, revocation."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

from checks import check, each, expires, fields, keys, named, need, same
from sample import README, ROOT
from wire import REDEEM, SPACES, TREE, Json, secret_of
from world import WRITE, World, manage

INVALID = "SHARED_SPACE_INVITE_INVALID"
LINKS = {
    "tree": "/api/vault/tree",
    "rootFolder": "/api/vault/folders?path={rootPath}",
    "noteByPath": "/api/vault/notes/by-path?path={path}",
    "search": "/api/vault/search?path={rootPath}&q={query}",
}


def lease(w: World, space: Json) -> datetime:
    return datetime.fromisoformat(w.owner.get(manage(space)).ok()["sharedSpaceExpiresAt"])


@check
def redemption_gives_a_profile(w: World) -> None:
    space = w.share()
    answer = w.redeem(space, w.key()).ok()
    keys(answer, "accessToken profileId sharedSpaceExpiresAt")
    fields(answer, sharedSpaceId=space["sharedSpaceId"], rootPath=ROOT, permissions=WRITE)
    fields(answer, contractVersion=2, nextAction="save_credential_profile", links=LINKS)
    expires(answer["accessTokenExpiresAt"], days=14)
    for link in LINKS.values():
        target = link.format(rootPath=ROOT, path=README, query="quokka")
        w.bearer(answer["accessToken"]).get(target).ok()


@check
def same_key_recovers_the_same_answer(w: World) -> None:
    space, key = w.share(), w.key()
    first, second = w.redeem(space, key).ok(), w.redeem(space, key).ok()
    differing = [name for name in {*first, *second} if first.get(name) != second.get(name)]
    same(differing, [], "differing fields")
    w.bearer(first["accessToken"]).get(TREE).ok()


@check
def other_key_or_none_is_410(w: World) -> None:
    space = w.share()
    w.join(space)
    w.redeem(space, w.key()).expect(410, code=INVALID)
    w.redeem(space).expect(410, code=INVALID)


@check
def redemption_without_a_key_is_one_shot(w: World) -> None:
    space = w.share()
    w.redeem(space).ok()
    w.redeem(space).expect(410, code=INVALID)
    w.redeem(space, w.key()).expect(410, code=INVALID)


@check
def one_of_racing_redemptions_wins(w: World) -> None:
    space = w.share()
    with ThreadPoolExecutor(4) as pool:
        came = sorted(pool.map(lambda key: w.redeem(space, key).status, [w.key() for _ in "1234"]))
    same(came, [200, 410, 410, 410], "statuses")


@check
def malformed_invite_is_410(w: World) -> None:
    unknown = f"{w.share()['inviteUrl'].rpartition('/')[0]}/{'A' * 43}"
    for url in ("not an invite", unknown):
        w.redeem({"inviteUrl": url}, w.key()).expect(410, code=INVALID)


@check
def wrong_requests_do_not_spend_an_invite(w: World) -> None:
    space = w.share()
    for name in ("invite", "token", "inviteToken"):
        w.nobody.post(REDEEM, **{name: space["inviteUrl"]}).expect(400, 410)
    w.nobody.get(f"/invites/{secret_of(space['inviteUrl'])}")
    w.bearer(secret_of(space["inviteUrl"])).get(TREE).expect(401)
    w.join(space)


@each(named("person", "owner"))
def owner_lists_and_inspects(w: World, who: str) -> None:
    space = w.share()
    mine = {name: space[name] for name in ("sharedSpaceId", "rootPath", "permissions")}
    every = {item["sharedSpaceId"]: item for item in w.who(who).get(SPACES).ok()["spaces"]}
    fields(every[space["sharedSpaceId"]], **mine)
    reply = w.who(who).get(manage(space)).lacks(secret_of(space["inviteUrl"]))
    fields(reply.ok(), **mine, revokedAt=None)


@check
def unknown_space_is_404(w: World) -> None:
    w.owner.get(f"{SPACES}space_none").expect(404)
    for action in ("revoke", "invites", "extend", "read-link"):
        w.owner.post(f"{SPACES}space_none/{action}", confirmed=True, durationDays=7).expect(404)


@check
def further_invite_admits_another(w: World) -> None:
    space = w.share()
    first = w.join(space)
    invite = w.owner.post(manage(space, "invites")).ok(201)
    expires(invite["inviteExpiresAt"], hours=1)
    second = w.join(invite)
    need(first.headers != second.headers, "a token of its own", "the first one")
    first.read(README).ok()
    second.read(README).ok()
    w.redeem(invite, w.key()).expect(410, code=INVALID)


@check
def extension_lengthens_the_lease(w: World) -> None:
    space = w.share(durationDays=1)
    guest, before = w.join(space), lease(w, space)
    w.owner.post(manage(space, "extend"), confirmed=True, durationDays=7).ok()
    # The contract leaves open whether the days count from now or from the lease's end.
    gain = lease(w, space) - before
    need(timedelta(days=5) < gain < timedelta(days=8), "six or seven more days", gain)
    guest.read(README).ok()


@each(
    {
        "unconfirmed": {"durationDays": 30},
        "zero": {"confirmed": True, "durationDays": 0},
        "184": {"confirmed": True, "durationDays": 184},
    }
)
def bad_extension_is_400(w: World, body: Json) -> None:
    space = w.share()
    before = lease(w, space)
    w.owner.post(manage(space, "extend"), **body).expect(400)
    same(lease(w, space), before, "the lease")


@check
def extension_never_passes_the_maximum(w: World) -> None:
    space = w.share(durationDays=180)
    w.owner.post(manage(space, "extend"), confirmed=True, durationDays=183).expect(200, 400)
    left = lease(w, space) - datetime.now(UTC)
    need(left <= timedelta(days=183, minutes=1), "at most 183 days", left)


@check
def revocation_ends_tokens_at_once(w: World) -> None:
    space, bystander = w.share(), w.collaborator
    guest = w.join(space)
    guest.read(README).ok()
    w.owner.post(manage(space, "revoke")).ok()
    guest.read(README).expect(401)
    guest.create(w.path(ROOT), rawMarkdown="Late.").expect(401)
    bystander.read(README).ok()
    need(w.owner.get(manage(space)).ok()["revokedAt"], "revokedAt", "none")


@check
def revocation_ends_invites(w: World) -> None:
    space, key = w.share(), w.key()
    w.redeem(space, key).ok()
    pending = w.owner.post(manage(space, "invites")).ok(201)
    w.owner.post(manage(space, "revoke")).ok()
    w.redeem(pending, w.key()).expect(410, code=INVALID)
    w.redeem(space, key).expect(410, code=INVALID)


@each(named("invites", "extend", "read-link"))
def revoked_space_stays_closed(w: World, action: str) -> None:
    space = w.share()
    w.owner.post(manage(space, "revoke")).ok()
    w.owner.post(manage(space, action), confirmed=True, durationDays=30).expect(400, 404, 409, 410)
