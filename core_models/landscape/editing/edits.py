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
Distance = Literal["auto", "near", "middle", "far"]


@dataclass(frozen=True)
class EditSettings:
    distance: Annotated[
        Distance,
        Meta(
            title="Distance",
            description="A near hill hides what is there. A middle one stands behind it, and a far one is only a wash.",
            extra={"labels": ("By where it is drawn", "Near", "Middle", "Far")},
        ),
    ] = "auto"
    ink: Annotated[
        float, Meta(ge=0.4, le=1.6, title="Weight of ink", description="How dark the hill or the tree is.")
    ] = 1.0
    strength: Annotated[
        float, Meta(ge=0.2, le=1.6, title="Colour strength", description="How many leaves turn, and how brightly.")
    ] = 1.0


SETTINGS_OF: dict[Action, tuple[str, ...]] = {"hill": ("distance", "ink"), "trees": ("ink",), "recolor": ("strength",)}
_FAR, _NEAR = 0.33, 0.75
"""Unless told, a hill is far if its foot is above the first share of the painting, and near if below the second."""
_CONTEXT = 60
"""How far around its mask an edit looks, and may paint, in the painting's units."""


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
    settings: EditSettings = EditSettings()

    @property
    def is_random(self) -> bool:
        return self.action not in ("restore", "mark")

    def distance_on(self, parts: np.ndarray) -> Distance:
        """Return how far off a hill stands in a painting that was read as these parts. It is never `auto`."""
        if self.settings.distance != "auto":
            return self.settings.distance
        foot, is_on_paper = self.area.bottom / len(parts), (parts[self.area.slices][self.mask > 0] == Part.PAPER).mean()
        return "near" if foot >= _NEAR else "far" if foot < _FAR and is_on_paper > 0.5 else "middle"

    def reach(self, unit: float) -> Bounds:
        """Return all that it looks at of earlier edits, and all that it may change. This can overhang the painting."""
        # A trunk, or the foot of a hill, reaches well below what was drawn.
        return self.area.grown(round(_CONTEXT * unit + 0.6 * self.area.height * (self.action in ("hill", "trees"))))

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
