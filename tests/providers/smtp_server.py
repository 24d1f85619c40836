"""Each provider's SMTP, on aiosmtpd."""

import base64
import ssl

from aiosmtpd.smtp import SMTP, AuthResult, Envelope, LoginPassword, Session
from catalog import GOOGLE, WEB_DE, Provider, xoauth2


class Handler:
    def __init__(self, provider: Provider) -> None:
        self.provider = provider

    def connection(self, starttls: ssl.SSLContext | None) -> SMTP:
        return SMTP(
            self,
            hostname=self.provider.hosts[0],
            tls_context=starttls,
            require_starttls=starttls is not None,
            authenticator=self.check_password,
            auth_required=True,
            auth_require_tls=False,
        )

    def verdict(self, user: str, secret: str, *, is_token: bool) -> AuthResult:
        if self.provider is WEB_DE:
            user += "@web.de"
        is_right = self.provider.accepts(user, secret, is_token=is_token, protocol="smtp")
        if is_right and self.provider.is_smtp_on:
            return AuthResult(success=True)
        return AuthResult(success=False, handled=False, message=self.provider.smtp_refusal)

    def check_password(
        self, _: SMTP, __: Session, ___: Envelope, ____: str, given: LoginPassword
    ) -> AuthResult:
        return self.verdict(given.login.decode(), given.password.decode(), is_token=False)

    async def auth_XOAUTH2(self, server: SMTP, words: list[str]) -> AuthResult:
        result = self.verdict(*xoauth2(base64.b64decode(words[1])), is_token=True)
        if not result.success and self.provider is GOOGLE:
            await server.challenge_auth('{"status":"400"}')
        return result

    async def handle_EHLO(
        self, server: SMTP, session: Session, envelope: Envelope, name: str, lines: list[str]
    ) -> list[str]:
        # Google's relay does this. Here they all do.
        if name.startswith("[127.") or "." not in name:
            return ["421 4.7.0 Try again later, closing connection. (EHLO)"]
        session.host_name = name
        return lines

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:
        if envelope.mail_from != self.provider.address:
            return "554 5.2.252 SendAsDenied"
        self.provider.seen.append(
            {"mail_to": envelope.rcpt_tos[0], "ehlo": session.host_name or ""}
        )
        return "250 OK"
