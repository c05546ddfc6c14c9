"""The aligned crops that the network sees, in training and in use.

Points are as in `Frame.points`, but with the middles of pixels at whole numbers, as OpenCV has them.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.repair.features.choices import Feature, face_unit
from core_models.repair.frame import face_axis

UNIT = 96
"""A face's unit in a crop, in pixels."""
WIDTH, HEIGHT = 112, 80
MIRRORED_ORDER = [1, 0, 2, 4, 3]
"""The order of a face's points in its mirror image."""
_TO_LUMA_CHROMA = np.array([[0.299, 0.587, 0.114], [-0.169, -0.331, 0.5], [0.5, -0.419, -0.081]], np.float32)
_LEAST_CONTRAST = 0.02
_AROUND_EYES = 0.38
_CONTEXT_RISE = 14
"""A mouth's context reaches this many pixels farther up, since the training faces end just below the chin."""
ANCHORS = np.array([[56, 44], [56, 50], [56, 40]])
"""Where each kind's centre lies in its crop."""


def alignment(points: np.ndarray, feature: Feature, mirrored: bool, zoom: float = 1) -> np.ndarray:
    """Return the (2, 3) matrix from the photo to the feature's crop."""
    down = face_axis(points)[1]
    # The line of the eyes tells the tilt best, but in profile it has no length.
    across = points[1] - points[0] + 0.4 * np.array([down[1], -down[0]])
    cos, sin = across / max(float(np.linalg.norm(across)), 1e-6) * zoom * UNIT / face_unit(points)
    linear = np.array([[-cos, -sin] if mirrored else [cos, sin], [-sin, cos]])
    return np.column_stack([linear, ANCHORS[feature.kind] - linear @ feature.center(points)])


def crop_bounds(points: np.ndarray, feature: Feature) -> Bounds:
    """Return the box of the photo that holds the feature's crop."""
    back = cv2.invertAffineTransform(alignment(points, feature, feature is Feature.RIGHT_EYE))
    corners = np.array([(0, 0, 1), (WIDTH, 0, 1), (0, HEIGHT, 1), (WIDTH, HEIGHT, 1)]) @ back.T
    return Bounds(*np.floor(corners.min(0)).astype(int).tolist(), *np.ceil(corners.max(0)).astype(int).tolist())


def preview_bounds(points: np.ndarray, feature: Feature) -> Bounds:
    """Return the box of the photo by which a candidate is judged. For an eye it holds both."""
    if not feature.is_eye:
        return crop_bounds(points, feature)
    corners = np.concatenate([points[:2].min(0), points[:2].max(0)]).round().astype(int)
    return Bounds(*corners.tolist()).grown(round(_AROUND_EYES * face_unit(points)))


@dataclass(frozen=True, eq=False)
class Crop:
    """A feature and its context. Images are float32 (HEIGHT, WIDTH, C), and hold luma and two chromas, normalised."""

    feature: Feature
    own: np.ndarray
    """With whatever the photo has in the hole. The network blanks that."""
    mirrored: np.ndarray
    """The fellow's mirror image, which has the feature's shape."""
    context: np.ndarray
    """Luma alone. For an eye its fellow as it is, which has its gaze and glint; otherwise the face at half size."""
    holes: np.ndarray
    """The holes of those three, as 0 or 1."""
    pose: np.ndarray
    """The points, in units from the feature's centre; float32 (10,)."""
    matrix: np.ndarray
    """From the photo to `own`."""
    mean: np.ndarray
    contrast: float

    def to_rgb(self, image: np.ndarray) -> np.ndarray:
        """Turn an image like `own` back into RGB in about 0-1."""
        return (image * self.contrast + self.mean) @ np.linalg.inv(_TO_LUMA_CHROMA).T


def crop_feature(rgb: np.ndarray, hole: np.ndarray, points: np.ndarray, feature: Feature) -> Crop:
    """Cut a feature from float32 RGB in 0-1, with its boolean hole. The face's unit should not be far above UNIT."""
    flip = feature is Feature.RIGHT_EYE
    matrices = [
        alignment(points, feature, flip),
        alignment(points, feature.fellow, not flip),
        alignment(points, feature.fellow, flip, 1 if feature.is_eye else 0.5),
    ]
    if feature is Feature.MOUTH:
        matrices[2][1, 2] += _CONTEXT_RISE
    mask = hole.view(np.uint8) * np.uint8(255)
    views = [cv2.transform(_warped(rgb, matrix, cv2.INTER_CUBIC), _TO_LUMA_CHROMA) for matrix in matrices]
    holes = [_warped(mask, matrix, cv2.INTER_LINEAR) > 0 for matrix in matrices]
    sound = np.concatenate([view[::3, ::3][~lost[::3, ::3]] for view, lost in zip(views, holes, strict=True)])
    mean = sound.mean(0) if len(sound) else np.array([0.5, 0, 0], np.float32)
    contrast = float(np.hypot(sound[:, 0].std(), _LEAST_CONTRAST)) if len(sound) else 0.15
    normalise = np.column_stack([np.eye(3), -mean]) / contrast
    own, mirrored, context = (cv2.transform(view, normalise) for view in views)
    in_crop = (points[MIRRORED_ORDER] if flip else points) @ matrices[0][:, :2].T + matrices[0][:, 2]
    pose = ((in_crop - ANCHORS[feature.kind]) / UNIT).astype(np.float32).ravel()
    return Crop(
        feature, own, mirrored, context[..., :1], np.dstack(holes).astype(np.float32), pose, matrices[0], mean, contrast
    )


def _warped(image: np.ndarray, matrix: np.ndarray, method: int) -> np.ndarray:
    return cv2.warpAffine(image, matrix, (WIDTH, HEIGHT), flags=method, borderMode=cv2.BORDER_REPLICATE)
