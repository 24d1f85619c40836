"""Bounded HTTP to one origin, with no proxy and no redirects."""

import http.client
import ipaddress
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any
from urllib.parse import urlencode, urlsplit

from wire import Invalid, Json, array, canonical, parse, require

MOST_BYTES = 4 << 20
TIMEOUT_SECONDS = 30
ATTEMPTS = 4


class Refused(Exception):
    """The gateway answered with a status other than success."""

    def __init__(self, status: int, retry_after: str | None, raw: bytes) -> None:
        try:
            self.body = parse(raw)
        except Invalid:
            self.body = {}
        self.status = status
        self.retry_after = retry_after
        self.code = self.body.get("error")
        super().__init__(f"{status} {self.code}: {self.body.get('message', raw[:80])}")


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def is_protected(origin: str) -> bool:
    url = urlsplit(origin)
    return url.scheme == "https" or (url.scheme == "http" and _is_loopback(url.hostname or ""))


class Transport:
    def __init__(self, origin: str) -> None:
        url = urlsplit(origin)
        require(origin == f"{url.scheme}://{url.netloc}", "an origin has no path")
        self.origin = origin
        self._address = url.netloc
        self._secure = url.scheme == "https"
        require(is_protected(origin), "only loopback may go without HTTPS")

    @contextmanager
    def open(
        self, path: str, raw: bytes | None, accept: str = "application/json"
    ) -> Iterator[http.client.HTTPResponse]:
        """POSTs the bytes, or GETs if there are none, and yields a successful response."""
        kind = http.client.HTTPSConnection if self._secure else http.client.HTTPConnection
        headers = {"User-Agent": "Somewhere-Conformance/1", "Accept": accept}
        if raw is not None:
            headers["Content-Type"] = "application/json"
        with closing(kind(self._address, timeout=TIMEOUT_SECONDS)) as connection:
            connection.request("GET" if raw is None else "POST", path, raw, headers)
            with connection.getresponse() as response:
                if not 200 <= response.status < 300:
                    delay = response.getheader("Retry-After")
                    raise Refused(response.status, delay, response.read(MOST_BYTES))
                yield response

    def exchange(self, path: str, raw: bytes | None) -> tuple[int, Json]:
        with self.open(path, raw) as response:
            reply = response.read(MOST_BYTES + 1)
            require(len(reply) <= MOST_BYTES, "the reply is too long")
            if response.length:
                raise http.client.IncompleteRead(reply)
            return response.status, parse(reply)

    def get(self, path: str) -> Json:
        return self.exchange(path, None)[1]

    def pages(self, path: str, field: str, **query: object) -> Iterator[list[Any]]:
        """Yields this field of each page of a public listing."""
        seen: list[object] = []
        while True:
            page = self.get(f"{path}?{urlencode(query)}" if query else path)
            yield array(page.get(field), f"the {field}")
            if page["next"] is None:
                return
            require(page["next"] not in seen, "a listing goes round in circles")
            seen.append(page["next"])
            query["after"] = page["next"]

    def post(self, path: str, body: Json) -> Json:
        return self.exchange(path, canonical(body))[1]

    def insist(self, path: str, body: Json) -> Json:
        """POSTs the same bytes again, a few times, while the outcome is unknown."""
        for attempt in range(ATTEMPTS - 1):
            pause = 0.1 * 4**attempt
            try:
                return self.post(path, body)
            except Refused as refusal:
                if refusal.status not in (429, 503):
                    raise
                if refusal.retry_after and refusal.retry_after.isdecimal():
                    pause = int(refusal.retry_after)
                if pause > TIMEOUT_SECONDS:
                    raise
            except (OSError, http.client.HTTPException):
                pass
            time.sleep(pause)
        return self.post(path, body)

    def events(self, path: str, body: Json) -> Iterator[tuple[str, str, bytes]]:
        """Yields the name, id and data of each server-sent event."""
        with self.open(path, canonical(body), "text/event-stream") as response:
            media = response.getheader("Content-Type", "")
            require(media.startswith("text/event-stream"), "the reply is not an event stream")
            name, label, data = "", "", b""
            while line := response.readline(MOST_BYTES):
                field, _, value = line.rstrip(b"\r\n").partition(b":")
                value = value.removeprefix(b" ")
                if field == b"event":
                    name = value.decode()
                elif field == b"id":
                    label = value.decode()
                elif field == b"data":
                    data += value + b"\n"
                    require(len(data) <= MOST_BYTES, "an event is too long")
                elif not line.rstrip(b"\r\n"):
                    if data:
                        yield name, label, data
                    name, data = "", b""
