"""Taking paint away, down to the bare paper. Images are float32 RGB in 0-1."""

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import wide_blur
from core_models.imaging.picture import as_float
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.editing.edits import Patch
from core_models.landscape.editing.shapes import (
    carried_on,
    depth_in,
    grown,
    mottling,
    wash_of,
)
from core_models.landscape.editing.study import Study
from core_models.landscape.reading import Part
from core_models.patches import Search, Source, synthesize
from core_models.progress import Progress

# Sizes are in the painting's units: see `unit_of`.
_SAMPLE = 320
"""The side of the piece of bare paper whose grain is copied."""
_GRAIN = 24
"""The blur that tells the paper's grain from its tone."""
_MIST = 7
"""Paint fades out over this width where an erasure cuts through it."""
_NARROW = 14, 32
"""An erasure that is less deep than the first keeps most of the wash round it, and one past the second none."""
_PATCH = 11


def bare_paper(study: Study, now: Patch, hole: np.ndarray, seed: int, progress: Progress) -> np.ndarray:
    """Return the area of `now` as bare paper, with the painting's grain in and near the hole."""
    image, tone = as_float(now.pixels), study.paper(now.area)
    seen = _is_bare(image, tone, now.parts, study.unit) & ~hole
    if seen.any():
        # Far from any paper that shows, the painting's overall tone is the better guess.
        trust = 1 - ramp(depth_in(~seen), 10 * study.unit, 60 * study.unit)
        tone = tone * (1 + trust[..., None] * (carried_on(image / tone, seen, 2 * study.unit) - 1))
    sample = study.original.within(_barest(study, now.area))
    pixels = as_float(sample.pixels)
    clean = _is_bare(pixels, study.paper(sample.area), sample.parts, study.unit)
    grain = pixels / carried_on(pixels, clean, _GRAIN * study.unit).clip(0.02)
    if not (source := Source(grain, allowed=clean)).has_patches(_PATCH):
        return tone
    search = Search(_PATCH, 4, reuse=1, boldness=0.35, coherence=1, unsearched=_unsearched(study), seed=seed)
    return tone * synthesize(
        source,
        np.where(seen[..., None], image / tone, 1),
        hole | ~seen & grown(hole, 2 * _PATCH),
        None,
        search,
        progress,
    )


def erased(study: Study, now: Patch, hole: np.ndarray, seed: int, progress: Progress) -> np.ndarray:
    """Return the area of `now` with the hole turned to paper. Paint at its edge fades as into mist."""
    depth, image = depth_in(hole), as_float(now.pixels)
    width = min(_MIST * study.unit, 0.4 * float(depth.max()))
    wavering = 1 + 0.3 * mottling(hole.shape, 9 * study.unit, np.random.default_rng(seed)).clip(-2, 2)
    share = ramp(depth * wavering, 0, width)[..., None]
    bare = bare_paper(study, now, hole, seed, progress)
    if (rim := grown(hole, 8 * study.unit) & ~hole).any():  # In a wash, a streak of bare paper would glow.
        wash = wash_of(wide_blur(image, study.unit), study.unit) / wide_blur(bare, 4 * study.unit).clip(0.02)
        thinning = float(np.interp(depth.max() / study.unit, _NARROW, (0.25, 1)))
        bare = bare * carried_on(wash.clip(0.7, 1), rim, 5 * study.unit) ** (1 - thinning)
    return image + share * (bare - image)


def _unsearched(study: Study) -> int:
    """At about a pixel to the unit, a patch holds a whole stroke."""
    return int(np.log2(study.unit))


def _is_bare(image: np.ndarray, paper: np.ndarray, parts: np.ndarray, unit: float) -> np.ndarray:
    """Paper as it was read, less the birds, ripples and specks on it."""
    tone, is_paper = wide_blur((image / paper).mean(2), 0.7 * unit), parts == Part.PAPER
    if not is_paper.any():
        is_paper = tone > np.quantile(tone, 0.7)
    marks = tone - wide_blur(tone, 5 * unit)
    limit = max(6 * float(np.median(np.abs(marks[is_paper]))), 0.03)
    return ~grown(~is_paper | (np.abs(marks) > limit) | (np.abs(tone - 1) > 0.12), 1.5 * unit)


def _barest(study: Study, near: Bounds) -> Bounds:
    """Return a square of the painting that is mostly paper, and of those one that is close by."""
    whole, side = study.original.area, round(_SAMPLE * study.unit)
    step = max(side // 12, 1)
    share = cv2.blur((study.original.parts[::step, ::step] == Part.PAPER).astype(np.float32), (12, 12))
    rows, columns = np.indices(share.shape) * step
    distance = np.hypot(rows - (near.top + near.bottom) / 2, columns - (near.left + near.right) / 2)
    best = (share / (1 + 0.15 * distance / side)).argmax()
    x, y = int(columns.flat[best]), int(rows.flat[best])
    return Bounds(x, y, x + 1, y + 1).grown(side // 2).clipped(whole)
