"""The mountain tool: from a ridge line to the rock that stands beneath it."""

from collections.abc import Sequence

import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.drawing.curves import lengths_along, ramp, resampled
from core_models.landscape.drawing.outlines import mask_of
from core_models.landscape.scene import Point


def mountain_mask(ridge: Sequence[Point], canvas: Bounds) -> tuple[Bounds, np.ndarray]:
    """Return a box within the canvas, and the mountain's rock in it as bool (H, W).

    Any line will do: a click gives a knoll, an upright stroke a spire, and a scribble the mountain under its top.
    A nearly level stroke gives a sandbar.
    """
    from scipy.ndimage import gaussian_filter1d, grey_erosion, maximum_filter1d  # SciPy is slow to import.

    line = np.array(ridge, float).reshape(-1, 2)
    line = resampled(line, int(lengths_along(line)[-1] * 2) + 2)
    (left, top), (right, lowest) = line.min(0), line.max(0)
    rise, span = lowest - top, right - left
    # A low ridge needs a body under it. A tall one has its own.
    skirt = max(
        0.22 * rise, min(0.2 * span, 0.08 * canvas.height + 0.15 * lowest) - 0.35 * rise, 0.13 * canvas.height - rise, 8
    )
    # The more level the stroke, the less of one it gets.
    level = float((1 - ramp(rise / (span + 1), 0.08, 0.16)) * (1 - ramp(rise, 20, 45)) * ramp(span, 15, 35))
    skirt += level * (min(0.045 * span + 3, 16) - skirt)
    if lowest + skirt > (0.93 + 0.05 * level) * canvas.height:
        skirt = max(skirt, 1.3 * (canvas.height - lowest))  # A sliver of water under it would look like a slip.
    foot, height = lowest + skirt, rise + skirt
    xs = np.arange(int(left - 4.6 * height), int(right + 4.6 * height) + 1)
    crest = np.full(len(xs), np.inf)
    np.minimum.at(crest, line[:, 0].astype(int) - xs[0], line[:, 1])
    first, last = np.flatnonzero(np.isfinite(crest))[[0, -1]]
    for end, beyond in ((first, slice(0, first)), (last, slice(last + 1, None))):
        drop = foot - crest[end]
        # A flank is steep under a high end, and flares as it nears the ground.
        reach = drop * np.interp(drop / (span + 1), (0.1, 0.5, 3), (1.5, 0.9, 0.5)) * (1 + level)
        out = np.abs(xs[beyond] - xs[end]) / reach
        crest[beyond] = crest[end] + drop * np.interp(out, (0, 0.12, 0.3, 0.6, 1, 1.5), (0, 0.07, 0.3, 0.52, 0.7, 1))
    # A needle gets shoulders.
    aside = np.abs(np.arange(-int(0.2 * height), int(0.2 * height) + 1))
    crest = gaussian_filter1d(
        grey_erosion(crest, structure=-(aside**1.6) * 11 / height**0.6, mode="nearest"), 1.5 + 0.016 * height
    )
    # The foot comes forward under the high parts.
    bulk = gaussian_filter1d(maximum_filter1d((foot - crest).clip(0), int(0.2 * height) + 1), 0.15 * height)
    base = foot - 0.6 * skirt * (1 - ramp(bulk, 0, 1.1 * height))
    if foot >= canvas.height:
        base[:] = foot  # Cut off by the paper's edge, it shows no foot at its ends either.
    stands = crest < base
    outline = np.vstack([np.column_stack([xs, crest])[stands], np.column_stack([xs, base])[stands][::-1]]).round()
    box = Bounds(int(xs[stands][0]), int(top) - 1, int(xs[stands][-1]) + 1, int(foot) + 2).clipped(canvas)
    return box, np.zeros((box.height, box.width), bool) if box.is_empty else mask_of(outline, box).view(bool)
