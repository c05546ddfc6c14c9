"""Brushwork, the paper under it, and the two as pictures or as layers."""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.noise import Noise
from core_models.landscape.settings import PaintSettings

LUMA = np.array([0.299, 0.587, 0.114], np.float32)
_GRAIN_SIDE = 768
"""The paper's grain repeats after this many output pixels. Its clouding never does."""
_GRAIN = {1: 0.007, 2: 0.010, 4: 0.014}
"""The grain's deviation in tone at each scale: a little under that of bare paper in the scrolls."""
_CLOUDING = 0.012


class Brushwork(NamedTuple):
    """What a model lays on the paper, as the float32 share of light that each part lets through."""

    ink: np.ndarray
    """(H, W)."""
    color: np.ndarray
    """(H, W, 3), sRGB."""

    @staticmethod
    def of(rgb: np.ndarray) -> "Brushwork":
        """Split a picture (H, W, 3) into its grey and its colour."""
        rgb = rgb.clip(1e-3, 1)
        ink = rgb.max(2)
        return Brushwork(ink, rgb / ink[..., None])

    def on_white(self) -> np.ndarray:
        return self.color * self.ink[..., None]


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
    tone = 1 + tooth(area, scale)
    noise = Noise(0)
    tone += _CLOUDING * noise.smooth("sizing", area, 96 * scale) + _CLOUDING / 2 * noise.smooth(
        "pulp", area, 19 * scale
    )
    return cv2.merge([tone * channel for channel in color])


def tooth(area: Bounds, scale: int) -> np.ndarray:
    """Return the paper's grain over `area` in output pixels, float32 (H, W) about 0. Its hollows are negative."""
    rows = _grain(scale).take(np.arange(area.top, area.bottom) % _GRAIN_SIDE, 0)
    return rows.take(np.arange(area.left, area.right) % _GRAIN_SIDE, 1)


def as_transparent(on_white: np.ndarray, ground: np.ndarray | float = 1) -> np.ndarray:
    """Return the float32 RGBA (H, W, 4) that, laid over the colour `ground`, gives `on_white` times that colour."""
    clear = on_white.min(2, keepdims=True)
    return np.dstack([(on_white - clear) / np.maximum(1 - clear, 1e-6) * ground, 1 - clear])


@cache
def _grain(scale: int) -> np.ndarray:
    """A tile of felted fibres that joins itself on every side, float32 about 0."""
    rng = np.random.default_rng(scale)
    across, down = np.fft.rfftfreq(_GRAIN_SIDE)[None], np.fft.fftfreq(_GRAIN_SIDE)[:, None]
    grain = np.zeros((_GRAIN_SIDE, _GRAIN_SIDE))
    for angle in np.linspace(0, np.pi, 5, endpoint=False):
        along, athwart = across * np.cos(angle) + down * np.sin(angle), down * np.cos(angle) - across * np.sin(angle)
        spectrum = np.exp(-np.square((3 + 2 * scale) * along) - np.square(1.2 * athwart))
        fibres = np.fft.irfft2(np.fft.rfft2(rng.standard_normal(grain.shape)) * spectrum)
        grain += fibres * np.abs(fibres) ** 0.5  # Single fibres stand out from the felt.
    return (_GRAIN[scale] * grain / grain.std()).astype(np.float32)
