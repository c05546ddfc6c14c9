"""What new hills and new trees share in taking their place among what is there."""

import numpy as np

from core_models.imaging.filters import wide_blur
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.editing.edits import Patch
from core_models.landscape.editing.shapes import depth_in, wash_of
from core_models.landscape.editing.study import Study

MIST = 14
"""In the painting's units: a hill fades over this width as it passes behind nearer things."""


def without_lines(image: np.ndarray, unit: float) -> np.ndarray:
    """What is behind new paint loses its ripples and contours, and keeps its colour and the paper's grain."""
    smooth = wide_blur(image, 0.5 * unit)
    lacking = wash_of(smooth, 0.6 * unit) - smooth
    grain = np.median(lacking, (0, 1))
    return (
        image + (lacking - grain) * ramp(wide_blur(lacking.mean(2), 0.5 * unit) - grain.mean(), 0.008, 0.025)[..., None]
    )


def within(study: Study, now: Patch) -> np.ndarray:
    """Return a share that falls to 0 at the area's edge, where ripples and mist must not be cut off."""
    rim = now.area.grown(1).clipped(study.original.area)
    inside = np.zeros((rim.height, rim.width), bool)
    inside[now.area.inside(rim).slices] = True
    return ramp(depth_in(inside)[now.area.inside(rim).slices], 0, 3 * MIST * study.unit)
