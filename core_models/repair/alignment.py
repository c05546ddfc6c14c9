"""Running the landmark network on one face: each look is at the view that the last one aligned."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
import torch

from core_models.bounds import Bounds
from core_models.catalog import asset
from core_models.imaging.picture import Picture, as_float
from core_models.imaging.profiles import display_exponent
from core_models.repair.features.choices import face_unit
from core_models.repair.fill import shrink_damaged, smooth_fill
from core_models.repair.frame import Frame
from core_models.repair.landmarks import (
    MIRRORED,
    SOURCE_UNIT,
    VIEW,
    LandmarkNet,
    between_middles,
    similarity,
    view_to_photo,
)
from core_models.runtime.weights import load_weights


@dataclass(frozen=True)
class _Looks:
    """Each view is a tilt in radians, a zoom, and a shift across and down in eyes-to-mouth distances."""

    first: tuple[tuple[float, ...], ...] = ((0, 1, 0, 0), (0.6, 1, 0, 0), (-0.6, 1, 0, 0))
    """The most face-like of these is followed, since a frame gives the tilt only to a quarter turn."""
    last: tuple[tuple[float, ...], ...] = ((0, 1, 0, 0), (0.08, 0.93, 0.04, -0.06), (-0.08, 1.06, -0.03, -0.1))
    """These and their mirror images are averaged."""
    hopeless: float = -2.5
    """A logit below this ends the looking."""
    most_growth: float = 1.9
    """A face that turns out this many times larger or smaller than its frame was not the one framed."""


_LOOKS = _Looks()
_FEATURES = slice(VIEW // 4, -VIEW // 4)


class GreyWindow(NamedTuple):
    """Part of a photo at another scale: float32 (H, W) in 0-1, smoothly filled in its boolean hole."""

    bounds: Bounds
    scale: float
    grey: np.ndarray
    hole: np.ndarray

    @classmethod
    def of(cls, picture: Picture, hole: np.ndarray, bounds: Bounds, scale: float) -> "GreyWindow":
        pixels, exponent = picture.pixels, display_exponent(picture.profile, picture.pixels.shape[2])
        skip = max(int(0.25 / scale), 1)  # Sixteen samples a pixel are plenty, and keep a huge scan quick.
        sampled, sampled_hole = (np.ascontiguousarray(array[bounds.slices][::skip, ::skip]) for array in (pixels, hole))
        grey = as_float(cv2.cvtColor(sampled, cv2.COLOR_RGB2GRAY)[..., None] if pixels.shape[2] == 3 else sampled)
        size = [max(round(length * scale), 1) for length in (bounds.width, bounds.height)]
        small, small_hole = shrink_damaged(grey, sampled_hole, size)
        return cls(bounds, scale, smooth_fill(small**exponent, small_hole)[..., 0], small_hole)

    @property
    def zoom(self) -> np.ndarray:
        """Its exact scale, across and down."""
        return np.divide(self.grey.shape[::-1], (self.bounds.width, self.bounds.height))

    def warped(self, to_window: np.ndarray, size: Sequence[int]) -> np.ndarray:
        """Return grey and hole as two float32 channels of this width and height, given the (2, 3) map from there."""
        layers, flags = np.dstack([self.grey, self.hole]), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        view = cv2.warpAffine(layers, between_middles(to_window), size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
        view[..., 1] = view[..., 1] > 0.5
        return view


class Alignment(NamedTuple):
    points: np.ndarray
    """As `Frame.points`."""
    logit: float
    """Above 0, it is more likely a face than not."""
    hidden: float
    """The share of the face, from brows to lips, that lies in the hole."""


def align(device: torch.device, picture: Picture, hole: np.ndarray, frame: Frame) -> Alignment | None:
    """Return the points of the face that lies roughly in `frame`, or None if there is plainly no such face."""
    bounds = frame.bounds(1.2).clipped(Bounds.of(hole))
    if bounds.is_empty:
        return None
    window = GreyWindow.of(picture, hole, bounds, SOURCE_UNIT / face_unit(frame.points))
    zoom = window.zoom
    all_points, logits = _look(device, window, (frame.points - bounds[:2]) * zoom, _LOOKS.first, mirror=False)
    points, logit = all_points[logits.argmax()], logits.max()
    for views in (_LOOKS.last[:1], _LOOKS.last[:1], _LOOKS.last):
        if logit < _LOOKS.hopeless:
            return None
        all_points, logits = _look(device, window, points, views, mirror=True)
        points, logit = all_points.mean(0), logits.mean()
    if not 1 / _LOOKS.most_growth < face_unit(points) / SOURCE_UNIT < _LOOKS.most_growth:
        return None
    hidden = window.warped(view_to_photo(points), (VIEW, VIEW))[_FEATURES, _FEATURES, 1].mean()
    return Alignment(points / zoom + bounds[:2], float(logit), float(hidden))


def _look(
    device: torch.device, window: GreyWindow, points: np.ndarray, views: tuple[tuple[float, ...], ...], mirror: bool
) -> tuple[np.ndarray, np.ndarray]:
    """The (N, 5, 2) points in the window, and the N logits, of views around the one that `points` align."""
    matrices = np.stack([view_to_photo(points) @ similarity(*view) for view in views])
    if mirror:
        matrices = np.vstack([matrices, matrices @ [(-1, 0, VIEW), (0, 1, 0), (0, 0, 1)]])
    seen = [window.warped(matrix, (VIEW, VIEW)) for matrix in matrices]
    grey, hole = torch.from_numpy(np.stack(seen)).to(device).permute(0, 3, 1, 2).chunk(2, 1)
    found, logits = (each.cpu().numpy() for each in _network(device)(grey, hole))
    found[len(views) :] = found[len(views) :, MIRRORED]
    return found @ matrices[:, :, :2].swapaxes(1, 2) + matrices[:, None, :, 2], logits


@cache
def _network(device: torch.device) -> LandmarkNet:
    return load_weights(asset("weights", "face-landmarks.safetensors"), [LandmarkNet], device)
