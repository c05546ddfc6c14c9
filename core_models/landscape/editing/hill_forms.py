"""The forms of a hill that is added to a painting, drawn to suit its painter."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.drawing.marks import Figure
from core_models.landscape.drawing.marks.figure import Kind
from core_models.landscape.drawing.mountains.hand import Hand, Manner
from core_models.landscape.drawing.mountains.mountain import draw_mountain
from core_models.landscape.drawing.mountains.strand import strand
from core_models.landscape.drawing.mountains.terrain import Terrain
from core_models.landscape.drawing.outlines import outlines_of
from core_models.landscape.editing.shapes import shrunk_mask
from core_models.landscape.editing.underdrawing import Underdrawing, underdrawing
from core_models.landscape.settings import Style

_BEYOND = 12
"""A hill runs on so many pixels of the drawing past the painting's edge."""


@dataclass(frozen=True)
class _BareHand(Hand):
    """Draws the rock alone, as our trees would give it away."""

    linear: float = 1

    @property
    def manner(self) -> Manner:
        manner = replace(super().manner, guests=0, growth=0, wooded=0)
        if self.style == "blue-green":
            return manner
        return replace(manner, rugged=0.4 + 0.55 * self.linear, sweep=1.23 - 0.21 * self.linear, folds=9)

    def keeps(self, figure: Figure) -> bool:
        """Mist is laid later, and spits that ran far out would be of another scale than the painting's."""
        kinds = figure.marks["kind"]
        if figure.subject or (kinds == Kind.FILL).all():
            return False
        # Without firm lines, a heap of boulders is a heap of blots.
        return (kinds == Kind.ROCK_FILL).sum() < 2 or (self.linear > 0.3 and self.style != "blue-green")


def draw_hill(
    mask: np.ndarray, zoom: float, is_mineral: bool, linear: float, has_shore: bool, seed: int
) -> Underdrawing:
    """Draw a hill in the shape of a mask, which has `zoom` pixels to one of the drawing. `linear` is as in `Sample`."""
    area = Bounds.of(mask)
    shape = shrunk_mask(mask, (max(round(area.width / zoom), 1), max(round(area.height / zoom), 1)))
    outline = max(outlines_of(np.pad(shape, _BEYOND, "edge").view(np.uint8), (-_BEYOND,) * 2), key=cv2.contourArea)
    # Light crimson serves for ink too, as its colours only say which faces are warm and which are cool.
    style: Style = "blue-green" if is_mineral else "light-crimson"
    hand = _BareHand(style, "hemp-fibre", 0.2 if is_mineral else 0.1, linear=round(linear, 1))
    packed, has_foot = outline.astype(np.int32).tobytes(), has_shore and not shape[-1].any()
    drawn = draw_mountain(packed, packed, seed=seed, hand=hand, largest=np.inf, has_foot=has_foot, open_sides=(-1, 1))
    if has_foot:
        shore = strand(Terrain(outline), seed, float(np.ptp(outline[:, 1])) + 1, hand, 1)
        if is_mineral:  # Only its shallows. In stone green, a sandbar looks cut from paper.
            shore = [each for each in shore if Kind.ROCK_FILL not in each.marks["kind"]]
        # With no line at its foot, a hill must sink into its shallows.
        drawn = (*shore, *drawn) if linear > 0.3 or is_mineral else (*drawn, *shore)
    return underdrawing([each for each in drawn if hand.keeps(each)], area, zoom)
