"""IPTC's records (IIM), and the wrappings that each file format gives them."""

import struct
from collections import defaultdict
from collections.abc import Iterator, Mapping

PHOTOSHOP_RESOURCE = 0x0404
PNG_KEYWORD = "Raw profile type iptc"
_DATA_SET = struct.Struct(">xBBH")
_UTF8_MARK = b"\x1c\x01\x5a\x00\x03\x1b%G"
_PHOTOSHOP_HEADER = b"8BIM" + struct.pack(">HH", PHOTOSHOP_RESOURCE, 0)
_MOST_BYTES = {110: 32, 120: 2000}
"""The standard's limits for the credit and the caption."""


def application_texts(iptc: bytes, certain: bool) -> dict[int, list[str]]:
    """The texts of record 2, by data set number. With `certain`, only those whose encoding is beyond doubt."""
    encoding = "utf-8" if _UTF8_MARK in iptc else "cp1252"
    texts = defaultdict(list)
    for record, number, data in _data_sets(iptc):
        if record == 2 and number and (encoding == "utf-8" or data.isascii() or not certain):
            texts[number].append(data.decode(encoding, "backslashreplace"))
    return dict(texts)


def edited(iptc: bytes, texts: Mapping[int, str]) -> bytes:
    """Replace data sets of record 2, if there are any records at all. An empty text removes its data set.

    So does one that is too long, or that the records' encoding may not hold: readers then take it from XMP.
    """
    data_sets = [each for each in _data_sets(iptc) if not (each[0] == 2 and each[1] in texts)]
    for number, text in texts.items() if iptc else ():
        data = text.encode()
        if 0 < len(data) <= _MOST_BYTES.get(number, len(data)) and (text.isascii() or _UTF8_MARK in iptc):
            data_sets.append((2, number, data))
    data_sets.sort(key=lambda each: each[:2])
    return b"".join(struct.pack(">BBBH", 0x1C, record, number, len(data)) + data for record, number, data in data_sets)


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
