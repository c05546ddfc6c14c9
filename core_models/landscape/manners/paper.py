"""Endless paper like a manner's own: its grain, its mottling, and how its colour changes from top to bottom."""

from functools import lru_cache

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.manners.palette import Palette
from core_models.landscape.noise import Noise
from core_models.landscape.painting.sheet import LUMA, bare_paper, paper_color, scaled
from core_models.landscape.reading import Part
from core_models.landscape.scene import Scene

_SAMPLE, _SAMPLES = 32, 40
"""The side in canvas pixels, and the number, of the squares of bare paper whose grain is measured."""
_GRAIN = 0.55
"""The share of the measured power that is used. Spread evenly, all of it looks like sand."""
_MOTTLING = ((14, 0.006), (45, 0.010), (140, 0.016))
"""Each a size and a depth. Stains are not measured, as mist would pass for them."""


def paper_like(palette: Palette, scene: Scene, tile: Bounds, scale: int) -> np.ndarray:
    """Return float32 sRGB (H, W, 3) for `tile` of the canvas. A paper tone that the user chose instead stays even."""
    color, kernel = paper_color(scene.settings), _grain(palette, scale)
    if color.min() == 1 or kernel is None:
        return bare_paper(scene.settings, tile, scale)
    area, noise, reach = scaled(tile.moved(*scene.settings.origin), scale), Noise(0), len(kernel) // 2
    tone = 1 + cv2.filter2D(noise.white("grain", area.grown(reach))[..., 0], -1, kernel)[reach:-reach, reach:-reach]
    for size, depth in _MOTTLING:
        tone += depth * noise.smooth(f"mottling {size}", area, size * scale, 3 * size * scale // 2)
    if np.abs(color - palette.paper).max() < 1.5 / 255:
        heights = (np.arange(tile.top * scale, tile.bottom * scale) + 0.5) / (scene.height * scale)
        bands = palette.bands
        rows = [np.interp(heights, np.linspace(0, 1, len(bands)), channel) for channel in bands.T]
        color = color * np.stack(rows, 1)[:, None].astype(np.float32)
    return (tone[..., None] * color).clip(0, 1)


@lru_cache(6)
def _grain(palette: Palette, scale: int) -> np.ndarray | None:
    """Return the filter that gives white noise the spectrum of the bare paper, or None if too little is bare."""
    bare = cv2.erode((palette.parts == Part.PAPER).astype(np.uint8), np.ones((_SAMPLE + 8,) * 2), borderValue=(0,))
    middles = np.argwhere(bare[::16, ::16]) * 16
    if len(middles) < 3:
        return None
    side, sheet, spectra = _SAMPLE * scale, palette.sheet(scale), []
    window = np.outer(np.hanning(side), np.hanning(side))
    for top, left in middles[:: -(-len(middles) // _SAMPLES)] * scale - side // 2:
        grey = sheet[top : top + side, left : left + side] @ LUMA
        spectra.append(np.abs(np.fft.fft2((grey / np.average(grey, weights=window).clip(1) - 1) * window)) ** 2)
    # The median passes over ripples and specks. That of one frequency's power is ln 2 of its mean.
    power = np.median(spectra, 0) / np.log(2) / np.square(window).sum()
    amplitude = np.sqrt(_GRAIN * 3 * power)  # The noise's variance is 1/3.
    return np.fft.fftshift(np.fft.ifft2(amplitude).real).astype(np.float32)
