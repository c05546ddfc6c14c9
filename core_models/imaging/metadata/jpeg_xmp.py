"""A JPEG segment holds under 64 KB. XMP past that goes in a second packet, cut into segments of its own."""

import hashlib
import struct
from collections.abc import Iterable

from core_models.imaging.metadata.xmp_packet import Packet, detach

_MAIN_HEADER = b"http://ns.adobe.com/xap/1.0/\0"
_HEADER = b"http://ns.adobe.com/xmp/extension/\0"
_LAYOUT = struct.Struct(">32sII")
_ROOM = 65000


def joined_xmp(main: bytes, segments: Iterable[bytes]) -> bytes:
    ours = [segment.removeprefix(_HEADER) for segment in segments if segment.startswith(_HEADER)]
    pieces = sorted((_LAYOUT.unpack_from(piece)[2], piece[_LAYOUT.size :]) for piece in ours if piece[:32] in main)
    if not pieces:
        return main
    packet = Packet(main)
    packet.remove("xmpNote:HasExtendedXMP")
    packet.absorb(Packet(b"".join(data for _, data in pieces)))
    return packet.encode()


def split_xmp(xmp: bytes) -> tuple[bytes, bytes]:
    """The main packet, and whole segments for the largest properties if it cannot hold them."""
    if len(xmp) <= _ROOM:
        return xmp, b""
    main, rest, excess = Packet(xmp), Packet(xmp), len(xmp) - _ROOM
    pairs = zip(main.properties(), rest.properties(), strict=True)
    for in_main, in_rest in sorted(pairs, key=lambda pair: -len(pair[0].toxml())):
        detach(in_main if excess > 0 else in_rest)
        excess -= len(in_main.toxml().encode())
    data = rest.encode()
    digest = hashlib.md5(data, usedforsecurity=False).hexdigest().upper()
    main.add("xmpNote:HasExtendedXMP", [digest])
    starts = range(0, len(data), _ROOM)
    bodies = (_HEADER + _LAYOUT.pack(digest.encode(), len(data), at) + data[at : at + _ROOM] for at in starts)
    return main.encode(), b"".join(map(_segment, bodies))


def xmp_segments(xmp: bytes) -> bytes:
    """The main packet first, which is where readers look for it."""
    main, extension = split_xmp(xmp)
    return _segment(_MAIN_HEADER + main) + extension if xmp else b""


def _segment(body: bytes) -> bytes:
    return b"\xff\xe1" + struct.pack(">H", len(body) + 2) + body
