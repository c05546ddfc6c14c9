"""From a painting as it now is, and one edit, to the pixels that change."""

import numpy as np

from core_models.bounds import Bounds
from core_models.errors import InputError
from core_models.imaging.picture import as_float, quantise
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.editing import clearing, hills, removal, trees
from core_models.landscape.editing.edits import Edit, Patch
from core_models.landscape.editing.foliage import recolored
from core_models.landscape.editing.shapes import depth_in, is_protected
from core_models.landscape.editing.study import Study
from core_models.landscape.reading import Part
from core_models.progress import Progress, no_progress


def carry_out(study: Study, painting: Patch, edit: Edit, progress: Progress = no_progress) -> Patch:
    """Return the part of `painting`, the whole picture after any earlier edits, that the edit changes.

    Writing, seals and the mount stay exact. Raises InputError if the painting has nothing to make the edit from.
    """
    unit, seed = study.unit, edit.seed
    now = painting.within(edit.reach(unit).clipped(painting.area))
    mask, image = edit.over(now.area), as_float(now.pixels)
    if edit.action == "mark":
        return _changed(now, now.pixels, np.where(mask, np.uint8(edit.part), now.parts))
    if edit.action == "restore":
        original = study.original.within(now.area)
        share = ramp(depth_in(mask), 0, 2 * unit)[..., None]
        pixels = quantise(image + share * (as_float(original.pixels) - image), now.pixels.dtype)
        return _changed(now, pixels, np.where(mask & ~is_protected(now.parts), original.parts, now.parts))
    free = ~is_protected(now.parts)
    if not (mask := mask & free).any():
        raise InputError("That is an inscription, a seal or the mount, and those are left alone.")
    parts = now.parts
    match edit.action:
        case "recolor":
            made = recolored(study, now.area, image, mask, edit.foliage or "neutral", seed, edit.settings.strength)
            if edit.foliage in ("warm", "cool") and np.abs(made - image).max() < 0.01:
                raise InputError("No leaves were found in the selection, so nothing has changed.")
        case "remove" if removal.leaves_ground(parts, mask, unit):
            made, parts = removal.removed(study, now, mask, seed, progress)
        case "remove" | "erase":
            made, parts = clearing.erased(study, now, mask, seed, progress), np.where(mask, np.uint8(Part.PAPER), parts)
        case "hill":
            made, parts = hills.with_hill(study, now, edit, progress)
        case _:
            made, parts = trees.with_trees(study, now, mask, edit, progress)
    pixels = np.where(free[..., None], quantise(made, now.pixels.dtype), now.pixels)
    return _changed(now, pixels, np.where(free, parts, now.parts))


def _changed(before: Patch, pixels: np.ndarray, parts: np.ndarray) -> Patch:
    """Return a copy of the least of the new pixels and parts that holds every change."""
    box = Bounds.around((pixels != before.pixels).any(2) | (parts != before.parts)) or Bounds(0, 0, 1, 1)
    return Patch(box.moved(*before.area[:2]), pixels[box.slices].copy(), parts[box.slices].copy())
