"""New trees: our branching, in the lines, the ink and the grain of the painter's own."""

import numpy as np

from core_models.bounds import Bounds
from core_models.errors import InputError
from core_models.imaging.filters import blur
from core_models.imaging.picture import as_float
from core_models.landscape.classes import Label
from core_models.landscape.drawing.curves import ramp, seed_of
from core_models.landscape.drawing.marks import Figure
from core_models.landscape.drawing.marks.figure import Kind
from core_models.landscape.drawing.site import Site
from core_models.landscape.drawing.trees.choices import find_patches
from core_models.landscape.drawing.trees.grove import draw_trees
from core_models.landscape.editing.adding import MIST, within
from core_models.landscape.editing.edits import Edit, Patch
from core_models.landscape.editing.foliage import recolored
from core_models.landscape.editing.sampling import sample_of
from core_models.landscape.editing.shapes import (
    closed,
    depth_in,
    grown,
    is_protected,
    shrunk_mask,
)
from core_models.landscape.editing.study import Study
from core_models.landscape.manners.strokes.inking import inked, strokes_of
from core_models.landscape.manners.strokes.sample import Sample
from core_models.landscape.manners.strokes.underdrawing import Underdrawing
from core_models.landscape.manners.washes import density_of
from core_models.landscape.painting.sheet import LUMA
from core_models.landscape.reading import Part
from core_models.landscape.reading.parts import land_of, resized
from core_models.landscape.scene import TreeChoice
from core_models.landscape.settings import SEEDS, PaintSettings
from core_models.progress import Progress

_ZOOM, _MINERAL_ZOOM = 1.75, 1.15
"""The painting's units to a pixel of the drawing. Court painters made finer leaves."""
_HEIGHTS, _DISTANCES = (0.3, 0.85), (0.3, 0.05)
"""What stands at these shares of the way down the painting is drawn at these distances."""


def with_trees(
    study: Study, now: Patch, mask: np.ndarray, edit: Edit, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """Return the area of `now`, as float32 RGB and as parts, with trees whose crowns fill the mask."""
    image, unit, seed = as_float(now.pixels), study.unit, seed_of(edit.seed, *now.area) % SEEDS
    sample = sample_of(study, now.area, Part.TREES)
    progress(0.4)
    zoom = _MINERAL_ZOOM if sample.is_mineral else _ZOOM
    figures = _drawn(now, shrunk_mask(mask, zoom * unit), edit.area.bottom / study.original.area.height, seed)
    drawing = Underdrawing(figures, zoom * sample.unit)
    paint, hides = _painted(drawing, sample, Bounds.of(mask), unit / sample.unit, seed)
    share = (within(study, now) * ramp(depth_in(~is_protected(now.parts)), 0, MIST * unit))[..., None]
    ground = image + share * hides[..., None] * (study.paper(now.area) - image)
    made = ground * np.exp(edit.settings.ink * share * paint)
    trees = closed(paint.mean(2) < -0.15, 3 * unit)
    if edit.foliage:
        crowns = grown(mask, 10 * unit) & grown(trees, 5 * unit)
        made = recolored(study, now.area, made.clip(0, 1), crowns, edit.foliage, edit.seed)
    return made, np.where(trees | mask, np.uint8(Part.TREES), now.parts)


def _drawn(now: Patch, crowns: np.ndarray, foot: float, seed: int) -> list[Figure]:
    """Draw trees that stand on the land under their crowns or, if there is none, on a bank."""
    land = (resized(land_of(now.parts).astype(np.float32), crowns.shape[::-1]) > 0.5) & crowns.any(0)
    labels = crowns * np.uint8(Label.NEUTRAL)
    # Each crown is as large as it was drawn, however far off it stands.
    choices = tuple(patch.pinned(TreeChoice(0, 0, distance=0)) for patch in find_patches(labels))
    distance = float(np.interp(foot, _HEIGHTS, _DISTANCES))
    figures = draw_trees(Site(labels, land, PaintSettings(seed, "ink"), choices, lambda x, y: distance))
    if not figures:
        raise InputError("That is too small for a tree.")
    return [_plain(each) for each in figures]


def _plain(figure: Figure) -> Figure:
    """Return a tree without its wet coats and the specks on its bark, which would blot a broad brush's lines."""
    marks = figure.marks
    loads = figure.points[marks["count"].cumsum() - marks["count"] // 2 - 1, 3]
    is_firm = (marks["kind"] == Kind.INK_STROKE) & (marks["dry"] < 0.45) & (loads > 0.2)
    is_kept = is_firm | (marks["leaf"] > 0) | (marks["kind"] > Kind.PIGMENT_STROKE)
    return figure.only(is_kept) if figure.subject and figure.subject.is_tree else figure


def _painted(
    drawing: Underdrawing, sample: Sample, area: Bounds, ratio: float, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return the trees as a density, with leaves as dark as those of the nearest, and how far they hide."""
    (raster, hides), unit, darkest = drawing.washes(area, ratio), sample.unit * ratio, max(sample.darkest, 0.3)
    leaves = darkest * np.tanh(-density_of(1 - blur(raster.ink, 0.3 * unit)) / 0.7)
    tone = leaves - 0.4 * darkest * density_of((1 - raster.wash) * (raster.pigment @ LUMA))
    if (ink := inked(strokes_of(drawing, sample, seed), area, ratio, unit)).any():
        # The clean lines that can be lifted are paler than those of a trunk.
        ink *= np.clip(0.7 * darkest / np.quantile(ink[ink > 0.3 * ink.max()], 0.8), 1, 2)
    tone = np.maximum(tone, ink) + 0.15 * np.minimum(tone, ink)
    tone += (is_inked := ramp(tone, 0, 0.3)) * sample.grain(tone, area, ratio)
    return is_inked[..., None] * sample.hue_at(tone) - tone[..., None], np.maximum(hides, 0.7 * is_inked)
