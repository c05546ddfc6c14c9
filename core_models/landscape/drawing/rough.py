"""Rock or foliage in outline and wash alone, which is quick enough to follow a stroke that is still being made."""

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.classes import Label
from core_models.landscape.drawing.curves import lengths_along, resampled
from core_models.landscape.drawing.marks import Figure, Sketch
from core_models.landscape.drawing.outlines import outlines_of
from core_models.landscape.drawing.pigments import Pigments, pigments_for
from core_models.landscape.noise import Noise
from core_models.landscape.settings import PaintSettings

_BREATH = 8
"""How many points of an outline one stroke passes."""
_MOST_LEAVES = 1400


def draw_rough(label: int, box: Bounds, mask: np.ndarray, settings: PaintSettings) -> list[Figure]:
    """Return figures for a class of rock or foliage where `mask`, bool and as large as `box`, is set."""
    sketch, pigments = Sketch(), pigments_for(settings)
    found = outlines_of(mask.view(np.uint8), box[:2])
    outlines = [cv2.approxPolyDP(outline, 0.8, True)[:, 0] for outline in found]
    if label == Label.ROCK:
        for outline in outlines:
            _rock(sketch, outline, pigments.malachite if settings.style == "blue-green" else pigments.ochre)
    elif outlines:
        _foliage(sketch, outlines, box, mask, label, pigments)
    return [sketch.finish()] if outlines else []


def _rock(sketch: Sketch, outline: np.ndarray, color: tuple[float, float, float]) -> None:
    top, foot = outline[:, 1].min(), outline[:, 1].max()
    # It is darkest at the summit, and gone at the foot.
    cells = np.array([[(0, 0.18, 0.36, *color, 0)], [(0, 0.05, 0.36, *color, 0)], [(0, 0, 0, *color, 0)]])
    sketch.graded_wash(outline, cells, (0, top, max(foot - top, 1) / 2), mottle=0.6, grain=14)
    # An outline runs anticlockwise, so from its right end it goes over the top.
    outline = np.roll(outline, -outline[:, 0].argmax(), 0)
    crest = outline[: outline[:, 0].argmin() + 1][::-1]
    if len(crest) > 1:
        count = int(lengths_along(crest)[-1] / 45) + 1
        line = resampled(crest, count * (_BREATH - 2) + 2)
        paths = line[np.arange(count)[:, None] * (_BREATH - 2) + np.arange(_BREATH)]
        tones = 0.75 - 0.5 * ((paths[..., 1] - top) / max(foot - top, 1)) ** 2
        sketch.strokes(paths, 2 + (foot - top) / 250, tones, dry=0.25, smooth=1)


def _foliage(
    sketch: Sketch, outlines: list[np.ndarray], box: Bounds, mask: np.ndarray, label: int, pigments: Pigments
) -> None:
    color = pigments.warm if label == Label.WARM else pigments.cool if label == Label.COOL else pigments.neutral
    for outline in outlines:
        sketch.wash(outline, 0.24, color, soft=3, mottle=1, grain=10)
    # Leaves are tied to places on the paper, so that they stay put as the stroke grows.
    step = 4 * int((np.count_nonzero(mask) / _MOST_LEAVES) ** 0.5 / 4 + 1)
    rows, columns = np.nonzero(mask[-box.top % step :: step, -box.left % step :: step])
    places = step * np.column_stack([columns, rows]) + (box.left + -box.left % step, box.top + -box.top % step)
    across, down, load = (Noise(0).at(name, places) for name in ("across", "down", "load"))
    centers, size = places + 0.9 * step * np.column_stack([across, down]), step**0.5 * (1 + 0.3 * load)
    sketch.dots(centers, 2 * size, size, 0.5 + 0.35 * load, angle=0.8 * across, color=0.55 * np.array(color))
