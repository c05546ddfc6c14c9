"""Brushwork, the paper under it, and the two as pictures or as layers."""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.noise import Noise
from core_models.landscape.raster import covered, in_rgb
from core_models.landscape.settings import PaintSettings, Style

LUMA = np.array([0.299, 0.587, 0.114], np.float32)
_GRAIN_SIDE = 768
"""The paper's grain repeats after this many output pixels. Its clouding never does."""
_GRAIN = {1: 0.008, 2: 0.013, 4: 0.018}
"""The grain's deviation in tone at each scale: about that of bare paper in the scrolls."""
_WEAVE = 1.25
"""Silk shows its threads this many times as strongly."""
_CLOUDING = 0.024
_YELLOWING = 0.85, 1, 1.3
"""How much of the red, green and blue a stain takes."""
_FLECKED_SIDE, _FLECKS = 640, 1100
"""A square of paper of this side, in canvas pixels, has so many specks of bark and stray fibres. Most barely show."""


class Brushwork(NamedTuple):
    """What a model lays on the paper, as the float32 share of light that each part lets through."""

    ink: np.ndarray
    """(H, W)."""
    color: np.ndarray
    """(H, W, 3), sRGB."""
    cover: np.ndarray | float = 0
    """(H, W): how far the colour hides the paper, as a mineral one does."""

    @staticmethod
    def of(rgb: np.ndarray) -> "Brushwork":
        """Split a picture (H, W, 3) into its grey and its colour."""
        rgb = rgb.clip(1e-3, 1)
        ink = rgb.max(2)
        return Brushwork(ink, rgb / ink[..., None])

    def on_white(self) -> np.ndarray:
        return self.color * in_rgb(self.ink)

    def on(self, paper: np.ndarray) -> np.ndarray:
        """Return the painting on paper that is float32 sRGB, (H, W, 3) or one colour."""
        return self.color_on(paper) * in_rgb(self.ink)

    def color_on(self, paper: np.ndarray) -> np.ndarray:
        """The same, without the ink."""
        return self.color * covered(paper, self.cover)


def scaled(bounds: Bounds, scale: int) -> Bounds:
    return Bounds(*(scale * edge for edge in bounds))


def enlarged(rgb: np.ndarray, scale: int) -> np.ndarray:
    """Resample the work of a network that paints at one size only. It is exact from two pixels inside the edge."""
    return rgb if scale == 1 else cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)


def paper_color(settings: PaintSettings) -> np.ndarray:
    return np.array(list(bytes.fromhex(settings.paper[1:])), np.float32) / 255


def bare_paper(settings: PaintSettings, bounds: Bounds, scale: int) -> np.ndarray:
    """Return the paper under `bounds` of the canvas, float32 sRGB (H, W, 3). Pure white is left plain, for print."""
    area, color = scaled(bounds.moved(*settings.origin), scale), paper_color(settings)
    if color.min() == 1:
        return np.ones((area.height, area.width, 3), np.float32)
    is_silk, noise = settings.style == "blue-green", Noise(0)
    # The sheet has yellowed unevenly: silk in bands, where it has been rolled, and paper in clouds.
    toning = noise.smooth("sizing", area, 130 * scale) + 0.45 * noise.smooth("pulp", area, 23 * scale)
    if is_silk:
        toning += 0.45 * noise.smooth("rolling", area, 7 * scale, 300 * scale)
    toning = _CLOUDING * toning - _tiled(_flecks(scale), area)
    tone = 1 + tooth(settings.style, area, scale)
    return cv2.merge([(tone + share * toning) * channel for share, channel in zip(_YELLOWING, color, strict=True)])


def tooth(style: Style, area: Bounds, scale: int) -> np.ndarray:
    """Return the paper's grain over `area` in output pixels, float32 (H, W) about 0. Its hollows are negative.

    Blue-green is painted on silk, and the other manners on paper.
    """
    return _tiled(_grain(scale, style == "blue-green"), area)


def as_transparent(picture: np.ndarray, ground: np.ndarray | float = 1) -> np.ndarray:
    """Return the clearest float32 RGBA (H, W, 4) that, laid over the colour `ground`, gives `picture`."""
    change = picture - ground
    alpha = np.maximum(-change / np.maximum(ground, 1e-6), change / np.maximum(1 - ground, 0.05)).max(2, keepdims=True)
    return np.dstack([(ground + change / np.maximum(alpha, 1e-6)).clip(0, 1) * (alpha > 0), alpha])


def _tiled(tile: np.ndarray, area: Bounds) -> np.ndarray:
    rows, columns = np.arange(area.top, area.bottom) % len(tile), np.arange(area.left, area.right) % len(tile)
    return tile[rows].take(columns, 1)


@cache
def _flecks(scale: int) -> np.ndarray:
    """A tile of what was left in the pulp, the same at every scale, as the float32 tone that it takes away."""
    rng, tile = np.random.default_rng(0), np.zeros((_FLECKED_SIDE * scale,) * 2, np.uint8)
    for size, length, darkness in rng.random((_FLECKS, 3)) ** (5, 4, 5):
        turns = rng.uniform(0, 7) + rng.normal(0, 0.5, 6).cumsum()
        steps = np.column_stack([np.cos(turns), np.sin(turns)]) * (0.15 + 2.2 * length)
        path = (rng.uniform(15, _FLECKED_SIDE - 15, 2) + steps.cumsum(0)) * scale
        width = scale * (0.25 + 1.1 * size * (1 - length) ** 4)
        shade = (28 + 200 * darkness * (1 - 0.7 * length)) * min(width, 1)
        cv2.polylines(tile, [(16 * path).astype(np.int32)], False, (shade,), max(round(width), 1), cv2.LINE_AA, 4)
    return cv2.GaussianBlur(tile, (3, 3), 0.18 * scale) * np.float32(0.3 / 255)


@cache
def _grain(scale: int, is_silk: bool) -> np.ndarray:
    """A tile of felted fibres, or of threads, that joins itself on every side, float32 about 0."""
    rng = np.random.default_rng(scale)
    across, down = np.fft.rfftfreq(_GRAIN_SIDE)[None], np.fft.fftfreq(_GRAIN_SIDE)[:, None]
    grain = np.zeros((_GRAIN_SIDE, _GRAIN_SIDE))
    felt = [(angle, 3 + 2 * scale, 1.0) for angle in np.linspace(0, np.pi, 5, endpoint=False)]
    weave = [(0, 14 * scale, 1.8), (0, 40 * scale, 1.4), (np.pi / 2, 14 * scale, 1.3), (0, 2, 0.6)]
    for angle, length, weight in weave if is_silk else felt:
        along, athwart = across * np.cos(angle) + down * np.sin(angle), down * np.cos(angle) - across * np.sin(angle)
        spectrum = weight * np.exp(-np.square(length * along) - np.square(1.2 * athwart))
        fibres = np.fft.irfft2(np.fft.rfft2(rng.standard_normal(grain.shape)) * spectrum)
        grain += fibres * np.abs(fibres) ** 0.5  # Single fibres stand out from the rest.
    return (_GRAIN[scale] * (_WEAVE if is_silk else 1) * grain / grain.std()).astype(np.float32)
