"""As much of IMAP as the node speaks, with each provider's logins and folders."""

import base64
import imaplib
import shlex
import socketserver
import time

from catalog import GOOGLE, MICROSOFT, Folder, Provider, xoauth2


class Imap(socketserver.StreamRequestHandler):
    provider: Provider
    folder: Folder

    def say(self, line: str) -> None:
        self.wfile.write(f"{line}\r\n".encode())

    def handle(self) -> None:
        self.say("* OK ready")
        is_logged_in = False
        while line := self.rfile.readline().decode():
            tag, command, *words = shlex.split(line)
            if command in ("LOGIN", "AUTHENTICATE"):
                is_logged_in = self.log_in(command, words)
            elif is_logged_in and not self.provider.is_imap_on:
                self.say(f"{tag} BAD User is authenticated but not connected.")
                continue
            elif is_logged_in:
                self.carry_out(command, words)
            self.say(f"{tag} OK done" if is_logged_in else f"{tag} NO {self.provider.imap_refusal}")

    def log_in(self, command: str, words: list[str]) -> bool:
        is_token = command == "AUTHENTICATE"
        if is_token:
            self.say("+ ")
        user, secret = xoauth2(base64.b64decode(self.rfile.readline())) if is_token else words
        is_right = self.provider.accepts(user, secret, is_token=is_token, protocol="imap")
        if is_token and not is_right and self.provider is GOOGLE:
            self.say("+ " + base64.b64encode(b'{"status":"400"}').decode())
            self.rfile.readline()
        return is_right and (self.provider.is_imap_on or self.provider is MICROSOFT)

    def carry_out(self, command: str, words: list[str]) -> None:
        folders = self.provider.folders
        match [command, *words]:
            case ["CAPABILITY"]:
                self.say("* CAPABILITY IMAP4rev1" + " X-GM-EXT-1" * (self.provider is GOOGLE))
            case ["LIST", *_]:
                for name, folder in folders.items():
                    self.say(f'* LIST ({folder.mark}) "/" "{name}"')
            case ["EXAMINE", name]:
                self.folder = folders[name]
                self.say(f"* {len(self.folder.mails)} EXISTS\r\n* OK [UIDVALIDITY 1] valid")
            case ["UID", "SEARCH", *keys]:
                if self.provider.drops_in_the_archive and self.folder is folders["Archive"]:
                    raise ConnectionAbortedError
                self.say("* SEARCH" + "".join(f" {uid}" for uid in self.search(keys)))
            case ["UID", "FETCH", uid, *items]:
                self.fetch(int(uid), wants_content="BODY.PEEK[])" in items)
            case ["APPEND", name, *_, size]:
                self.say("+ go on")
                folders[name].mails.append(self.rfile.read(int(size.strip("{}"))))
                self.rfile.readline()

    def search(self, keys: list[str]) -> list[int]:
        labels = {"inbox": "INBOX", "sent": "[Gmail]/Sent Mail", "drafts": "[Gmail]/Drafts"}
        terms = keys[-1].split() if "X-GM-RAW" in keys else []
        excluded = [self.provider.folders[labels[term.removeprefix("-in:")]] for term in terms]
        wanted = keys[-1].encode() if "HEADER" in keys else b""
        return [
            uid
            for uid, mail in enumerate(self.folder.mails, 1)
            if wanted in mail and not any(mail in folder.mails for folder in excluded)
        ]

    def fetch(self, uid: int, *, wants_content: bool) -> None:
        mail = self.folder.mails[uid - 1]
        start = f"* {uid} FETCH (UID {uid} RFC822.SIZE {len(mail)}"
        if wants_content:
            self.provider.seen.append({"fetched": mail.decode()})
            self.wfile.write(f"{start} BODY[] {{{len(mail)}}}\r\n".encode() + mail + b")\r\n")
        else:
            self.say(f"{start} INTERNALDATE {imaplib.Time2Internaldate(time.time())})")
