"""Marks packed into arrays, in the order in which they are laid down."""

import hashlib
import math
import struct
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

import numpy as np

from core_models.bounds import Bounds


class Clip(IntEnum):
    """Where a mark may fall."""

    ANYWHERE = 0
    ROCK = 1
    """On whatever rock is in view so far."""
    BODY = 2
    """On its own figure's rock."""
    OPEN = 3
    """Wherever no other figure's rock is in view."""


class Kind(IntEnum):
    INK_STROKE = 0
    WASH_STROKE = 1
    PIGMENT_STROKE = 2
    HIDING_STROKE = 3
    LIFTING_STROKE = 4
    FILL = 5
    ROCK_FILL = 6


MARK = np.dtype(
    [
        ("kind", "i4"),
        ("clip", "i4"),
        ("leaf", "i4"),  # 1 for a leaf or a needle.
        ("count", "i4"),  # How many of the figure's points are this mark's.
        ("rows", "i4"),  # With `columns`, how many of the figure's cells are.
        ("columns", "i4"),
        ("seed", "f4"),
        ("box", "f4", 4),  # Left, top, right, bottom of all that it can touch.
        ("color", "f4", 4),  # RGB, and how far it covers the paper.
        ("soft", "f4"),
        ("dry", "f4"),  # For a fill, how mottled it is.
        ("grain", "f4"),  # The size of a stroke's bristle marks or a fill's blotches.
        ("tilt", "f4"),  # How far a stroke's brush lies on its side. For a fill, how ragged its edge is.
        ("length", "f4"),  # A stroke's, or 0 for a pool. For a fill, how much wider than tall its blotches are.
        ("merge", "f4"),
        ("grid", "f4", 3),  # The first cell's centre, and the distance between cells.
        ("fade", "f4", 3),  # a, b, c: a fill has faded out where ax + by + c reaches 1.
    ]
)
CELL_CHANNELS = 7
"""A fill's cell: how much it hides, its ink wash, its pigment's strength and RGB, and its mineral colour's strength."""
SWELL, EDGE = 1.25, 0.55
"""A stroke's ragged edge stays within this many times its radius, and this many pixels more."""


@dataclass(frozen=True)
class Land:
    """A mountain's `Mass`, about the origin of its figures."""

    outline: bytes
    plan: bytes
    """These two are int32 polygons (N, 2), which run on past the canvas's edges."""
    seen: Bounds
    """The part of their box that is on the canvas."""
    serial: int | None
    distance: float
    first_seed: int
    seed: int
    """These two differ once it has been varied."""
    varied: int = 0
    """As in `Mass`."""


@dataclass(frozen=True, eq=False)
class Subject:
    """A mountain, bank or tree. A manner of the user's own paints the figures that share one as a whole."""

    is_tree: bool
    seed: int
    land: Land | None = None
    """Only a mountain has one."""
    is_broadleaf: bool = False
    """Only such a tree gets the painter's own leaves."""


@dataclass(frozen=True, eq=False)
class Figure:
    """One finished thing: a rock, a tree, a boat. Figures are laid down from far to near."""

    marks: np.ndarray
    """(M,) of `MARK`."""
    points: np.ndarray
    """float32 (P, 4): x, y, radius and strength. A point whose strength is negative starts a new path."""
    cells: np.ndarray
    """float32 (C, CELL_CHANNELS)."""
    box: tuple[float, float, float, float]
    digest: bytes
    x: float = 0
    y: float = 0
    """Where the marks' origin lies on the canvas. Their grain moves with them."""
    subject: Subject | None = None

    @staticmethod
    def pack(marks: Sequence[np.ndarray], points: Sequence[np.ndarray], cells: Sequence[np.ndarray]) -> "Figure":
        # NumPy joins structured arrays slowly, field by field.
        table = np.frombuffer(bytearray().join(part.tobytes() for part in marks), MARK)
        all_points = np.concatenate([np.empty((0, 4)), *points], dtype=np.float32)
        all_cells = np.concatenate([np.empty((0, CELL_CHANNELS)), *cells], dtype=np.float32)
        boxes = table["box"] if len(table) else np.zeros((1, 4))
        (left, top), (right, bottom) = boxes[:, :2].min(0).tolist(), boxes[:, 2:].max(0).tolist()
        digest = hashlib.sha1(table.tobytes() + all_points.tobytes() + all_cells.tobytes()).digest()
        return Figure(table, all_points, all_cells, (left, top, right, bottom), digest)

    def moved(self, x: float, y: float) -> "Figure":
        """The same brushwork elsewhere. It shares this figure's arrays."""
        return Figure(self.marks, self.points, self.cells, self.box, self.digest, self.x + x, self.y + y, self.subject)

    def only(self, kept: np.ndarray) -> "Figure":
        """The marks for which bool (M,) `kept` is true, which must include all its fills. It has no subject."""
        points = self.points[kept.repeat(self.marks["count"])]
        return Figure.pack([self.marks[kept]], [points], [self.cells]).moved(self.x, self.y)

    def of(self, subject: Subject) -> "Figure":
        return replace(self, subject=subject)

    @cached_property
    def key(self) -> tuple[bytes, float, float]:
        """Equal for figures that give the same pixels."""
        return self.digest, self.x, self.y

    @cached_property
    def frame(self) -> tuple[bytes, float, float]:
        """What must be equal for two figures to be compared. A lone wash, such as mist, is compared cell by cell."""
        if len(self.marks) == 1 and len(self.cells) > 1:
            return self.marks.tobytes() + self.points.tobytes(), self.x, self.y
        return self.key

    @cached_property
    def fingerprint(self) -> int:
        """Its `key` in 64 bits. The key's own hash would not do, as -1 and -2 share theirs."""
        return hash(self.digest + struct.pack("dd", self.x, self.y))

    @cached_property
    def bounds(self) -> Bounds:
        """The canvas pixels that it can touch at a scale of 1 or more."""
        left, top, right, bottom = self.box
        corners = math.floor(left + self.x), math.floor(top + self.y), int(right + self.x), int(bottom + self.y)
        return Bounds(*corners).grown(3)
