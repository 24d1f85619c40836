"""Speaks HTTP to the one server under test, without proxies or redirects, and hides secrets."""

import http.client
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from checks import Failure, need, same

Json = dict[str, Any]
Headers = Mapping[str, str]

VAULT = "/api/vault"
NOTES = f"{VAULT}/notes"
BY_PATH = f"{NOTES}/by-path"
FOLDERS = f"{VAULT}/folders"
TREE = f"{VAULT}/tree"
SEARCH = f"{VAULT}/search"
ASSETS = f"{VAULT}/assets"
NEIGHBORHOOD = f"{NOTES}/neighborhood"
CONNECTIONS = "/api/agent/connections"
SPACES = "/api/shared-spaces/"
PROPOSALS = f"{SPACES}proposals"
REDEEM = f"{SPACES}invites/redeem"

SECRET_FIELD = re.compile(
    r'(?:accessToken|credential|inviteUrl|connectionUrl|shareUrl)\\?"\s*:\s*\\?"([^"\\]+)'
)


@dataclass(frozen=True)
class Reply:
    request: str
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    def __str__(self) -> str:
        # A success may hold a secret under any name, so only a refusal's body is shown.
        kind = self.headers.get_content_type()
        return f"{self.status} {self.text if self.status >= 400 and 'html' not in kind else kind}"

    @property
    def text(self) -> str:
        return self.body.decode(errors="replace")

    @property
    def json(self) -> Json:
        try:
            value = json.loads(self.body)
        except ValueError:
            value = None
        if not isinstance(value, dict):
            kind = self.headers.get_content_type()
            raise Failure(f"expected a JSON object from {self.request}, got {self.status} {kind}")
        return value

    def expect(self, *statuses: int, code: str = "") -> "Reply":
        wanted = " or ".join(map(str, statuses))
        need(self.status in statuses, f"{wanted} from {self.request}", self)
        if code:
            same(self.json.get("code"), code, "code")
        return self

    def ok(self, status: int = 200) -> Json:
        return self.expect(status).json

    def lacks(self, *words: str) -> "Reply":
        found = [word for word in words if word.lower() in self.text.lower()]
        need(not found, f"nothing private from {self.request}", found)
        return self


class Server:
    """The base URL, the secrets that it gave out, and the refusals that it sent."""

    def __init__(self, base_url: str) -> None:
        self.base = urlsplit(base_url.rstrip("/"))
        self.secrets: set[str] = set()
        self.refusals: list[Reply] = []

    def send(self, method: str, target: str, body: bytes | None, headers: Headers) -> Reply:
        request = f"{method} {target.partition('?')[0]}"
        secure = self.base.scheme == "https"
        kind = http.client.HTTPSConnection if secure else http.client.HTTPConnection
        connection = kind(self.base.netloc, timeout=60)
        try:
            connection.request(method, self.base.path + target, body, dict(headers))
            response = connection.getresponse()
            reply = Reply(request, response.status, response.headers, response.read())
        except (OSError, http.client.HTTPException) as error:
            raise Failure(f"expected an answer to {request}, got {error!r}") from error
        finally:
            connection.close()
        if method == "POST":
            self.secrets.update(map(secret_of, SECRET_FIELD.findall(reply.text)))
        if reply.status >= 400 and target.startswith("/api/") and "/auth/" not in target:
            self.refusals.append(reply)
        return reply

    def redact(self, text: str) -> str:
        for secret in sorted(filter(None, self.secrets), key=len, reverse=True):
            text = text.replace(secret, "<secret>")
        return text


def secret_of(value: str) -> str:
    """The opaque part of a token, or of a URL that carries one."""
    found = re.search(r"[?&]token=([^&#]+)", value)
    return found[1] if found else value.rpartition("/")[2]


def at(route: str, **query: object) -> str:
    return f"{route}?{urlencode(query, quote_via=quote)}"


@dataclass(frozen=True)
class Caller:
    """One way of being authenticated: by headers, by a URL token, or not at all."""

    server: Server
    headers: Headers = field(default_factory=dict)
    url_token: str = ""
    # Sent only when a note is created or updated.
    publishing: Headers = field(default_factory=dict)

    def sending(self, headers: Headers) -> "Caller":
        return replace(self, headers={**self.headers, **headers})

    def matching(self, revision: str) -> "Caller":
        return self.sending({"If-Match": f'"{revision}"'})

    def call(self, method: str, target: str, body: Json | bytes | None = None) -> Reply:
        headers = dict(self.headers)
        if body is not None:
            headers.setdefault("Content-Type", "application/json")
        if (method, target) in (("POST", NOTES), ("PUT", BY_PATH)):
            headers = {**self.publishing, **headers}
        if self.url_token:
            target += f"{'&' if '?' in target else '?'}token={self.url_token}"
        data = json.dumps(body).encode() if isinstance(body, dict) else body
        return self.server.send(method, target, data, headers)

    def get(self, route: str, **query: object) -> Reply:
        return self.call("GET", at(route, **query) if query else route)

    def post(self, route: str, /, **body: object) -> Reply:
        return self.call("POST", route, body)

    def read(self, path: str) -> Reply:
        return self.get(BY_PATH, path=path)

    def note(self, path: str) -> Json:
        note: Json = self.read(path).ok()["note"]
        return note

    def create(self, path: str, **body: object) -> Reply:
        return self.post(NOTES, path=path, **body)

    def update(self, path: str, **body: object) -> Reply:
        return self.call("PUT", BY_PATH, {"path": path, **body})

    def move(self, path: str, to: str, **body: object) -> Reply:
        return self.call("PATCH", BY_PATH, {"path": path, "toPath": to, **body})

    def delete(self, path: str, route: str = BY_PATH) -> Reply:
        return self.call("DELETE", at(route, path=path))

    def found(self, q: str, **query: object) -> list[str]:
        return sorted(hit["relPath"] for hit in self.get(SEARCH, q=q, **query).ok()["results"])
