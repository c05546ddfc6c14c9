"""Danqing's own marks in XMP, which say what a model did. The rest of the source's packet is kept."""

from dataclasses import replace

from core_models import __version__
from core_models.imaging.metadata.xmp_packet import Packet
from core_models.imaging.picture import Metadata

_SOURCE_TYPES = "http://cv.iptc.org/newscodes/digitalsourcetype/"
ALTERED_PHOTO = _SOURCE_TYPES + "compositeWithTrainedAlgorithmicMedia"
GENERATED = _SOURCE_TYPES + "trainedAlgorithmicMedia"


def marked(metadata: Metadata, action: str, model: str, source_type: str | None) -> Metadata:
    """Record one more step, after those that the picture has been through. `model` may be empty."""
    packet = Packet(metadata.xmp)
    done = f"{action} with {model}" if model else action
    steps, step = packet.items("danqing:Steps"), f"{done} by Danqing {__version__}"
    packet.remove("danqing:Recipe", "danqing:SourceSHA256", "danqing:Steps")
    packet.add("danqing:Steps", steps if steps[-1:] == [step] else [*steps, step], "Seq")
    if source_type:
        packet.set("Iptc4xmpExt:DigitalSourceType", source_type)
    return replace(metadata, xmp=packet.encode())


def with_source_checksum(metadata: Metadata, sha256: str) -> Metadata:
    """Record which file the picture was made from, since many scans have no XMP ID to link to."""
    packet = Packet(metadata.xmp)
    packet.set("danqing:SourceSHA256", sha256)
    return replace(metadata, xmp=packet.encode())


def with_recipe(metadata: Metadata, recipe: str) -> Metadata:
    """Record what the last step was made from."""
    packet = Packet(metadata.xmp)
    packet.set("danqing:Recipe", recipe)
    return replace(metadata, xmp=packet.encode())
