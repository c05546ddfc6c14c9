"""Taking a tree or a hut away, and piecing together what stood behind it. Images are float32 RGB in 0-1."""

from dataclasses import replace

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import wide_blur
from core_models.imaging.picture import as_float, quantise
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.editing.behind import Passage
from core_models.landscape.editing.clearing import erased
from core_models.landscape.editing.edits import Patch
from core_models.landscape.editing.shapes import carried_on, depth_in, grown, is_protected, touches_of, wash_of
from core_models.landscape.editing.singular import singular_marks
from core_models.landscape.editing.strays import mostly_within, without_backdrop
from core_models.landscape.editing.study import Study
from core_models.landscape.reading import Part
from core_models.landscape.reading.close_up import CloseUp
from core_models.landscape.reading.paper import folds_of
from core_models.landscape.reading.parts import resized
from core_models.patches import Matches, Search, Source, find_matches
from core_models.progress import Progress, part_of
from core_models.repair.fill import smooth_fill

# Sizes are in the painting's units: see `unit_of`.
_REACH, _SAME_ROOF = 340, 70
"""Pieces come from within the first distance, and those that carry on a half-hidden building from within the second."""
_STRETCHES = (1.12, 0.93), (-1, 1)
"""Across and down, so that no piece is a plain copy. A negative one mirrors."""
_SEARCH = Search(
    patch=13,
    # For each channel of the `Guides`. Chosen by eye.
    coarse_guides=(1, 1, 1, 1.2, 0.01, 0.01, 0.08, 0.08, 0.15, 0.09, 0.006),
    fine_guides=(0.2, 0.2, 0.2, 0.6, 0.003, 0.003, 0.06, 0.06, 0.1, 0.09, 0.001),
    reuse=1.5,
    boldness=0.42,
    mirror=False,
    coherence=3,
    patience=4,
)
_DEPTHS = 18, 35
"""Past each of these, a hole is pieced from forms twice as large."""
_LEVELLED, _STEP = 12, 0.28
"""A step in the wash is spread over about the first distance, unless it is over the second share: a real edge."""


def leaves_ground(parts: np.ndarray, mass: np.ndarray, unit: float) -> bool:
    """Whether something stood behind the mass. A mountain against the sky leaves only paper."""
    within, rim = parts[mass], parts[grown(mass, 6 * unit) & ~mass]
    is_standing = (within > Part.ROCK).sum() > 0.4 * (within == Part.ROCK).sum()
    return bool(is_standing or (rim == Part.PAPER).sum() < 0.2 * rim.size)


def removed(study: Study, now: Patch, mass: np.ndarray, seed: int, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
    """Return the area of `now` without a tree or a hut, and its parts. What shows between the strokes stays."""
    zoom, image, seen = round(study.unit), as_float(now.pixels), study.close_up(now.area, now.pixels)
    progress(0.3)
    around = now.area.grown(_REACH * zoom).clipped(study.original.area)
    near = study.original.within(around)
    # Under rock the paper's tone is a guess, and its local changes would tint what is moved.
    paper, here = wide_blur(study.paper(around), 70 * zoom), now.area.inside(around).slices
    # The colour that an earlier edit gave the tree goes with it.
    stained = mass & grown((now.pixels != near.pixels[here]).any(2), 2 * zoom)
    going = without_backdrop(image, mass, seen, zoom, study.palette.is_mineral) | stained
    cleared = np.zeros(near.parts.shape, np.uint8)
    cleared[here] = going
    read = _read_again(study.sources[around.slices], study.close_up(around, near.pixels))
    sheet, theirs = _sheet(as_float(near.pixels) / paper, read, cleared, zoom)
    paint, parts, padded = (
        _padded(each, zoom)
        for each in (
            image / paper[here],
            _read_again(now.parts, seen),
            np.where(stained, 2, going & ~_cut_dabs(image, going, zoom)),
        )
    )
    ours = Passage(paint, parts, padded, zoom)
    spread = ours.spread()
    guides, allowed = theirs.guides(spread), _allowed(theirs)
    # Were specks forbidden outright, no large piece would fit between them, and only bland ones would be left.
    flaws = singular_marks(theirs.paint, theirs.parts) | folds_of(quantise(0.8 * theirs.paint, np.uint8))
    guides.unwanted[flaws & (theirs.parts != Part.THINGS)] = 1.5
    if not (source := Source(theirs.paint, guides.stacked(), allowed)).has_patches(_SEARCH.patch):
        return erased(study, now, mass, seed, progress), np.where(mass, np.uint8(Part.PAPER), now.parts)
    wishes = ours.wishes(spread, float(np.quantile(guides.marks[allowed], 0.04)), np.random.default_rng(seed))
    wanted = ~ours.known & grown(ours.hole, 40)  # A seal beside the hole must not be carried on into it.
    search = replace(_SEARCH, halvings=int(np.searchsorted(_DEPTHS, depth_in(ours.hole).max())) + 1, seed=seed)
    matches = find_matches(source, ours.paint, wanted, wishes.stacked(), search, part_of(progress, 0.7, 1))
    gain, is_rock, hole = (
        np.atleast_3d(resized(each.astype(np.float32), parts.shape[::-1]))[Bounds.of(mass).slices]
        for each in (
            _levelling(matches, theirs, ours, wishes.color, spread),
            matches.render(guides.rock, wishes.rock),
            ours.hole,
        )
    )
    made = matches.render(sheet, paint, zoom)[Bounds.of(mass).slices] * gain * paper[here]
    share = ramp(depth_in(going & (hole[..., 0] > 0.5)), 0, 1.5 * zoom)[..., None]
    behind = np.where(is_rock[..., 0] > 0.5, np.uint8(Part.ROCK), np.uint8(Part.PAPER))
    return image + share * (made - image), np.where(mass, behind, now.parts)


def _read_again(parts: np.ndarray, seen: CloseUp) -> np.ndarray:
    """A figure must not be copied, so it gets the benefit of the doubt."""
    odds = resized(seen.odds[..., : Part.WRITING] * np.array((1, 1, 1, 2), np.float32), parts.shape[::-1])
    return np.where(is_protected(parts), parts, odds.argmax(2).astype(np.uint8))


def _cut_dabs(image: np.ndarray, mass: np.ndarray, zoom: int) -> np.ndarray:
    """Return the dabs that the outline cuts, and that stay whole because much of each is outside it."""
    tone = wide_blur(image.mean(2), 0.7 * zoom)
    dabs = touches_of(-tone, 0.7 * zoom) * (tone < 0.8 * wash_of(tone, zoom))
    return mostly_within(dabs, ~mass, 0.35) & (depth_in(mass) < 5 * zoom)


def _padded(array: np.ndarray, zoom: int) -> np.ndarray:
    return np.pad(array, [(0, -side % zoom) for side in array.shape[:2]] + [(0, 0)] * (array.ndim - 2), "edge")


def _sheet(paint: np.ndarray, parts: np.ndarray, cleared: np.ndarray, zoom: int) -> tuple[np.ndarray, Passage]:
    """Return the surroundings at each stretch, side by side with a strip of mount between them."""
    (height, width), panels = parts.shape, []
    away = depth_in(cleared == 0) / zoom
    # Only what is far is mirrored, or a piece and its own reflection would meet as a butterfly.
    # Nor is a far tree, which would be known again.
    left_out = away > _REACH / 1.6, (away < _REACH / 2.6) | (parts == Part.TREES)
    for (across, down), is_left_out in zip(_STRETCHES, left_out, strict=True):
        size = round(abs(across) * width) + 2 * zoom, height
        move = np.array([[across, 0, (width - 1) * max(-across, 0)], [0, down, 0]], float)
        colors = cv2.warpAffine(paint, move, size, None, cv2.INTER_CUBIC, cv2.BORDER_REFLECT)
        read = cv2.warpAffine(
            np.where(is_left_out, np.uint8(Part.MOUNT), parts),
            move,
            size,
            None,
            cv2.INTER_NEAREST,
            borderValue=(Part.MOUNT,),
        )
        panels.append((colors, read, cv2.warpAffine(cleared, move, size, None, cv2.INTER_NEAREST)))
    sheet, parts, cleared = (_padded(np.hstack(each), zoom) for each in zip(*panels, strict=True))
    return sheet, Passage(sheet, parts, cleared, zoom)


def _allowed(theirs: Passage) -> np.ndarray:
    things = theirs.parts == Part.THINGS
    pieces = cv2.connectedComponents(things.view(np.uint8))[1]
    half_hidden = np.isin(pieces, pieces[things & grown(theirs.mass, 2)]) & grown(theirs.mass, _SAME_ROOF)
    return ~(grown(theirs.hole, 2) | grown(is_protected(theirs.parts), 6) | grown(things & ~half_hidden, 4))


def _levelling(matches: Matches, theirs: Passage, ours: Passage, color: np.ndarray, spread: float) -> np.ndarray:
    """Return the gain that takes the steps out of the wash where pieces meet, and brings it nearer to `color`."""
    from scipy.fft import dctn, idctn  # It takes long to import.

    def with_slopes(wash: np.ndarray) -> np.ndarray:
        return np.dstack([wash, np.diff(wash, axis=0, append=wash[-1:]), np.diff(wash, axis=1, append=wash[:, -1:])])

    own, copied = (
        np.log(carried_on(each.paint, each.known & ~each.strokes, 1.5).clip(0.02)) for each in (ours, theirs)
    )
    wash, slopes = np.split(matches.render(with_slopes(copied), with_slopes(own)), [3], 2)
    steps = with_slopes(wash)[..., 3:] - slopes
    down, across = np.split(steps * ramp(np.abs(steps).max(2, keepdims=True), _STEP, _STEP / 2), 2, 2)
    down[-1] = across[:, -1] = 0
    # A screened Poisson equation, which the cosine transform solves.
    pulls = np.diff(down, axis=0, prepend=0) + np.diff(across, axis=1, prepend=0)
    misfit = ours.hole[..., None] * (np.log(color.clip(0.02)) - wash)
    tone = misfit.mean(2, keepdims=True)
    pulls += 0.5 * (misfit - tone + tone / spread) / _LEVELLED**2
    rows, columns = (2 - 2 * np.cos(np.pi * np.arange(side) / side) for side in wash.shape[:2])
    gain = idctn(dctn(pulls, axes=(0, 1)) / (_LEVELLED**-2 + rows[:, None] + columns)[..., None], axes=(0, 1))
    gain -= smooth_fill(gain.astype(np.float32), ours.hole)
    gain = _STEP * np.tanh(gain / _STEP)
    # There may be no piece of a small wash to copy. Where a gap shows it, it is laid over what was found.
    is_lacking = ramp(-(misfit - gain).mean(2), 0.04, 0.12) * ramp(depth_in(ours.hole | ~ours.mass), 16, 11)
    return np.exp(gain + is_lacking[..., None] * (misfit - gain))
