"""New trees, and what they share with a new hill in taking their place among what is there."""

import cv2
import numpy as np

from core_models.errors import InputError
from core_models.imaging.filters import wide_blur
from core_models.imaging.picture import as_float
from core_models.landscape.classes import Label
from core_models.landscape.drawing.curves import ramp, seed_of
from core_models.landscape.drawing.trees.choices import find_patches
from core_models.landscape.editing.edits import Edit, Patch
from core_models.landscape.editing.foliage import recolored
from core_models.landscape.editing.shapes import (
    closed,
    depth_in,
    grown,
    is_protected,
    wash_of,
)
from core_models.landscape.editing.study import Study
from core_models.landscape.manners.painter import paint_over
from core_models.landscape.raster import SCALES
from core_models.landscape.reading import Part
from core_models.landscape.reading.parts import resized
from core_models.landscape.scene import Layer, Scene, TreeChoice
from core_models.landscape.settings import SEEDS, PaintSettings
from core_models.progress import Progress

MIST = 14
"""In the painting's units: a hill fades over this width as it passes behind nearer things."""
_PALEST = 0.45
"""New trees are thinned to match pale neighbours, but to no less than this share."""
_HEIGHTS, _DISTANCES = (0.3, 0.85), (0.3, 0.05)
"""What stands at these shares of the way down the painting is drawn at these distances."""


def with_trees(
    study: Study, now: Patch, mask: np.ndarray, edit: Edit, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """Return the area of `now`, as float32 RGB and as parts, with trees whose crowns fill the mask."""
    if not (study.sources == Part.TREES).any():
        raise InputError("This painting has no trees to paint others from.")
    image, unit, foot = as_float(now.pixels), study.unit, edit.area.bottom / study.original.area.height
    change = _painted(study, now, _scene(study, now, Label.NEUTRAL * mask, foot, edit.seed), progress)
    change = _matched(study, now, change, mask)
    made = image + change * ramp(depth_in(~is_protected(now.parts)), 0, MIST * unit)[..., None]
    trees = closed(change.mean(2) < -0.15 * image.mean(2), 3 * unit)
    if edit.foliage:
        crowns = grown(mask, 10 * unit) & grown(trees, 5 * unit)
        made = recolored(study, now.area, made.clip(0, 1), crowns, edit.foliage, edit.seed)
    return made, np.where(trees | mask, np.uint8(Part.TREES), now.parts)


def _matched(study: Study, now: Patch, change: np.ndarray, where: np.ndarray) -> np.ndarray:
    """Return a change as dark as the trees beside it, and nearer to their hue. On minerals, that cannot be told."""
    paper, theirs = study.paper(now.area), now.parts == Part.TREES
    if study.palette.is_mineral or not where.any() or theirs.sum() < 0.1 * where.sum():
        return change
    ink, added = 1 - as_float(now.pixels) / paper, -(change / paper).mean(2)
    before = ink.mean(2)
    nearest = theirs & ((distance := depth_in(~where)) <= np.quantile(distance[theirs], 0.3))
    wanted, made = np.quantile(before[nearest], 0.93), np.quantile((before + added)[where], 0.93)
    hue = ink[nearest & (before >= wanted)].mean(0).clip(0.05)
    change = change + 0.7 * (-added[..., None] * paper * hue / hue.mean() - change)
    return change * np.clip(wanted / max(made, 1e-3), _PALEST, 1)


def without_lines(image: np.ndarray, unit: float) -> np.ndarray:
    """What is behind new paint loses its ripples and contours, and keeps its colour and the paper's grain."""
    smooth = wide_blur(image, 0.5 * unit)
    lacking = wash_of(smooth, 0.6 * unit) - smooth
    grain = np.median(lacking, (0, 1))
    return (
        image + (lacking - grain) * ramp(wide_blur(lacking.mean(2), 0.5 * unit) - grain.mean(), 0.008, 0.025)[..., None]
    )


def _scene(study: Study, now: Patch, labels: np.ndarray, foot: float, seed: int) -> Scene:
    """Return a label map of the area as a scene, whose strokes are the size of the painter's."""
    width, height = (max(round(side / study.scale), 1) for side in labels.shape[::-1])
    small = cv2.resize(labels.astype(np.uint8), (width, height), interpolation=cv2.INTER_NEAREST_EXACT)
    settings = PaintSettings(seed_of(seed, *now.area) % SEEDS, study.palette.style, shores=True)
    # Each crown is as large as it was drawn, however far off it stands.
    trees = tuple(patch.pinned(TreeChoice(0, 0, distance=0)) for patch in find_patches(small))
    return Scene(width, height, settings, (Layer(small, float(np.interp(foot, _HEIGHTS, _DISTANCES)), trees=trees),))


def _painted(study: Study, now: Patch, scene: Scene, progress: Progress) -> np.ndarray:
    """Return what to add to the area's pixels to paint a scene there, with the painting as its manner."""
    image = as_float(now.pixels)
    scale = next((each for each in SCALES if each >= study.scale), SCALES[-1])
    size = scene.width * scale, scene.height * scale
    ground, paper = (resized(each, size) for each in (image, without_lines(image, study.unit)))
    # Only the change is resampled, so what it leaves alone stays exact.
    change = paint_over(ground, scene, scene.bounds, scale, study.palette, paper, progress) - ground
    return cv2.resize(change, image.shape[1::-1], interpolation=cv2.INTER_CUBIC) * within(study, now)[..., None]


def within(study: Study, now: Patch) -> np.ndarray:
    """Return a share that falls to 0 at the area's edge, where ripples and mist must not be cut off."""
    rim = now.area.grown(1).clipped(study.original.area)
    inside = np.zeros((rim.height, rim.width), bool)
    inside[now.area.inside(rim).slices] = True
    return ramp(depth_in(inside)[now.area.inside(rim).slices], 0, 3 * MIST * study.unit)
