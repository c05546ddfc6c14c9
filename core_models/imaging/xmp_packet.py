"""Editing an XMP packet in place, so that whatever we do not know in it survives."""

import re
from collections.abc import Sequence
from xml.dom.minidom import Document, Element
from xml.parsers.expat import ExpatError

from defusedxml.expatbuilder import parseString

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


class Packet:
    def __init__(self, xmp: bytes) -> None:
        try:
            self.document: Document = parseString(xmp.strip(b"\0 \r\n") or _EMPTY, forbid_dtd=True)
            self.root = self.elements("rdf:RDF")[0]
        except (ExpatError, ValueError, IndexError):
            self.document = parseString(_EMPTY)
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

    def properties(self) -> list[Element]:
        return [node for each in self._descriptions() for node in each.childNodes if isinstance(node, Element)]

    def absorb(self, other: "Packet") -> None:
        for description in other._descriptions():
            copy = self.document.importNode(description, True)
            for ancestor in (other.root, other.document.documentElement):
                for name, value in ancestor.attributes.items() if ancestor else ():
                    if name.startswith("xmlns:") and not copy.hasAttribute(name):
                        copy.setAttribute(name, value)
            self.root.appendChild(copy)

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
