"""A derivative's own identity, and its link to the master, in XMP Media Management's terms."""

import uuid
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from PIL.ExifTags import IFD, Base

from core_models import __version__
from core_models.imaging.metadata.exif import encode_exif, parse_exif
from core_models.imaging.metadata.ifd import Directory, Field, child, text
from core_models.imaging.metadata.xmp_packet import Packet, descendants, text_of
from core_models.imaging.picture import Metadata

SOFTWARE = f"Danqing {__version__}"
_EXIF_DATE = "%Y:%m:%d %H:%M:%S"


def as_derivative(metadata: Metadata, now: datetime) -> Metadata:
    """With new IDs, this software and this date, which must know its time zone. The master's move to the history."""
    packet, tags = Packet(metadata.xmp), parse_exif(metadata.exif)
    _record_master(packet, tags)
    instance, when = f"xmp.iid:{uuid.uuid4()}", now.isoformat(timespec="seconds")
    _link_to_master(packet)
    packet.set("xmpMM:InstanceID", instance)
    packet.remove("tiff:Software", "tiff:DateTime")
    packet.set("xmp:CreatorTool", SOFTWARE)
    packet.set("xmp:ModifyDate", when)
    packet.set("xmp:MetadataDate", when)
    _record_event(packet, instance, SOFTWARE, when)
    if tags:
        tags |= {Base.Software: Field.of_text(SOFTWARE), Base.DateTime: Field.of_text(now.strftime(_EXIF_DATE))}
        child(tags, IFD.Exif).pop(Base.SubsecTime, None)
        if Base.OffsetTime in child(tags, IFD.Exif):
            child(tags, IFD.Exif)[Base.OffsetTime] = Field.of_text(when[-6:])
    return replace(metadata, exif=encode_exif(tags), xmp=packet.encode())


def _link_to_master(packet: Packet) -> None:
    instance, document = packet.value("xmpMM:InstanceID"), packet.value("xmpMM:DocumentID")
    own = f"xmp.did:{uuid.uuid4()}"
    original = packet.value("xmpMM:OriginalDocumentID") or document
    packet.remove("xmpMM:DerivedFrom")
    if instance or document or original:
        master = {"stRef:instanceID": instance, "stRef:documentID": document, "stRef:originalDocumentID": original}
        packet.add_structure("xmpMM:DerivedFrom", master)
    packet.set("xmpMM:DocumentID", own)
    packet.set("xmpMM:OriginalDocumentID", original or own)


def _record_master(packet: Packet, tags: Directory) -> None:
    """The scanner's software and the day of the scan are often nowhere but in the fields that we take over."""
    software = text(tags, Base.Software) or packet.value("xmp:CreatorTool") or packet.value("tiff:Software")
    when = ""
    with suppress(ValueError):
        when = datetime.strptime(text(tags, Base.DateTime), _EXIF_DATE).isoformat()
    with suppress(ValueError):  # XMP's is better, as it may know its time zone.
        datetime.fromisoformat(in_xmp := packet.value("xmp:ModifyDate"))
        when = in_xmp
    recorded = {text_of(each) for each in descendants(packet.root, "stEvt:softwareAgent")}
    if (software and software not in recorded) or (when and not recorded):
        _record_event(packet, packet.value("xmpMM:InstanceID"), software, when)


def _record_event(packet: Packet, instance: str, software: str, when: str) -> None:
    event = {"stEvt:action": "saved", "stEvt:instanceID": instance, "stEvt:softwareAgent": software, "stEvt:when": when}
    packet.append_structure("xmpMM:History", event)
