import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from core_models.bounds import Bounds

_Place = TypeVar("_Place", float, np.ndarray)


@dataclass(frozen=True)
class Frame:
    """A square round a head, in pixels. Its centre is between the eyes, which are a fifth of its side apart."""

    x: float
    y: float
    side: float
    turns: int = 0
    """The quarter turns anticlockwise, as `np.rot90` counts them, that would stand the face upright."""

    def __iter__(self) -> Iterator[float]:
        """A frame unpacks as `x, y, side`."""
        return iter((self.x, self.y, self.side))

    def bounds(self, zoom: float = 1) -> Bounds:
        half = self.side * zoom / 2
        return Bounds(round(self.x - half), round(self.y - half), round(self.x + half), round(self.y + half))

    def overlaps(self, other: "Frame") -> bool:
        """Whether the two would share eyes, nose or mouth."""
        return math.hypot(self.x - other.x, self.y - other.y) < 0.33 * max(self.side, other.side)


def turn_point(x: _Place, y: _Place, shape: tuple[int, ...], turns: int) -> tuple[_Place, _Place]:
    """Where a point of an image of this shape lies in `np.rot90(image, turns)`."""
    height, width = shape[:2]
    return ((x, y), (y, width - x), (width - x, height - y), (height - y, x))[turns % 4]


def faces_touching(faces: Iterable[Frame], hole: np.ndarray) -> list[Frame]:
    """Those whose frame holds part of the boolean (H, W) hole. With none, a repair only continues the surroundings."""
    return [face for face in faces if hole[face.bounds().clipped(Bounds.of(hole)).slices].any()]
