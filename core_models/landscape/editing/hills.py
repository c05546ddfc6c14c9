"""How a new hill takes its place among what is there. Images are float32 RGB in 0-1, and sizes are in `unit_of`."""

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.errors import InputError
from core_models.imaging.filters import disc, wide_blur
from core_models.imaging.picture import as_float
from core_models.landscape.drawing.curves import ramp, seed_of
from core_models.landscape.editing.adding import MIST, within, without_lines
from core_models.landscape.editing.brushwork import brushwork
from core_models.landscape.editing.depth import in_front, land_in
from core_models.landscape.editing.edits import Edit, Patch
from core_models.landscape.editing.far_hills import far_wash
from core_models.landscape.editing.sampling import sample_of
from core_models.landscape.editing.shapes import (
    depth_in,
    grown,
    is_protected,
    mottling,
    soft,
    wash_of,
)
from core_models.landscape.editing.study import Study
from core_models.landscape.manners.washes import density_of, strengthened
from core_models.landscape.reading import Part
from core_models.progress import Progress

_HORIZON = 0.6
"""Below this share of the painting, bare paper is water. Above it, a hill stands in mist."""
_CLEAR = 30, 10
"""A hill fades over these distances, across and down, as it comes to writing."""
_MIDDLE, _MINERAL_MIDDLE = 0.6, 0.82
"""The strength of a hill in the middle distance, beside the painter's usual rock."""
_RELIEF = 0.08
"""A hill is denser than what it covers by this, or it would be lost there."""
_SKIRT = 0.25
"""A hill that stands in mist runs on below its mask by this share of its height, as it fades."""


def with_hill(study: Study, now: Patch, edit: Edit, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
    """Return the area of `now`, as an image and as parts, with a hill in the shape of the edit's mask."""
    land = land_in(as_float(now.pixels) / study.paper(now.area), now.parts, study.unit)
    distance = edit.distance_on(study.reading.parts)
    mask = _under_writing(edit.over(now.area), now.parts, study.unit, edit.seed)
    share = within(study, now) * _clear_of_writing(now.parts, study.unit, edit.seed)
    if distance == "far":
        made, shown = _washed(study, now, mask, land, share, edit)
    else:
        made, shown = _brushed(study, now, mask, land, share, distance == "near", edit, progress)
    return made.astype(np.float32), np.where(shown > 0.5, np.uint8(Part.ROCK), now.parts)


def _washed(
    study: Study, now: Patch, mask: np.ndarray, land: np.ndarray, share: np.ndarray, edit: Edit
) -> tuple[np.ndarray, np.ndarray]:
    """Return the image with a far hill behind all the land, and how far it shows."""
    if land[mask].mean() > 0.95:
        raise InputError("A far hill stands behind all else, so it would be hidden there. Choose Near or Middle.")
    image, mist = as_float(now.pixels), MIST * study.unit
    paint = far_wash(sample_of(study, now.area), mask, study.unit, seed_of(edit.seed, *edit.area)) * edit.settings.ink
    share = share * ramp(depth_in(~land), 0, mist) * ramp(depth_in(~np.atleast_2d(mask.any(0))), 3 * mist, 0)
    shown = share * ramp(-paint.min(2), 0.005, 0.04)
    ground = image + shown[..., None] * (without_lines(image, study.unit) - image)
    return ground * np.exp(paint * share[..., None]), shown


def _brushed(
    study: Study,
    now: Patch,
    mask: np.ndarray,
    land: np.ndarray,
    share: np.ndarray,
    is_near: bool,
    edit: Edit,
    progress: Progress,
) -> tuple[np.ndarray, np.ndarray]:
    """Return the image with a hill in brushwork among the land, and how far it shows."""
    image, paper = as_float(now.pixels), study.paper(now.area)
    unit, rng = study.unit, np.random.default_rng(edit.seed)
    has_shore = is_near and edit.area.bottom > _HORIZON * study.original.area.height
    away = depth_in(~(front := in_front(image / paper, now.parts, land, mask, is_near, unit))) / unit
    share = share * ramp(away, 0, 2)
    if not has_shore:
        mask, mist = _in_mist(mask, unit, rng)
        share *= mist
    paint, hides = brushwork(study, now.area, mask, is_near, has_shore, edit.seed, progress)
    gone = share * (hides if study.palette.is_mineral else np.maximum(hides, _paling(image, hides > 0.5, land, unit)))
    ground = image + gone[..., None] * (paper - image)
    # It pales as it goes behind nearer things, so that they stand out.
    least, reach = (0.35, 1.2) if is_near else (0.2, 2)
    wisps = (1 + 0.3 * _streaks(mask.shape, 14 * unit, 4, rng)).clip(0.4)
    share *= least + (1 - least) * ramp(away * wisps, 0, reach * MIST)
    if study.palette.is_mineral:  # Its colours hide the silk that is here.
        paint = paint + hides[..., None] * np.log(study.palette.paper / paper)
    there, own = (np.abs(each).mean(2) for each in (density_of(image / paper), paint))
    nearer_rock = front & (now.parts == Part.ROCK) & grown(mask, 30 * unit)
    strength = _strength(there, own, hides, nearer_rock, is_near, study.palette.is_mineral) * edit.settings.ink
    return ground * strengthened(np.exp(paint), share * strength), hides * share


def _strength(
    there: np.ndarray, hill: np.ndarray, hides: np.ndarray, front: np.ndarray, is_near: bool, is_mineral: bool
) -> float:
    """Return the power that leaves a hill's paint stronger than what it covers, and weaker than the rock in front."""
    body, strength = hides >= 0.5 * hides.max(), 1 if is_near else _MINERAL_MIDDLE if is_mineral else _MIDDLE
    if not is_near and front.sum() > 0.03 * body.sum():
        theirs, ours = (np.quantile(each, 0.9) + 0.01 for each in (there[front], hill[body]))
        strength = np.clip(0.9 * theirs / ours, 0.45, strength)
    relief = (there[body].mean() + _RELIEF) / (hill[body].mean() + 0.01)
    return float(np.clip(relief, strength, 1 if is_mineral else 1.7))


def _in_mist(mask: np.ndarray, unit: float, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Return a hill's mask with its slopes drawn on downwards, and how far each pixel is clear of the mist there."""
    box = Bounds.around(mask) or Bounds.of(mask)
    drop = round(_SKIRT * box.height) + 1
    wider: np.ndarray = mask.view(np.uint8)
    for step in np.diff(np.minimum(2 ** np.arange(15), drop + 1)).tolist():  # One large kernel would be slow.
        corners = np.zeros((2 * step + 1, 2 * round(0.6 * step) + 1), np.uint8)
        corners[step, corners.shape[1] // 2] = corners[0, [0, -1]] = 1
        wider = cv2.dilate(wider, corners)
    height = (box.bottom + drop - np.arange(len(mask), dtype=np.float32)[:, None]) / box.height
    # Banks of mist rise unevenly, and single strokes trail down into them.
    banks, tails = _streaks(mask.shape, 0.25 * box.height + 1, 3, rng), _streaks(mask.shape[::-1], 5 * unit, 6, rng).T
    return wider > 0, ramp(height * np.exp(0.27 * banks + 0.09 * tails), 0.05, 0.6)


def _paling(image: np.ndarray, hill: np.ndarray, land: np.ndarray, unit: float) -> np.ndarray:
    """Return the share that the land behind a hill loses towards its crest."""
    wash = wash_of(tone := wide_blur(image.mean(2), 0.7 * unit), unit)
    # Black strokes that were half gone would be smudges.
    is_pale = ramp(cv2.erode(tone, disc(round(unit))) / wash, 0.6, 0.8)
    return 0.28 * soft(land, 3 * unit) * is_pale * ramp(depth_in(~hill), MIST * unit, 0)


def _streaks(shape: tuple[int, ...], depth: float, length: int, rng: np.random.Generator) -> np.ndarray:
    """Return `mottling` whose blotches are `length` times as long as they are deep."""
    return cv2.resize(
        mottling((shape[0], shape[1] // length + 2), depth, rng), shape[::-1], interpolation=cv2.INTER_CUBIC
    )


def _under_writing(mask: np.ndarray, parts: np.ndarray, unit: float, seed: int) -> np.ndarray:
    """Return a hill that stoops under any writing that its upper half would reach. Faded, it would have no summit."""
    from scipy.ndimage import grey_dilation  # SciPy is slow to import.

    box, rows = Bounds.around(mask) or Bounds.of(mask), np.arange(len(mask))[:, None]
    is_above = grown(parts == Part.WRITING, _CLEAR[1] * unit) & (rows < box.top + 0.5 * box.height)
    lowest = (is_above * rows).max(0)
    slope = -0.8 * np.abs(np.arange(-box.height, box.height + 1))
    knolls = 0.08 * box.height * np.abs(mottling((1, len(lowest)), 0.4 * box.height + 1, np.random.default_rng(seed)))
    stooped = mask & (rows >= grey_dilation(lowest * 1.0, structure=slope) + knolls)
    return stooped if (mask & is_above).any() and stooped.any() else mask


def _clear_of_writing(parts: np.ndarray, unit: float, seed: int) -> np.ndarray:
    """Return a share that falls to 0 at the mount, and in level banks of mist well before an inscription or a seal."""
    across, down = _CLEAR
    narrow = cv2.resize((parts == Part.WRITING) * np.float32(1), None, None, down / across, 1, cv2.INTER_AREA) > 0
    away = wide_blur(depth_in(~narrow), 3 * unit) / (down * unit) if narrow.any() else np.full(narrow.shape, 9.0)
    away *= 1 + 0.22 * mottling(away.shape, 11 * unit, np.random.default_rng(seed)).clip(-2, 2)
    mist = ramp(cv2.resize(away, parts.shape[::-1]), 0.1, 1)
    return (mist * ramp(depth_in(~is_protected(parts)), 0, 4 * unit)).astype(np.float32)
