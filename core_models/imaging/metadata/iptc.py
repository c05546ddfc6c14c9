"""IPTC's records (IIM), and the wrappings that each file format gives them."""

import struct
from collections import defaultdict
from collections.abc import Iterator

PHOTOSHOP_RESOURCE = 0x0404
PNG_KEYWORD = "Raw profile type iptc"
_DATA_SET = struct.Struct(">xBBH")
_UTF8_MARK = b"\x1c\x01\x5a\x00\x03\x1b%G"
_PHOTOSHOP_HEADER = b"8BIM" + struct.pack(">HH", PHOTOSHOP_RESOURCE, 0)


def application_texts(iptc: bytes, certain: bool) -> dict[int, list[str]]:
    """The texts of record 2, by data set number. With `certain`, only those whose encoding is beyond doubt."""
    encoding = "utf-8" if _UTF8_MARK in iptc else "cp1252"
    texts = defaultdict(list)
    for record, number, data in _data_sets(iptc):
        if record == 2 and number and (encoding == "utf-8" or data.isascii() or not certain):
            texts[number].append(data.decode(encoding, "backslashreplace"))
    return dict(texts)


def without_padding(iptc: bytes) -> bytes:
    """TIFF rounds the records up to a multiple of four bytes."""
    end = sum(_DATA_SET.size + len(data) for _, _, data in _data_sets(iptc))
    return iptc if any(iptc[end:]) else iptc[:end]


def _data_sets(iptc: bytes) -> Iterator[tuple[int, int, bytes]]:
    """The record, number and value of each whole data set."""
    position = 0
    while iptc[position : position + 1] == b"\x1c" and position + _DATA_SET.size <= len(iptc):
        record, number, length = _DATA_SET.unpack_from(iptc, position)
        position += _DATA_SET.size + length
        if position <= len(iptc):
            yield record, number, iptc[position - length : position]


def as_photoshop_block(iptc: bytes) -> bytes:
    return _PHOTOSHOP_HEADER + struct.pack(">I", len(iptc)) + iptc + bytes(len(iptc) % 2)


def from_photoshop_block(block: bytes) -> bytes:
    """Bare records pass through, as some programs store those."""
    if block.startswith(b"\x1c"):
        return block
    rest = block.partition(_PHOTOSHOP_HEADER)[2]
    return rest[4 : 4 + int.from_bytes(rest[:4])]


def as_jpeg_segment(iptc: bytes) -> bytes:
    payload = b"Photoshop 3.0\0" + as_photoshop_block(iptc)
    return b"\xff\xed" + struct.pack(">H", len(payload) + 2) + payload


def as_png_text(iptc: bytes) -> str:
    """ImageMagick's convention, which ExifTool follows."""
    block = as_photoshop_block(iptc)
    return f"\nIPTC profile\n{len(block):8}\n{block.hex()}\n"
