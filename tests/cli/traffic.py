"""Makes up TCP traffic and writes it as a pcap or pcapng file. Every checksum is left at zero.

As a program, it wraps standard input as one connection over Ethernet, for the benchmark.
"""

from __future__ import annotations

import struct
import sys
from collections.abc import Callable, Iterable, Iterator
from ipaddress import ip_address
from typing import Any, NamedTuple

FIN, SYN, RST, ACK = 0x01, 0x02, 0x04, 0x10
TCP, UDP = 6, 17
HOP_BY_HOP, ROUTING, FRAGMENT, AUTHENTICATION, DESTINATION_OPTIONS = 0, 43, 44, 51, 60
MICROSECONDS, NANOSECONDS = 0xA1B2C3D4, 0xA1B23C4D
FULL_SNAP = 262144
ETHERNET_SEGMENT = 1448


class Peer(NamedTuple):
    address: str
    port: int


class Segment(NamedTuple):
    source: Peer
    target: Peer
    sequence: int
    acknowledged: int
    flags: int
    payload: bytes = b""


class Connection(NamedTuple):
    client: Peer = Peer("192.0.2.2", 40000)
    server: Peer = Peer("192.0.2.1", 4242)
    client_start: int = 1000
    server_start: int = 7000000

    def handshake(self) -> list[Segment]:
        return [
            Segment(self.client, self.server, self.client_start, 0, SYN),
            self.reversed().segment(-1, flags=SYN | ACK),
            self.segment(0),
        ]

    def reversed(self) -> Connection:
        return Connection(self.server, self.client, self.server_start, self.client_start)

    def segment(self, offset: int, payload: bytes = b"", flags: int = ACK) -> Segment:
        sequence = self.client_start + 1 + offset
        return Segment(self.client, self.server, sequence, self.server_start + 1, flags, payload)

    def cut(self, data: bytes, size: int = 500) -> list[Segment]:
        return [self.segment(at, data[at : at + size]) for at in range(0, len(data), size)]

    def whole(self, data: bytes, size: int = 500) -> list[Segment]:
        """From the handshake to the FIN of each side."""
        farewell = self.reversed().segment(0, flags=FIN | ACK)
        return [
            *self.handshake(),
            *self.cut(data, size),
            self.segment(len(data), flags=FIN | ACK),
            farewell._replace(acknowledged=self.client_start + len(data) + 2),
        ]


def tcp(segment: Segment, options: bytes = b"") -> bytes:
    ports = segment.source.port, segment.target.port
    numbers = segment.sequence % 2**32, segment.acknowledged % 2**32
    words = 5 + len(options) // 4
    header = struct.pack(">HHIIBBH4x", *ports, *numbers, words << 4, segment.flags, 0xFFFF)
    return header + options + segment.payload


def addresses(segment: Segment) -> bytes:
    return ip_address(segment.source.address).packed + ip_address(segment.target.address).packed


def ipv4(
    segment: Segment, body: bytes, protocol: int = TCP, fragment: int = 0, options: bytes = b""
) -> bytes:
    size = 20 + len(options)
    header = struct.pack(">BxH2xHBB2x", 0x40 | size // 4, size + len(body), fragment, 64, protocol)
    return header + addresses(segment) + options + body


def ipv6(segment: Segment, body: bytes, protocol: int = TCP) -> bytes:
    return struct.pack(">IHBB", 6 << 28, len(body), protocol, 64) + addresses(segment) + body


def ip(segment: Segment) -> bytes:
    return (ipv6 if ":" in segment.source.address else ipv4)(segment, tcp(segment))


def is_ipv6(packet: bytes) -> bool:
    return packet[0] >> 4 == 6


def ethertype(packet: bytes) -> bytes:
    return b"\x86\xdd" if is_ipv6(packet) else b"\x08\x00"


def family(order: str, packet: bytes, inet6: int) -> bytes:
    return struct.pack(f"{order}I", inet6 if is_ipv6(packet) else 2)


class Link(NamedTuple):
    type: int
    header: Callable[[bytes], bytes]

    def frame(self, packet: bytes) -> bytes:
        return self.header(packet) + packet


ETHERNET = Link(1, lambda packet: bytes(12) + ethertype(packet))
RAW = Link(101, lambda packet: b"")
LINKS = {
    "ethernet": ETHERNET,
    "vlan": Link(1, lambda packet: bytes(12) + b"\x81\x00\0\5" + ethertype(packet)),
    "qinq": Link(1, lambda packet: bytes(12) + b"\x88\xa8\0\4\x81\x00\0\5" + ethertype(packet)),
    "cooked v1": Link(113, lambda packet: struct.pack(">HHH8x", 0, 1, 6) + ethertype(packet)),
    "cooked v2": Link(276, lambda packet: ethertype(packet) + struct.pack(">2xIHxB8x", 1, 1, 6)),
    "null of macOS": Link(0, lambda packet: family("<", packet, inet6=30)),
    "null of big-endian FreeBSD": Link(0, lambda packet: family(">", packet, inet6=28)),
    "loop": Link(108, lambda packet: family(">", packet, inet6=24)),
    "raw": RAW,
}


def pcap_pieces(
    packets: Iterable[bytes],
    link: Link = ETHERNET,
    snap: int = FULL_SNAP,
    magic: int = MICROSECONDS,
    order: str = "<",
) -> Iterator[bytes]:
    yield struct.pack(f"{order}IHH8xII", magic, 2, 4, snap, link.type)
    for tick, frame in enumerate(map(link.frame, packets)):
        kept = frame[:snap]
        yield struct.pack(f"{order}4I", *divmod(tick, 10**6), len(kept), len(frame)) + kept


def pcap(packets: Iterable[bytes], **options: Any) -> bytes:
    return b"".join(pcap_pieces(packets, **options))


def block(kind: int, body: bytes) -> bytes:
    body += bytes(-len(body) % 4)
    length = struct.pack("<I", len(body) + 12)
    return struct.pack("<I", kind) + length + body + length


def pcapng(packets: Iterable[bytes], interfaces: list[tuple[Link, int]]) -> bytes:
    """Each interface is a link and a snap length. The packets take them in turn."""
    blocks = [block(0x0A0D0D0A, struct.pack("<IHHq", 0x1A2B3C4D, 1, 0, -1))]
    blocks += [block(1, struct.pack("<H2xI", link.type, snap)) for link, snap in interfaces]
    for tick, packet in enumerate(packets):
        number = tick % len(interfaces)
        frame = interfaces[number][0].frame(packet)
        blocks.append(block(6, struct.pack("<5I", number, 0, tick, len(frame), len(frame)) + frame))
    return b"".join(blocks)


if __name__ == "__main__":
    segments = Connection().whole(sys.stdin.buffer.read(), ETHERNET_SEGMENT)
    sys.stdout.buffer.writelines(pcap_pieces(map(ip, segments)))
