"""Taking paint away: down to the bare paper, or to whatever stood behind it. Images are float32 RGB in 0-1."""

from dataclasses import replace

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import wide_blur
from core_models.imaging.picture import as_float
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.editing.edits import Patch
from core_models.landscape.editing.shapes import closed, depth_in, grown, is_protected, lengthened, mottling, soft
from core_models.landscape.editing.study import Study
from core_models.landscape.reading import Part
from core_models.patches import Search, Source, synthesize
from core_models.progress import Progress, no_progress
from core_models.repair.fill import smooth_fill

# Sizes are in the painting's units: see `unit_of`.
_SAMPLE = 320
"""The side of the piece of bare paper whose grain is copied."""
_GRAIN = 24
"""The blur that tells the paper's grain from its tone."""
_MIST = 7
"""Paint fades out over this width where an erasure cuts through it."""
_REACH = 220
"""What stood behind a tree is copied from within this distance."""
_STRAY = 25
"""How far a twig may stick out of its tree's mass."""
_TRUNK = 15
"""How far a trunk may reach below it."""
_BOUGH = 6
"""Half the width of the broadest stroke that is told from a wash by its shape."""
_DARKEST_WASH, _OFF_TONE = 0.66, 0.06
"""A wash is no darker than the first share of the paper's tone, and differs from it by at least the second."""
_PLAIN = 0.07, 0.12
"""Surroundings are a plain wash if less than the first share of them is strokes, and worked rock above the second."""
_CRAGGY = 0.38
"""Above this share, they are boulders and not slopes of wash."""
_EVEN = 30
"""The hue of what surrounds a removed tree is averaged over this width."""
_PATCH = 11
_WEIGHTS = 0.035, 0.1, 0.003, 0.6, 0.6, 0.6, 4
"""Of the guides: rock, trees, height in the picture, red, green and blue, and busyness. Chosen by eye."""
_UNCOVERING = Search(_PATCH, 0, _WEIGHTS, [weight / 5 for weight in _WEIGHTS], reuse=0.6, boldness=0.3, coherence=1.5)
_MOST_MISFIT = 0.04
"""A larger difference at the hole's edge is a stroke that ends there. Spread inwards, it would glow."""


def bare_paper(study: Study, now: Patch, hole: np.ndarray, seed: int, progress: Progress) -> np.ndarray:
    """Return the area of `now` as bare paper, with the painting's grain in and near the hole."""
    image, tone = as_float(now.pixels), study.paper(now.area)
    seen = _is_bare(image, tone, now.parts, study.unit) & ~hole
    if seen.any():
        # Far from any paper that shows, the painting's overall tone is the better guess.
        trust = 1 - ramp(depth_in(~seen), 10 * study.unit, 60 * study.unit)
        tone = tone * (1 + trust[..., None] * (_carried_on(image / tone, seen, 2 * study.unit) - 1))
    sample = study.original.within(_barest(study, now.area))
    pixels = as_float(sample.pixels)
    clean = _is_bare(pixels, study.paper(sample.area), sample.parts, study.unit)
    grain = pixels / _carried_on(pixels, clean, _GRAIN * study.unit).clip(0.02)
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
    return image + share * (bare_paper(study, now, hole, seed, progress) - image)


def removed(
    study: Study, now: Patch, mass: np.ndarray, seed: int, progress: Progress
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the area of `now` without a tree or a hut, its parts, and where craggy rock had to be invented.

    What shows between the strokes stays.
    """
    image, unit, mass = as_float(now.pixels), study.unit, with_strays(study, now, mass)
    paint = wide_blur(image / study.paper(now.area), 0.7 * unit)
    tone = paint.mean(2)
    strokes, lines = ((tone < share * _wash(tone, unit)) | (tone < _DARKEST_WASH) for share in (0.88, 0.94))
    lined = _carried_on(lines[..., None] * np.float32(1), ~mass & (now.parts <= Part.ROCK), 10 * unit)
    busy = ramp(lined, *_PLAIN)
    # The wash round a thick crown is the tree's own.
    crowns = grown(soft(strokes & mass, 16 * unit) > 0.55, 2 * _STRAY * unit)
    gaps = mass & (busy[..., 0] < 1) & ~crowns & ~closed(grown(strokes, 2.5 * unit), 4 * unit)
    gaps &= ~grown((now.pixels != study.original.within(now.area).pixels).any(2), unit)  # Colour that it was given.
    gaps &= strokes[mass].mean() > 0.6 * (lines[mass].mean() + 0.05)  # Or it is a far tree, itself as pale as a wash.
    shown = np.where(np.abs(wide_blur(paint, unit) - 1).max(2) > _OFF_TONE, Part.ROCK, Part.PAPER)
    now, hole = replace(now, parts=np.where(gaps, shown, now.parts).astype(np.uint8)), mass & ~gaps
    if not hole.any():
        return image, now.parts, hole
    parts, behind = now.parts.copy(), _behind(study, now, hole)
    parts[hole] = behind[hole]
    # Where it touched another tree, that one's strokes fade, and do not end in steps.
    share = np.maximum(
        ramp(depth_in(~hole), 2 * unit, 0), ramp(soft(hole, 2.5 * unit), 0.1, 0.55) * (now.parts == Part.TREES)
    )
    # Patch search would bring strokes to where there is only a wash. There the wash is stretched, and given grain.
    made = np.zeros_like(image)
    hole = grown(hole, 2 * unit) & ~is_protected(now.parts)
    if busy[share > 0].min() < 1:
        paper, bare = study.paper(now.area), bare_paper(study, now, hole, seed, no_progress)
        wash = paper * _carried_on(image / paper, ~hole & ~grown(strokes, unit), 1.5 * unit)
        made += (1 - busy) * wash * bare / _carried_on(bare, hole, 8 * unit).clip(0.02)
    if busy[share > 0].max() > 0:
        made += busy * _uncovered(study, now, hole, behind, seed, progress)
    return (
        image + share[..., None] * (made - image),
        parts,
        hole & (parts == Part.ROCK) & (np.median(lined[mass]) > _CRAGGY),
    )


def _wash(tone: np.ndarray, unit: float) -> np.ndarray:
    """Return the tone without its strokes. The edge of a wash stays sharp."""
    side = 2 * round(_BOUGH * unit) + 1
    return cv2.morphologyEx(tone, cv2.MORPH_CLOSE, np.ones((side, side), np.uint8)).clip(max=1)


def _behind(study: Study, now: Patch, hole: np.ndarray) -> np.ndarray:
    """Return the parts with the hole given to rock or paper, whichever surrounds it there."""
    # The reading's edges are coarse: the paper that shows beside a tree and between its boughs tells more.
    off_tone = np.abs(wide_blur(as_float(now.pixels) / study.paper(now.area), study.unit) - 1).max(2) > _OFF_TONE
    shows = grown(~grown(off_tone, 3 * study.unit), 4 * study.unit) & grown(hole, 8 * study.unit)
    pieces = cv2.connectedComponents(shows.view(np.uint8))[1]
    shows &= np.isin(pieces, pieces[now.parts == Part.PAPER])  # Rock, too, may be left the colour of the paper.
    parts = np.where(shows & ~is_protected(now.parts), Part.PAPER, now.parts)
    unknown = (parts > Part.ROCK) | hole & (parts == Part.ROCK)
    rock = smooth_fill((parts == Part.ROCK).astype(np.float32)[..., None], unknown)[..., 0]
    is_rock = wide_blur(rock, 5 * study.unit) > 0.55
    return np.where(hole, np.where(is_rock, Part.ROCK, Part.PAPER), parts).astype(np.uint8)


def _uncovered(
    study: Study, now: Patch, hole: np.ndarray, parts: np.ndarray, seed: int, progress: Progress
) -> np.ndarray:
    """Return the area of `now` with the rock and paper around the hole carried on through it, as `parts` says."""
    unit = study.unit
    near = study.original.within(now.area.grown(round(_REACH * unit)).clipped(study.original.area))
    here, near = now.area.inside(near.area).slices, replace(near, parts=near.parts.copy())
    # What shows between the boughs is the best source of all.
    np.copyto(near.parts[here], now.parts, where=(near.pixels[here] == now.pixels).all(2))
    allowed = ~is_protected(near.parts) & (near.parts != Part.THINGS)
    allowed[here] &= ~hole & ~is_protected(now.parts)
    # Under rock the paper's tone is a guess, and its local changes would tint what is moved.
    tone = wide_blur(study.paper(near.area), _REACH * unit / 3)
    paint = as_float(near.pixels) / tone
    # Twigs and ripples are avoided as trees are. To forbid them would leave no whole patch of paper at a coarse level.
    source_parts = np.where(_strays(paint, near.parts, unit), Part.TREES, near.parts)
    paper, image = tone[here], as_float(now.pixels)
    source = Source(paint, _guides(near, source_parts, paint, np.ones_like(allowed), unit), allowed)
    if not source.has_patches(_PATCH):
        return erased(study, now, hole, seed, progress)
    cleared = smooth_fill(image / paper, hole)  # Or the tree's own strokes would make its surroundings seem busy.
    guides = _guides(now, parts, cleared, ~hole & ~grown(now.parts > Part.ROCK, 2 * unit), unit)
    # With coarser levels, a whole rock nearby would be copied.
    halvings = int(np.log2(np.clip(depth_in(hole).max() / 4, 1, 3 * unit)))
    search = replace(_UNCOVERING, halvings=halvings, unsearched=_unsearched(study), seed=seed)
    made = paper * synthesize(source, image / paper, grown(hole, 2), guides, search, progress)
    # Pieces from here and there differ in hue, and would show as blocks. They go halfway to that around the hole.
    hue = made / made.mean(2, keepdims=True).clip(0.02)
    theirs = _carried_on(image, ~hole & (now.parts <= Part.ROCK), _EVEN * unit)
    theirs /= theirs.mean(2, keepdims=True).clip(0.02)
    made *= 1 + 0.5 * soft(hole, unit)[..., None] * (theirs / wide_blur(hue, 3 * unit).clip(0.02) - 1)
    return made + smooth_fill((image - made).clip(-_MOST_MISFIT, _MOST_MISFIT), hole)


def with_strays(study: Study, now: Patch, hole: np.ndarray) -> np.ndarray:
    """Return the hole with the twigs and leaves that stick out of it onto the paper, and the feet of its trunks."""
    unit = study.unit
    hole = hole | lengthened(hole & (now.parts == Part.TREES), round(_TRUNK * unit)) & (now.parts <= Part.ROCK)
    strays = _strays(as_float(now.pixels) / study.paper(now.area), now.parts, unit) & ~hole
    pieces = cv2.connectedComponents(grown(strays, unit).view(np.uint8))[1]
    touching, going_on = np.unique(pieces[hole]), np.unique(pieces[~grown(hole, _STRAY * unit)])
    return hole | np.isin(pieces, np.setdiff1d(touching, [0, *going_on])) & (now.parts == Part.PAPER)


def other_trees(now: Patch, mask: np.ndarray, unit: float) -> np.ndarray:
    """Return the trees that were not chosen, as against the last leaves of those that were."""
    pieces = cv2.connectedComponents((rest := (now.parts == Part.TREES) & ~mask).view(np.uint8))[1]
    return np.isin(pieces, pieces[rest & ~grown(mask, _STRAY * unit)]) & ~grown(~rest & ~mask, 3 * unit)


def _strays(paint: np.ndarray, parts: np.ndarray, unit: float) -> np.ndarray:
    """Strokes on what was read as paper."""
    tone = wide_blur(paint.mean(2), 0.7 * unit)
    return grown((_wash(tone, unit) - tone > 0.06) & (parts == Part.PAPER), 2 * unit)


def _guides(place: Patch, parts: np.ndarray, paint: np.ndarray, known: np.ndarray, unit: float) -> np.ndarray:
    """In the order of `_WEIGHTS`. Rock and paper each take their tone and busyness from their own known pixels."""
    grey, is_rock = paint.mean(2), parts == Part.ROCK
    looks = np.dstack([paint, np.abs(wide_blur(grey, 0.7 * unit) - wide_blur(grey, 3 * unit))])
    rock = soft(is_rock, 2 * unit)[..., None]
    on_rock, on_paper = (_carried_on(looks, known & side, 8 * unit) for side in (is_rock, ~is_rock))
    rows = (np.indices(parts.shape, np.float32)[0] + place.area.top) / (_REACH * unit)
    return np.dstack([rock, soft(parts == Part.TREES, 2 * unit), rows, on_paper + rock * (on_rock - on_paper)])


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


def _carried_on(image: np.ndarray, known: np.ndarray, sigma: float) -> np.ndarray:
    """Return a blur of the known pixels alone, stretched over the rest."""
    weight = soft(known, sigma)
    return smooth_fill(wide_blur(image * known[..., None], sigma) / weight[..., None].clip(1e-3), weight < 0.2)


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
