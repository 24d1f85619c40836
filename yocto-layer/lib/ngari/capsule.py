"""Turns a keyring into the list of certificates that UEFI accepts firmware capsules from."""

import base64
import re
from pathlib import Path

SETTING = "gFmpDevicePkgTokenSpaceGuid.PcdFmpDevicePkcs7CertBufferXdr"
CERTIFICATE = re.compile("-----BEGIN CERTIFICATE-----([^-]+)-----END CERTIFICATE-----")


def write_trust(keyring: str, include: str) -> None:
    certificates = CERTIFICATE.findall(Path(keyring).read_text())
    if not certificates:
        raise ValueError(f"{keyring} holds no certificate")
    value = b"".join(xdr(base64.b64decode(certificate)) for certificate in certificates)
    listed = ", ".join(f"0x{byte:02X}" for byte in value)
    Path(include).write_text(f"  {SETTING}|{{{listed}}}\n")


def xdr(data: bytes) -> bytes:
    return len(data).to_bytes(4, "big") + data + bytes(-len(data) % 4)
