from collections.abc import Iterator
from typing import NamedTuple

import numpy as np


class Bounds(NamedTuple):
    """A box of pixels. `right` and `bottom` lie just outside it."""

    left: int
    top: int
    right: int
    bottom: int

    @staticmethod
    def of(image: np.ndarray) -> "Bounds":
        return Bounds(0, 0, image.shape[1], image.shape[0])

    @staticmethod
    def around(mask: np.ndarray) -> "Bounds | None":
        """Return the smallest box that holds every set pixel, or None if none is set."""
        rows = np.flatnonzero(mask.any(1))
        if not len(rows):
            return None
        columns = np.flatnonzero(mask[rows[0] : rows[-1] + 1].any(0))
        return Bounds(int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1)

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def is_empty(self) -> bool:
        return self.width <= 0 or self.height <= 0

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def grown(self, margin: int) -> "Bounds":
        return Bounds(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def moved(self, x: int, y: int) -> "Bounds":
        return Bounds(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def inside(self, outer: "Bounds") -> "Bounds":
        """Return the same box, measured from the corner of `outer`."""
        return self.moved(-outer.left, -outer.top)

    def clipped(self, other: "Bounds") -> "Bounds":
        left, top = max(self.left, other.left), max(self.top, other.top)
        return Bounds(left, top, max(min(self.right, other.right), left), max(min(self.bottom, other.bottom), top))

    def meets(self, other: "Bounds") -> bool:
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )

    def joined(self, other: "Bounds") -> "Bounds":
        return Bounds(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))

    def cells(self, across: int, down: int) -> "Bounds":
        """Return the range of cells that it touches, in a grid of cells this wide and high."""
        return Bounds(self.left // across, self.top // down, -(-self.right // across), -(-self.bottom // down))

    def on_grid(self, step: int) -> "Bounds":
        """Return the box grown to the nearest multiples of `step`."""
        return Bounds(*(step * edge for edge in self.cells(step, step)))

    def tiles(self, width: int, height: int) -> Iterator["Bounds"]:
        for top in range(self.top, self.bottom, height):
            for left in range(self.left, self.right, width):
                yield Bounds(left, top, left + width, top + height).clipped(self)

    def strips(self) -> list["Bounds"]:
        """Split it into strips of whole rows, few enough that their float copies stay in the CPU's cache."""
        return list(self.tiles(self.width, max(2**16 // self.width, 1)))


def union(first: Bounds | None, second: Bounds | None) -> Bounds | None:
    """Return the smallest box that holds both. None stands for no box."""
    return first.joined(second) if first and second else first or second
