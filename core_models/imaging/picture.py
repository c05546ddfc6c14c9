from dataclasses import dataclass, field, replace
from functools import cached_property

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.errors import InputError
from core_models.imaging.profiles import SRGB, to_srgb

MAX_MEGAPIXELS = 500
_REDUCED_SIDE = 1100


@dataclass(frozen=True)
class Metadata:
    ppi: tuple[float, float] | None = None
    exif: bytes = b""
    xmp: bytes = b""
    iptc: bytes = b""
    texts: dict[str, str] = field(default_factory=dict)
    """PNG's keyword texts. A JPEG's or GIF's comment is `Comment`."""


@dataclass(frozen=True, eq=False)
class Picture:
    """An upright image at its own depth. Nothing changes its arrays, so threads may share it."""

    pixels: np.ndarray
    """uint8 or uint16, (H, W, 1) grey or (H, W, 3) RGB."""
    alpha: np.ndarray | None = None
    """(H, W), of the same type, not premultiplied."""
    profile: bytes | None = None
    """The ICC profile of `pixels`. None means sRGB."""
    metadata: Metadata = field(default_factory=Metadata)

    def __post_init__(self) -> None:
        object.__setattr__(self, "pixels", np.atleast_3d(self.pixels))
        if self.pixels.dtype not in (np.uint8, np.uint16) or self.pixels.shape[2:] not in ((1,), (3,)):
            raise ValueError(f"expected grey or RGB uint8 or uint16, got {self.pixels.dtype} {self.pixels.shape}")

    @property
    def size(self) -> tuple[int, int]:
        return self.pixels.shape[1], self.pixels.shape[0]

    @cached_property
    def reduced(self) -> np.ndarray:
        """The pixels at about screen size or more. Small copies start from this, so that a huge scan is read once."""
        factor = min(max(self.size) // _REDUCED_SIDE, min(self.size) // 256)
        if factor < 2:
            return self.pixels
        return np.atleast_3d(cv2.resize(self.pixels, None, fx=1 / factor, fy=1 / factor, interpolation=cv2.INTER_AREA))

    def srgb(self, bounds: Bounds | None = None) -> np.ndarray:
        """Float32 (H, W, 3) in 0-1, colour-managed."""
        return to_srgb(self.pixels[bounds.slices] if bounds else self.pixels, self.profile)

    def srgb8(self) -> np.ndarray:
        if self.profile in (None, SRGB):
            scaled = cv2.convertScaleAbs(self.pixels, alpha=255 / np.iinfo(self.pixels.dtype).max)
            return scaled if self.pixels.shape[2] == 3 else cv2.cvtColor(scaled, cv2.COLOR_GRAY2RGB)
        result = np.empty((*self.pixels.shape[:2], 3), np.uint8)
        for strip in Bounds.of(result).strips():
            result[strip.slices] = quantise(self.srgb(strip), np.uint8)
        return result

    def shrunk(self, longest: int) -> "Picture":
        """The picture itself if it already fits."""
        scale = longest / max(self.size)
        if scale >= 1:
            return self
        size = [max(round(side * scale), 1) for side in self.size]
        alpha = None if self.alpha is None else cv2.resize(self.alpha, size, interpolation=cv2.INTER_AREA)
        pixels = self.reduced if longest <= _REDUCED_SIDE else self.pixels
        return replace(self, pixels=cv2.resize(pixels, size, interpolation=cv2.INTER_AREA), alpha=alpha)

    def interleaved(self) -> np.ndarray:
        """(H, W) for plain grey, else (H, W, C) with any alpha last, as encoders take it."""
        if self.alpha is not None:
            return np.dstack([self.pixels, self.alpha])
        return np.ascontiguousarray(self.pixels[..., 0] if self.pixels.shape[2] == 1 else self.pixels)


def as_float(pixels: np.ndarray) -> np.ndarray:
    return np.divide(pixels, np.iinfo(pixels.dtype).max, dtype=np.float32)


def quantise(values: np.ndarray, dtype: np.dtype | type[np.integer]) -> np.ndarray:
    return (values.clip(0, 1) * np.iinfo(dtype).max + 0.5).astype(dtype)


def widen(values: np.ndarray, bits: int) -> np.ndarray:
    """Stretch samples of any depth up to 16 over the whole range of uint8 or uint16."""
    if bits in (8, 16):
        return values
    return quantise(np.linspace(0, 1, 2**bits), np.uint8 if bits < 8 else np.uint16)[values.astype(np.uint16)]


def check_size(name: str, width: int, height: int) -> None:
    if width * height > MAX_MEGAPIXELS * 10**6:
        raise InputError(
            "{name} is {width} × {height} pixels, past the limit of {limit} megapixels.",
            name=name,
            width=width,
            height=height,
            limit=MAX_MEGAPIXELS,
        )
