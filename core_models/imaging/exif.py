"""The EXIF that describes a photo, apart from the tags that describe one file's layout."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from PIL import Image
from PIL.ExifTags import IFD, Base

_DESCRIPTIVE = (
    *(Base.DocumentName, Base.ImageDescription, Base.PageName, Base.Artist, Base.Copyright, Base.ImageID),
    *(Base.Make, Base.Model, Base.Software, Base.HostComputer, Base.DateTime, Base.Rating, Base.RatingPercent),
    *(Base.XPTitle, Base.XPComment, Base.XPAuthor, Base.XPKeywords, Base.XPSubject),
)
_STALE = (Base.ExifImageWidth, Base.ExifImageHeight, IFD.Interop)
SUB_DIRECTORIES = (IFD.Exif, IFD.GPSInfo)
_SRGB, _INCH = 1, 2
_UTF16 = b"UNICODE\0"

Tags = dict[int, Any]


def descriptive_exif(main: Mapping[int, Any], read_directory: Callable[[int], Tags], endian: str | None) -> bytes:
    tags = _descriptive_tags(main, read_directory, endian)
    return _encode(tags) if tags else b""


def _descriptive_tags(main: Mapping[int, Any], read_directory: Callable[[int], Tags], endian: str | None) -> Tags:
    """Values by tag; the EXIF and GPS directories are dicts among them."""
    tags: Tags = {int(tag): _as_written(main[tag], endian) for tag in _DESCRIPTIVE if tag in main}
    for directory in SUB_DIRECTORIES:
        found = read_directory(directory) if directory in main else {}
        if entries := {tag: _as_written(value, endian) for tag, value in found.items() if tag not in _STALE}:
            tags[int(directory)] = entries
    return tags


def _as_written(value: Any, endian: str | None) -> Any:
    if endian == ">" and isinstance(value, bytes) and value.startswith(_UTF16):
        # Such text is in its file's byte order, and we write little-endian.
        units = np.frombuffer(value, np.uint16, (len(value) - len(_UTF16)) // 2, len(_UTF16))
        return _UTF16 + units.byteswap().tobytes()
    # Pillow reads text as Latin-1 and writes ASCII, which would turn a Chinese caption into question marks.
    return value.encode("latin-1") if isinstance(value, str) and not value.isascii() else value


def tags_of(encoded: bytes) -> Tags:
    exif = Image.Exif()
    exif.load(encoded)
    return _descriptive_tags(exif, exif.get_ifd, exif.endian)


def exif_for_output(encoded: bytes, ppi: tuple[float, float] | None) -> bytes:
    tags = tags_of(encoded)
    if ppi:
        tags |= {Base.XResolution: ppi[0], Base.YResolution: ppi[1], Base.ResolutionUnit: _INCH}
    return _encode(tags | {Base.Orientation: 1}) if tags else b""


def declared_srgb(encoded: bytes) -> bytes:
    tags = tags_of(encoded)
    if Base.ColorSpace not in tags.get(IFD.Exif, {}):
        return encoded
    tags[IFD.Exif][Base.ColorSpace] = _SRGB
    return _encode(tags)


def exif_ppi(exif: Mapping[int, Any]) -> tuple[float, float] | None:
    per_inch = {2: 1, 3: 2.54}.get(exif.get(Base.ResolutionUnit, _INCH))
    x, y = (float(exif.get(tag, 0)) for tag in (Base.XResolution, Base.YResolution))
    return (x * per_inch, y * per_inch) if per_inch and x > 0 and y > 0 else None


def _encode(tags: Tags) -> bytes:
    exif = Image.Exif()
    exif.endian = "<"
    exif.update(tags)
    return exif.tobytes()
