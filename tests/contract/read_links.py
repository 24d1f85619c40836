"""Checks read-only URL tokens: issue, rotation, revocation, and that they only read."""

from datetime import datetime
from urllib.parse import parse_qs, urlsplit

from checks import check, each, expires, fields, need, same
from routes import WRITES, Write, refused
from sample import IMAGE, PARENT, PNG, PRIVATE, README, ROOT, SECRET
from wire import ASSETS, PROPOSALS, SPACES, Caller, Reply, secret_of
from world import World, manage, terms

CLOSED = (401, 404)


def browse(w: World, path: str) -> Reply:
    """Opens the link's page, following one local redirect that keeps the token."""
    html = {"Accept": "text/html"}
    reply = w.visitor.sending(html).get("/", path=path)
    location = reply.headers.get("Location", "")
    if location.startswith(f"{w.server.base.path}/") and w.visitor.url_token in location:
        return w.nobody.sending(html).get(location.removeprefix(w.server.base.path))
    return reply


@check
def link_is_described(w: World) -> None:
    space = w.share(durationDays=30)
    link = w.person.post(manage(space, "read-link"), durationDays=14).ok(201)
    fields(link, sharedSpaceId=space["sharedSpaceId"], rootPath=ROOT)
    fields(link, permission="read", durationDays=14)
    expires(link["expiresAt"], days=14)
    url = link.pop("shareUrl")
    same(parse_qs(urlsplit(url).query).get("path"), [ROOT], "the link's path")
    need(secret_of(url) not in repr(link), "the token only in shareUrl")


@check
def link_defaults_to_a_week(w: World) -> None:
    link = w.owner.post(manage(w.share(), "read-link")).ok(201)
    fields(link, durationDays=7)
    expires(link["expiresAt"], days=7)


@check
def link_cannot_outlive_the_space(w: World) -> None:
    space = w.share(durationDays=2)
    end = w.owner.post(manage(space, "read-link"), durationDays=183).ok(201)["expiresAt"]
    limit = space["sharedSpaceExpiresAt"]
    need(datetime.fromisoformat(end) <= datetime.fromisoformat(limit), f"at most {limit}", end)


@each({"zero": 0, "184": 184})
def bad_duration_is_400(w: World, days: int) -> None:
    w.owner.post(manage(w.share(), "read-link"), durationDays=days).expect(400)


@check
def link_opens_in_a_browser(w: World) -> None:
    page = browse(w, ROOT).expect(200).lacks(*PRIVATE)
    same(page.headers.get_content_type(), "text/html", "the type")


@check
def browser_is_shown_nothing_outside(w: World) -> None:
    browse(w, PARENT).lacks(SECRET)


@check
def link_reads_assets(w: World) -> None:
    need(w.visitor.get(ASSETS, path=IMAGE).expect(200).body == PNG, "the file's bytes", "others")


@check
def outside_is_generically_unavailable(w: World) -> None:
    reply = w.visitor.read(PARENT).expect(403, 404).lacks(*PRIVATE)
    need("Shared space unavailable" in reply.text, "'Shared space unavailable'", reply)


@each(WRITES)
def link_cannot_write(w: World, write: Write) -> None:
    refused(w, w.visitor, write, ROOT, 401, 403)


@check
def link_as_a_bearer_cannot_write(w: World) -> None:
    refused(w, w.bearer(w.visitor.url_token), WRITES["update"], ROOT, 401, 403)


@check
def link_manages_nothing(w: World) -> None:
    w.visitor.get(SPACES).expect(401, 403)
    w.visitor.post(PROPOSALS, **terms()).expect(401, 403)
    w.visitor.post(manage(w.space, "invites")).expect(401, 403)


@check
def unknown_token_is_refused(w: World) -> None:
    Caller(w.server, url_token="A" * 43).read(README).expect(*CLOSED)


@check
def new_link_ends_the_old(w: World) -> None:
    space = w.share()
    old = w.link(space)
    old.read(README).ok()
    w.link(space).read(README).ok()
    old.read(README).expect(*CLOSED)


@check
def deleting_the_link_keeps_the_space(w: World) -> None:
    space = w.share()
    guest, visitor = w.join(space), w.link(space)
    for _ in range(2):
        w.owner.call("DELETE", manage(space, "read-link")).expect(200, 204)
        visitor.read(README).expect(*CLOSED)
    guest.read(README).ok()


@check
def revoking_the_space_ends_the_link(w: World) -> None:
    space = w.share()
    visitor = w.link(space)
    w.owner.post(manage(space, "revoke")).ok()
    visitor.read(README).expect(*CLOSED)
