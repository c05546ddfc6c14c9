"""A copy to send or post: small, sRGB, and with nothing in its metadata that says where the photo was taken."""

import numpy as np
from PIL.ExifTags import Base

from core_models.imaging.metadata.caption import read_caption, with_caption
from core_models.imaging.metadata.exif import parse_exif
from core_models.imaging.metadata.ifd import text
from core_models.imaging.metadata.output import metadata_for_output
from core_models.imaging.metadata.xmp_packet import Packet
from core_models.imaging.picture import Metadata, Picture, as_float, quantise
from core_models.imaging.profiles import SRGB


def sharing_copy(picture: Picture, longest: int | None = None) -> Picture:
    """Return opaque 8-bit sRGB of at most `longest` pixels a side, on white where the picture is transparent."""
    small = picture.shrunk(longest) if longest else picture
    pixels = small.srgb8()
    if small.alpha is not None:
        pixels = quantise(1 - (1 - as_float(pixels)) * as_float(small.alpha)[..., None], np.uint8)
    return Picture(pixels, None, SRGB, public_metadata(picture))


def public_metadata(picture: Picture) -> Metadata:
    """Return the caption, credit, date, creator and copyright, and the marks that say how the picture was altered.

    These are copied as text into empty metadata, since any program may keep a place in a field of its own.
    """
    own, tags = Packet(metadata_for_output(picture, "webp").xmp), parse_exif(picture.metadata.exif)
    public = Packet(b"")
    for name, container, values in (
        ("dc:creator", "Seq", own.items("dc:creator") or [own.value("dc:creator") or text(tags, Base.Artist)]),
        ("dc:rights", "Alt", [own.default_text("dc:rights") or text(tags, Base.Copyright)]),
        ("danqing:Steps", "Seq", own.items("danqing:Steps")),
        ("Iptc4xmpExt:DigitalSourceType", "", [own.value("Iptc4xmpExt:DigitalSourceType")]),
    ):
        if any(values):
            public.add(name, values, container)
    return with_caption(Metadata(xmp=public.encode()), read_caption(picture.metadata))
