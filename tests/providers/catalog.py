"""The providers that have a stand-in, and what each is known to do."""

from dataclasses import dataclass, field

USUAL_PASSWORD = "flour and salt"
APP_PASSWORD = "abcd efgh ijkl mnop"


@dataclass
class Folder:
    mark: str = ""
    mails: list[bytes] = field(default_factory=list)


def usual_folders() -> dict[str, Folder]:
    return {"INBOX": Folder(), "Sent": Folder("\\Sent"), "Archive": Folder()}


@dataclass
class Provider:
    name: str
    hosts: list[str]
    address: str
    # The one password that it takes, if any.
    password: str | None
    imap_refusal: str = "[AUTHENTICATIONFAILED] Authentication failed."
    smtp_refusal: str = "535 5.7.8 Authentication failed"
    # Whether IMAP wants only the part of the address before the @.
    has_short_user: bool = False
    is_imap_on: bool = True
    is_smtp_on: bool = True
    # It hangs up on each request for a token.
    drops_token_requests: bool = False
    # It hangs up on each search of the archive.
    drops_in_the_archive: bool = False
    # Where its CalDAV and CardDAV server lies on its hosts.
    dav_prefix: str | None = None
    folders: dict[str, Folder] = field(default_factory=usual_folders)
    access_tokens: set[str] = field(default_factory=set)
    refresh_tokens: set[str] = field(default_factory=set)
    # What it has been shown and sent, for a test to read.
    seen: list[dict[str, str]] = field(default_factory=list)

    def accepts(self, user: str, secret: str, *, is_token: bool, protocol: str) -> bool:
        self.seen.append({"protocol": protocol, "secret": secret})
        is_short = protocol == "imap" and self.has_short_user
        if user != (self.address.split("@")[0] if is_short else self.address):
            return False
        return secret in self.access_tokens if is_token else secret == self.password


def xoauth2(message: bytes) -> tuple[str, str]:
    """The user and the token."""
    user, token, *_ = message.decode().split("\x01")
    return user.removeprefix("user="), token.removeprefix("auth=Bearer ")


GOOGLE = Provider(
    "google",
    [
        "imap.gmail.com",
        "smtp.gmail.com",
        "oauth2.googleapis.com",
        "www.googleapis.com",
        "apidata.googleusercontent.com",
    ],
    "owner@gmail.com",
    APP_PASSWORD,
    imap_refusal="[ALERT] Application-specific password required (Failure)",
    smtp_refusal="535 5.7.8 Username and Password not accepted",
    dav_prefix="/caldav/v2",
    folders={
        "INBOX": Folder(),
        "[Gmail]/Sent Mail": Folder("\\Sent"),
        "[Gmail]/Drafts": Folder("\\Drafts"),
        "[Gmail]/All Mail": Folder("\\All"),
    },
)
MICROSOFT = Provider(
    "microsoft",
    ["outlook.office365.com", "smtp.office365.com", "login.microsoftonline.com"],
    "owner@firm.example",
    None,
    imap_refusal="LOGIN failed.",
    smtp_refusal="535 5.7.139 Authentication unsuccessful",
)
ICLOUD = Provider(
    "icloud",
    ["imap.mail.me.com", "smtp.mail.me.com"]
    + [f"{shard}{part}.icloud.com" for shard in ("", "p42-") for part in ("caldav", "contacts")],
    "owner@icloud.com",
    APP_PASSWORD,
    has_short_user=True,
    dav_prefix="",
)
FASTMAIL = Provider(
    "fastmail",
    [f"{part}.fastmail.com" for part in ("imap", "smtp", "caldav", "carddav")],
    "owner@fastmail.com",
    APP_PASSWORD,
    dav_prefix="/dav",
)
GMX = Provider(
    "gmx", ["imap.gmx.net", "mail.gmx.net"], "owner@gmx.de", USUAL_PASSWORD, is_imap_on=False
)
WEB_DE = Provider(
    "web.de",
    ["imap.web.de", "smtp.web.de"],
    "owner@web.de",
    USUAL_PASSWORD,
    has_short_user=True,
    is_imap_on=False,
)
# A domain with an autoconfig file, and a Nextcloud behind its /.well-known.
BAKERY = Provider(
    "bakery",
    [f"{part}bakery.example" for part in ("", "autoconfig.", "mail.", "cloud.")],
    "owner@bakery.example",
    USUAL_PASSWORD,
    dav_prefix="/remote.php/dav",
)
# A domain that has only SRV records, which name its hoster, and a web site that answers anything.
# Its DAV server lets nobody list its root.
MILL = Provider(
    "mill",
    ["mill.example", "mail.hoster.example", "dav.hoster.example"],
    "owner@mill.example",
    USUAL_PASSWORD,
    dav_prefix="/groupware",
)

PROVIDERS = [GOOGLE, MICROSOFT, ICLOUD, FASTMAIL, GMX, WEB_DE, BAKERY, MILL]

RECORDS = {
    ("firm.example", "MX"): ["0 firm-example.mail.protection.outlook.com."],
    ("shop.example", "MX"): ["10 backup.hoster.example.", "1 smtp.google.com."],
    ("bakery.example", "MX"): ["10 mail.bakery.example."],
    # So many that the answer needs TCP.
    ("_imaps._tcp.mill.example", "SRV"): [
        *(f"20 0 993 spare-number-{number}.hoster.example." for number in range(20)),
        "10 0 993 mail.hoster.example.",
    ],
    ("_submissions._tcp.mill.example", "SRV"): ["0 0 0 ."],
    ("_submission._tcp.mill.example", "SRV"): ["0 0 587 mail.hoster.example."],
    ("_caldavs._tcp.mill.example", "SRV"): ["0 0 443 dav.hoster.example."],
    ("_caldavs._tcp.mill.example", "TXT"): ['"path=/groupware/"'],
}


def address_of(provider: Provider) -> str:
    return f"127.0.1.{PROVIDERS.index(provider) + 1}"
