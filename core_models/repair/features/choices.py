"""Which features a hole takes, and what can be put in their place. Loads no torch.

A choice is a candidate's number, from 0 for the best, or OTHER_EYE.
"""

from collections.abc import Mapping
from enum import IntEnum

import cv2
import numpy as np

from core_models.repair.frame import Frame, face_axis

OTHER_EYE = -1
_CORE_RADII = np.array([(0.17, 0.09), (0.2, 0.15), (0.33, 0.1)])
"""Of the opening of an eye, the end of a nose and the lips, in units."""
_CORE_MARGINS = 0.07, 0.05, 0
_LOST_SHARE = 0.5
_SOUND_SHARE = 0.1
_SMALLEST_UNIT = 12
"""In pixels. On a smaller face a feature is a few dots, which the generator fills as well."""


class Feature(IntEnum):
    LEFT_EYE = 0
    RIGHT_EYE = 1
    NOSE = 2
    MOUTH = 3

    @property
    def is_eye(self) -> bool:
        return self <= Feature.RIGHT_EYE

    @property
    def fellow(self) -> "Feature":
        """What its mirror image looks like: the other eye, or itself."""
        return Feature(1 - self) if self.is_eye else self

    @property
    def kind(self) -> int:
        """0 for an eye, 1 for the nose, 2 for the mouth. The network sees a right eye mirrored, as a left one."""
        return max(self - 1, 0)

    def center(self, points: np.ndarray) -> np.ndarray:
        return points[3:].mean(0) if self is Feature.MOUTH else points[self]


Choices = Mapping[tuple[int, Feature], int]
"""By the face's index and its feature."""


def face_unit(points: np.ndarray) -> float:
    """Return the distance from between the eyes to the middle of the mouth, in which a face is measured."""
    return float(np.linalg.norm(face_axis(points)[1]))


def hidden_share(face: Frame, hole: np.ndarray, feature: Feature) -> float:
    """Return how much of the feature, from 0 to 1, lies in the boolean (H, W) hole."""
    if not face_unit(face.points) >= _SMALLEST_UNIT:
        return 0
    grid = np.mgrid[-1:1:21j, -1:1:21j].reshape(2, -1).T
    down = face_axis(face.points)[1]
    offsets = grid[np.hypot(*grid.T) <= 1] * _CORE_RADII[feature.kind] @ [(down[1], -down[0]), down]
    columns, rows = np.floor(feature.center(face.points) + offsets).astype(int).T
    inside = (columns >= 0) & (columns < hole.shape[1]) & (rows >= 0) & (rows < hole.shape[0])
    return np.count_nonzero(hole[rows[inside], columns[inside]]) / len(offsets)


def feature_cores(face: Frame, shape: tuple[int, ...]) -> np.ndarray:
    """Return a boolean map, of this height and width, of the eyes with their lids, the nose's end and the lips."""
    cores, down = np.zeros(shape, np.uint8), face_axis(face.points)[1]
    for feature in Feature:
        axes = 2 * (_CORE_RADII[feature.kind] + _CORE_MARGINS[feature.kind]) * face_unit(face.points)
        tilt = float(np.degrees(np.arctan2(-down[0], down[1])))
        cv2.ellipse(cores, (feature.center(face.points).tolist(), axes.tolist(), tilt), (1,), cv2.FILLED)
    return cores.view(bool)


def lost_features(face: Frame, hole: np.ndarray) -> list[Feature]:
    """Return the features so far hidden that they are drawn anew, and so have candidates."""
    return [feature for feature in Feature if hidden_share(face, hole, feature) >= _LOST_SHARE]


def has_other_eye(face: Frame, hole: np.ndarray, feature: Feature) -> bool:
    """Return whether the feature is an eye whose fellow is in the photo, and sound enough to be copied."""
    x, y = feature.fellow.center(face.points)
    is_in_photo = bool(0 <= x < hole.shape[1] and 0 <= y < hole.shape[0])
    return feature.is_eye and is_in_photo and hidden_share(face, hole, feature.fellow) <= _SOUND_SHARE
