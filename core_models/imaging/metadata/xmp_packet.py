"""Editing an XMP packet in place, so that whatever we do not know in it survives.

A property is named `prefix:local`, with the prefixes below, whichever prefix the file itself uses.
"""

import re
from collections.abc import Mapping, Sequence
from xml.dom.minidom import Attr, Document, Element
from xml.parsers.expat import ExpatError

from defusedxml.expatbuilder import parseString

NAMESPACES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "dc": "http://purl.org/dc/elements/1.1/",
    "xmp": "http://ns.adobe.com/xap/1.0/",
    "xmpMM": "http://ns.adobe.com/xap/1.0/mm/",
    "stRef": "http://ns.adobe.com/xap/1.0/sType/ResourceRef#",
    "stEvt": "http://ns.adobe.com/xap/1.0/sType/ResourceEvent#",
    "stDim": "http://ns.adobe.com/xap/1.0/sType/Dimensions#",
    "stArea": "http://ns.adobe.com/xmp/sType/Area#",
    "xmpNote": "http://ns.adobe.com/xmp/note/",
    "exif": "http://ns.adobe.com/exif/1.0/",
    "exifEX": "http://cipa.jp/exif/1.0/",
    "aux": "http://ns.adobe.com/exif/1.0/aux/",
    "tiff": "http://ns.adobe.com/tiff/1.0/",
    "photoshop": "http://ns.adobe.com/photoshop/1.0/",
    "crs": "http://ns.adobe.com/camera-raw-settings/1.0/",
    "darktable": "http://darktable.sf.net/",
    "hdrgm": "http://ns.adobe.com/hdr-gain-map/1.0/",
    "GImage": "http://ns.google.com/photos/1.0/image/",
    "GDepth": "http://ns.google.com/photos/1.0/depthmap/",
    "GCamera": "http://ns.google.com/photos/1.0/camera/",
    "GContainer": "http://ns.google.com/photos/1.0/container/",
    "Iptc4xmpCore": "http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/",
    "Iptc4xmpExt": "http://iptc.org/std/Iptc4xmpExt/2008-02-29/",
    "mwg-rs": "http://www.metadataworkinggroup.com/schemas/regions/",
    "MicrosoftPhoto": "http://ns.microsoft.com/photo/1.0/",
    "MPReg": "http://ns.microsoft.com/photo/1.2/t/Region#",
    "danqing": "urn:danqing:xmp:1/",
}
PACKET_END = b'<?xpacket end="w"?>'
_EMPTY = f'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="{NAMESPACES["rdf"]}"/></x:xmpmeta>'
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

Property = Element | Attr
"""XMP lets a simple value be written either way."""


class Packet:
    """A packet that cannot be parsed is kept, as text, in `danqing:UnreadableXMP`."""

    def __init__(self, xmp: bytes) -> None:
        try:
            self.document: Document = parseString(xmp.strip(b"\0 \r\n") or _EMPTY, forbid_dtd=True)
            self.root = self.document.getElementsByTagNameNS(*_expand("rdf:RDF"))[0]
        except (ExpatError, ValueError, IndexError):
            self.document = parseString(_EMPTY)
            self.root = self.document.getElementsByTagNameNS(*_expand("rdf:RDF"))[0]
            self.add("danqing:UnreadableXMP", [xmp.decode(errors="replace")])

    def find(self, name: str) -> list[Property]:
        """The top-level properties of this name. `prefix:*` names a whole namespace."""
        return [each for description in self._descriptions() for each in _members(description) if _is(each, name)]

    def value(self, name: str) -> str:
        """A simple property's text; empty if it is absent."""
        return next(map(text_of, self.find(name)), "")

    def items(self, name: str) -> list[str]:
        return [text_of(item) for each in self.find(name) for item in descendants(each, "rdf:li")]

    def default_text(self, name: str) -> str:
        """The first of a text's languages, which is its default; or the text itself, where it has no languages."""
        return next(iter(self.items(name)), self.value(name).strip())

    def remove(self, *names: str) -> None:
        for description in self._descriptions():
            for member in _members(description):
                if any(_is(member, name) for name in names):
                    detach(member)

    def set(self, name: str, value: str) -> None:
        self.remove(name)
        self.add(name, [value])

    def add(self, name: str, values: Sequence[str], container: str = "") -> None:
        """`container` is `Seq`, `Bag` or `Alt`. With `Alt` or none, only the first value is written."""
        element = self._add_property(name)
        items = self._append(element, f"rdf:{container}", declare=True) if container else None
        for value in values if container in ("Seq", "Bag") else values[:1]:
            holder = element if items is None else self._append(items, "rdf:li")
            if container == "Alt":
                holder.setAttribute("xml:lang", "x-default")
            set_text(holder, value)

    def add_structure(self, name: str, fields: Mapping[str, str]) -> None:
        self._fill_structure(self._add_property(name), fields)

    def append_structure(self, name: str, fields: Mapping[str, str]) -> None:
        """Add one more item to an ordered list of structures, which is started if need be."""
        if not (lists := [found for each in self.find(name) for found in descendants(each, "rdf:Seq")]):
            self.remove(name)
            lists = [self._append(self._add_property(name), "rdf:Seq", declare=True)]
        assert isinstance(lists[0], Element)
        self._fill_structure(self._append(lists[0], "rdf:li", declare=True), fields)

    def properties(self) -> list[Element]:
        """The top-level properties that are written as elements."""
        return [node for each in self._descriptions() for node in each.childNodes if isinstance(node, Element)]

    def absorb(self, other: "Packet") -> None:
        """Take in the other's properties, which replace any of the same name."""
        theirs = {(each.namespaceURI, each.localName) for node in other._descriptions() for each in _members(node)}
        for member in [each for node in self._descriptions() for each in _members(node)]:
            if (member.namespaceURI, member.localName) in theirs:
                detach(member)
        about = next((each.getAttributeNS(*_expand("rdf:about")) for each in self._descriptions()), "")
        for description in other._descriptions():
            copy = self.document.importNode(description, True)
            if copy.hasAttributeNS(*_expand("rdf:about")):  # A packet's descriptions must agree on it.
                copy.getAttributeNodeNS(*_expand("rdf:about")).value = about  # type: ignore[union-attr]
            for ancestor in (other.root, other.document.documentElement):
                for name, value in ancestor.attributes.items() if ancestor else ():
                    if name.startswith("xmlns:") and not copy.hasAttribute(name):
                        copy.setAttribute(name, value)
            self.root.appendChild(copy)

    def encode(self) -> bytes:
        body = self.document.documentElement.toxml()  # type: ignore[union-attr]
        return f'<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>{body}'.encode() + PACKET_END

    def _descriptions(self) -> list[Element]:
        return [node for node in self.root.childNodes if isinstance(node, Element) and _is(node, "rdf:Description")]

    def _add_property(self, name: str) -> Element:
        if not self._descriptions():
            description = self._append(self.root, "rdf:Description", declare=True)
            description.setAttributeNS(NAMESPACES["rdf"], "rdf:about", "")
        return self._append(self._descriptions()[0], name, declare=True)

    def _fill_structure(self, element: Element, fields: Mapping[str, str]) -> None:
        element.setAttribute("xmlns:rdf", NAMESPACES["rdf"])
        element.setAttributeNS(NAMESPACES["rdf"], "rdf:parseType", "Resource")
        for name, value in fields.items():
            if value:
                set_text(self._append(element, name, declare=True), value)

    def _append(self, parent: Element, name: str, declare: bool = False) -> Element:
        element = self.document.createElementNS(_expand(name)[0], name)
        if declare:
            element.setAttribute(f"xmlns:{name.partition(':')[0]}", _expand(name)[0])
        parent.appendChild(element)
        return element


def descendants(node: Property, name: str) -> list[Property]:
    """The properties and fields of this name at any depth inside `node`."""
    if isinstance(node, Attr):
        return []
    holders = [node, *node.getElementsByTagName("*")]
    return [each for holder in holders for each in _members(holder) if _is(each, name)]


def text_of(node: Property) -> str:
    return node.value if isinstance(node, Attr) else "".join(child.nodeValue or "" for child in node.childNodes)


def set_text(node: Property, value: str) -> None:
    value = _NOT_XML.sub("\ufffd", value)
    if isinstance(node, Attr):
        node.value = value
    else:
        node.childNodes.clear()
        node.appendChild(node.ownerDocument.createTextNode(value))  # type: ignore[union-attr]


def parent_of(node: Property) -> Element:
    parent = node.ownerElement if isinstance(node, Attr) else node.parentNode
    assert isinstance(parent, Element)
    return parent


def detach(node: Property) -> None:
    if isinstance(node, Attr):
        parent_of(node).removeAttributeNode(node)
    else:
        parent_of(node).removeChild(node)


def _members(holder: Element) -> list[Property]:
    attributes = [each for each in holder.attributes.values() if each.prefix not in ("xmlns", "xml", "rdf", None)]
    return [*attributes, *(node for node in holder.childNodes if isinstance(node, Element))]


def _is(node: Property, name: str) -> bool:
    namespace, local = _expand(name)
    # Windows writes its own namespace both with and without the last slash.
    return local in ("*", node.localName) and (node.namespaceURI or "").rstrip("/") == namespace.rstrip("/")


def _expand(name: str) -> tuple[str, str]:
    prefix, _, local = name.partition(":")
    return NAMESPACES[prefix], local
