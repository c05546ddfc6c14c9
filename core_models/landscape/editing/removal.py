"""Taking a tree or a hut away, and making up what stood behind it. Images are float32 RGB in 0-1."""

from dataclasses import replace

import cv2
import numpy as np

from core_models.imaging.filters import wide_blur
from core_models.imaging.picture import as_float
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.editing.clearing import bare_paper, raggedness, tooth_of, with_dabs
from core_models.landscape.editing.edits import Patch
from core_models.landscape.editing.rock import Rock
from core_models.landscape.editing.shapes import (
    carried_on,
    closed,
    depth_in,
    grown,
    is_protected,
    lengthened,
    mottling,
    soft,
    touches_of,
    wash_of,
)
from core_models.landscape.editing.strays import mostly_within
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
_MARKED = 0.022, 0.016
"""Paper is plain if its tone varies by less than the second share, and has lines or mist above the first."""
_PATCH = 11
_SLOT = 13
"""Half the width of a gap that the trees on either side close."""
_FRINGE = 10
"""About how far the crown of a neighbour reaches into the outline of a tree."""
_HALO = 12
"""How far the wash of a crown spreads past its leaves."""
_DRY = 70
"""A wash that changes much over this distance is a gradient, which no brush made."""
_BEND = 5
"""About how far the rock that is copied is pushed out of shape."""
_WIDE = 75
"""New rock gets moss dots if it has the area of a square of this side."""
_ROCKY = 0.1
"""The weight of the guide that tells rock from paper."""
_MOST_STEPS = 300
"""Across a vast clearing, which bounds the time."""
_STEPS = 1.6, 3
"""The search for pieces sees one pixel for this many units, in a narrow clearing and in a wide one."""


def leaves_ground(parts: np.ndarray, mass: np.ndarray, unit: float) -> bool:
    """Whether something stood behind the mass. A mountain against the sky leaves only paper."""
    within, rim = parts[mass], parts[grown(mass, 6 * unit) & ~mass]
    is_standing = (within > Part.ROCK).sum() > 0.4 * (within == Part.ROCK).sum()
    return bool(is_standing or (rim == Part.PAPER).sum() < 0.2 * rim.size)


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
    gaps &= now.parts[mass].mean() > Part.ROCK + 0.25  # A flaw in rock has no boughs to see between.
    hole = mass & ~gaps
    if not hole.any():
        return image, now.parts
    behind = _behind(study, now, mass, hole)
    parts = np.where(mass, behind, now.parts)
    now = replace(now, parts=np.where(gaps, parts, now.parts))
    is_rock, bare = behind == Part.ROCK, bare_paper(study, now, hole, seed, no_progress)
    made = _uncovered(study, now, hole, is_rock, seed, progress)
    washes = ~mass & ~grown(strokes, 2 * unit) & (now.parts <= Part.TREES)
    made = _cleaned(
        study, now, bare if made is None else _grained(made, image, bare, washes, unit), bare, hole, is_rock, seed
    )
    made = _closed_over(study, now, made, mass, hole, seed)
    made = _dotted(study, made, is_rock & (depth_in(hole) > 8 * unit), seed)
    made = with_dabs(made, image, _neighbours(tone, strokes, mass, now.parts, unit, seed), unit)
    return image + ramp(depth_in(hole), 0, 1.2 * unit)[..., None] * (made - image), parts


def _neighbours(
    tone: np.ndarray, strokes: np.ndarray, mass: np.ndarray, parts: np.ndarray, unit: float, seed: int
) -> np.ndarray:
    """Return the whole touches within the mass that finish the crowns it cuts through, and leave those ragged."""
    theirs = strokes & ~mass & (parts == Part.TREES)
    crowns = theirs & (soft(theirs, 4 * unit) > 0.35 * soft(~mass, 4 * unit))
    crowns &= grown(soft(crowns, 5 * unit) > 0.22, 4 * unit)  # The tip of one of its own leaves is no crown.
    if not crowns.any():
        return crowns
    touches, depth = touches_of(-tone, 0.7 * unit), depth_in(~crowns) / unit
    reach = _FRINGE * (1 + 0.8 * mottling(mass.shape, 10 * unit, np.random.default_rng(seed)).clip(-0.7, 1.2))
    # What is much blacker than the crown beside it belongs to the tree that goes.
    is_alike = tone > 0.78 * carried_on(tone[..., None], crowns, 6 * unit)[..., 0]
    inward = depth_in(mass)
    inward /= cv2.dilate(inward, np.ones((1, round(4 * _FRINGE * unit)))).clip(1)  # The trunk runs down the middle.
    is_near = (depth < reach) & (inward < 0.5)
    kept = mostly_within(touches * strokes, is_near & is_alike, 0.7)
    kept &= inward < 0.6
    sprays = cv2.connectedComponents(grown(kept | crowns, unit).view(np.uint8))[1]
    return kept & np.isin(sprays, sprays[crowns])  # Any other would float.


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
) -> np.ndarray | None:
    """Return the area of `now` with the rock and paper round the hole carried on through it, if there is any."""
    unit, image = study.unit, as_float(now.pixels)
    near = study.original.within(now.area.grown(round(_REACH * unit)).clipped(study.original.area))
    # Under rock the paper's tone is a guess, and its local changes would tint what is moved.
    paper, here = wide_blur(study.paper(near.area), 70 * unit), now.area.inside(near.area).slices
    theirs, ours = as_float(near.pixels) / paper, image / paper[here]
    cleared = np.zeros(near.parts.shape, bool)
    cleared[here] = hole
    echo = _accents(theirs, near.parts, unit) * (1 - 0.65 * ramp(depth_in(~cleared), _ECHO * unit, 2 * _ECHO * unit))
    rng, dabs = np.random.default_rng(seed), _dabs(theirs, unit)
    # The reading takes small trees for rock. They are known by their crowded dabs, and have trunks beneath.
    small_trees = lengthened(grown(soft(dabs, 5 * unit) > 0.16, 4 * unit), round(24 * unit))
    usable = 1 - np.maximum(_standing(theirs, near.parts, unit) | small_trees, echo, dtype=np.float32)
    usable *= 1 - 0.12 * ramp(mottling(echo.shape, 60 * unit, rng), -1, 1)  # Each seed favours other places.
    usable[here][grown(hole, 10 * unit)] = 0
    usable[is_protected(near.parts) | grown(near.parts == Part.THINGS, 8 * unit)] = -1
    usable[here][is_protected(now.parts)] = -1
    known = ~hole & ~is_protected(now.parts) & (now.parts != Part.THINGS)
    ground, open_ground = known & ~_strokes(ours, now.parts, unit), known & ~_standing(ours, now.parts, unit)
    is_washed = (now.parts == Part.TREES) & (wide_blur(ours.mean(2), unit) < 0.88)
    open_ground &= ~(is_washed & grown(~open_ground & ~hole, 6 * unit))
    if not open_ground.any():
        return None
    plain = wash_of(wide_blur(theirs, unit), unit)
    # No accent is seen twice: dabs are left out, and bold strokes thinned.
    theirs = theirs + soft(np.maximum(grown(dabs, 2 * unit), 0.35 * echo), unit)[..., None] * (plain - theirs)
    guides = np.dstack([_wash_color(theirs, unit), _ROCKY * soft(near.parts == Part.ROCK, 4 * unit)])
    source = _bent(Cloth(theirs, guides, usable), unit, rng)
    rock = soft(is_rock, 2 * unit)[..., None]

    def each_side(values: np.ndarray, ground: np.ndarray, sigma: float) -> np.ndarray:
        """Rock and paper each go on from their own known pixels, so the ridge between them stays."""
        sides = (ground & side if (ground & side).any() else ground for side in (is_rock, ~is_rock))
        on_rock, on_paper = (carried_on(values, side, sigma * unit) for side in sides)
        return on_paper + rock * (on_rock - on_paper)

    depth, color = depth_in(hole) / unit, each_side(ours, ground, 2)
    # The wash among a neighbour's leaves is that tree's, and would be drawn out into a smear.
    color += ramp(depth, 0, 9)[..., None] * (each_side(ours, open_ground, 3) - color)
    among_trees = ramp(soft((now.parts == Part.TREES) & known & ~open_ground, 12 * unit), 0.03, 0.2)
    is_grey = ramp(np.ptp(color, axis=2) / color.mean(2), 0.5, 0.3)
    color = color.clip(0.02) ** (1 - 0.6 * among_trees * is_grey * ramp(depth, 0, 7))[..., None]
    target = Cloth(ours, np.dstack([color, _ROCKY * rock]), ground)
    step = unit * float(np.interp(depth.max(), (25, 80), _STEPS))  # A wide clearing needs whole boulders.
    step = max(step, hole.size**0.5 / _MOST_STEPS)
    hatching = hatching_of(ours, step)
    wanted = each_side(hatching, open_ground, 12)
    if (worked := known & (now.parts == Part.ROCK)).any():  # Painters leave the rock plain beside a tree.
        usual = np.minimum(1.15 * carried_on(hatching, worked, 40 * unit), 1.35 * wanted)
        wanted += ramp(depth, 5, 30)[..., None] * rock * (usual - wanted).clip(0)
    made = quilt(source, target, wanted, hole, step, seed, progress)
    return None if made is None else made * paper[here]


def _bent(source: Cloth, unit: float, rng: np.random.Generator) -> Cloth:
    """Return the source pushed out of shape, so that a boulder is not known again."""
    shape = source.usable.shape
    y, x = (each + _BEND * unit * mottling(shape, 36 * unit, rng) for each in np.indices(shape, np.float32))
    methods = cv2.INTER_CUBIC, cv2.INTER_LINEAR, cv2.INTER_NEAREST
    return Cloth(
        *(
            cv2.remap(each.astype(np.float32), x, y, method, None, cv2.BORDER_REFLECT)
            for each, method in zip(source, methods, strict=True)
        )
    )


def _cleaned(
    study: Study, now: Patch, made: np.ndarray, bare: np.ndarray, hole: np.ndarray, is_rock: np.ndarray, seed: int
) -> np.ndarray:
    """Plain rock and paper go on plain, where pieces would be the tree's ghost. Its halo on the paper goes with it."""
    unit, paper = study.unit, study.paper(now.area)
    paint, ragged, inward = as_float(now.pixels) / paper, raggedness(bare, unit, seed), depth_in(hole) / unit
    standing, tone = _standing(paint, now.parts, unit), wide_blur(paint.mean(2), unit)[..., None]
    halo = grown(standing, _HALO * unit) & (now.parts > Part.ROCK) & (tone[..., 0] < 1 - _OFF_TONE) & ~is_rock
    ground = ~(hole | is_protected(now.parts) | standing | halo)
    blank = paper * bare / carried_on(bare, hole, 8 * unit).clip(0.02)
    # A wash that comes in from outside reaches a little way, or it would show the selection's outline.
    rim = ramp(inward + 2.5 * ragged, 4, 2) * ~grown(standing & ~hole, 5 * unit)
    for side, weight in (is_rock, 1.25), (~is_rock, 1):  # On rock, even faint marks are texture strokes.
        if not (known := ground & side).any():
            continue
        wash = carried_on(paint, known, 2 * unit)
        plain = blank * (wash if side is is_rock else _run_dry(wash, inward, ragged, unit))
        marks = weight * np.abs(tone - carried_on(tone, known, 8 * unit)).clip(max=0.04)
        excess = wide_blur(1 - made.mean(2) / plain.mean(2).clip(0.02), 2 * unit)
        share = ramp(carried_on(marks, known, 20 * unit)[..., 0], *_MARKED)
        share = np.maximum(share, ramp(excess, 0.02, _OFF_TONE) * ~is_rock) * (hole & side)
        share *= ramp(depth_in(side) / unit + 2 * ragged, 3, 5) * (1 - rim * ramp(np.abs(excess), 0.03, 0.1))
        made = made + share[..., None] * (plain - made)
    return made


def _run_dry(wash: np.ndarray, inward: np.ndarray, ragged: np.ndarray, unit: float) -> np.ndarray:
    """Return the wash with a brush's edge wherever it thinned out across the clearing."""
    load, window = (1 - wash.mean(2)).clip(1e-3), np.ones((round(_DRY * unit),) * 2)
    most, least = (wide_blur(each(load, window), 8 * unit) for each in (cv2.dilate, cv2.erode))
    is_dry = ramp(most - least, 0.05, 0.1) * ramp(load / most + 0.09 * ragged, 0.7, 0.58) * ramp(inward, 0, 14)
    return wash ** (1 - is_dry * (1 - least / load).clip(0))[..., None]


def _grained(made: np.ndarray, image: np.ndarray, bare: np.ndarray, washes: np.ndarray, unit: float) -> np.ndarray:
    """Return `made` with no passage smoother than the image's washes of the same tone."""
    if not washes.any():
        return made
    ours, theirs = (np.log(each.mean(2).clip(0.02)) for each in (made, image))
    has, had = (wide_blur((each - wide_blur(each, unit)) ** 2, 2 * unit) for each in (ours, theirs))
    tones = wide_blur(theirs, 2 * unit)[washes]
    bands = [each for each in np.array_split(np.argsort(tones), 12) if len(each)]
    levels, usual = ([np.quantile(values[band], 0.35) for band in bands] for values in (tones, had[washes]))
    lacking = (np.interp(wide_blur(ours, 2 * unit), levels, usual) - has).clip(0).astype(np.float32)
    return made * np.exp(-np.sqrt(lacking) * tooth_of(bare, unit))[..., None]


def _closed_over(
    study: Study, now: Patch, made: np.ndarray, mass: np.ndarray, hole: np.ndarray, seed: int
) -> np.ndarray:
    """Where a trunk stood before other trees, their leaves go on. Bare ground there would be its ghost."""
    image, unit = as_float(now.pixels), study.unit
    paint = image / study.paper(now.area)
    leaves = _standing(paint, now.parts, unit) & (now.parts == Part.TREES) & ~hole
    slot = hole & closed(leaves, _SLOT * unit) & ~grown(depth_in(hole) > _SLOT * unit, _SLOT * unit)
    slot &= soft(leaves, 6 * unit) > 0.3
    # Only the leaves beside it will do, and not their trunks.
    across, down = (wide_blur(each**2, 2.5 * unit) for each in np.gradient(wide_blur(paint.mean(2), 0.5 * unit))[::-1])
    leaves &= grown(slot, 3 * _SLOT * unit) & (across < 1.5 * down) & ~mass
    if not slot.any() or not (source := Source(image, allowed=grown(leaves, unit) & ~hole)).has_patches(_PATCH):
        return made
    search = Search(_PATCH, 1, reuse=0.6, boldness=0.45, coherence=1, seed=seed)
    return synthesize(source, np.where(hole[..., None], made, image).astype(np.float32), slot, None, search)


def _dotted(study: Study, made: np.ndarray, rock: np.ndarray, seed: int) -> np.ndarray:
    """Pieces come without their moss dots, which a wide stretch of rock would be seen to lack."""
    if rock.sum() < (_WIDE * study.unit) ** 2 or not (study.reading.parts == Part.ROCK).any():
        return made
    tone = wide_blur(made.mean(2), study.unit)
    lines = (wash_of(tone, study.unit) - tone).clip(0) * rock
    return made * np.exp(Rock(study).dots(lines, np.random.default_rng(seed)))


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


def _dabs(paint: np.ndarray, unit: float) -> np.ndarray:
    """Return moss dots and leaves, which are darker or thicker than the lines of rock."""
    tone = wide_blur(paint.mean(2), 0.4 * unit)
    tone = tone / wash_of(tone, unit).clip(0.02)
    return (tone < 0.58) | grown(depth_in(tone < 0.76) > 1.4 * unit, 1.4 * unit)


def _accents(paint: np.ndarray, parts: np.ndarray, unit: float) -> np.ndarray:
    """Return, from 0 to 1, how far strokes stand out from those around, and so would be known if seen twice."""
    tone, is_rock = wide_blur(paint.mean(2), unit), parts == Part.ROCK
    ink = (1 - tone / wash_of(tone, unit).clip(0.02)) ** 2
    bold = wide_blur(ink, 3 * unit) / np.sqrt(wide_blur(ink, 25 * unit) + 1e-3)
    usual, rare = np.quantile(bold[is_rock] if is_rock.any() else bold, (0.8, 0.985))
    return ramp(cv2.dilate(bold, np.ones((round(8 * unit),) * 2)), usual, rare + 1e-4)
