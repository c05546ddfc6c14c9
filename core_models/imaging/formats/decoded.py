"""The last step of every reader: from samples as stored to an upright Picture."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from PIL.ExifTags import Base

from core_models.bounds import Bounds
from core_models.imaging.formats.color_spaces import ColorSpace, from_exif
from core_models.imaging.metadata.exif import descriptive_tags, encode_exif, exif_ppi, parse_exif
from core_models.imaging.metadata.ifd import Directory, number
from core_models.imaging.metadata.regions import transform_regions
from core_models.imaging.picture import Metadata, Picture, as_float, quantise
from core_models.imaging.profiles import SRGB, fitting_profile, to_srgb

# For each orientation tag: swap the axes, then step through the rows and the columns this way.
_TURNS = {2: (0, 1, -1), 3: (0, -1, -1), 4: (0, -1, 1), 5: (1, 1, 1), 6: (1, 1, -1), 7: (1, -1, -1), 8: (1, -1, 1)}
_XMP_ORIENTATION = re.compile(rb"""tiff:Orientation(?:=["']|>)(\d)""")


@dataclass(eq=False)
class Decoded:
    samples: np.ndarray
    """uint8 or uint16, (H, W) or (H, W, C): the colour channels, and then perhaps alpha."""
    metadata: Metadata = field(default_factory=Metadata)
    orientation: int = 1
    """As EXIF numbers it."""
    profile: bytes | None = None
    color_space: ColorSpace = field(default_factory=ColorSpace)
    """Counts if there is no profile."""
    is_cmyk: bool = False
    is_premultiplied: bool = False
    is_upright: bool = False
    """The decoder has applied the orientation to the samples, though not to the metadata."""

    @staticmethod
    def with_tags(samples: np.ndarray, tags: Directory, xmp: bytes, iptc: bytes, profile: bytes | None) -> "Decoded":
        in_xmp = _XMP_ORIENTATION.search(xmp)
        orientation = int(number(tags, Base.Orientation, int(in_xmp[1]) if in_xmp else 1))
        metadata = Metadata(exif_ppi(tags), encode_exif(descriptive_tags(tags)), xmp, iptc)
        return Decoded(samples, metadata, orientation, profile, from_exif(tags))

    @staticmethod
    def with_blocks(samples: np.ndarray, blocks: Mapping[Any, Any]) -> "Decoded":
        """`blocks` may hold the bytes of `exif`, `xmp`, `iptc` and `icc_profile`, as Pillow names them."""
        exif, xmp, iptc = (blocks.get(key) or b"" for key in ("exif", "xmp", "iptc"))
        try:
            tags, texts = parse_exif(exif), {}
        except ValueError:
            tags, texts = {}, {"Unreadable EXIF": exif.hex()}
        decoded = Decoded.with_tags(samples, tags, xmp, iptc, blocks.get("icc_profile"))
        decoded.metadata = replace(decoded.metadata, texts=texts)
        return decoded

    def picture(self) -> Picture:
        samples, metadata = self._upright()
        channels = 4 if self.is_cmyk else 1 if samples.shape[2] < 3 else 3
        pixels = np.ascontiguousarray(samples[..., :channels])
        alpha = np.ascontiguousarray(samples[..., channels]) if samples.shape[2] > channels else None
        if self.is_premultiplied and alpha is not None:
            pixels = quantise(as_float(pixels) / as_float(alpha.clip(1))[..., None], pixels.dtype)
        profile = fitting_profile(self.profile, channels) or self.color_space.profile(channels)
        to_srgb(pixels[:1, :1], profile)  # A broken profile should fail now, where the file's name is known.
        if self.is_cmyk:
            rgb = np.empty((*pixels.shape[:2], 3), pixels.dtype)
            for strip in Bounds.of(pixels).strips():
                rgb[strip.slices] = quantise(to_srgb(pixels[strip.slices], profile), pixels.dtype)
            pixels, profile = rgb, SRGB
        return Picture(pixels, alpha, profile, metadata)

    def _upright(self) -> tuple[np.ndarray, Metadata]:
        samples, metadata = np.atleast_3d(self.samples), self.metadata
        if self.orientation not in _TURNS:
            return samples, metadata
        swap, down, across = _TURNS[self.orientation]
        if not self.is_upright:
            samples = (samples.swapaxes(0, 1) if swap else samples)[::down, ::across]
        if swap and metadata.ppi:
            metadata = replace(metadata, ppi=metadata.ppi[::-1])
        height, width = samples.shape[:2]
        linear = [[0, across], [down, 0]] if swap else [[across, 0], [0, down]]
        matrix = np.column_stack([linear, [width * (across < 0), height * (down < 0)]])
        stored_size = (height, width) if swap else (width, height)
        return samples, transform_regions(metadata, matrix, stored_size, (width, height))
