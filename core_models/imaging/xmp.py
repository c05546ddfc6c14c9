"""XMP: the source's packet is kept, and gains the marks that say what a model did."""

import mmap
from dataclasses import replace
from pathlib import Path

from core_models import __version__
from core_models.imaging.iptc import application_texts
from core_models.imaging.picture import Metadata
from core_models.imaging.xmp_packet import Packet

_SOURCE_TYPES = "http://cv.iptc.org/newscodes/digitalsourcetype/"
ALTERED_PHOTO = _SOURCE_TYPES + "compositeWithTrainedAlgorithmicMedia"
GENERATED = _SOURCE_TYPES + "trainedAlgorithmicMedia"
# The property, its container, and where IPTC and PNG keep the same thing.
_CAPTIONS = (
    ("dc:title", "Alt", 5, "title"),
    ("dc:description", "Alt", 120, "description"),
    ("dc:rights", "Alt", 116, "copyright"),
    ("dc:creator", "Seq", 80, "author"),
    ("dc:subject", "Bag", 25, ""),
    ("exif:UserComment", "Alt", -1, "comment"),
    ("photoshop:Headline", "", 105, ""),
    ("photoshop:Credit", "", 110, ""),
    ("photoshop:Source", "", 115, "source"),
    ("photoshop:Instructions", "", 40, ""),
    ("photoshop:City", "", 90, ""),
    ("photoshop:State", "", 95, ""),
    ("photoshop:Country", "", 101, ""),
    ("photoshop:TransmissionReference", "", 103, ""),
    ("photoshop:CaptionWriter", "", 122, ""),
    ("Iptc4xmpCore:Location", "", 92, ""),
)


def marked(metadata: Metadata, action: str, model: str, source_type: str | None) -> Metadata:
    """Record one more step, after those that the picture has been through."""
    packet = Packet(metadata.xmp)
    steps, step = packet.items("danqing:Steps"), f"{action} with {model} by Danqing {__version__}"
    packet.remove("danqing:Recipe")
    packet.remove("danqing:Steps")
    packet.add("danqing:Steps", steps if steps[-1:] == [step] else [*steps, step], "Seq")
    if source_type:
        packet.remove("Iptc4xmpExt:DigitalSourceType")
        packet.add("Iptc4xmpExt:DigitalSourceType", [source_type])
    return replace(metadata, xmp=packet.encode())


def with_recipe(metadata: Metadata, recipe: str) -> Metadata:
    """Record what the last step was made from, in words that XML does not escape."""
    packet = Packet(metadata.xmp)
    packet.add("danqing:Recipe", [recipe])
    return replace(metadata, xmp=packet.encode())


def is_result(path: Path, recipe: str | None = None) -> bool:
    """Whether Danqing made this file, and if a recipe is given, by that one. Every format stores XMP as plain text."""
    if not (path.is_file() and path.stat().st_size):
        return False
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as contents:
        return contents.find(f">{recipe}</danqing:Recipe>".encode() if recipe else b"<danqing:Steps") >= 0


def xmp_for_output(metadata: Metadata, kind: str) -> bytes:
    """Drop what described the old file, and copy in the captions, as XMP alone is at home in every format."""
    if not (metadata.xmp or metadata.iptc or metadata.texts):
        return b""
    packet, iptc = Packet(metadata.xmp), application_texts(metadata.iptc, certain=kind != "webp")
    texts = {keyword.lower(): [text] for keyword, text in metadata.texts.items()}
    for stale in ("tiff:Orientation", "photoshop:ColorMode", "photoshop:ICCProfile", "xmpNote:HasExtendedXMP"):
        packet.remove(stale)
    for name, container, number, keyword in _CAPTIONS:
        if not packet.has(name) and (values := iptc.pop(number, None) or texts.pop(keyword, None)):
            packet.add(name, values, container)
    homeless = []
    if kind != "png":
        homeless += [f"{keyword}: {text}" for keyword, text in metadata.texts.items() if keyword.lower() in texts]
    if kind == "webp":
        homeless += [f"IPTC 2:{number}: {text}" for number in iptc for text in iptc[number]]
    if homeless:
        earlier = packet.items("danqing:Texts")
        packet.remove("danqing:Texts")
        packet.add("danqing:Texts", list(dict.fromkeys(earlier + homeless)), "Bag")
    return packet.encode()
