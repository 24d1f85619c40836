"""Stand-ins for hosted mail providers, under their real names and ports, on loopback addresses.

It must run in a network namespace of its own, whose name server it is. It writes certificate.pem
to the folder that it is given, prints a line once it listens, and ends when its standard input
closes. A test steers it by posting JSON to http://127.0.0.1/.
"""

import asyncio
import datetime
import functools
import json
import logging
import socket
import socketserver
import ssl
import sys
import threading
import warnings
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import Any

import name_server
import sign_in
import smtp_server
from catalog import GOOGLE, PROVIDERS, Provider, address_of
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from imap_server import Imap
from web_server import Collections, Web


def make_tls(folder: Path) -> ssl.SSLContext:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=stand-ins")
    hosts = [x509.DNSName(host) for provider in PROVIDERS for host in provider.hosts]
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    builder = builder.add_extension(x509.SubjectAlternativeName(hosts), critical=False)
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    (folder / "certificate.pem").write_bytes(builder.sign(key, hashes.SHA256()).public_bytes(pem))
    (folder / "key.pem").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    )
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(folder / "certificate.pem", folder / "key.pem")
    return tls


def obey(provider: Provider, order: dict[str, Any], collections: Collections) -> object:
    match order:
        case {"file": str(mail), "in": str(folder)}:
            for name in {folder, "[Gmail]/All Mail" if provider is GOOGLE else folder}:
                provider.folders[name].mails.append(mail.encode())
        case {"put": str(text), "as": str(name)}:
            kind = "text/vcard" if "BEGIN:VCARD" in text else "text/calendar"
            path, headers = f"/{provider.address}/{name}", {"content-type": kind}
            assert collections.ask(provider, "PUT", path, headers, text.encode()).status < 300
        case {"set": str(habit), "to": bool(value)}:
            assert hasattr(provider, habit)
            setattr(provider, habit, value)
        case {"end": "access_tokens" | "refresh_tokens" as tokens}:
            provider.access_tokens.clear()
            getattr(provider, tokens).clear()
        case {"allow_device": bool(allows)}:
            sign_in.decide_on_device(allows=allows)
        case {"visit": str(url)}:
            return sign_in.visit(url, order.get("withhold", ""))
        case {"tell": "seen"}:
            return provider.seen
        case {"tell": "names"}:
            return name_server.asked
        case _:
            raise ValueError(order)
    return None


class Control(BaseHTTPRequestHandler):
    collections: Collections

    def do_POST(self) -> None:
        order = json.loads(self.rfile.read(int(self.headers["content-length"])))
        [provider] = [it for it in PROVIDERS if f"/{it.name}" == self.path]
        answer = json.dumps(obey(provider, order, self.collections)).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(answer)))
        self.end_headers()
        self.wfile.write(answer)

    def log_message(self, *_: object) -> None:
        pass


class Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64

    def handle_error(self, request: socket.socket | tuple[bytes, socket.socket], _: object) -> None:
        # Clients that break off are expected.
        if not isinstance(sys.exception(), OSError):
            super().handle_error(request, "a client")


def run(server: socketserver.BaseServer) -> None:
    threading.Thread(target=server.serve_forever, daemon=True).start()


async def serve(folder: Path) -> None:
    tls, loop = make_tls(folder), asyncio.get_running_loop()
    Web.collections = Control.collections = Collections(folder)
    run(socketserver.UDPServer(("127.0.0.1", 53), name_server.OverUdp))
    run(Server(("127.0.0.1", 53), name_server.OverTcp))
    run(Server(("127.0.0.1", 80), Control))
    for provider in PROVIDERS:
        address = address_of(provider)
        for port, handler in ((443, Web), (993, Imap)):
            server = Server((address, port), type("Handler", (handler,), {"provider": provider}))
            server.socket = tls.wrap_socket(
                server.socket, server_side=True, do_handshake_on_connect=False
            )
            run(server)
        connection = smtp_server.Handler(provider).connection
        await loop.create_server(functools.partial(connection, None), address, 465, ssl=tls)
        await loop.create_server(functools.partial(connection, tls), address, 587)
    print("listening", flush=True)
    await asyncio.to_thread(sys.stdin.read)


if __name__ == "__main__":
    logging.disable()
    warnings.simplefilter("ignore")
    asyncio.run(serve(Path(sys.argv[1])))
