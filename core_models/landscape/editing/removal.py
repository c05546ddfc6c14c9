"""Taking a tree or a hut away, and making up what stood behind it. Images are float32 RGB in 0-1."""

from dataclasses import replace

import cv2
import numpy as np

from core_models.imaging.filters import wide_blur
from core_models.imaging.picture import as_float
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.editing.clearing import bare_paper
from core_models.landscape.editing.edits import Patch
from core_models.landscape.editing.shapes import (
    carried_on,
    closed,
    depth_in,
    grown,
    is_protected,
    soft,
    wash_of,
)
from core_models.landscape.editing.study import Study
from core_models.landscape.reading import Part
from core_models.patches import Search, Source, synthesize
from core_models.patches.quilting import Cloth, hatching_of, quilt
from core_models.progress import Progress, no_progress
from core_models.repair.fill import smooth_fill

# Sizes are in the painting's units: see `unit_of`.
_REACH = 420
"""What stood behind a tree is made of pieces from within this distance."""
_DARKEST_WASH, _OFF_TONE = 0.66, 0.06
"""A wash is no darker than the first share of the paper's tone, and differs from it by at least the second."""
_ECHO = 110
"""Within this distance, one glance takes in both a bold stroke and its copy."""
_MARKED = 0.026, 0.018
"""Paper is bare if its tone varies by less than the second share, and has mist or ripples above the first."""
_PATCH = 11
_SLOT = 10
"""Half the width of a gap that the trees on either side close."""
_ROCKY = 0.1
"""The weight of the guide that tells rock from paper."""
_MOST_STEPS = 300
"""Across a vast clearing, which bounds the time."""
_STEPS = 1.6, 3
"""The search for pieces sees one pixel for this many units, in a narrow clearing and in a wide one."""


def removed(study: Study, now: Patch, mass: np.ndarray, seed: int, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
    """Return the area of `now` without a tree or a hut, and its parts. What shows between the strokes stays."""
    image, unit, paper = as_float(now.pixels), study.unit, study.paper(now.area)
    paint = wide_blur(image / paper, 0.7 * unit)
    tone = paint.mean(2)
    wash = wash_of(tone, unit).clip(max=1)
    strokes, lines = (
        (tone < share * wash) | (tone < _DARKEST_WASH) & (now.parts == Part.TREES) for share in (0.88, 0.94)
    )
    # The wash round a thick crown is the tree's own.
    crowns = grown(soft(strokes & mass, 16 * unit) > 0.55, 30 * unit)
    gaps = mass & ~crowns & ~closed(grown(strokes & mass, 3.5 * unit), 6 * unit)
    gaps &= ~grown((now.pixels != study.original.within(now.area).pixels).any(2), unit)  # Colour that it was given.
    gaps &= strokes[mass].mean() > 0.6 * (lines[mass].mean() + 0.05)  # Or it is a far tree, itself as pale as a wash.
    gaps &= grown(depth_in(gaps | ~mass & ~strokes) > 5 * unit, 5 * unit)  # A narrow one is a pale trunk, or its wash.
    hole = mass & ~gaps
    if not hole.any():
        return image, now.parts
    behind = _behind(study, now, mass, hole)
    parts = np.where(mass, behind, now.parts)
    now = replace(now, parts=np.where(gaps, parts, now.parts))
    made = _uncovered(study, now, hole, behind == Part.ROCK, seed, progress)
    made = _cleaned(study, now, made, hole, behind == Part.ROCK, seed)
    made = _closed_over(study, now, made, hole, seed)
    return image + ramp(depth_in(hole), 0, 2 * unit)[..., None] * (made - image), parts


def _behind(study: Study, now: Patch, mass: np.ndarray, hole: np.ndarray) -> np.ndarray:
    """Return rock or paper for each pixel, whichever surrounds it once the mass is gone."""
    # The reading's edges are coarse: the paper that shows beside a tree and between its boughs tells more.
    off_tone = np.abs(wide_blur(as_float(now.pixels) / study.paper(now.area), study.unit) - 1).max(2) > _OFF_TONE
    shows = grown(~grown(off_tone, 4 * study.unit), 5 * study.unit) & grown(mass, 30 * study.unit)
    pieces = cv2.connectedComponents(shows.view(np.uint8))[1]
    shows &= np.isin(pieces, pieces[now.parts == Part.PAPER])  # Rock, too, may be left the colour of the paper.
    parts = np.where(shows & ~is_protected(now.parts), Part.PAPER, now.parts)
    unknown = (parts > Part.ROCK) | hole & (parts == Part.ROCK)
    rock = smooth_fill((parts == Part.ROCK).astype(np.float32)[..., None], unknown)[..., 0]
    is_rock = wide_blur(rock, 5 * study.unit) > 0.6
    return np.where(is_rock, Part.ROCK, Part.PAPER).astype(np.uint8)


def _uncovered(
    study: Study, now: Patch, hole: np.ndarray, is_rock: np.ndarray, seed: int, progress: Progress
) -> np.ndarray:
    """Return the area of `now` with the rock and paper around the hole carried on through it, as `is_rock` says."""
    unit, image = study.unit, as_float(now.pixels)
    near = study.original.within(now.area.grown(round(_REACH * unit)).clipped(study.original.area))
    # Under rock the paper's tone is a guess, and its local changes would tint what is moved.
    paper, here = wide_blur(study.paper(near.area), 70 * unit), now.area.inside(near.area).slices
    theirs, ours = as_float(near.pixels) / paper, image / paper[here]
    cleared = np.zeros(near.parts.shape, bool)
    cleared[here] = hole
    echo = _accents(theirs, near.parts, unit) * (1 - 0.65 * ramp(depth_in(~cleared), _ECHO * unit, 2 * _ECHO * unit))
    usable = 1 - np.maximum(_standing(theirs, near.parts, unit), echo, dtype=np.float32)
    usable[here][grown(hole, 10 * unit)] = 0
    usable[is_protected(near.parts) | grown(near.parts == Part.THINGS, 8 * unit)] = -1
    usable[here][is_protected(now.parts)] = -1
    known = ~hole & ~is_protected(now.parts) & (now.parts != Part.THINGS)
    ground, open_ground = known & ~_strokes(ours, now.parts, unit), known & ~_standing(ours, now.parts, unit)
    if not open_ground.any():
        return bare_paper(study, now, hole, seed, progress)
    source = Cloth(
        theirs, np.dstack([_wash_color(theirs, unit), _ROCKY * soft(near.parts == Part.ROCK, 4 * unit)]), usable
    )
    rock = soft(is_rock, 2 * unit)[..., None]

    def each_side(values: np.ndarray, ground: np.ndarray, sigma: float) -> np.ndarray:
        """Rock and paper each go on from their own known pixels, so the ridge between them stays."""
        sides = (ground & side if (ground & side).any() else ground for side in (is_rock, ~is_rock))
        on_rock, on_paper = (carried_on(values, side, sigma * unit) for side in sides)
        return on_paper + rock * (on_rock - on_paper)

    target = Cloth(ours, np.dstack([each_side(ours, ground, 2), _ROCKY * rock]), ground)
    depth = depth_in(hole) / unit
    step = unit * float(np.interp(depth.max(), (25, 80), _STEPS))  # A wide clearing needs whole boulders.
    step = max(step, hole.size**0.5 / _MOST_STEPS)
    hatching = hatching_of(ours, step)
    wanted = each_side(hatching, open_ground, 12)
    if (worked := known & (now.parts == Part.ROCK)).any():  # Painters leave the rock plain beside a tree.
        usual = np.minimum(1.15 * carried_on(hatching, worked, 40 * unit), 1.7 * wanted)
        wanted += ramp(depth, 5, 30)[..., None] * rock * (usual - wanted).clip(0)
    made = quilt(source, target, wanted, hole, step, seed, progress)
    return bare_paper(study, now, hole, seed, progress) if made is None else made * paper[here]


def _cleaned(
    study: Study, now: Patch, made: np.ndarray, hole: np.ndarray, is_rock: np.ndarray, seed: int
) -> np.ndarray:
    """Where the paper round about is bare, it goes on so. Pieces that large of clean paper are scarce."""
    image, unit, paper = as_float(now.pixels), study.unit, study.paper(now.area)
    sky = ~hole & ~is_rock & ~is_protected(now.parts) & ~_standing(image / paper, now.parts, unit)
    if not sky.any():
        return made
    tone = wide_blur((image / paper).mean(2), unit)
    marked = carried_on(np.abs(tone - wide_blur(tone, 8 * unit)).clip(max=0.04)[..., None], sky, 20 * unit)[..., 0]
    share = ramp(marked, *_MARKED) * ramp(depth_in(~is_rock), unit, 8 * unit) * hole
    if not share.any():
        return made
    bare = bare_paper(study, now, hole, seed, no_progress)
    wash = paper * carried_on(image / paper, sky, 2 * unit)
    return made + share[..., None] * (wash * bare / carried_on(bare, hole, 8 * unit).clip(0.02) - made)


def _closed_over(study: Study, now: Patch, made: np.ndarray, hole: np.ndarray, seed: int) -> np.ndarray:
    """Where a trunk stood before other trees, their leaves go on. Bare ground there would be its ghost."""
    image, unit = as_float(now.pixels), study.unit
    leaves = _standing(image / study.paper(now.area), now.parts, unit) & (now.parts == Part.TREES) & ~hole
    slot = hole & closed(leaves, _SLOT * unit) & ~grown(depth_in(hole) > _SLOT * unit, _SLOT * unit)
    if not slot.any() or not (source := Source(image, allowed=leaves)).has_patches(_PATCH):
        return made
    search = Search(_PATCH, 1, boldness=0.3, coherence=1, seed=seed)
    return synthesize(source, made.astype(np.float32), slot, None, search)


def _wash_color(paint: np.ndarray, unit: float) -> np.ndarray:
    """The hue is kept sharper than the tone, in which strokes would count as a misfit."""
    hue = wide_blur(paint, 2 * unit)
    return hue + (wide_blur(paint.mean(2), 6 * unit) - hue.mean(2))[..., None]


def _strokes(paint: np.ndarray, parts: np.ndarray, unit: float) -> np.ndarray:
    """Return the strokes that are not the rock's."""
    tone = wide_blur(paint.mean(2), 0.7 * unit)
    return ((tone < 0.85 * wash_of(tone, unit)) | (tone < _DARKEST_WASH) & (parts == Part.TREES)) & (parts != Part.ROCK)


def _standing(paint: np.ndarray, parts: np.ndarray, unit: float) -> np.ndarray:
    """Return the huts, birds and trees, without the open ground between them."""
    return closed(grown(_strokes(paint, parts, unit), 2 * unit), 4.5 * unit) | (parts == Part.THINGS)


def _accents(paint: np.ndarray, parts: np.ndarray, unit: float) -> np.ndarray:
    """Return, from 0 to 1, how far strokes stand out from those around, and so would be known if seen twice."""
    tone, is_rock = wide_blur(paint.mean(2), unit), parts == Part.ROCK
    ink = (1 - tone / wash_of(tone, unit).clip(0.02)) ** 2
    bold = wide_blur(ink, 3 * unit) / np.sqrt(wide_blur(ink, 25 * unit) + 1e-3)
    usual, rare = np.quantile(bold[is_rock] if is_rock.any() else bold, (0.8, 0.985))
    return ramp(cv2.dilate(bold, np.ones((round(8 * unit),) * 2)), usual, rare + 1e-4)
