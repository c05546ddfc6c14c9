"""The sample of a painting that a new hill or tree is painted from."""

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.errors import InputError
from core_models.imaging.picture import as_float
from core_models.landscape.editing.study import Study
from core_models.landscape.manners.strokes.sample import LEAST, Sample
from core_models.landscape.reading import Part
from core_models.landscape.reading.parts import densest, resized

_SIDE = 700
"""In `unit_of`."""
_FINEST = 3.5
"""A scan with more pixels to the unit shows only the paper's fibres in them, so it is sampled at this many."""


def sample_of(study: Study, near: Bounds, part: Part = Part.ROCK) -> Sample:
    """Return the rock or the trees near an area. Raises InputError if there are none."""
    area, unit = _fullest(study, near, part), min(study.unit, _FINEST)
    size = max(round(area.width * unit / study.unit), 1), max(round(area.height * unit / study.unit), 1)
    parts = cv2.resize(study.sources[area.slices], size, interpolation=cv2.INTER_NEAREST)
    if (parts == part).sum() < (LEAST * unit) ** 2:
        if part == Part.TREES:
            raise InputError("This painting has no trees to paint others from.")
        raise InputError("This painting has no rock to paint a hill from.")
    image, is_mineral = as_float(resized(study.original.pixels[area.slices], size)), study.palette.is_mineral
    paper = study.palette.paper if is_mineral else resized(study.paper(area), size)
    middle = (complex(*near[:2]) + complex(*near[2:])) / 2 - complex(*area[:2])
    return Sample(image, paper, parts, unit, is_mineral, part, middle * unit / study.unit)


def _fullest(study: Study, near: Bounds, part: Part) -> Bounds:
    """Return a square of the painting that has much of a part, and of those one that is close by."""
    whole, side, step = study.original.area, round(_SIDE * study.unit), round(4 * study.unit)
    is_part = study.sources[::step, ::step] == part
    rows, columns = np.indices(is_part.shape) * step
    away = np.hypot(rows - (near.top + near.bottom) / 2, columns - (near.left + near.right) / 2)
    width, height = (min(side // step, each) for each in is_part.shape[::-1])
    return Bounds(*(step * edge for edge in densest(is_part / (1 + away / side), width, height))).clipped(whole)
