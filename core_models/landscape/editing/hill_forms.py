"""The forms of a hill that is added to a painting, drawn to suit its painter."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.drawing.marks import Figure
from core_models.landscape.drawing.marks.figure import Kind
from core_models.landscape.drawing.masses import past_the_edges
from core_models.landscape.drawing.mountains.hand import Hand, Manner
from core_models.landscape.drawing.mountains.mountain import draw_mountain
from core_models.landscape.drawing.outlines import box_of, outlines_of
from core_models.landscape.editing.shapes import shrunk_mask
from core_models.landscape.editing.underdrawing import Underdrawing, underdrawing
from core_models.landscape.settings import Style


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

    def keeps(self, figure: Figure, hill: Bounds) -> bool:
        rocks, (left, _, right, _) = (figure.marks["kind"] == Kind.ROCK_FILL).sum(), figure.bounds
        if figure.subject:  # Of its shore, the spits that run far out would be of another scale than the painting's.
            return rocks > 0 and abs(left + right - hill.left - hill.right) < 0.65 * hill.width
        return rocks < 2 or self.linear > 0.3  # Without firm lines, a heap of boulders is a heap of blots.


def draw_hill(
    mask: np.ndarray, zoom: float, is_mineral: bool, linear: float, has_shore: bool, seed: int
) -> Underdrawing:
    """Draw a hill in the shape of a mask, which has `zoom` pixels to one of the drawing. `linear` is as in `Sample`."""
    area = Bounds.of(mask)
    shape = shrunk_mask(mask, (max(round(area.width / zoom), 1), max(round(area.height / zoom), 1)))
    outline = past_the_edges(max(outlines_of(shape.view(np.uint8)), key=cv2.contourArea), Bounds.of(shape))
    # Light crimson serves for ink too, as its colours only say which faces are warm and which are cool.
    style: Style = "blue-green" if is_mineral else "light-crimson"
    hand = _BareHand(style, "hemp-fibre", 0.2 if is_mineral else 0.1, linear=round(linear, 1))
    packed, has_foot = outline.astype(np.int32).tobytes(), has_shore and not shape[-1].any()
    drawn = draw_mountain(packed, packed, seed=seed, hand=hand, largest=np.inf, has_foot=has_foot, open_sides=(-1, 1))
    # Over bare paper, the first figure is the mist behind it.
    figures = [each for each in drawn[not hand.manner.has_water :] if hand.keeps(each, box_of(outline))]
    return underdrawing(figures, area, zoom)
