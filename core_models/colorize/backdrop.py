"""Keeps skin off a plain backdrop. A patch that holds both gets a mixture, which shows as a halo round the head."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np
from skimage.segmentation import watershed

from core_models.colorize.prediction import Prediction
from core_models.colorize.smoothing import local_mean, slope_of
from core_models.imaging.filters import disc, distance_to, wide_blur
from core_models.runtime.device import from_batch


@dataclass(frozen=True)
class _Tuning:
    """Chosen by eye on old portraits. Lengths are in the encoder's patches, and slopes in L* for each cell."""

    least_face: float = 1.8
    """A smaller frame has too few patches to tell its sitter from the rest."""
    plain: float = 1.2
    """A patch is plain if most of it is less steep than this."""
    least_backdrop: int = 4
    """So many plain patches must lie round the heads."""
    margin: float = 0.15
    """A patch that is this much more like the backdrop than like a sitter, in cosine, is backdrop, and the reverse."""
    inset: float = 1.5
    """But the patches beside a head resemble it, so only those this far inside are surely the sitter."""
    grain: float = 0.15
    """The backdrop is less steep than this plus twice its median slope."""
    color_weight: float = 0.05
    """A slope in ab counts this much, so that where the photo has no edge the outline is the colour's own."""
    halo: tuple[float, float] = (0.8, 1.8)
    """Up to the first distance from a sitter the backdrop's colour is replaced, and past the second it is kept."""
    other_tone: tuple[float, float] = (7, 18)
    """So it is where the L* is within the first of the backdrop's, and past the second."""


@dataclass(frozen=True)
class _Figure:
    """Where things lie round a face, in sides of its frame from between the eyes."""

    face: float = 0.25
    head: float = 0.62
    shoulders: float = 0.35
    chest: tuple[float, float] = (0.6, 2.5)
    chest_width: float = 0.4


_TUNING, _FIGURE = _Tuning(), _Figure()


def without_halo(
    chroma: np.ndarray, lightness: np.ndarray, prediction: Prediction, width: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return ab (H, W, 2) in which a backdrop keeps its colour up to the sitters' outlines, and its share (H, W).

    `lightness` is the L* (H, W) of a photo that is `width` pixels wide.
    """
    features, size = from_batch(prediction.patch_features), lightness.shape[::-1]
    grid, patch = features.shape[1::-1], size[0] / features.shape[1]
    faces = [np.multiply((face.x, face.y, face.side), grid[0] / width) for face in prediction.faces]
    is_around, is_face, is_chest = _places(grid, [face for face in faces if face[2] > _TUNING.least_face])
    slope = slope_of(lightness)
    is_around &= cv2.resize((slope < _TUNING.plain).astype(np.float32), grid, interpolation=cv2.INTER_AREA) > 0.8
    if is_around.sum() < _TUNING.least_backdrop or not is_face.any():
        return chroma, np.zeros_like(lightness)

    # The features say roughly what is backdrop, and a watershed moves that to the photo's own edges.
    like_backdrop, like_sitter = ((features @ features[each].T).max(2) for each in (is_around, is_face | is_chest))
    margin = cv2.resize(like_backdrop - like_sitter, size) / _TUNING.margin
    flat = _TUNING.grain + 2 * np.median(slope[cv2.resize(is_around.astype(np.float32), size) > 0.5])
    backdrop = _depth((slope < flat) & (margin > 1)) > 2
    sitter = (_depth(margin < -1) > _TUNING.inset * patch) | ((_depth(slope > flat) > 1.5) & (margin < 1))
    heights = slope + _TUNING.color_weight * sum(map(slope_of, cv2.split(chroma)))
    in_doubt = cv2.dilate((~sitter & ~backdrop).astype(np.uint8), disc(1)) > 0  # The rest would only slow it.
    inside = (watershed(heights, np.where(sitter, 2, backdrop), mask=in_doubt) == 1) | (backdrop & ~sitter)

    trust = np.interp(_depth(inside) / patch, _TUNING.halo, (0, 1)).astype(np.float32)
    blurred = partial(wide_blur, sigma=patch, step=3)
    own = local_mean(np.dstack([lightness, chroma]), trust**2 + 1e-3 * inside + 1e-9, blurred)
    # Soft hair can fall to the backdrop in the watershed, and the backdrop's last cell to the sitter. Tone tells them.
    share = cv2.blur(cv2.dilate(inside.astype(np.float32), disc(1)), (3, 3))
    share *= np.interp(abs(lightness - own[..., 0]), _TUNING.other_tone, (1, 0))
    return chroma + (share * (1 - trust))[..., None] * (own[..., 1:] - chroma), share


def _places(grid: Sequence[int], faces: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the patches round the heads, on the faces and on the chests. A face is its x, y and side in patches."""
    y, x = np.indices(grid[::-1]) + 0.5
    is_above, is_head, is_face, is_chest = np.zeros((4, *x.shape), bool)
    for left, top, side in faces:
        across, down = abs(x - left) / side, (y - top) / side
        is_above |= down < _FIGURE.shoulders
        is_head |= (np.hypot(across, down) < _FIGURE.head) | ((down >= _FIGURE.shoulders) & (across < 3 * _FIGURE.head))
        is_face |= np.hypot(across, 0.7 * down) < _FIGURE.face
        is_chest |= (down > _FIGURE.chest[0]) & (down < _FIGURE.chest[1]) & (across < _FIGURE.chest_width)
    return is_above & ~is_head, is_face, is_chest


def _depth(inside: np.ndarray) -> np.ndarray:
    return distance_to(inside == 0)
