"""The network draws a lost eye softly. Where the other eye is sound and agrees with it, its detail is borrowed."""

import cv2
import numpy as np

from core_models.repair.frame import Frame

# In sides of the frame.
_EYE_OFFSET, _EYE_RADII, _MATCHED, _SEARCH, _DETAIL = 0.11, (0.085, 0.052), (0.1, 0.085), 0.04, 0.022
_MATCHING_SIDE = 200
_WIDEST_BLUR = 24
_MOST_MISFIT = 0.35


def borrow_other_eye(fill: np.ndarray, image: np.ndarray, hole: np.ndarray, face: Frame) -> np.ndarray:
    """Float32 (H, W, C) images, in which `face` is placed. Only the hole's pixels of the result mean anything."""
    joined = np.where(hole[..., None], fill, image)
    rows, columns = np.ogrid[: hole.shape[0], : hole.shape[1]]
    for side in (-1, 1):
        x = face.x + side * _EYE_OFFSET * face.side
        reach = np.hypot((columns - x) / _EYE_RADII[0], (rows - face.y) / _EYE_RADII[1]) / face.side
        if not (eye := reach < 0.7).any() or hole[eye].mean() < 0.25:
            continue
        reflection = _best_reflection(joined.mean(2), x, face)
        other, other_hole = (_warped(each, reflection, hole.shape[::-1]) for each in (joined, hole.astype(np.float32)))
        rim = (reach < 2) & ~hole & (other_hole[..., 0] == 0)
        if other_hole[eye].mean() < 0.25 and rim.sum() > eye.sum() and _misfit(joined, other, rim, face) < _MOST_MISFIT:
            weight = (3.2 - 2 * reach).clip(0, 1)[..., None] * (1 - other_hole)
            difference = other - joined
            tone = np.atleast_3d(_blur(difference, _DETAIL * face.side))
            fill = fill + (weight * (difference - tone)).astype(np.float32)
    return fill


def _misfit(image: np.ndarray, other: np.ndarray, rim: np.ndarray, face: Frame) -> float:
    """How unlike the two sides are just round the eye, where both are sound. On a turned head they differ much."""
    ours, theirs = (_blur(each.mean(2), 0.01 * face.side)[rim] for each in (image, other))
    return float((ours - theirs).std() / (ours.std() + theirs.std() + 1e-6))


def _best_reflection(grey: np.ndarray, x: float, face: Frame) -> np.ndarray:
    """The matrix that finds each pixel's counterpart on the far side, so that it best matches the eye at `x`."""
    step = face.side / _MATCHING_SIDE
    smooth = _blur(grey, 2 * step) - _blur(grey, 10 * step)
    across, down, slack = (round(share * _MATCHING_SIDE) for share in (*_MATCHED, _SEARCH))

    def around(centre: float, direction: int, margin: int) -> np.ndarray:
        left, top = centre - direction * step * (across + margin), face.y - step * (down + margin)
        matrix = np.array([[direction * step, 0, left], [0, step, top]])
        return _warped(smooth, matrix, (2 * (across + margin) + 1, 2 * (down + margin) + 1))

    scores = cv2.matchTemplate(around(2 * face.x - x, -1, slack), around(x, 1, 0), cv2.TM_CCOEFF_NORMED)
    right, lower = cv2.minMaxLoc(scores)[3]
    return np.array([[-1, 0, 2 * face.x - step * (right - slack)], [0, 1, step * (lower - slack)]])


def _blur(image: np.ndarray, sigma: float) -> np.ndarray:
    """On a large scan the blur is wide, and is made on a smaller copy; in place it would take a minute."""
    if sigma <= _WIDEST_BLUR:
        return cv2.GaussianBlur(image, (0, 0), sigma)
    height, width = image.shape[:2]
    small = cv2.resize(
        image, [max(round(side * 4 / sigma), 1) for side in (width, height)], interpolation=cv2.INTER_AREA
    )
    return cv2.resize(cv2.GaussianBlur(small, (0, 0), 4), (width, height))


def _warped(image: np.ndarray, matrix: np.ndarray, size: tuple[int, ...]) -> np.ndarray:
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return np.atleast_3d(cv2.warpAffine(image, matrix, size, flags=flags, borderMode=cv2.BORDER_REPLICATE))
