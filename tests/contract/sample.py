"""The files that the walk puts in the vault, and the documents that it sends."""

from wire import Json

ROOT = "atlas/shared"
README = f"{ROOT}/readme.md"
PLAN = f"{ROOT}/deep/plan.md"
IMAGE = f"{ROOT}/map.png"
PARENT = "atlas/ledger.md"
SIBLING = "atlas/shared-private/payroll.md"
PRIVATE_IMAGE = "atlas/shared-private/chart.png"
ODD = "daily/Café & tea + 100%.md"

# Every private file holds this word, and no shared file does.
SECRET = "classified"
PRIVATE = (SECRET, "atlas/ledger", "shared-private", "payroll")

PNG = b"\x89PNG\r\n\x1a\n" + bytes(range(256))
README_TEXT = """---
title: Atlas guide
summary: Where to start
tags: [atlas, guide]
aliases:
  - Start here
---
# Atlas guide

A quokka reads [[plan|the plan]], [[ledger]] and [[nowhere]].

> [!note] A callout
> With a ==highlight==. ^block-1
"""
FILES: dict[str, bytes] = {
    README: README_TEXT.encode(),
    PLAN: b"---\ntags:\n  - atlas\n---\nThe quokka goes [back](../readme.md).\n",
    IMAGE: PNG,
    PARENT: b"---\ntitle: Classified sums\ntags: [classified]\n---\nquokka [[readme]]\n",
    SIBLING: b"# Classified pay\n\nquokka [guide](../../atlas/shared/readme.md)\n",
    PRIVATE_IMAGE: PNG + SECRET.encode(),
    ODD: "Thé, 茶\r\nwith other line ends\r\n".encode(),
    "twins/one/twin.md": b"One\n",
    "twins/two/twin.md": b"Two\n",
}


def document(body: str = "A body.", **changes: object) -> Json:
    """A complete structured document."""
    return {
        "title": "Field report",
        "summary": "What was seen",
        "tags": ["report"],
        "authors": ["contract-walk"],
        "source": "contract walk",
        "body": body,
        **changes,
    }


def pdf(text: str) -> bytes:
    """A well-formed PDF of one page."""
    stream = f"BT /F1 12 Tf 20 100 Td ({text}) Tj ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents 4 0 R/Resources 6 0 R>>",
        f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        "<</Font<</F1 5 0 R>>>>",
    ]
    out = "%PDF-1.4\n%\xe2\xe3\xcf\xd3\n"
    table = "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(out):010} 00000 n \n"
        out += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    trailer = f"trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{len(out)}\n%%EOF\n"
    return f"{out}xref\n0 {size}\n{table}{trailer}".encode("latin-1")
