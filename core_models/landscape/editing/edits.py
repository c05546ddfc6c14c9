"""What is asked of a painting, and what comes of it. Both are plain data that a project can hold."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from core_models.bounds import Bounds
from core_models.landscape.reading import Part

Foliage = Literal["neutral", "warm", "cool"]
Action = Literal["recolor", "erase", "remove", "hill", "trees", "restore", "mark"]
"""`erase` leaves bare paper, while `remove` leaves rock where a tree stood before rock. `mark` corrects the reading."""


@dataclass(frozen=True, eq=False)
class Edit:
    action: Action
    area: Bounds
    mask: np.ndarray
    """uint8 of 0 and 1, the size of `area`."""
    foliage: Foliage | None = None
    """For `recolor` and `trees`. None is the painting's own colour."""
    part: Part = Part.PAPER
    """What `mark` says is there."""
    seed: Annotated[int, Meta(ge=0)] = 0

    @property
    def is_random(self) -> bool:
        return self.action not in ("restore", "mark")

    def over(self, window: Bounds) -> np.ndarray:
        """Return the mask as bool (H, W), within a window that holds its area."""
        where = np.zeros((window.height, window.width), bool)
        where[self.area.inside(window).slices] = self.mask
        return where


@dataclass(frozen=True, eq=False)
class Patch:
    """An area of a painting, or all of it."""

    area: Bounds
    pixels: np.ndarray
    """RGB, at the painting's own depth and in its own colour space."""
    parts: np.ndarray
    """uint8 (H, W) of `Part`."""

    def within(self, area: Bounds) -> "Patch":
        inside = area.inside(self.area).slices
        return Patch(area, self.pixels[inside], self.parts[inside])


def pasted(base: Patch, patches: Iterable[Patch]) -> Patch:
    """Return a copy of `base` with the patches laid over it in order."""
    result = Patch(base.area, base.pixels.copy(), base.parts.copy())
    for patch in patches:
        if not (shared := patch.area.clipped(base.area)).is_empty:
            onto, new = result.within(shared), patch.within(shared)
            onto.pixels[:], onto.parts[:] = new.pixels, new.parts
    return result
