"""Drawing the hidden features of one face over the generator's fill. Images are float32 (H, W, C) in about 0-1."""

from collections.abc import Mapping
from pathlib import Path

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.repair.blending import is_monochrome
from core_models.repair.features.candidates import Sampler
from core_models.repair.features.choices import (
    OTHER_EYE,
    Feature,
    face_unit,
    has_other_eye,
    hidden_share,
    lost_features,
)
from core_models.repair.features.crops import HEIGHT, UNIT, WIDTH, Crop, alignment, crop_bounds, crop_feature
from core_models.repair.features.other_eye import copy_other_eye
from core_models.repair.frame import Frame
from core_models.runtime.pipeline import Pipeline, Warn, log_warning

_TOUCHED_SHARE = 0.1
"""A feature with this much hidden, but not lost, gets the network's mean, averaged with the generator's fill."""
_FEATHER = 10
"""Within this many pixels of its crop's edge, a feature fades into the generator's fill."""


class FeaturePainter(Pipeline[Sampler]):
    def __init__(self, model: str | Path | None = None, device: str = "auto", warn: Warn = log_warning) -> None:
        super().__init__("features", model, device, warn)

    def paint(
        self, image: np.ndarray, hole: np.ndarray, fill: np.ndarray, face: Frame, choices: Mapping[Feature, int]
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return `fill` with the features drawn in, and a boolean (H, W) map of where the lost ones now lie.

        Eyes come first, and each feature sees those drawn before it. What `image` has in `hole` has no effect.
        """
        lost, points = lost_features(face, hole), face.points - 0.5
        touched = [each for each in Feature if hidden_share(face, hole, each) >= _TOUCHED_SHARE]
        drawn = np.zeros_like(hole)
        if not touched:
            return fill, drawn
        fill, hole = fill.copy(), hole.copy()
        copied = [each for each in lost if choices[each] == OTHER_EYE and has_other_eye(face, hole, each)]
        photo, is_final = np.where(hole[..., None], fill, image), np.zeros_like(hole)
        is_old = is_monochrome(image, ~hole)
        for feature in sorted(touched, key=lambda each: each in lost):
            crop, matrix = _crop_at_any_size(photo, hole, points, feature)
            aligned = self._draw(crop, is_old, max(choices[feature], 0) if feature in lost else None)
            if feature is Feature.MOUTH:  # The flow's lips are paler than the generator's.
                aligned = np.dstack([aligned[..., :1], crop.own[..., 1:]])
            aligned = crop.to_rgb(aligned)
            aligned = aligned if image.shape[2] == 3 else aligned.mean(2, keepdims=True)
            if feature in copied:
                aligned = copy_other_eye(photo, points, feature, aligned)
            bounds = crop_bounds(points, feature).clipped(Bounds.of(hole))
            area, (layer, weight) = bounds.slices, _placed(aligned, matrix, bounds)
            weight *= ~is_final[area] * (1 if feature in lost else 0.5)
            fill[area] += weight[..., None] * (layer - fill[area])
            np.copyto(photo[area], fill[area], where=hole[area][..., None])
            if feature in lost:
                done = hole[area] & (weight > 0.5) & _is_nearest(area, points, feature, lost)
                drawn[area] |= done
                is_final[area] |= done & (weight > 0.99)
                hole[area] &= ~is_final[area]
        return fill, drawn

    @staticmethod
    def needs_no_fill(image: np.ndarray, hole: np.ndarray, target: np.ndarray, face: Frame) -> bool:
        """Return whether `paint` replaces all of `target`, a part of the hole, so that any smooth fill will do."""
        lost, points, left = lost_features(face, hole), face.points - 0.5, target.copy()
        if Feature.MOUTH in lost and not is_monochrome(image, ~hole):
            return False
        right, bottom = WIDTH - 1 - _FEATHER, HEIGHT - 1 - _FEATHER
        inner = np.array([(_FEATHER, _FEATHER, 1), (right, _FEATHER, 1), (right, bottom, 1), (_FEATHER, bottom, 1)])
        for feature in lost:
            back = cv2.invertAffineTransform(alignment(points, feature, feature is Feature.RIGHT_EYE))
            cv2.fillConvexPoly(left.view(np.uint8), (inner @ back.T).round().astype(np.int32), (0,))
        return not left.any()

    def _draw(self, crop: Crop, is_old: bool, number: int | None) -> np.ndarray:
        if number is None:
            return self._within_memory(lambda: self._loaded.mean(crop, is_old))
        return self._within_memory(lambda: self._loaded.candidate(crop, is_old, number))


def _crop_at_any_size(
    photo: np.ndarray, hole: np.ndarray, points: np.ndarray, feature: Feature
) -> tuple[Crop, np.ndarray]:
    """Return the feature's crop, and the (2, 3) matrix from `photo` to it. A large face is shrunk first."""
    shrink = np.eye(3)
    if (scale := UNIT / face_unit(points)) < 0.8:
        size = np.ceil(scale * np.array(hole.shape[::-1])).astype(int)
        scales = size / hole.shape[::-1]
        shrink[:2] = np.column_stack([np.diag(scales), (scales - 1) / 2])
        photo = cv2.resize(photo, size, interpolation=cv2.INTER_AREA)
        hole = cv2.resize(hole.view(np.uint8) * np.uint8(255), size, interpolation=cv2.INTER_AREA) > 127
    photo = np.atleast_3d(photo)
    rgb = photo if photo.shape[2] == 3 else cv2.cvtColor(photo, cv2.COLOR_GRAY2RGB)
    crop = crop_feature(rgb, hole, points @ shrink[:2, :2] + shrink[:2, 2], feature)
    return crop, crop.matrix @ shrink


def _placed(aligned: np.ndarray, matrix: np.ndarray, bounds: Bounds) -> tuple[np.ndarray, np.ndarray]:
    """Warp a crop, which may be enlarged, back into this box of the photo. Return its pixels and their weight."""
    back, size = cv2.invertAffineTransform(matrix), (bounds.width, bounds.height)
    back[:, 2] -= bounds.left, bounds.top
    rows, columns = (np.minimum(np.arange(side), np.arange(side)[::-1]) for side in (HEIGHT, WIDTH))
    weight = cv2.warpAffine((np.minimum.outer(rows, columns) / _FEATHER).clip(0, 1).astype(np.float32), back, size)
    zoom = len(aligned) / HEIGHT
    back = back @ [[1 / zoom, 0, (1 / zoom - 1) / 2], [0, 1 / zoom, (1 / zoom - 1) / 2], [0, 0, 1]]
    if (step := 1 / np.hypot(*back[0, :2])) > 1.3:  # Or a small face would get jagged lids.
        aligned = cv2.GaussianBlur(aligned, (0, 0), 0.3 * step)
    layer = cv2.warpAffine(aligned, back, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    return np.atleast_3d(layer), weight


def _is_nearest(area: tuple[slice, slice], points: np.ndarray, feature: Feature, among: list[Feature]) -> np.ndarray:
    """Where the area is no nearer to a feature that is yet to be drawn."""
    rows, columns = np.ogrid[area]
    later = [each.center(points) for each in among if each >= feature]
    return np.argmin([(columns - x) ** 2 + (rows - y) ** 2 for x, y in later], 0) == 0
