"""JPEG XL, through imagecodecs, which gives the samples alone."""

import io
from typing import BinaryIO

import imagecodecs

from core_models.errors import InputError
from core_models.imaging.formats import pillow
from core_models.imaging.formats.boxes import boxes
from core_models.imaging.formats.decoded import Decoded
from core_models.imaging.formats.jpeg_xl_header import read_header
from core_models.imaging.picture import check_size, widen

_CODESTREAM = b"\xff\x0a"
_MOST_METADATA = 2**25


def page_sizes(file: BinaryIO, name: str) -> list[tuple[int, int]]:
    return [read_header(_unpacked(file.read())[b"jxlc"], name).size]


def read(file: BinaryIO, name: str, page: int) -> Decoded:
    data = file.read()
    found = _unpacked(data)
    header = read_header(found[b"jxlc"], name)
    check_size(name, *header.size)
    if b"jbrd" in found and header.has_profile:  # A JPEG that was repacked comes back whole, with its profile.
        return pillow.read(io.BytesIO(imagecodecs.jpegxl_decode_jpeg(data, numthreads=1)), name, 0)
    # An embedded profile is compressed along with the pixels, and imagecodecs does not hand it over.
    if not header.is_plain or header.has_profile:
        raise InputError(
            "{name} is a kind of JPEG XL that Danqing cannot read faithfully; convert it to PNG or TIFF.", name=name
        )
    samples = widen(imagecodecs.jpegxl_decode(data, keeporientation=True), header.bits)
    exif = found.get(b"Exif", b"")
    decoded = Decoded.with_blocks(samples, {"exif": exif[4 + int.from_bytes(exif[:4]) :], "xmp": found.get(b"xml ")})
    decoded.orientation, decoded.color_space = header.orientation, header.color_space
    decoded.is_premultiplied = header.is_premultiplied
    return decoded


def _unpacked(data: bytes) -> dict[bytes, bytes]:
    """The first box of each type, decompressed. `jxlc` is the codestream, or its start if it comes in parts."""
    if data.startswith(_CODESTREAM):
        return {b"jxlc": data}
    found: dict[bytes, bytes] = {}
    for kind, body in boxes(data):
        if kind == b"jxlp":
            found[b"jxlc"] = found.get(b"jxlc", b"") + body[4:4096]
        elif kind == b"brob" and body[:4] in (b"Exif", b"xml "):
            found.setdefault(body[:4], bytes(imagecodecs.brotli_decode(body[4:], out=_MOST_METADATA)))
        else:
            found.setdefault(kind, body)
    return found
