"""A manner as it is stored: plain data, complete in itself, so that a project can carry it."""

from dataclasses import dataclass, field
from io import BytesIO
from typing import Annotated

import numpy as np
from msgspec import Meta
from PIL import Image

from core_models.errors import InputError
from core_models.landscape.reading.parts import Part
from core_models.landscape.settings import Style
from core_models.settings import HEX_COLOR

MAX_PAINTINGS = 24
MAX_PIXELS = 12 * 10**6
"""Of one painting as it is kept."""
ZOOMS = 1, 10


@dataclass(frozen=True)
class Exemplar:
    """One painting, and how it was read."""

    picture: bytes = field(repr=False)
    """A WebP, which unlike a JPEG decodes to the same pixels on every machine."""
    reading: bytes = field(repr=False)
    """A grey PNG of `Part`, in the picture's shape but smaller."""
    zoom: Annotated[float, Meta(ge=ZOOMS[0], le=ZOOMS[1])]
    """How many of the picture's pixels make one of the canvas."""
    name: str = ""
    """That of its file, without the folder."""

    def rgb(self) -> np.ndarray:
        """uint8 (H, W, 3)."""
        return _decoded(self.picture, "WEBP", "RGB")

    def parts(self) -> np.ndarray:
        """uint8 (h, w)."""
        return _decoded(self.reading, "PNG", "L").clip(0, len(Part) - 1)


@dataclass(frozen=True)
class Manner:
    name: str
    paintings: Annotated[tuple[Exemplar, ...], Meta(min_length=1, max_length=MAX_PAINTINGS)]
    style: Style
    """The bundled style whose drawing suits it best."""
    paper: Annotated[str, Meta(pattern=HEX_COLOR)]
    thumbnail: bytes = field(repr=False)
    """A WebP."""

    def picture(self) -> np.ndarray:
        """Return the thumbnail, uint8 (H, W, 3)."""
        return _decoded(self.thumbnail, "WEBP", "RGB")


def encoded(pixels: np.ndarray, kind: str) -> bytes:
    """Return uint8 pixels as the "WEBP" or the "PNG" of an exemplar."""
    Image.fromarray(pixels).save(file := BytesIO(), kind, quality=95, method=1)
    return file.getvalue()


def _decoded(data: bytes, kind: str, mode: str) -> np.ndarray:
    try:
        with Image.open(BytesIO(data), formats=[kind]) as image:
            if image.width * image.height > MAX_PIXELS:
                raise ValueError("larger than any that is written")
            return np.array(image.convert(mode))
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise InputError("A painting in this style is damaged.") from error
