"""Cloning and healing: copying another part of a photo into a hole. No model is involved."""

from dataclasses import dataclass
from typing import Annotated

import cv2
import numpy as np
from msgspec import Meta

from core_models.bounds import Bounds
from core_models.imaging.picture import as_float, quantise
from core_models.repair.blending import join_at_edge

Affine = tuple[tuple[float, float, float], tuple[float, float, float]]
_FEATHER = 0.35
"""The share of a stroke's half width over which it fades in. Chosen by eye: any less and a clone's edge shows."""


@dataclass(frozen=True)
class CloneSettings:
    heal: Annotated[bool, Meta(title="Match the surrounding tone")] = True
    mirror: Annotated[bool, Meta(title="Mirror the source")] = False


def clone(pixels: np.ndarray, area: Bounds, hole: np.ndarray, to_source: Affine, heal: bool) -> np.ndarray:
    """Return `area` of the (H, W, C) `pixels`, with its boolean `hole` copied from elsewhere in them.

    `to_source` takes a pixel's (x, y) to that of the pixel to copy. Pixels are never resampled, so that grain stays
    sharp. With `heal`, the copy keeps its texture and takes its tone from around the hole.
    """
    rows, columns = np.ogrid[area.slices]
    x, y = (
        np.rint(across * columns + down * rows + shift).astype(np.intp).clip(0, side - 1)
        for (across, down, shift), side in zip(to_source, pixels.shape[1::-1], strict=True)
    )
    image, copy = as_float(pixels[area.slices]), as_float(pixels[y, x])
    depth = cv2.distanceTransform(hole.view(np.uint8), cv2.DIST_L2, 3).clip(0, max(hole.shape))
    if heal:
        copy = join_at_edge(copy, image, hole)
    else:
        copy = image + (depth / max(_FEATHER * depth.max(), 1)).clip(0, 1)[..., None] * (copy - image)
    return np.where(hole[..., None], quantise(copy, pixels.dtype), pixels[area.slices])
