"""Copying the sound eye onto the lost one, at the scan's own resolution."""

import cv2
import numpy as np

from core_models.repair.features.choices import Feature, face_unit
from core_models.repair.features.crops import HEIGHT, UNIT, WIDTH, alignment

_LIGHT_BLUR = 5
"""What is broader than this sigma, in a crop's pixels, is lighting and shadow, and is not copied."""


def copy_other_eye(photo: np.ndarray, points: np.ndarray, feature: Feature, guide: np.ndarray) -> np.ndarray:
    """Return the fellow eye in the shape, gaze and light of `guide`, a crop of the lost eye with a drawn one in it.

    Images are float32 (H, W, C). The result covers what `guide` does, with as many pixels as the photo has there.
    """
    zoom = max(round(face_unit(points) / UNIT), 1)
    size, flip = (zoom * WIDTH, zoom * HEIGHT), feature is Feature.RIGHT_EYE
    matrix = zoom * alignment(points, feature.fellow, not flip)
    matrix[:, 2] += (zoom - 1) / 2
    fellow = cv2.warpAffine(photo, matrix, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    small = np.atleast_3d(cv2.resize(fellow, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA))
    places = _fitted(_shapes(small), _shapes(guide))
    places = (cv2.resize(places, size, interpolation=cv2.INTER_LINEAR) + 0.5) * zoom - 0.5
    copy = np.atleast_3d(cv2.remap(fellow, places, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE))
    small = cv2.resize(copy, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
    theirs, ours = (cv2.GaussianBlur(each, (0, 0), _LIGHT_BLUR).clip(0) + 0.1 for each in (small, guide))
    return (copy + 0.1) * np.atleast_3d(cv2.resize(ours / theirs, size, interpolation=cv2.INTER_CUBIC)) - 0.1


def _shapes(image: np.ndarray) -> np.ndarray:
    """Lids, iris and brow without the lighting, as uint8 grey."""
    grey = cv2.GaussianBlur(image.mean(2), (0, 0), 1)
    band = grey - cv2.GaussianBlur(grey, (0, 0), _LIGHT_BLUR)
    return (128 + 40 * band / (band.std() + 1e-4)).clip(0, 255).astype(np.uint8)


def _fitted(fellow: np.ndarray, guide: np.ndarray) -> np.ndarray:
    """Return float32 (HEIGHT, WIDTH, 2): for each pixel of the guide, the x and y of its match in the fellow."""
    flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    flow.setFinestScale(0)
    flow.setPatchSize(12)
    shifts = cv2.GaussianBlur(flow.calc(guide, fellow, None), (0, 0), 3)
    return shifts + np.dstack(np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT))).astype(np.float32)
