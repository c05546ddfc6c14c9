"""A new hill or new trees, and how they take their place among what is there."""

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.errors import InputError
from core_models.imaging.filters import wide_blur
from core_models.imaging.picture import as_float
from core_models.landscape.classes import Label
from core_models.landscape.drawing.curves import ramp, seed_of
from core_models.landscape.drawing.trees.choices import find_patches
from core_models.landscape.editing.edits import Edit, Patch
from core_models.landscape.editing.foliage import recolored
from core_models.landscape.editing.hills import Rock
from core_models.landscape.editing.shapes import (
    closed,
    depth_in,
    grown,
    is_protected,
    mottling,
    wash_of,
)
from core_models.landscape.editing.study import Study
from core_models.landscape.manners.painter import paint_over
from core_models.landscape.manners.washes import density_of
from core_models.landscape.raster import SCALES
from core_models.landscape.reading import Part
from core_models.landscape.reading.parts import resized
from core_models.landscape.scene import Layer, Scene, TreeChoice
from core_models.landscape.settings import SEEDS, PaintSettings
from core_models.progress import Progress

_IN_FRONT = 0.4
"""A hill with this share of its crest on other paint stands in front of that. Any other stands behind."""
_MIST = 14
"""In the painting's units: a hill fades over this width as it passes behind nearer things."""
_CLEAR = 90, 26
"""A hill fades over these distances, across and down, as it comes to writing."""
_PALEST = 0.45
"""New trees are thinned to match pale neighbours, but to no less than this share."""
_FAR, _NEAR = 0.65, 0.8
"""A hill behind things is a far wash if its foot is above the first share of the painting's height. So is one with no
shore. Below the second, it is behind nothing."""
_FINER = 0.72
"""Patches thicken a line, so a hill is drawn this much finer."""
_HEIGHTS, _DISTANCES = (0.3, 0.85), (0.3, 0.05)
"""What stands at these shares of the way down the painting is drawn at these distances."""


def with_hill(
    study: Study, now: Patch, mask: np.ndarray, edit: Edit, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """Return the area of `now`, as float32 RGB and as parts, with a hill in the shape of the mask."""
    if not study.palette.has_rock:
        raise InputError("This painting has no rock to paint a hill from.")
    image, painted, unit, rock = as_float(now.pixels), now.parts != Part.PAPER, study.unit, Rock(study)
    columns, box = np.flatnonzero(mask.any(0)), Bounds.around(mask) or Bounds.of(mask)
    foot, paper = edit.area.bottom / study.original.area.height, study.paper(now.area)
    in_front = painted[mask.argmax(0)[columns], columns].mean() >= _IN_FRONT
    has_no_shore = painted[box.bottom - 1 : box.bottom + box.height // 4, columns].any(0).mean() > 0.5
    in_front |= foot >= _NEAR
    share = _within(study, now) * _clear_of_writing(now.parts, unit, edit.seed)
    share *= ramp(depth_in(now.parts != Part.THINGS), 0, 4 * unit) ** (foot >= _NEAR)
    if not in_front:
        share *= ramp(depth_in(_open_ground(image / paper, painted, unit)), 0, _MIST * unit)
    if is_far := not in_front and (foot < _FAR or has_no_shore):
        paint = rock.far_wash(mask, edit.seed, progress)
        share *= ramp(depth_in(~np.atleast_2d(mask.any(0))), 3 * _MIST * unit, 0)
        hidden = share * ramp(-paint.min(2), 0.005, 0.04)
        behind = _without_lines(image, unit)
    else:
        paint = rock.drawn(_scene(study, now, Label.ROCK * mask, foot, edit.seed, _FINER), mask, edit.seed, progress)
        share *= 1 - ramp(depth_in(~mask), _MIST * unit, 3 * _MIST * unit)  # The drawing's spits would run on.
        hidden = share * ramp(depth_in(closed(np.abs(paint).max(2) > 0.05, 3 * unit)), 0.5 * unit, 2.5 * unit)
        hidden = np.maximum(hidden, share * ramp(depth_in(mask), 3 * unit, 9 * unit))
        # The patches bring their own grain. The colour of washed water is partly hidden, and more so by minerals.
        behind = paper + (0.8 if study.palette.is_mineral else 0.5) * (rock.paper - paper)
    made = (image + hidden[..., None] * (behind - image)) * np.exp(paint * share[..., None])
    if not is_far:
        made = _in_their_hue(study, now.area, made, hidden)
    return made.astype(np.float32), np.where((mask | (hidden > 0.5)) & (share > 0.3), np.uint8(Part.ROCK), now.parts)


def _clear_of_writing(parts: np.ndarray, unit: float, seed: int) -> np.ndarray:
    """Return a share that falls to 0 at the mount, and in level banks of mist well before an inscription or a seal."""
    across, down = _CLEAR
    narrow = cv2.resize((parts == Part.WRITING) * np.float32(1), None, None, down / across, 1, cv2.INTER_AREA) > 0
    away = wide_blur(depth_in(~narrow), 3 * unit) / (down * unit) if narrow.any() else np.full(narrow.shape, 9.0)
    away *= 1 + 0.22 * mottling(away.shape, 11 * unit, np.random.default_rng(seed)).clip(-2, 2)
    mist = ramp(cv2.resize(away, parts.shape[::-1]), 0.1, 1)
    return mist * ramp(depth_in(~is_protected(parts)), 0, _MIST * unit)


def _in_their_hue(study: Study, area: Bounds, made: np.ndarray, hill: np.ndarray) -> np.ndarray:
    """Return `made` with the hill, a share from 0 to 1, in the hues of the nearest rock, and hardly darker."""
    step = round(3 * study.unit)
    rows, columns = (step * each for each in np.nonzero(study.original.parts[::step, ::step] == Part.ROCK))
    if not len(rows) or not (body := hill > 0.7).any():
        return made
    away = np.hypot(rows - (area.top + area.bottom) / 2, columns - (area.left + area.right) / 2)
    near = away <= np.quantile(away, 0.12)
    ours = density_of(wide_blur(made, 0.5 * study.unit))
    tone = ours.mean(2, keepdims=True)

    def hue_of(colors: np.ndarray) -> np.ndarray:
        tones = colors.mean(1, keepdims=True)
        slope, level = np.linalg.lstsq(np.hstack([tones, np.ones_like(tones)]), colors - tones)[0]
        return slope * tone.clip(*np.quantile(tones, (0.02, 0.98))) + level

    theirs = density_of(as_float(study.original.pixels[rows[near], columns[near]]))
    # Minerals lie in patches of their own colours. Any other stray hue only greys the hill.
    own = hue_of(ours[body])
    own += 0.5 * (not study.palette.is_mineral) * (ours - tone - own)
    lift = 0.7 * max(float(np.median(theirs.mean(1)) - np.median(tone[body])), 0)
    tone += lift
    return made * np.exp(hill[..., None] * (hue_of(theirs) - own + lift))


def _open_ground(paint: np.ndarray, painted: np.ndarray, unit: float) -> np.ndarray:
    """Return the paper, with the margin of it that the reading gave to rock and trees."""
    tone = wide_blur(paint.mean(2), unit)
    marked = closed((tone < 0.92 * wash_of(tone, unit)) | (tone < 0.85), 8 * unit)
    return ~painted | ~marked & grown(~painted, 12 * unit)


def with_trees(
    study: Study, now: Patch, mask: np.ndarray, edit: Edit, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """As `with_hill`, for trees whose crowns fill the mask."""
    if not (study.reading.parts == Part.TREES).any():
        raise InputError("This painting has no trees to paint others from.")
    image, unit, foot = as_float(now.pixels), study.unit, edit.area.bottom / study.original.area.height
    change = _painted(study, now, _scene(study, now, Label.NEUTRAL * mask, foot, edit.seed), progress)
    change = _matched(study, now, change, mask)
    made = image + change * ramp(depth_in(~is_protected(now.parts)), 0, _MIST * unit)[..., None]
    trees = closed(change.mean(2) < -0.15 * image.mean(2), 3 * unit)
    if edit.foliage:
        crowns = grown(mask, 10 * unit) & grown(trees, 5 * unit)
        made = recolored(study, now.area, made.clip(0, 1), crowns, edit.foliage, edit.seed)
    return made, np.where(trees | mask, np.uint8(Part.TREES), now.parts)


def _matched(study: Study, now: Patch, change: np.ndarray, where: np.ndarray) -> np.ndarray:
    """Return a change as dark as the trees beside it, and nearer to their hue."""
    paper, theirs = study.paper(now.area), now.parts == Part.TREES
    if not where.any() or theirs.sum() < 0.1 * where.sum():
        return change
    ink, added = 1 - as_float(now.pixels) / paper, -(change / paper).mean(2)
    before = ink.mean(2)
    nearest = theirs & ((distance := depth_in(~where)) <= np.quantile(distance[theirs], 0.3))
    wanted, made = np.quantile(before[nearest], 0.93), np.quantile((before + added)[where], 0.93)
    hue = ink[nearest & (before >= wanted)].mean(0).clip(0.05)
    change = change + 0.7 * (-added[..., None] * paper * hue / hue.mean() - change)
    return change * np.clip(wanted / max(made, 1e-3), _PALEST, 1)


def _without_lines(image: np.ndarray, unit: float) -> np.ndarray:
    """What is behind new paint loses its ripples and contours, and keeps its colour and the paper's grain."""
    smooth = wide_blur(image, 0.5 * unit)
    lacking = wash_of(smooth, 0.6 * unit) - smooth
    grain = np.median(lacking, (0, 1))
    return (
        image + (lacking - grain) * ramp(wide_blur(lacking.mean(2), 0.5 * unit) - grain.mean(), 0.008, 0.025)[..., None]
    )


def _scene(study: Study, now: Patch, labels: np.ndarray, foot: float, seed: int, size: float = 1) -> Scene:
    """Return a label map of the area as a scene, whose strokes are `size` times the painter's."""
    width, height = (max(round(side / max(size * study.reading.zoom, 1)), 1) for side in labels.shape[::-1])
    small = cv2.resize(labels.astype(np.uint8), (width, height), interpolation=cv2.INTER_NEAREST_EXACT)
    settings = PaintSettings(seed_of(seed, *now.area) % SEEDS, study.palette.style, shores=True)
    # Each crown is as large as it was drawn, however far off it stands.
    trees = tuple(patch.pinned(TreeChoice(0, 0, distance=0)) for patch in find_patches(small))
    return Scene(width, height, settings, (Layer(small, float(np.interp(foot, _HEIGHTS, _DISTANCES)), trees=trees),))


def _painted(study: Study, now: Patch, scene: Scene, progress: Progress) -> np.ndarray:
    """Return what to add to the area's pixels to paint a scene there, with the painting as its manner."""
    image = as_float(now.pixels)
    scale = next((each for each in SCALES if each >= study.reading.zoom), SCALES[-1])
    size = scene.width * scale, scene.height * scale
    ground, paper = (resized(each, size) for each in (image, _without_lines(image, study.unit)))
    # Only the change is resampled, so what it leaves alone stays exact.
    change = paint_over(ground, scene, scene.bounds, scale, study.palette, paper, progress) - ground
    return cv2.resize(change, image.shape[1::-1], interpolation=cv2.INTER_CUBIC) * _within(study, now)[..., None]


def _within(study: Study, now: Patch) -> np.ndarray:
    """Return a share that falls to 0 at the area's edge, where ripples and mist must not be cut off."""
    rim = now.area.grown(1).clipped(study.original.area)
    inside = np.zeros((rim.height, rim.width), bool)
    inside[now.area.inside(rim).slices] = True
    return ramp(depth_in(inside)[now.area.inside(rim).slices], 0, 3 * _MIST * study.unit)
