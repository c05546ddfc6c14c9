"""JPEG 2000, through imagecodecs: Pillow cuts deep colour to 8 bits and passes over the profile and the XMP."""

import imagecodecs
import numpy as np

from core_models.imaging.formats.boxes import boxes
from core_models.imaging.picture import widen

_CODESTREAM = b"\xff\x4f\xff\x51"
_FIRST_COMPONENT_DEPTH = 42
_XMP_BOX = bytes.fromhex("be7acfcb97a942e89c71999491e3afac")
_EXIF_BOX = b"JpgTiffExif->JP2"
_IPTC_BOX = bytes.fromhex("33c7a4d2b81d4723a0baf1a3e097ad38")


def read_jpeg2000(data: bytes) -> tuple[np.ndarray, dict[str, bytes]]:
    """The samples, and the metadata under the names that Pillow uses."""
    info, stream = {}, data
    top = [] if data.startswith(_CODESTREAM) else list(boxes(data))
    for kind, body in [*top, *boxes(dict(top).get(b"jp2h", b""))]:
        if kind == b"colr" and body[0] in (2, 3):
            info["icc_profile"] = body[3:]
        elif kind == b"jp2c":
            stream = body
        elif kind == b"uuid" and (key := {_XMP_BOX: "xmp", _EXIF_BOX: "exif", _IPTC_BOX: "iptc"}.get(body[:16])):
            info[key] = body[16:]
    # Given the whole file, the decoder would apply the profile itself, and the stored values would be lost.
    samples = imagecodecs.jpeg2k_decode(stream if "icc_profile" in info else data, planar=False)
    return widen(samples, (stream[_FIRST_COMPONENT_DEPTH] & 0x7F) + 1), info
