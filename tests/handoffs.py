"""CPython's side of the handoff tests: another signer, another verifier, and mail's rough handling."""

import base64
import html
import json
import math
import random
import struct
import sys
import textwrap
from collections.abc import Callable, Iterator
from email.message import EmailMessage
from pathlib import Path
from typing import Any

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ed25519

SIGNED = ("version", "node_id", "prompt", "issued_at", "expires_at", "nonce")
KEY = ed25519.Ed25519PrivateKey.from_private_bytes(bytes(range(32)))
NODE = "ngari-0123456789ab"
WORDS = 'check each well-known supplier\'s "invoice" <net> & 12,50 € für Müller 請求書 C:\\a - it.'.split()  # noqa: SIM905
RANDOM = random.Random(20261229)


def canonical(value: object) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False)


def any_float() -> float:
    number: float = RANDOM.choice(
        [
            struct.unpack("d", RANDOM.randbytes(8))[0],
            RANDOM.uniform(1e9, 2e9),
            RANDOM.randrange(1 << 53) / RANDOM.choice([1, 2, 4, 8, 1 << 20]),
            RANDOM.randrange(-99, 99) * 10.0 ** RANDOM.randrange(-25, 25),
        ]
    )
    return number if math.isfinite(number) else -0.0


def any_text(lowest: int = 0) -> str:
    ranges = [(lowest, 0x7F), (0xA0, 0x2029), (0xE000, 0xFFFF), (0x10000, 0x1FFFF)]
    if lowest == 0:
        ranges.append((0x7F, 0xD7FF))
    return "".join(
        chr(RANDOM.randrange(*RANDOM.choice(ranges))) for _ in range(RANDOM.randrange(9))
    )


def any_value(depth: int = 0) -> object:
    makers: list[Callable[[], object]] = [
        any_float,
        any_float,
        any_text,
        lambda: RANDOM.choice([None, True, 0, -1, RANDOM.getrandbits(100)]),
        lambda: [any_value(depth + 1) for _ in range(3)],
        lambda: {any_text(): any_value(depth + 1) for _ in range(4)},
    ]
    return RANDOM.choice(makers[: 6 if depth < 3 else 4])()


def body_of(prompt: str, issued_at: float = 1.7e9, indent: int | None = 2) -> str:
    values = (1, NODE, prompt, issued_at, 4e9, RANDOM.randbytes(12).hex())
    fields: dict[str, Any] = dict(zip(SIGNED, values, strict=True))
    signature = base64.b64encode(KEY.sign(canonical(fields).encode())).decode()
    fields |= {"algorithm": "ed25519", "signature": signature}
    envelope = json.dumps(fields, indent=indent, ensure_ascii=RANDOM.random() < 0.5)
    return f"Hello,\n\n## NGARi handoff v1\n\n```json\n{envelope}\n```\n\n-- \nSent from a phone\n"


def mail(body: str, subtype: str = "plain", cte: str = "base64", **parameters: str) -> bytes:
    message = EmailMessage()
    message["Subject"] = "[NGARi handoff] für dich"
    message.set_content(body, subtype=subtype, cte=cte, params=parameters)
    return message.as_bytes()


def wrapped(body: str, width: int, long_words: bool) -> str:
    wrapper = textwrap.TextWrapper(width, break_long_words=long_words, break_on_hyphens=long_words)
    return "\n".join(wrapper.fill(line) for line in body.split("\n"))


def flowed(body: str, delsp: bool) -> str:
    def pieces(line: str) -> list[str]:
        if delsp:
            return [line[at : at + 50] for at in range(0, len(line), 50)] or [""]
        wrapper = textwrap.TextWrapper(50, drop_whitespace=False)
        wrapper.break_long_words = wrapper.break_on_hyphens = False
        return wrapper.wrap(line) or [""]

    def stuffed(piece: str) -> str:
        return " " + piece if piece.startswith((" ", ">", "From ")) else piece

    gap = " \n" if delsp else "\n"
    return "\n".join(gap.join(map(stuffed, pieces(line))) for line in body.split("\n"))


def in_transit(body: str) -> Iterator[tuple[str, bytes]]:
    lines = [html.escape(line).replace("  ", "&nbsp; ") for line in body.split("\n")]
    yield "quoted-printable", mail(body, cte="quoted-printable")
    for width in (60, 72, 78):
        yield f"wrapped at spaces, {width}", mail(wrapped(body, width, False))
        yield f"wrapped anywhere, {width}", mail(wrapped(body, width, True))
    yield "flowed", mail(flowed(body, False), format="flowed")
    yield "flowed, with no header to say so", mail(flowed(body, False))
    yield "flowed with delsp", mail(flowed(body, True), format="flowed", delsp="yes")
    yield "no-break spaces", mail(body.replace(" ", "\xa0"))
    yield (
        "indented by no-break spaces, and wrapped",
        mail(wrapped(body, 72, False).replace("  ", "\xa0 ")),
    )
    yield "HTML with pre", mail(f"<pre>{html.escape(body)}</pre>", "html")
    yield "HTML with br", mail(f"<p>{'<br>'.join(lines)}</p>", "html")
    divs = "".join(f"<div><span>{line}</span></div>" for line in lines)
    yield "HTML with divs in a table", mail(f"<table><tr><td>{divs}</td></tr></table>", "html")
    pasted = f"Subject: [NGARi handoff]\n\n{body}".replace("\n", "\r\n")
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        yield f"pasted into a {encoding} file", pasted.encode(encoding)
    yield "in an mbox", b"From sender@example.com Tue Dec  1 09:00:00 2026\n" + mail(body)


def write_mails(folder: str) -> object:
    """Signs mails that must all verify, and gives each one's file, kind and prompt."""
    mails = []
    for length, indent in ((4, 2), (40, None), (120, 2), (300, 2)):
        prompt = " ".join(RANDOM.choices(WORDS, k=length)).replace("it. ", "it.  ", 1)
        mails += [(*it, prompt) for it in in_transit(body_of(prompt, indent=indent))]
    for _ in range(100):
        prompt = f"a{any_text(0x20)}z"
        mails.append(("any float and text", mail(body_of(prompt, any_float())), prompt))
    for number, (_, content, _) in enumerate(mails):
        Path(folder, f"{number}.eml").write_bytes(content)
    form = serialization.PublicFormat.SubjectPublicKeyInfo
    Path(folder, "key.pem").write_bytes(
        KEY.public_key().public_bytes(serialization.Encoding.PEM, form)
    )
    return [(f"{number}.eml", kind, prompt) for number, (kind, _, prompt) in enumerate(mails)]


def verify_bodies(path: str) -> object:
    """Checks bodies under their own keys, as the specification says, and gives their prompts."""
    prompts = []
    for body in json.loads(Path(path).read_bytes()):
        fields = json.loads(body.split("```json\n")[1].split("\n```")[0])
        key = serialization.load_pem_public_key(fields["public_key"].encode())
        assert isinstance(key, ed25519.Ed25519PublicKey)
        signed = canonical({name: fields[name] for name in SIGNED})
        key.verify(base64.b64decode(fields["signature"]), signed.encode())
        prompts.append(fields["prompt"])
    return prompts


def make_values(count: str) -> object:
    """Gives JSON as a sender might write it, each with its canonical form."""
    values = [any_value() for _ in range(int(count))]
    return [
        (json.dumps(it, indent=1, ensure_ascii=RANDOM.random() < 0.5), canonical(it))
        for it in values
    ]


def rewrite(path: str) -> object:
    return [canonical(json.loads(text)) for text in json.loads(Path(path).read_bytes())]


COMMANDS = {it.__name__: it for it in (write_mails, verify_bodies, make_values, rewrite)}
print(json.dumps(COMMANDS[sys.argv[1]](sys.argv[2])))
