"""Ink or seal paste that is kept as a picture, so that a project looks the same on a machine without its fonts."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from io import BytesIO

import cv2
import numpy as np
from PIL import Image, ImageColor

from core_models.bounds import Bounds
from core_models.errors import InputError
from core_models.imaging.picture import quantise

_MAX_PIXELS = 40 * 10**6


@dataclass(frozen=True, kw_only=True)
class Imprint:
    """Move or scale one with `dataclasses.replace`."""

    png: bytes = field(repr=False)
    """A grey PNG of how much pigment covers the paper."""
    color: str
    x: float
    y: float
    """The centre, in canvas pixels."""
    height: float

    @property
    def bounds(self) -> Bounds:
        rows, columns = _decode(self.png).shape
        width, height = max(round(self.height * columns / rows), 1), max(round(self.height), 1)
        return Bounds(0, 0, width, height).moved(round(self.x - width / 2), round(self.y - height / 2))

    def coverage(self, bounds: Bounds, scale: float = 1) -> np.ndarray:
        """Return float32 (H, W) in 0-1 for `bounds` of the canvas, with `scale` pixels to each of its pixels."""
        wanted, own = (Bounds(*(round(edge * scale) for edge in box)) for box in (bounds, self.bounds))
        result = np.zeros((wanted.height, wanted.width), np.float32)
        shared = own.clipped(wanted)
        if not shared.is_empty:
            result[shared.inside(wanted).slices] = _sampled(self.png, own.width, own.height, shared.inside(own)) / 255
        return result


def imprint_layer(imprints: Iterable[Imprint], bounds: Bounds, scale: float = 1) -> np.ndarray:
    """Return the imprints alone, later ones on top, as float32 (H, W, 4) RGBA in 0-1, not premultiplied."""
    area = Bounds(*(round(edge * scale) for edge in bounds))
    layer = np.zeros((area.height, area.width, 4), np.float32)
    _lay(layer, imprints, bounds, scale)
    layer[..., :3] /= np.maximum(layer[..., 3:], 1e-6)
    return layer.clip(0, 1)


def stamp(painting: np.ndarray, imprints: Iterable[Imprint], bounds: Bounds, scale: float = 1) -> np.ndarray:
    """Return a copy of `painting`, float32 (H, W, 3) in 0-1 showing `bounds` at `scale`, with the imprints on it."""
    result = painting.copy()
    _lay(result, imprints, bounds, scale)
    return result


def encode(coverage: np.ndarray) -> bytes:
    """Return the `png` for float (H, W) in 0-1."""
    return cv2.imencode(".png", quantise(coverage, np.uint8))[1].tobytes()


def mottle(rng: np.random.Generator, shape: tuple[int, ...], size: float) -> np.ndarray:
    """Return float32 noise of `shape`, of about unit deviation, that rises and falls every `size` pixels."""
    knots = rng.standard_normal((int(shape[0] / size) + 2, int(shape[1] / size) + 2), np.float32)
    return cv2.resize(knots, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC)


def _lay(pixels: np.ndarray, imprints: Iterable[Imprint], bounds: Bounds, scale: float) -> None:
    for imprint in imprints:
        if not imprint.bounds.clipped(bounds).is_empty:
            color = np.array(ImageColor.getcolor(imprint.color, "RGBA"), np.float32)[: pixels.shape[2]] / 255
            pixels += (color - pixels) * imprint.coverage(bounds, scale)[..., None]


@lru_cache(16)
def _decode(png: bytes) -> np.ndarray:
    try:
        with Image.open(BytesIO(png), formats=["PNG"]) as image:
            if image.width * image.height > _MAX_PIXELS:
                raise ValueError("larger than any that is written")
            return np.asarray(image.convert("L"))
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise InputError("The picture of an inscription or a seal is damaged.") from error


def _sampled(png: bytes, width: int, height: int, part: Bounds) -> np.ndarray:
    """Return a part of the picture at this size. An enlargement is never made whole, as it may be vast."""
    from scipy.ndimage import affine_transform  # It would slow the window's launch.

    source = _decode(png)
    if height <= len(source):
        return _reduced(png, width, height)[part.slices]
    steps = np.divide(source.shape, (height, width))
    corner = steps * (part.top + 0.5, part.left + 0.5) - 0.5
    return affine_transform(source, np.diag(steps), corner, (part.height, part.width), np.float32, 1, "nearest")


@lru_cache(16)
def _reduced(png: bytes, width: int, height: int) -> np.ndarray:
    return cv2.resize(_decode(png), (width, height), interpolation=cv2.INTER_AREA)
