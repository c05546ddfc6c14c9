"""Masks, boolean (H, W), and their soft edges."""

import cv2
import numpy as np

from core_models.imaging.filters import disc, wide_blur
from core_models.imaging.picture import quantise
from core_models.landscape.reading import Part
from core_models.landscape.reading.parts import resized
from core_models.repair.fill import smooth_fill

_BOUGH = 6
"""In the painting's units: half the width of the broadest stroke that is told from a wash by its shape."""


def depth_in(mask: np.ndarray) -> np.ndarray:
    """Return each pixel's distance from the nearest one outside the mask. The picture's edge is not outside."""
    return cv2.distanceTransform(np.ascontiguousarray(mask).view(np.uint8), cv2.DIST_L2, 5).clip(max=sum(mask.shape))


def grown(mask: np.ndarray, radius: float) -> np.ndarray:
    return depth_in(~mask) <= radius


def closed(mask: np.ndarray, radius: float) -> np.ndarray:
    """Return the mask with its gaps of up to twice `radius` filled."""
    return mask | ~grown(~grown(mask, radius), radius)


def lengthened(mask: np.ndarray, rows: int) -> np.ndarray:
    """Return the mask drawn out downwards."""
    return cv2.dilate(mask.astype(np.uint8), np.ones((rows + 1, 1), np.uint8), anchor=(0, rows)) > 0


def shrunk_mask(mask: np.ndarray, zoom: float) -> np.ndarray:
    """Return a mask that is smaller by this factor. However small, it does not vanish."""
    height, width = (max(round(side / zoom), 1) for side in mask.shape)
    small = resized(mask.astype(np.float32), (width, height))
    return small >= 0.5 * small.max()


def soft(mask: np.ndarray, sigma: float) -> np.ndarray:
    return wide_blur(mask.astype(np.float32), sigma)


def carried_on(image: np.ndarray, known: np.ndarray, sigma: float) -> np.ndarray:
    """Return a blur of the known pixels of (H, W, C) alone, stretched over the rest."""
    weight = soft(known, sigma)
    return smooth_fill(wide_blur(image * known[..., None], sigma) / weight[..., None].clip(1e-3), weight < 0.2)


def wash_of(tone: np.ndarray, unit: float) -> np.ndarray:
    """Return the tone without its strokes. The edge of a wash stays sharp."""
    return cv2.morphologyEx(tone, cv2.MORPH_CLOSE, np.ones((2 * round(_BOUGH * unit) + 1,) * 2, np.uint8))


def median_of(tone: np.ndarray, radius: int) -> np.ndarray:
    """Return the median round each pixel of a tone in 0-1.5. Unlike `wash_of`, it takes no notice of pale specks."""
    return cv2.medianBlur(quantise(tone / 1.5, np.uint8), 2 * radius + 1) * np.float32(1.5 / 255)


def mottling(shape: tuple[int, ...], size: float, rng: np.random.Generator) -> np.ndarray:
    """Return smooth float32 noise of about unit spread, whose blotches are `size` pixels across."""
    knots = rng.standard_normal([int(side / size) + 2 for side in shape[:2]], np.float32)
    return cv2.resize(knots, shape[1::-1], interpolation=cv2.INTER_CUBIC)


def touches_of(depth: np.ndarray, unit: float) -> np.ndarray:
    """Return a number for each touch of the brush, with the ground nearest to it."""
    from skimage.segmentation import watershed  # It takes long to import.

    smooth = wide_blur(depth, 0.8 * unit)
    summits = smooth == cv2.dilate(smooth, disc(round(2 * unit)))
    return watershed(-smooth, cv2.connectedComponents(summits.view(np.uint8))[1])


def is_protected(parts: np.ndarray) -> np.ndarray:
    return (parts == Part.WRITING) | (parts == Part.MOUNT)
