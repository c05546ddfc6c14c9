"""A result carries the length and CRC-32 of its own file, so that a whole one can be told from a cut or edited one."""

import mmap
import re
import zlib
from dataclasses import replace
from typing import BinaryIO

from core_models.imaging.metadata.xmp_packet import PACKET_END, Packet
from core_models.imaging.picture import Metadata

FIELD = re.compile(rb">((\d{12})-[0-9a-f]{8})</danqing:Checksum>")
"""Group 1 is the checksum, and group 2 the file's length."""
_BLANK = "000000000000-00000000"
_BLOCK = 2**20
_PNG_XMP_CHUNK = b"iTXtXML:com.adobe.xmp"


def with_blank_checksum(metadata: Metadata) -> Metadata:
    """Make room for `fill_checksum`."""
    packet = Packet(metadata.xmp)
    packet.set("danqing:Checksum", _BLANK)
    return replace(metadata, xmp=packet.encode())


def fill_checksum(file: BinaryIO) -> None:
    """In a file that has just been written, and is open for reading too."""
    file.flush()
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as contents:
        if (field := FIELD.search(contents)) is None:
            return
        start, end = field.span(1)
        patches = {start: checksum_of(file, contents, start, end)}
        if (crc_at := _png_chunk_end(contents, end)) is not None:
            chunk = contents[contents.rfind(_PNG_XMP_CHUNK, 0, start) : start] + patches[start] + contents[end:crc_at]
            patches[crc_at] = zlib.crc32(chunk).to_bytes(4)
    for position, data in patches.items():
        file.seek(position)
        file.write(data)


def checksum_of(file: BinaryIO, contents: mmap.mmap, start: int, end: int) -> bytes:
    """Of every byte but the field's own, from `start` to `end`, and the CRC of the PNG chunk that holds it.

    `contents` maps `file`. The bytes are read from the file, as a huge scan's map would count against our memory.
    """
    crc_at, crc = _png_chunk_end(contents, end), 0
    rest = [(end, len(contents))] if crc_at is None else [(end, crc_at), (crc_at + 4, len(contents))]
    for first, last in [(0, start), *rest]:
        file.seek(first)
        for position in range(first, last, _BLOCK):
            crc = zlib.crc32(file.read(min(_BLOCK, last - position)), crc)
    return b"%012d-%08x" % (len(contents), crc)


def _png_chunk_end(contents: mmap.mmap, inside: int) -> int | None:
    return contents.find(PACKET_END, inside) + len(PACKET_END) if contents[:4] == b"\x89PNG" else None
