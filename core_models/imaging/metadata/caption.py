"""A photo's caption, credit and date, which XMP, IPTC, EXIF and PNG each keep in a field of their own."""

import re
from dataclasses import dataclass, replace
from datetime import date

from PIL.ExifTags import IFD, Base

from core_models.errors import InputError
from core_models.imaging.metadata import iptc
from core_models.imaging.metadata.exif import encode_exif, parse_exif
from core_models.imaging.metadata.ifd import Field, child, text, without
from core_models.imaging.metadata.xmp_packet import Packet
from core_models.imaging.picture import Metadata

_DATE = re.compile(r"([0-9]{4})(?:[-/.:]([0-9]{1,2})(?:[-/.:]([0-9]{1,2}))?)?")
_IPTC_DATE, _IPTC_TIME, _IPTC_CREDIT, _IPTC_CAPTION = 55, 60, 110, 120
_TIME_TAKEN = (Base.DateTimeOriginal, Base.SubsecTimeOriginal, Base.OffsetTimeOriginal)


@dataclass(frozen=True)
class Caption:
    text: str = ""
    credit: str = ""
    date: str = ""
    """When the photo was taken, as `1923`, `1923-06` or `1923-06-14`."""


def parse_date(typed: str) -> str:
    """Return a year, a month or a day as `Caption.date` holds it, or raise InputError. Nothing stays nothing."""
    if not (typed := typed.strip()):
        return ""
    try:
        parts = [int(part) for part in match.groups() if part] if (match := _DATE.fullmatch(typed)) else [0]
        return "-".join(date(*[*parts, 1, 1][:3]).isoformat().split("-")[: len(parts)])
    except ValueError as error:
        raise InputError("“{typed}” is not a date such as 1923, 1923-06 or 1923-06-14.", typed=typed) from error


def read_caption(metadata: Metadata) -> Caption:
    """XMP outranks IPTC, and that outranks EXIF and PNG's texts."""
    packet, tags = Packet(metadata.xmp), parse_exif(metadata.exif)
    records = {number: texts[0] for number, texts in iptc.application_texts(metadata.iptc, certain=False).items()}
    texts = {keyword.lower(): value for keyword, value in metadata.texts.items()}
    captions = packet.default_text("dc:description"), records.get(_IPTC_CAPTION), text(tags, Base.ImageDescription)
    day = records.get(_IPTC_DATE, "")
    dates = (
        packet.value("photoshop:DateCreated"),
        "-".join(part for part in (day[:4], day[4:6], day[6:]) if part.strip("0")),
        text(child(tags, IFD.Exif), Base.DateTimeOriginal),
    )
    return Caption(
        next(filter(None, captions), texts.get("description", "")),
        packet.value("photoshop:Credit") or records.get(_IPTC_CREDIT, ""),
        next(filter(None, map(_day_of, dates)), ""),
    )


def with_caption(metadata: Metadata, caption: Caption) -> Metadata:
    """Write the parts that differ from the picture's own, so that no other field still tells the old story."""
    if caption == (old := read_caption(metadata)):
        return metadata
    packet, tags, texts = Packet(metadata.xmp), parse_exif(metadata.exif), metadata.texts
    records: dict[int, str] = {}
    if caption.text != old.text:
        packet.remove("dc:description", "tiff:ImageDescription")
        tags = without(tags, [Base.ImageDescription])
        texts = {keyword: value for keyword, value in texts.items() if keyword.lower() != "description"}
        records[_IPTC_CAPTION] = caption.text
        if caption.text:
            packet.add("dc:description", [caption.text], "Alt")
            tags[Base.ImageDescription] = Field.of_text(caption.text)
    if caption.credit != old.credit:
        _set_or_remove(packet, "photoshop:Credit", caption.credit)
        records[_IPTC_CREDIT] = caption.credit
    if caption.date != old.date:
        _set_or_remove(packet, "photoshop:DateCreated", caption.date)
        packet.remove("exif:DateTimeOriginal")
        records |= {_IPTC_DATE: caption.date and caption.date.replace("-", "").ljust(8, "0"), _IPTC_TIME: ""}
        photo = tags[IFD.Exif] = without(child(tags, IFD.Exif), _TIME_TAKEN)
        if caption.date.count("-") == 2:  # EXIF has no way to say a year alone.
            photo[Base.DateTimeOriginal] = Field.of_text(f"{caption.date.replace('-', ':')} 00:00:00")
    encoded = encode_exif({tag: value for tag, value in tags.items() if value})
    return replace(metadata, xmp=packet.encode(), exif=encoded, iptc=iptc.edited(metadata.iptc, records), texts=texts)


def _set_or_remove(packet: Packet, name: str, value: str) -> None:
    packet.set(name, value) if value else packet.remove(name)


def _day_of(timestamp: str) -> str:
    try:
        return parse_date(re.split("[T ]", timestamp)[0])
    except InputError:
        return ""
