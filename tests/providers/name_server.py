"""A name server that knows only the stand-ins. dnspython reads and writes its messages."""

import socketserver

import dns.message
import dns.rcode
import dns.rdatatype
import dns.rrset
from catalog import PROVIDERS, RECORDS, address_of

ADDRESSES = {host: address_of(provider) for provider in PROVIDERS for host in provider.hosts}
asked: list[str] = []


def answer(wire: bytes, room: int) -> bytes:
    query = dns.message.from_wire(wire)
    [question] = query.question
    name = question.name.to_text(omit_final_dot=True).lower()
    kind = dns.rdatatype.to_text(question.rdtype)
    asked.append(name)
    response = dns.message.make_response(query, recursion_available=True)
    records = [ADDRESSES[name]] if kind == "A" and name in ADDRESSES else RECORDS.get((name, kind))
    if records:
        response.answer.append(dns.rrset.from_text_list(question.name, 60, "IN", kind, records))
    elif name.endswith("broken.example"):
        response.set_rcode(dns.rcode.SERVFAIL)
    elif name not in ADDRESSES:
        response.set_rcode(dns.rcode.NXDOMAIN)
    return response.to_wire(max_size=room, prefer_truncation=True)


class OverUdp(socketserver.BaseRequestHandler):
    def handle(self) -> None:
        wire, socket = self.request
        socket.sendto(answer(wire, 512), self.client_address)


class OverTcp(socketserver.StreamRequestHandler):
    def handle(self) -> None:
        wire = answer(self.rfile.read(int.from_bytes(self.rfile.read(2))), 65535)
        self.wfile.write(len(wire).to_bytes(2) + wire)
