"""Running the finder over a pyramid of the photo."""

import cv2
import numpy as np
import torch

from core_models.bounds import Bounds
from core_models.imaging.picture import as_float
from core_models.progress import Progress
from core_models.repair.fill import shrink_damaged, smooth_fill
from core_models.repair.frame import Frame
from core_models.repair.network import FINDER_FRAME, STRIDE, Finder
from core_models.runtime.device import from_batch, to_batch

_SURE = 3.0
_SMALLEST_FRAME = 40
_PYRAMID_STEP = 1.25
_MOST_PIXELS = 900**2
_VOTING = 0.15


def find_faces(
    finder: Finder, device: torch.device, pixels: np.ndarray, hole: np.ndarray, area: Bounds, progress: Progress
) -> list[Frame]:
    """The faces whose frames reach into `area`. The smaller the area, the smaller the faces that are looked for."""
    whole = Bounds.of(hole)
    sides = _SMALLEST_FRAME * _PYRAMID_STEP ** np.arange(40)
    sides = sides[sides < 1.6 * min(hole.shape)]
    votes = [np.empty((0, 4))]
    for done, side in enumerate(sides):
        progress(done / len(sides))
        window, scale = area.grown(round(side)).clipped(whole), FINDER_FRAME / side
        if window.width * window.height * scale**2 <= _MOST_PIXELS:
            votes.append(_vote(finder, device, pixels, hole, window, scale))
    return [frame for frame in _count(np.vstack(votes)) if not frame.bounds().clipped(area).is_empty]


def _vote(
    finder: Finder, device: torch.device, pixels: np.ndarray, hole: np.ndarray, window: Bounds, scale: float
) -> np.ndarray:
    """Rows of x, y, side and confidence."""
    width, height = (max(round(side * scale), 1) for side in (window.width, window.height))
    skip = max(int(0.25 / scale), 1)  # Sixteen samples a pixel are plenty, and keep a huge scan quick.
    sampled, sampled_hole = (np.ascontiguousarray(array[window.slices][::skip, ::skip]) for array in (pixels, hole))
    grey = as_float(cv2.cvtColor(sampled, cv2.COLOR_RGB2GRAY)[..., None] if pixels.shape[2] == 3 else sampled)
    small, small_hole = shrink_damaged(grey, sampled_hole, (width, height))
    filled = smooth_fill(small, small_hole)
    padded = (np.pad(array, STRIDE, "edge") for array in (filled[..., 0], small_hole))
    found = from_batch(finder(*(to_batch(array, device) for array in padded)))
    confidence = 0.5 + 0.5 * np.tanh(found[..., 0] / 2)
    rows, columns = np.nonzero(confidence > _VOTING)
    _, across, down, size = found[rows, columns].T
    x = window.left + (columns - 1 + across) * STRIDE * window.width / width
    y = window.top + (rows - 1 + down) * STRIDE * window.height / height
    return np.stack([x, y, FINDER_FRAME * np.exp(size / 4) / scale, confidence[rows, columns]], 1)


def _count(votes: np.ndarray) -> list[Frame]:
    """Average the votes that agree. The best-backed face silences any that would overlap its features."""
    candidates = []
    while len(votes):
        x, y, side, _ = votes[votes[:, 3].argmax()]
        agree = (np.hypot(votes[:, 0] - x, votes[:, 1] - y) < 0.15 * side) & (np.abs(np.log(votes[:, 2] / side)) < 0.4)
        frame = Frame(*np.average(votes[agree, :3], 0, votes[agree, 3] ** 2).tolist())
        candidates.append((np.square(votes[agree, 3]).sum(), frame))
        votes = votes[~agree]
    faces: list[Frame] = []
    for backing, frame in sorted(candidates, reverse=True):
        if backing > _SURE and not any(frame.overlaps(face) and frame.side < 2 * face.side for face in faces):
            faces.append(frame)
    # What seems a small face on a large one is an eye or an ear.
    return [face for face in faces if not any(face.overlaps(other) and face.side < other.side for other in faces)]
