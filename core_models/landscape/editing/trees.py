"""New trees: our branching, in the lines, the ink and the grain of the painter's own."""

import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import blur
from core_models.imaging.picture import as_float
from core_models.landscape.classes import Label
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.drawing.marks import Figure
from core_models.landscape.drawing.marks.figure import Kind
from core_models.landscape.drawing.site import Site
from core_models.landscape.drawing.trees.choices import find_patches
from core_models.landscape.drawing.trees.grove import draw_trees
from core_models.landscape.editing.adding import MIST, within
from core_models.landscape.editing.edits import Edit, Patch
from core_models.landscape.editing.foliage import recolored
from core_models.landscape.editing.inking import inked
from core_models.landscape.editing.sample import Sample
from core_models.landscape.editing.shapes import (
    closed,
    depth_in,
    grown,
    is_protected,
    shrunk_mask,
)
from core_models.landscape.editing.study import Study
from core_models.landscape.editing.underdrawing import Underdrawing, only, underdrawing
from core_models.landscape.manners.washes import density_of
from core_models.landscape.painting.sheet import LUMA
from core_models.landscape.reading import Part
from core_models.landscape.reading.parts import land_of, resized
from core_models.landscape.scene import TreeChoice
from core_models.landscape.settings import SEEDS, PaintSettings
from core_models.progress import Progress

_HEIGHTS, _DISTANCES = (0.3, 0.85), (0.3, 0.05)
"""What stands at these shares of the way down the painting is drawn at these distances."""


def with_trees(
    study: Study, now: Patch, mask: np.ndarray, edit: Edit, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """Return the area of `now`, as float32 RGB and as parts, with trees whose crowns fill the mask."""
    image, unit, rng = as_float(now.pixels), study.unit, np.random.default_rng([edit.seed, *now.area])
    sample = Sample(study, now.area, Part.TREES)
    drawing = _drawn(study, now, mask, sample, edit.area.bottom / study.original.area.height, int(rng.integers(SEEDS)))
    tone = _toned(drawing, sample, rng)
    tone += ramp(tone, 0, 0.3) * sample.grain(tone, tone > 0.01, edit.seed, progress)
    hides = np.maximum(drawing.hides, 0.7 * (inky := ramp(tone, 0, 0.3)))
    paint = inky[..., None] * (sample.paint_of(tone) + tone[..., None]) - tone[..., None]
    paint, hides = (resized(each, mask.shape[::-1]) for each in (paint, hides))
    share = (within(study, now) * ramp(depth_in(~is_protected(now.parts)), 0, MIST * unit))[..., None]
    made = (image + share * hides[..., None] * (study.paper(now.area) - image)) * np.exp(share * paint)
    trees = closed(paint.mean(2) < -0.15, 3 * unit)
    if edit.foliage:
        crowns = grown(mask, 10 * unit) & grown(trees, 5 * unit)
        made = recolored(study, now.area, made.clip(0, 1), crowns, edit.foliage, edit.seed)
    return made, np.where(trees | mask, np.uint8(Part.TREES), now.parts)


def _drawn(study: Study, now: Patch, mask: np.ndarray, sample: Sample, foot: float, seed: int) -> Underdrawing:
    """Draw trees that stand on the land under their crowns or, if there is none, on a bank."""
    zoom = study.reading.zoom
    size = max(round(now.area.width / zoom), 1), max(round(now.area.height / zoom), 1)
    crowns = shrunk_mask(mask, size)
    land, labels = (
        (resized(land_of(now.parts).astype(np.float32), size) > 0.5) & crowns.any(0),
        crowns * np.uint8(Label.NEUTRAL),
    )
    # Each crown is as large as it was drawn, however far off it stands.
    choices = tuple(patch.pinned(TreeChoice(0, 0, distance=0)) for patch in find_patches(labels))
    distance = float(np.interp(foot, _HEIGHTS, _DISTANCES))
    figures = draw_trees(Site(labels, land, PaintSettings(seed, "ink"), choices, lambda x, y: distance))
    return underdrawing(
        [_plain(each) for each in figures], Bounds(0, 0, *sample.size_of(now.area)), zoom / sample.shrink
    )


def _plain(figure: Figure) -> Figure:
    """Return a tree without its wet coats and the specks on its bark, which would blot a broad brush's lines."""
    marks = figure.marks
    is_ink, loads = (
        marks["kind"] == Kind.INK_STROKE,
        figure.points[marks["count"].cumsum() - marks["count"] // 2 - 1, 3],
    )
    is_kept = (
        (marks["leaf"] > 0) | (marks["kind"] > Kind.PIGMENT_STROKE) | is_ink & (marks["dry"] < 0.45) & (loads > 0.2)
    )
    return only(figure, is_kept) if figure.subject and figure.subject.is_tree else figure


def _toned(drawing: Underdrawing, sample: Sample, rng: np.random.Generator) -> np.ndarray:
    """Return the trees as ink, whose leaves are as dark as those of the nearest."""
    raster = drawing.raster
    darkest = max(float(np.quantile(blur(sample.ink, sample.unit / 2)[sample.is_near], 0.97)), 0.3)
    leaves = darkest * np.tanh(-density_of(1 - blur(raster.ink, 0.3 * sample.unit)) / 0.7)
    tone = leaves - 0.4 * darkest * density_of((1 - raster.wash) * (raster.pigment @ LUMA))
    ink = inked(drawing, sample, rng)
    if ink.any():  # The clean lines that can be lifted are paler than those of a trunk.
        ink *= np.clip(0.7 * darkest / np.quantile(ink[ink > 0.3 * ink.max()], 0.8), 1, 2)
    return np.maximum(tone, ink) + 0.15 * np.minimum(tone, ink)
