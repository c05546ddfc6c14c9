"""The forms of a hill, drawn to suit a painter."""

from dataclasses import dataclass, replace

import numpy as np

from core_models.landscape.drawing.marks import Figure
from core_models.landscape.drawing.marks.figure import Kind
from core_models.landscape.drawing.mountains.hand import Hand, Manner
from core_models.landscape.drawing.mountains.mountain import draw_mountain
from core_models.landscape.drawing.mountains.strand import strand
from core_models.landscape.drawing.mountains.terrain import Terrain
from core_models.landscape.manners.strokes.sample import Sample
from core_models.landscape.settings import Style

_ZOOMS = 1.35, 1.9, 2.2
"""The units to a pixel of the drawing: for fine lines, for washes, and the most that broad lines ask for."""
_MINERAL_ZOOM = 2.3
_NEARER = 1.5
"""Near rock that is drawn in lines has forms so much larger. Else it would be a mountain in miniature."""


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


def zoom_for(sample: Sample, is_near: bool) -> float:
    """Return the sample's pixels to one of the drawing. A broad brush, or one that rubs, makes larger forms."""
    if sample.is_mineral:
        return _MINERAL_ZOOM * sample.unit
    fine, washed, most = (each * sample.unit for each in _ZOOMS)
    fine *= _NEARER if is_near else 1
    breadth = float(np.median([each.breadth for each in sample.ribbons] or 0))
    return min(max(0.6 * breadth, washed + (fine - washed) * sample.linear), most)


def draw_hill(outline: np.ndarray, plan: np.ndarray, sample: Sample, has_shore: bool, seed: int) -> list[Figure]:
    """`outline` and `plan` are as in `Mass`, in pixels of the drawing."""
    is_mineral, linear = sample.is_mineral, sample.linear
    # Light crimson serves for ink too, as its colours only say which faces are warm and which are cool.
    style: Style = "blue-green" if is_mineral else "light-crimson"
    hand = _BareHand(style, "hemp-fibre", 0.2 if is_mineral else 0.1, linear=round(linear, 1))
    outline, plan = (each.round().astype(np.int32) for each in (outline, plan))
    packed = outline.tobytes(), plan.tobytes()
    drawn = draw_mountain(*packed, seed=seed, hand=hand, largest=np.inf, has_foot=has_shore, open_sides=(-1, 1))
    if has_shore:
        shore = strand(Terrain(outline), seed, float(np.ptp(outline[:, 1])) + 1, hand, 1)
        if is_mineral:  # Only its shallows. In stone green, a sandbar looks cut from paper.
            shore = [each for each in shore if Kind.ROCK_FILL not in each.marks["kind"]]
        # With no line at its foot, a hill must sink into its shallows.
        drawn = (*shore, *drawn) if linear > 0.3 or is_mineral else (*drawn, *shore)
    return [each for each in drawn if hand.keeps(each)] or list(drawn)
