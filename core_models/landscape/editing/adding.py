"""A new hill or new trees: they are drawn as for a scene, and painted in the painting's own manner."""

from dataclasses import replace

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.errors import InputError
from core_models.imaging.filters import wide_blur
from core_models.imaging.picture import as_float, quantise
from core_models.landscape.classes import Label
from core_models.landscape.drawing.curves import ramp, seed_of
from core_models.landscape.drawing.trees.choices import find_patches
from core_models.landscape.editing.clearing import bare_paper
from core_models.landscape.editing.edits import Edit, Patch
from core_models.landscape.editing.foliage import recolored
from core_models.landscape.editing.shapes import (
    closed,
    depth_in,
    grown,
    is_protected,
    lengthened,
    mottling,
    soft,
    wash_of,
)
from core_models.landscape.editing.study import Study
from core_models.landscape.manners.painter import paint_over
from core_models.landscape.manners.palette import Palette
from core_models.landscape.raster import SCALES
from core_models.landscape.reading import Part
from core_models.landscape.reading.parts import resized
from core_models.landscape.scene import Layer, Scene, TreeChoice
from core_models.landscape.settings import SEEDS, PaintSettings
from core_models.progress import Progress, no_progress

_IN_FRONT = 0.4
"""A hill with this share of its crest on other paint stands in front of that. Any other stands behind."""
_MIST = 14
"""In the painting's units: a hill fades over this width as it passes behind nearer things, or comes to writing."""
_PALEST = 0.75
"""New trees are thinned to match pale neighbours, but to no less than this share."""
_BEHIND, _PALEST_BEHIND = 0.7, 0.4
"""A hill that stands behind has the first share of its neighbours' strength, and at least the second of its own."""
_SCRAP = 22
"""In the painting's units: what would show of a hill through a gap less than twice this wide is left out."""
_HEIGHTS, _DISTANCES = (0.3, 0.85), (0.45, 0.05)
"""What stands at these shares of the way down the painting is drawn at these distances."""


def with_hill(
    study: Study, now: Patch, mask: np.ndarray, edit: Edit, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """Return the area of `now`, as float32 RGB and as parts, with a hill in the shape of the mask."""
    if not study.palette.has_rock:
        raise InputError("This painting has no rock to paint a hill from.")
    image, painted = as_float(now.pixels), now.parts != Part.PAPER
    columns, box = np.flatnonzero(mask.any(0)), Bounds.around(mask) or Bounds.of(mask)
    behind, nearer, share = _without_lines(image, study.unit), painted, np.ones(mask.shape, np.float32)
    foot = edit.area.bottom / study.original.area.height
    if painted[mask.argmax(0)[columns], columns].mean() >= _IN_FRONT:
        nearer, hidden = is_protected(now.parts), soft(grown(painted & mask, 2 * study.unit), study.unit)[..., None]
        behind += hidden * (bare_paper(study, now, mask & painted, edit.seed, no_progress) - behind)
    elif foot < 0.45 or painted[box.bottom - 1 : box.bottom + box.height // 4, columns].any(0).mean() > 0.7:
        # With no shore to stand on, it rises out of mist.
        rng = np.random.default_rng(edit.seed)
        rows = np.arange(len(mask))[:, None] + 0.05 * box.height * mottling(mask.shape, box.height / 3 + 1, rng)
        share = 1 - ramp(rows, box.bottom - 0.4 * box.height, box.bottom + 0.1 * box.height)
        mask = lengthened(mask, round(0.45 * box.height))
    if nearer is painted:
        depth = depth_in(mask & ~nearer)
        wide = min(_SCRAP * study.unit, 0.5 * float(depth.max()))
        share = share * (1 - ramp(depth_in(depth < wide), 2 * wide, 2 * wide + 2 * _MIST * study.unit))
    share = share * ramp(depth_in(~nearer), 0, _MIST * study.unit)
    share *= 1 - ramp(depth_in(~mask), _MIST * study.unit, 3 * _MIST * study.unit)  # The drawing's spits would run on.
    # Ripples go wholly, however pale the hill that hides them.
    image = image + (share * ramp(depth_in(mask), 3 * study.unit, 9 * study.unit))[..., None] * (
        _without_lines(image, study.unit) - image
    )
    now = replace(now, pixels=quantise(image, now.pixels.dtype))
    change = (
        _painted(study, study.palette_beside(edit.area), now, behind, Label.ROCK * mask, foot, edit.seed, progress)
        * share[..., None]
    )
    if nearer is painted:  # Thinned, a hill in front would let what it hides show through.
        wanted = np.interp(foot, (0.6, 0.9), (_BEHIND, 1.1))  # At the painting's foot, it is behind nothing.
        change *= np.clip(wanted * _to_match(study, now, change, mask & (share > 0.8), Part.ROCK), _PALEST_BEHIND, 1)
    return (image + change).astype(np.float32), np.where(mask & (share > 0.3), np.uint8(Part.ROCK), now.parts)


def with_trees(
    study: Study, now: Patch, mask: np.ndarray, edit: Edit, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """As `with_hill`, for trees whose crowns fill the mask."""
    if not (study.reading.parts == Part.TREES).any():
        raise InputError("This painting has no trees to paint others from.")
    image, unit, foot = as_float(now.pixels), study.unit, edit.area.bottom / study.original.area.height
    behind = _without_lines(image, unit)
    change = _painted(study, study.palette, now, behind, Label.NEUTRAL * mask, foot, edit.seed, progress)
    change *= np.clip(1.1 * _to_match(study, now, change, mask, Part.TREES), _PALEST, 1)
    made = image + change * ramp(depth_in(~is_protected(now.parts)), 0, _MIST * unit)[..., None]
    trees = closed(change.mean(2) < -0.15 * image.mean(2), 3 * unit)
    if edit.foliage:
        crowns = grown(mask, 10 * unit) & grown(trees, 5 * unit)
        made = recolored(study, now.area, made.clip(0, 1), crowns, edit.foliage, edit.seed)
    return made, np.where(trees | mask, np.uint8(Part.TREES), now.parts)


def _to_match(study: Study, now: Patch, change: np.ndarray, where: np.ndarray, part: Part) -> float:
    """Return the factor that makes a change as dark as its neighbours of the same kind."""
    paper, theirs = study.paper(now.area).mean(2), now.parts == part
    if not where.any() or theirs.sum() < 0.1 * where.sum():
        return 1
    before = 1 - as_float(now.pixels).mean(2) / paper
    nearest = theirs & ((distance := depth_in(~where)) <= np.quantile(distance[theirs], 0.3))
    wanted, made = np.quantile(before[nearest], 0.93), np.quantile((-change.mean(2) / paper)[where], 0.93)
    return float(wanted / max(made, 1e-3))


def _without_lines(image: np.ndarray, unit: float) -> np.ndarray:
    """What is behind new paint loses its ripples and contours, and keeps its colour and the paper's grain."""
    smooth = wide_blur(image, 0.5 * unit)
    lacking = wash_of(smooth, 0.6 * unit) - smooth
    grain = np.median(lacking, (0, 1))
    return (
        image + (lacking - grain) * ramp(wide_blur(lacking.mean(2), 0.5 * unit) - grain.mean(), 0.008, 0.025)[..., None]
    )


def _painted(
    study: Study,
    palette: Palette,
    now: Patch,
    behind: np.ndarray,
    labels: np.ndarray,
    foot: float,
    seed: int,
    progress: Progress,
) -> np.ndarray:
    """Return what to add to the area's pixels to paint a label map there. `behind` shows where it hides them."""
    width, height = size = tuple(max(round(side / study.reading.zoom), 1) for side in labels.shape[::-1])
    small = cv2.resize(labels.astype(np.uint8), size, interpolation=cv2.INTER_NEAREST_EXACT)
    settings = PaintSettings(seed_of(seed, *now.area) % SEEDS, study.palette.style)
    # Each crown is as large as it was drawn, however far off it stands.
    trees = tuple(patch.pinned(TreeChoice(0, 0, distance=0)) for patch in find_patches(small))
    scene = Scene(width, height, settings, (Layer(small, float(np.interp(foot, _HEIGHTS, _DISTANCES)), trees=trees),))
    scale = next((each for each in SCALES if each >= study.reading.zoom), SCALES[-1])
    ground, paper = (resized(each, (width * scale, height * scale)) for each in (as_float(now.pixels), behind))
    # Only the change is resampled, so what it leaves alone stays exact.
    change = paint_over(ground, scene, scene.bounds, scale, palette, paper, progress) - ground
    change = cv2.resize(change, labels.shape[::-1], interpolation=cv2.INTER_CUBIC)
    # Ripples and mist run far, and must not end at the area's edge.
    rim = now.area.grown(1).clipped(study.original.area)
    inside = np.zeros((rim.height, rim.width), bool)
    inside[now.area.inside(rim).slices] = True
    return change * ramp(depth_in(inside)[now.area.inside(rim).slices], 0, 3 * _MIST * study.unit)[..., None]
