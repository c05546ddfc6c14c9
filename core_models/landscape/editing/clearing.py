"""Taking paint away, down to the bare paper. Images are float32 RGB in 0-1."""

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import disc, wide_blur
from core_models.imaging.picture import as_float
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.editing.edits import Patch
from core_models.landscape.editing.shapes import (
    carried_on,
    depth_in,
    grown,
    mottling,
    touches_of,
    wash_of,
)
from core_models.landscape.editing.singular import singular_marks
from core_models.landscape.editing.strays import mostly_within
from core_models.landscape.editing.study import Study
from core_models.landscape.reading import Part
from core_models.landscape.reading.parts import resized
from core_models.patches import Search, Source, synthesize
from core_models.progress import Progress

# Sizes are in the painting's units: see `unit_of`.
_SAMPLE = 320
"""The side of the piece of bare paper whose grain is copied."""
_GRAIN = 24
"""The blur that tells the paper's grain from its tone."""
_RAGGED, _MIST = 9, 15
"""About how far into an erasure whole dabs reach, and a wash."""
_NARROW = 5, 12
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
    paper, zoom = study.paper(sample.area), round(study.unit)
    parts = sample.parts[::zoom, ::zoom]
    stains = singular_marks(resized(pixels / paper, parts.shape[::-1]), parts)
    clean = _is_bare(pixels, paper, sample.parts, study.unit)
    clean &= resized(stains * np.uint8(255), clean.shape[::-1]) == 0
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
    """Return the area of `now` with the hole turned to paper. At its edge a wash runs dry, and dabs stay whole."""
    unit, depth, image = study.unit, depth_in(hole), as_float(now.pixels)
    bare = bare_paper(study, now, hole, seed, progress)
    width, tone = min(_RAGGED * unit, 0.4 * float(depth.max())), wide_blur((image / bare).mean(2), 0.7 * unit)
    wash = wash_of(tone, unit)
    strokes = (tone < 0.85 * wash) | (tone < 0.6) & (now.parts == Part.TREES)
    reach = (1 + 0.35 * raggedness(bare, unit, seed)).clip(0.3, 1.6)
    dabs = mostly_within(touches_of(-tone, 0.7 * unit) * strokes, depth < 0.5 * width * reach, 0.3) & (
        depth < 1.5 * width
    )
    if (rim := grown(hole, 8 * unit) & ~hole & ~grown(strokes, 2 * unit)).any():
        # In a wash, a streak of bare paper would glow.
        left = float(np.interp(depth.max() / unit, _NARROW, (0.75, 0)))
        bare = bare * carried_on((image / bare).clip(0.7, 1.1), rim, 5 * unit) ** left
    # Ink that is half gone is a smudge, so only a pale wash thins out slowly.
    is_pale = ramp(wide_blur(cv2.erode(tone, disc(round(3 * unit))), 2 * unit), 0.6, 0.8)
    reach *= is_pale * min(_MIST * unit, 0.6 * float(depth.max()))
    share = ramp(depth / (reach + unit), 0, 1)[..., None]
    return with_dabs(image + share * (bare - image), image, dabs, unit)


def with_dabs(made: np.ndarray, image: np.ndarray, dabs: np.ndarray, unit: float) -> np.ndarray:
    """Return `made` with these dabs of the image on it, and none of the wash round them."""
    return made + ramp(depth_in(~dabs), 1.3 * unit, 0.2 * unit)[..., None] * (np.minimum(image, made) - made)


def tooth_of(bare: np.ndarray, unit: float) -> np.ndarray:
    """Return the grain of bare paper at about unit spread. It is positive in the hollows, where a wash settles."""
    grey = bare.mean(2)
    tooth = wide_blur(grey, 1.5 * unit) - wide_blur(grey, 0.3 * unit)
    return (tooth / np.sqrt(wide_blur(tooth**2, 6 * unit) + 1e-6)).clip(-2.5, 2.5)


def raggedness(bare: np.ndarray, unit: float, seed: int) -> np.ndarray:
    """Return noise of about unit spread that makes an outline the edge of a dry brush on this paper."""
    rng = np.random.default_rng(seed)
    lobes, notches = (mottling(bare.shape, size * unit, rng) for size in (14, 4))
    return 0.8 * lobes + 0.4 * notches + 0.45 * tooth_of(bare, unit)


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
