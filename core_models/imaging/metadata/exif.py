"""The EXIF that describes a photo, apart from the tags that describe one file's layout."""

import io

import numpy as np
from PIL.ExifTags import GPS, IFD, Base

from core_models.imaging.metadata.ifd import (
    BYTE,
    LITTLE_ENDIAN_HEADER,
    LONG,
    RATIONAL,
    SHORT,
    UNDEFINED,
    Directory,
    DirectoryReader,
    Field,
    child,
    encode_directory,
    number,
    without,
)
from core_models.imaging.picture import Picture
from core_models.imaging.profiles import SRGB

PREFIX = b"Exif\0\0"
SRGB_SPACE, UNCALIBRATED_SPACE = 1, 65535
_DESCRIPTIVE = (
    *(Base.DocumentName, Base.ImageDescription, Base.PageName, Base.Artist, Base.Copyright, Base.ImageID),
    *(Base.Make, Base.Model, Base.Software, Base.HostComputer, Base.DateTime, Base.Rating, Base.RatingPercent),
    *(Base.XPTitle, Base.XPComment, Base.XPAuthor, Base.XPKeywords, Base.XPSubject),
    *(IFD.Exif, IFD.GPSInfo),
)
RESOLUTION = (Base.XResolution, Base.YResolution, Base.ResolutionUnit)
_FOR_DECODING = (Base.Orientation, Base.WhitePoint, Base.PrimaryChromaticities, *RESOLUTION)
# A MakerNote holds offsets into its own file, which break when it moves. It also holds previews and serial numbers.
_PRIVATE = (Base.MakerNote, Base.BodySerialNumber, Base.LensSerialNumber, Base.CameraSerialNumber)
_SUBJECT_AREA, _PADDING, _MAKER_NOTE_SHIFT = 0x9214, 0xEA1C, 0xEA1D
_OF_ONE_FILE = (
    *(Base.ExifImageWidth, Base.ExifImageHeight, Base.ComponentsConfiguration, Base.CompressedBitsPerPixel),
    *(Base.SubjectLocation, _SUBJECT_AREA, IFD.Interop, _PADDING, _MAKER_NOTE_SHIFT),
)
_NO_UNIT, _INCH, _CENTIMETRE = 1, 2, 3
_UTF16 = b"UNICODE\0"


def parse_exif(block: bytes) -> Directory:
    """As `read_exif`, from a block as JPEG and PNG hold it. Raise ValueError if it is not EXIF."""
    if not block:
        return {}
    reader = DirectoryReader(io.BytesIO(block.removeprefix(PREFIX)))
    return read_exif(reader, reader.first_offset)


def read_exif(reader: DirectoryReader, offset: int) -> Directory:
    """The tags that describe the photo or say how to show it, with the EXIF, GPS and Interop directories in place."""
    tags = reader.read(offset, (*_DESCRIPTIVE, *_FOR_DECODING))

    def follow(parent: Directory, pointer: int) -> None:
        if position := int(number(parent, pointer)):
            parent[pointer] = reader.read(position)
        else:
            parent.pop(pointer, None)

    follow(tags, IFD.Exif)
    follow(tags, IFD.GPSInfo)
    follow(child(tags, IFD.Exif), IFD.Interop)
    if reader.order == ">":
        _swap_utf16(child(tags, IFD.Exif))
        _swap_utf16(child(tags, IFD.GPSInfo))
    return tags


def _swap_utf16(directory: Directory) -> None:
    """Such text is in its file's byte order, and we write little-endian."""
    for tag, field in directory.items():
        if isinstance(field, Field) and field.data.startswith(_UTF16):
            units = np.frombuffer(field.data, np.uint16, (len(field.data) - len(_UTF16)) // 2, len(_UTF16))
            directory[tag] = Field(field.kind, _UTF16 + units.byteswap().tobytes())


def descriptive_tags(tags: Directory) -> Directory:
    """Those that stay true in another file."""
    kept = {tag: tags[tag] for tag in _DESCRIPTIVE if tag in tags}
    kept[IFD.Exif] = without(child(tags, IFD.Exif), (*_PRIVATE, *_OF_ONE_FILE))
    return {tag: value for tag, value in kept.items() if value}


def encode_exif(tags: Directory) -> bytes:
    return PREFIX + LITTLE_ENDIAN_HEADER + encode_directory(tags, len(LITTLE_ENDIAN_HEADER)) if tags else b""


def exif_ppi(tags: Directory) -> tuple[float, float] | None:
    per_inch = {_INCH: 1, _CENTIMETRE: 2.54}.get(int(number(tags, Base.ResolutionUnit, _INCH)))
    x, y = float(number(tags, Base.XResolution)), float(number(tags, Base.YResolution))
    return (x * per_inch, y * per_inch) if per_inch and x > 0 and y > 0 else None


def resolution_tags(ppi: tuple[float, float] | None) -> Directory:
    """TIFF and EXIF require them. With no unit they claim only square pixels, and 72 suits a reader that ignores it."""
    x, y = ppi or (72, 72)
    return {
        Base.XResolution: Field.of(RATIONAL, x),
        Base.YResolution: Field.of(RATIONAL, y),
        Base.ResolutionUnit: Field.of(SHORT, _INCH if ppi else _NO_UNIT),
    }


def tags_for_output(picture: Picture, kind: str) -> Directory:
    """The picture's own tags, and those that the EXIF standard requires of a new file of this format."""
    if not (tags := descriptive_tags(parse_exif(picture.metadata.exif))):
        return {}
    tags |= {Base.Orientation: Field.of(SHORT, 1), **resolution_tags(picture.metadata.ppi)}
    if kind == "jpeg":
        tags[Base.YCbCrPositioning] = Field.of(SHORT, 1)
    if gps := child(tags, IFD.GPSInfo):
        gps.setdefault(GPS.GPSVersionID, Field(BYTE, bytes([2, 3, 0, 0])))
    if photo := child(tags, IFD.Exif):
        photo.setdefault(Base.ExifVersion, Field(UNDEFINED, b"0232"))
        photo.setdefault(Base.FlashPixVersion, Field(UNDEFINED, b"0100"))
        photo.setdefault(Base.ColorSpace, Field.of(SHORT, UNCALIBRATED_SPACE if picture.profile else SRGB_SPACE))
        if picture.profile == SRGB:
            photo[Base.ColorSpace] = Field.of(SHORT, SRGB_SPACE)
            photo.pop(Base.Gamma, None)
        if kind == "jpeg":
            components = b"\1\2\3\0" if picture.pixels.shape[2] == 3 else b"\1\0\0\0"
            photo[Base.ComponentsConfiguration] = Field(UNDEFINED, components)
            photo[Base.ExifImageWidth], photo[Base.ExifImageHeight] = (Field.of(LONG, side) for side in picture.size)
    return tags
