"""Where a face is: a square round the head, and five points on it."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from core_models.bounds import Bounds

_Place = TypeVar("_Place", float, np.ndarray)
Point = tuple[float, float]

TEMPLATE = np.array([(-0.43, 0), (0.43, 0), (0, 0.58), (-0.36, 1), (0.36, 1)])
"""The points of the median old portrait, from between the eyes, in eyes-to-mouth distances."""
_EYES_TO_MOUTH, _CENTRE_TO_EYES = 0.23, 0.019
"""In sides of the frame, as in the aligned faces that the generator was trained on."""


@dataclass(frozen=True)
class Frame:
    """A square round a head, in pixels. Its centre is between the eyes, which are a fifth of its side apart.

    Pixel (column, row) spans from those coordinates to one more, so its middle is at +0.5.
    """

    x: float
    y: float
    side: float
    turns: int = 0
    """The quarter turns anticlockwise, as `np.rot90` counts them, that would stand the face upright."""
    landmarks: tuple[Point, Point, Point, Point, Point] | None = None
    """The `points`, if they were found or placed."""

    @classmethod
    def of(cls, points: np.ndarray) -> "Frame":
        """Return the frame that has these (5, 2) `points`. Each pair may come in either order."""
        eyes, down = face_axis(points)
        across = points @ (down[1], -down[0])
        points = points[[*across[:2].argsort(), 2, *3 + across[3:].argsort()]]
        x, y = (eyes - down * _CENTRE_TO_EYES / _EYES_TO_MOUTH).tolist()
        turns = round(math.atan2(-down[0], down[1]) / (math.pi / 2)) % 4
        return cls(x, y, math.hypot(*down) / _EYES_TO_MOUTH, turns, tuple(map(tuple, points.tolist())))  # type: ignore[arg-type]

    @property
    def points(self) -> np.ndarray:
        """Float (5, 2) x and y of the two eyes, the tip of the nose and the two corners of the mouth.

        Each pair is from left to right with the face stood upright. Without `landmarks` they are a typical face's.
        """
        if self.landmarks:
            return np.array(self.landmarks, float)
        down = self.side * np.array([(0, 1), (-1, 0), (0, -1), (1, 0)][self.turns % 4])
        return typical_points(np.array([self.x, self.y]) + _CENTRE_TO_EYES * down, _EYES_TO_MOUTH * down)

    def __iter__(self) -> Iterator[float]:
        """A frame unpacks as `x, y, side`."""
        return iter((self.x, self.y, self.side))

    def bounds(self, zoom: float = 1) -> Bounds:
        half = self.side * zoom / 2
        return Bounds(round(self.x - half), round(self.y - half), round(self.x + half), round(self.y + half))

    def overlaps(self, other: "Frame") -> bool:
        """Whether the two would share eyes, nose or mouth."""
        return math.hypot(self.x - other.x, self.y - other.y) < 0.33 * max(self.side, other.side)


def face_axis(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the spot between the eyes of (5, 2) points, and the vector from there to the middle of the mouth."""
    eyes = points[:2].mean(0)
    return eyes, points[3:].mean(0) - eyes


def typical_points(eyes: np.ndarray, down: np.ndarray) -> np.ndarray:
    """Return the (5, 2) points of a typical face with this `face_axis`."""
    return eyes + TEMPLATE @ np.array([(down[1], -down[0]), down])


def turn_point(x: _Place, y: _Place, shape: tuple[int, ...], turns: int) -> tuple[_Place, _Place]:
    """Where a point of an image of this shape lies in `np.rot90(image, turns)`."""
    height, width = shape[:2]
    return ((x, y), (y, width - x), (width - x, height - y), (height - y, x))[turns % 4]


def faces_touching(faces: Iterable[Frame], hole: np.ndarray) -> list[Frame]:
    """Those whose frame holds part of the boolean (H, W) hole. With none, a repair only continues the surroundings."""
    return [face for face in faces if hole[face.bounds().clipped(Bounds.of(hole)).slices].any()]
