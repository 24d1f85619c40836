"""An SMTP server on loopback that writes each mail, as CPython parses it, to a JSON file.

It prints its port, and ends when its standard input closes.
"""

import argparse
import asyncio
import email
import email.policy
import json
import logging
import ssl
import sys
import warnings
from pathlib import Path

from aiosmtpd.smtp import SMTP, AuthResult, Envelope, LoginPassword, Session


class Handler:
    def __init__(self, folder: Path, conduct: str) -> None:
        self.folder = folder
        self.conduct = conduct
        self.received = 0

    async def handle_RCPT(
        self, server: SMTP, session: Session, envelope: Envelope, address: str, options: list[str]
    ) -> str:
        if self.conduct == "refuse-recipient":
            return "550 5.1.1 No such mailbox"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:
        conduct = self.conduct
        if conduct == "by-recipient":
            conduct = envelope.rcpt_tos[0].split("@")[0]
        if conduct == "refuse-message":
            return "550 5.7.1 Looks like spam"
        assert server.transport is not None
        self.keep(session, envelope, server.transport.get_extra_info("ssl_object") is not None)
        if conduct == "drop":
            server.transport.close()
        if conduct == "stall":
            await asyncio.Event().wait()
        return "250 OK"

    def keep(self, session: Session, envelope: Envelope, encrypted: bool) -> None:
        assert envelope.original_content is not None
        message = email.message_from_bytes(envelope.original_content, policy=email.policy.default)
        files = [part for part in message.walk() if part.is_attachment()]
        texts = [part for part in message.walk() if not part.is_multipart() and part not in files]
        parts = {part.get_content_type(): part.get_content() for part in texts}
        mail = {
            "raw": envelope.original_content.decode(),
            "recipients": envelope.rcpt_tos,
            "headers": message.keys(),
            "subject": message["subject"],
            "text": parts["text/plain"].replace("\r\n", "\n").rstrip("\n"),
            "html": parts["text/html"],
            "attachments": [(it.get_filename(), [*it.get_payload(decode=True)]) for it in files],
            "encrypted": encrypted,
            "login": session.auth_data,
        }
        partial = self.folder / "partial"
        partial.write_text(json.dumps(mail))
        partial.rename(self.folder / f"{self.received}.json")
        self.received += 1


async def serve(options: argparse.Namespace) -> None:
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(options.folder / "certificate.pem", options.folder / "key.pem")
    handler = Handler(options.folder, options.conduct)

    def check(_: SMTP, __: Session, ___: Envelope, ____: str, given: LoginPassword) -> AuthResult:
        right = given.password.decode() == options.password
        return AuthResult(success=right, handled=False, auth_data=given.login.decode())

    def connection() -> SMTP:
        return SMTP(
            handler,
            hostname="localhost",
            tls_context=tls if options.security == "starttls" else None,
            authenticator=check,
            auth_required=options.password is not None,
            auth_require_tls=False,
        )

    at_once = tls if options.security == "tls" else None
    server = await asyncio.get_running_loop().create_server(connection, "127.0.0.1", 0, ssl=at_once)
    print(server.sockets[0].getsockname()[1], flush=True)
    await asyncio.to_thread(sys.stdin.read)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds certificate.pem and key.pem")
    parser.add_argument("--security", choices=["plain", "starttls", "tls"], default="plain")
    parser.add_argument("--password", help="require a login with this password")
    parser.add_argument(
        "--conduct",
        choices=["accept", "refuse-recipient", "refuse-message", "drop", "stall", "by-recipient"],
        default="accept",
        help="drop and stall keep the mail, and never say so. by-recipient takes it from the "
        "address, such as drop@example.org",
    )
    # Clients that break off are what the tests are about.
    logging.disable()
    warnings.simplefilter("ignore")
    asyncio.run(serve(parser.parse_args()))


if __name__ == "__main__":
    main()
