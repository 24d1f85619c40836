"""What the checks have in common: the callers, the vault on disk, and steps that set things up."""

import base64
import hmac
import itertools
import os
import secrets
import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from urllib.parse import urlencode

from checks import need
from sample import ROOT, SECRET
from wire import (
    CONNECTIONS,
    FOLDERS,
    PROPOSALS,
    REDEEM,
    SPACES,
    Caller,
    Json,
    Reply,
    Server,
    secret_of,
)

PUBLISHING = {"x-nabu-publishing-guide-read": "governance/02-nabu-context-highway.md@2026-07-31"}
ENGINEERING = {"x-nabu-engineering-guide-read": "engineering-entrypoints-v1@2026-08-01"}
READ = ["read"]
WRITE = ["read", "write"]


def terms(path: str = ROOT, **changes: object) -> Json:
    """The four fields of a version-2 proposal."""
    return {"contractVersion": 2, "path": path, "durationDays": 14, "permissions": WRITE, **changes}


class World:
    def __init__(
        self, server: Server, password: str, vault: Path, outside: Path, rules: bool
    ) -> None:
        self.server = server
        self.password = password
        self.vault = vault
        self.rules = rules
        # Escapes from the vault aim only at this note, which belongs to the walk.
        self.outside = outside / "outside.md"
        self.outside.write_text(SECRET)
        self.escape = os.path.relpath(self.outside, vault)
        self.serial = itertools.count(1)
        self.nobody = Caller(server)
        digest = hmac.digest(password.strip().encode(), b"nabu-agent-credential-v1", "sha256")
        self.owner = self.bearer(base64.urlsafe_b64encode(digest).decode().rstrip("="))
        server.secrets.add(password.strip())

    def bearer(self, token: str) -> Caller:
        self.server.secrets.add(token)
        headers = {"Authorization": f"Bearer {token}"}
        return Caller(self.server, headers, publishing=PUBLISHING if self.rules else {})

    def log_in(self, password: str, redirect: str = "/agents.md") -> Reply:
        form = self.nobody.sending({"Content-Type": "application/x-www-form-urlencoded"})
        body = urlencode({"password": password, "redirect": redirect}).encode()
        return form.call("POST", "/api/auth/login", body)

    @cached_property
    def login(self) -> Reply:
        """Made once even if it is refused, since logins are throttled."""
        return self.log_in(self.password)

    @cached_property
    def person(self) -> Caller:
        cookie = session_cookie(self.login)
        need(cookie, "a nabu_session cookie from the login", self.login)
        self.server.secrets.add(cookie.partition("=")[2])
        return self.nobody.sending({"Cookie": cookie})

    def connect(self, permissions: list[str]) -> Caller:
        url = self.person.post(CONNECTIONS, permissions=permissions).ok(201)["connectionUrl"]
        answer = self.nobody.post(f"{CONNECTIONS}/redeem", connectionUrl=url).ok()
        return self.bearer(answer["credential"])

    @cached_property
    def agent(self) -> Caller:
        return self.connect(WRITE)

    @cached_property
    def other_agent(self) -> Caller:
        return self.connect(WRITE)

    @cached_property
    def reading_agent(self) -> Caller:
        return self.connect(READ)

    def propose(self, body: Json) -> str:
        return str(self.owner.post(PROPOSALS, **body).ok(201)["proposalId"])

    def share(self, path: str = ROOT, **changes: object) -> Json:
        body = terms(path, **changes)
        return self.owner.post(SPACES, proposalId=self.propose(body), confirmed=True, **body).ok(
            201
        )

    def key(self) -> str:
        key = secrets.token_hex(24)
        self.server.secrets.add(key)
        return key

    def redeem(self, invite: Json, key: str = "") -> Reply:
        caller = self.nobody.sending({"Idempotency-Key": key} if key else {})
        return caller.post(REDEEM, inviteUrl=invite["inviteUrl"])

    def join(self, invite: Json) -> Caller:
        return self.bearer(self.redeem(invite, self.key()).ok()["accessToken"])

    def link(self, space: Json) -> Caller:
        url = self.owner.post(manage(space, "read-link"), durationDays=7).ok(201)["shareUrl"]
        return Caller(self.server, url_token=secret_of(url))

    @cached_property
    def space(self) -> Json:
        return self.share()

    @cached_property
    def collaborator(self) -> Caller:
        return self.join(self.space)

    @cached_property
    def reading_collaborator(self) -> Caller:
        return self.join(self.share(permissions=READ))

    @cached_property
    def visitor(self) -> Caller:
        return self.link(self.space)

    def who(self, name: str) -> Caller:
        caller: Caller = getattr(self, name)
        return caller

    def path(self, folder: str = "scratch", suffix: str = ".md") -> str:
        """A path that nothing has used."""
        return f"{folder}/item-{next(self.serial)}{suffix}"

    def fresh(self, folder: str = "scratch", text: str = "First.\n") -> tuple[str, str]:
        """The path and revision of a new note that a person wrote."""
        path = self.path(folder)
        self.person.create(path, rawMarkdown=text).expect(201)
        return path, self.person.note(path)["revision"]

    def holds(self, path: str, text: str = "First.\n") -> None:
        file = self.vault / path
        came = file.read_bytes().decode() if file.is_file() else None
        need(came == text, f"{text!r} on disk in {path}", repr(came))

    def absent(self, path: str) -> None:
        need(not (self.vault / path).exists(), f"no {path} on disk", "one")

    def place(self, files: dict[str, bytes]) -> None:
        for path, content in files.items():
            (self.vault / path).parent.mkdir(parents=True, exist_ok=True)
            (self.vault / path).write_bytes(content)

    def settle(self, seen: Callable[[], bool] = lambda: True) -> None:
        """Lets the server see a change on disk: the contract promises that only after a write."""
        self.person.post(FOLDERS, path=self.path("scratch", "")).expect(201)
        for _ in range(50):
            if seen():
                return
            time.sleep(0.2)
        need(False, "the server to see the files on disk", "an older view")


def session_cookie(reply: Reply) -> str:
    for line in reply.headers.get_all("Set-Cookie", []):
        pair = line.partition(";")[0]
        if pair.startswith("nabu_session=") and pair != "nabu_session=":
            return pair
    return ""


def manage(space: Json, action: str = "") -> str:
    return f"{SPACES}{space['sharedSpaceId']}/{action}".rstrip("/")
