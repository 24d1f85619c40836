"""Checks the public contract page, the login, and what each credential opens."""

from checks import check, each, named, need
from routes import READS
from wire import CONNECTIONS, PROPOSALS, REDEEM, SPACES, TREE, VAULT
from world import World, session_cookie, terms


@check
def contract_is_public_markdown(w: World) -> None:
    reply = w.nobody.get("/agents.md").expect(200)
    kind = reply.headers.get_content_type()
    need(kind in ("text/markdown", "text/plain"), "raw Markdown", kind)
    routes = ("/api/auth/login", f"{VAULT}/notes/by-path", CONNECTIONS, PROPOSALS, REDEEM, "/mcp")
    missing = [route for route in routes if route not in reply.text]
    need(not missing, "the contract to name its routes", f"none of {missing}")


@check
def password_sets_a_cookie_and_redirects(w: World) -> None:
    location = w.login.expect(302, 303).headers.get("Location", "")
    need(location.endswith("/agents.md"), "a redirect to /agents.md", repr(location))
    need(session_cookie(w.login), "a nabu_session cookie", "none")


@check
def cookie_is_hidden_from_scripts(w: World) -> None:
    lines = w.login.headers.get_all("Set-Cookie", [])
    need(any("httponly" in line.lower() for line in lines), "an HttpOnly cookie", "none")


@check
def wrong_password_sets_no_cookie(w: World) -> None:
    reply = w.log_in(f"not-{w.password}").expect(302, 303, 401)
    need(not session_cookie(reply), "no session cookie", "one")


@each(named("person", "owner"))
def credential_opens_the_vault(w: World, who: str) -> None:
    w.who(who).get(TREE).ok()


@check
def forged_cookie_is_401(w: World) -> None:
    w.nobody.sending({"Cookie": "nabu_session=e30.forged"}).get(TREE).expect(401)


@check
def unknown_bearer_is_401(w: World) -> None:
    w.bearer("A" * 43).get(TREE).expect(401)


@check
def owner_bearer_is_no_url_token(w: World) -> None:
    token = w.owner.headers["Authorization"].removeprefix("Bearer ")
    w.nobody.get(TREE, token=token).expect(401, 403, 404)


@each(READS)
def anonymous_read_is_401(w: World, target: str) -> None:
    w.nobody.get(target).expect(401)


@check
def anonymous_sharing_is_401(w: World) -> None:
    w.nobody.get(SPACES).expect(401)
    w.nobody.post(PROPOSALS, **terms()).expect(401)
    w.nobody.post(SPACES, proposalId="proposal_none", confirmed=True).expect(401)
