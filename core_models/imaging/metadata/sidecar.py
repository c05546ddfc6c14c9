"""XMP sidecars, in which cataloguing programs describe a master without touching it."""

from dataclasses import replace
from pathlib import Path

from core_models.imaging.metadata.xmp_packet import Packet
from core_models.imaging.picture import Metadata

# Another program would apply these to the derivative, whose pixels they were not made for.
_DEVELOP_SETTINGS = ("crs:*", "darktable:*")


def xmp_sidecar(path: Path) -> Path | None:
    """`photo.jpg.xmp` as digiKam and darktable name it, or else `photo.xmp` as Adobe's programs do."""
    names = (path.with_name(stem + suffix) for stem in (path.name, path.stem) for suffix in (".xmp", ".XMP"))
    return next((each for each in names if each != path and each.is_file()), None)


def with_sidecar(metadata: Metadata, sidecar: bytes, photo_name: str) -> Metadata:
    """The sidecar's properties replace the file's own, unless it says that it describes another file of that stem."""
    packet, theirs = Packet(metadata.xmp), Packet(sidecar)
    if not photo_name.lower().endswith(theirs.value("photoshop:SidecarForExtension").lower()):
        return metadata
    theirs.remove("photoshop:SidecarForExtension", *_DEVELOP_SETTINGS)
    packet.absorb(theirs)
    return replace(metadata, xmp=packet.encode())
