"""XMP: the source's packet is kept, and gains the marks that say what a model did."""

import re
from collections.abc import Sequence
from dataclasses import replace
from xml.dom.minidom import Document, Element
from xml.parsers.expat import ExpatError

import defusedxml.minidom

from core_models import __version__
from core_models.imaging.iptc import application_texts
from core_models.imaging.picture import Metadata

_SOURCE_TYPES = "http://cv.iptc.org/newscodes/digitalsourcetype/"
ALTERED_PHOTO = _SOURCE_TYPES + "compositeWithTrainedAlgorithmicMedia"
GENERATED = _SOURCE_TYPES + "trainedAlgorithmicMedia"
_NAMESPACES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "dc": "http://purl.org/dc/elements/1.1/",
    "exif": "http://ns.adobe.com/exif/1.0/",
    "tiff": "http://ns.adobe.com/tiff/1.0/",
    "photoshop": "http://ns.adobe.com/photoshop/1.0/",
    "Iptc4xmpCore": "http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/",
    "Iptc4xmpExt": "http://iptc.org/std/Iptc4xmpExt/2008-02-29/",
    "xmpNote": "http://ns.adobe.com/xmp/note/",
    "danqing": "urn:danqing:xmp:1/",
}
_EMPTY = f'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="{_NAMESPACES["rdf"]}"/></x:xmpmeta>'
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# The property, its container, and where IPTC and PNG keep the same thing.
_CAPTIONS = (
    ("dc:title", "Alt", 5, "Title"),
    ("dc:description", "Alt", 120, "Description"),
    ("dc:rights", "Alt", 116, "Copyright"),
    ("dc:creator", "Seq", 80, "Author"),
    ("dc:subject", "Bag", 25, ""),
    ("exif:UserComment", "Alt", -1, "Comment"),
    ("photoshop:Headline", "", 105, ""),
    ("photoshop:Credit", "", 110, ""),
    ("photoshop:Source", "", 115, "Source"),
    ("photoshop:Instructions", "", 40, ""),
    ("photoshop:City", "", 90, ""),
    ("photoshop:State", "", 95, ""),
    ("photoshop:Country", "", 101, ""),
    ("Iptc4xmpCore:Location", "", 92, ""),
)


class _Packet:
    def __init__(self, xmp: bytes) -> None:
        try:
            self.document: Document = defusedxml.minidom.parseString(xmp.strip(b"\0 \r\n") or _EMPTY, forbid_dtd=True)
            self.root = self.elements("rdf:RDF")[0]
        except (ExpatError, ValueError, IndexError):
            self.document = defusedxml.minidom.parseString(_EMPTY)
            self.root = self.elements("rdf:RDF")[0]
            self.add("danqing:UnreadableXMP", [xmp.decode(errors="replace")])

    def elements(self, name: str) -> list[Element]:
        return list(self.document.getElementsByTagNameNS(*_expand(name)))

    def has(self, name: str) -> bool:
        return bool(self.elements(name)) or any(each.hasAttributeNS(*_expand(name)) for each in self._descriptions())

    def items(self, name: str) -> list[str]:
        items = (item for each in self.elements(name) for item in each.getElementsByTagNameNS(*_expand("rdf:li")))
        return ["".join(text.nodeValue or "" for text in item.childNodes) for item in items]

    def remove(self, name: str) -> None:
        for description in self._descriptions():
            if description.hasAttributeNS(*_expand(name)):
                description.removeAttributeNS(*_expand(name))
            for element in self.elements(name):
                if element.parentNode is description:
                    description.removeChild(element)

    def add(self, name: str, values: Sequence[str], container: str = "") -> None:
        if not self._descriptions():
            self._append(self.root, "rdf:Description", declare=True).setAttribute("rdf:about", "")
        element = self._append(self._descriptions()[0], name, declare=True)
        items = self._append(element, f"rdf:{container}", declare=True) if container else None
        for value in values if container in ("Seq", "Bag") else values[:1]:
            holder = element if items is None else self._append(items, "rdf:li")
            if container == "Alt":
                holder.setAttribute("xml:lang", "x-default")
            holder.appendChild(self.document.createTextNode(_NOT_XML.sub("\ufffd", value)))

    def encode(self) -> bytes:
        body = self.document.documentElement.toxml()  # type: ignore[union-attr]
        return f'<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>{body}<?xpacket end="w"?>'.encode()

    def _descriptions(self) -> list[Element]:
        return [each for each in self.elements("rdf:Description") if each.parentNode is self.root]

    def _append(self, parent: Element, name: str, declare: bool = False) -> Element:
        element = self.document.createElementNS(_expand(name)[0], name)
        if declare:
            element.setAttribute(f"xmlns:{name.partition(':')[0]}", _expand(name)[0])
        parent.appendChild(element)
        return element


def _expand(name: str) -> tuple[str, str]:
    prefix, _, local = name.partition(":")
    return _NAMESPACES[prefix], local


def signature(model: str) -> str:
    return f"with {model} by Danqing"


def marked(metadata: Metadata, action: str, model: str, source_type: str | None) -> Metadata:
    """Record one more step, after those that the picture has been through."""
    packet = _Packet(metadata.xmp)
    steps, step = packet.items("danqing:Steps"), f"{action} {signature(model)} {__version__}"
    packet.remove("danqing:Steps")
    packet.add("danqing:Steps", steps if steps[-1:] == [step] else [*steps, step], "Seq")
    if source_type:
        packet.remove("Iptc4xmpExt:DigitalSourceType")
        packet.add("Iptc4xmpExt:DigitalSourceType", [source_type])
    return replace(metadata, xmp=packet.encode())


def xmp_for_output(metadata: Metadata) -> bytes:
    """Drop what described the old file, and copy in the captions, as XMP alone is at home in every format."""
    if not (metadata.xmp or metadata.iptc or metadata.texts):
        return b""
    packet, iptc = _Packet(metadata.xmp), application_texts(metadata.iptc)
    for stale in ("tiff:Orientation", "photoshop:ColorMode", "photoshop:ICCProfile", "xmpNote:HasExtendedXMP"):
        packet.remove(stale)
    for name, container, number, keyword in _CAPTIONS:
        values = iptc.get(number) or ([metadata.texts[keyword]] if keyword in metadata.texts else [])
        if values and not packet.has(name):
            packet.add(name, values, container)
    return packet.encode()
