"""Each provider's HTTPS. One real Radicale holds all calendars and contacts, behind their habits."""

import base64
import io
import json
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

import radicale.app
import radicale.config
import sign_in
from catalog import BAKERY, GOOGLE, ICLOUD, MILL, Provider

AUTOCONFIG = """<?xml version="1.0" encoding="UTF-8"?>
<clientConfig version="1.1"><emailProvider id="bakery.example">
  <incomingServer type="imap">
    <hostname>mail.%EMAILDOMAIN%</hostname><port>993</port><socketType>SSL</socketType>
    <username>%EMAILADDRESS%</username><authentication>password-cleartext</authentication>
  </incomingServer>
  <outgoingServer type="smtp">
    <hostname>mail.%EMAILDOMAIN%</hostname><port>587</port><socketType>STARTTLS</socketType>
    <username>%EMAILADDRESS%</username><authentication>password-cleartext</authentication>
  </outgoingServer>
</emailProvider></clientConfig>"""

ICLOUD_FRONT = """<multistatus xmlns="DAV:"><response><href>{path}</href><propstat><prop>
<current-user-principal><href>/1234/principal/</href></current-user-principal>{home}
</prop><status>HTTP/1.1 200 OK</status></propstat></response></multistatus>"""

FEEDS = {
    "p42-caldav.icloud.com": "/published/2/MTIzNDU2",
    "cloud.bakery.example": "/remote.php/dav/public-calendars/x7Kq?export",
}


@dataclass
class Reply:
    status: int
    body: str = ""
    headers: dict[str, str] = field(default_factory=dict)


def redirect(location: str) -> Reply:
    return Reply(301, headers={"Location": location})


class Collections:
    def __init__(self, folder: Path) -> None:
        settings = radicale.config.load()
        storage = {"filesystem_folder": str(folder / "collections")}
        settings.update({"auth": {"type": "remote_user"}, "storage": storage})
        self.application = radicale.app.Application(settings)

    def ask(
        self, provider: Provider, method: str, path: str, headers: dict[str, str], body: bytes
    ) -> Reply:
        environ: dict[str, object] = {
            **{f"HTTP_{name.upper().replace('-', '_')}": it for name, it in headers.items()},
            "REQUEST_METHOD": method,
            "SERVER_PROTOCOL": "HTTP/1.1",
            "SCRIPT_NAME": provider.dav_prefix,
            "PATH_INFO": path,
            "REMOTE_USER": provider.address,
            "CONTENT_TYPE": headers.get("content-type", ""),
            "CONTENT_LENGTH": str(len(body)),
            "wsgi.input": io.BytesIO(body),
            "wsgi.errors": io.StringIO(),
        }
        reply = Reply(500)

        def start(status: str, answered: list[tuple[str, str]]) -> None:
            reply.status, reply.headers = int(status[:3]), dict(answered)

        reply.body = b"".join(self.application(environ, start)).decode()
        return reply


class Web(BaseHTTPRequestHandler):
    provider: Provider
    collections: Collections

    def respond(self) -> None:
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        host = self.headers["host"].removesuffix(":443")
        authorization = self.headers.get("authorization", "")
        self.provider.seen.append({"host": host, "path": self.path, "authorization": authorization})
        if self.path.endswith("/token") and self.provider.drops_token_requests:
            return
        reply = self.answer(host, unquote(urlsplit(self.path).path), body)
        self.send_response(reply.status)
        content = reply.body.encode()
        for name, value in {**reply.headers, "Content-Length": str(len(content))}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PUT = do_DELETE = do_PROPFIND = do_REPORT = respond

    def log_message(self, *_: object) -> None:
        pass

    def answer(self, host: str, path: str, body: bytes) -> Reply:
        provider = self.provider
        if endpoint := {"token": sign_in.token, "devicecode": sign_in.device_code}.get(
            path.split("/")[-1]
        ):
            status, fields = endpoint(provider, dict(parse_qsl(body.decode())))
            return Reply(status, json.dumps(fields), {"Content-Type": "application/json"})
        if (host, path) == ("autoconfig.bakery.example", "/mail/config-v1.1.xml"):
            return Reply(200, AUTOCONFIG)
        if host == "bakery.example" and path.endswith("dav"):
            return redirect(f"https://cloud.bakery.example{BAKERY.dav_prefix}/")
        if host == "mill.example":
            return Reply(200, "<html>Stone-ground since 1890</html>")
        if FEEDS.get(host) == self.path:
            feed = self.collections.ask(provider, "GET", f"/{provider.address}/shop/", {}, b"")
            return feed if self.command == "GET" else Reply(401)
        return self.answer_dav(host, path, body)

    def is_authorized(self) -> bool:
        provider = self.provider
        scheme, _, value = self.headers.get("authorization", "").partition(" ")
        if scheme == "Bearer":
            return provider.accepts(provider.address, value, is_token=True, protocol="dav")
        if scheme != "Basic":
            return False
        user, _, password = base64.b64decode(value).decode().partition(":")
        is_right = provider.accepts(user, password, is_token=False, protocol="dav")
        return is_right and provider is not GOOGLE

    def answer_dav(self, host: str, path: str, body: bytes) -> Reply:
        provider, prefix = self.provider, self.provider.dav_prefix
        if prefix is not None and path.startswith("/.well-known/") and path.endswith("dav"):
            return redirect(f"{prefix}/")
        if prefix is None or not path.startswith(f"{prefix}/"):
            return Reply(404)
        if not self.is_authorized():
            return Reply(401, headers={"WWW-Authenticate": 'Basic realm="dav"'})
        if provider is ICLOUD and not host.startswith("p42-"):
            kind, name = ("cal", "calendar") if "caldav" in host else ("card", "addressbook")
            home = (
                f'<{name}-home-set xmlns="urn:ietf:params:xml:ns:{kind}dav"><href xmlns="DAV:">'
                f"https://p42-{host}:443/{provider.address}/</href></{name}-home-set>"
            )
            return Reply(207, ICLOUD_FRONT.format(path=path, home="" if path == "/" else home))
        path = path.removeprefix(prefix)
        if provider is MILL and path == "/" and self.headers["depth"] != "0":
            return Reply(403)
        if provider is GOOGLE:
            path = path.removesuffix("user")
        headers = {name.lower(): value for name, value in self.headers.items()}
        return self.collections.ask(provider, self.command, path, headers, body)
