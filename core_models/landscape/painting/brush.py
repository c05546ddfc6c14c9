"""The default landscape model: the scene's drawing, painted by the brush network."""

from pathlib import Path

import cv2
import numpy as np
import torch

from core_models.bounds import Bounds
from core_models.landscape.drawing import rasterize
from core_models.landscape.noise import Noise
from core_models.landscape.painting.brush_net import BLEED, NOISE, REACH, BrushNet, conditions_of
from core_models.landscape.painting.quick_brush import QuickBrush
from core_models.landscape.painting.sheet import LUMA, Brushwork, scaled, tooth
from core_models.landscape.raster import Raster, in_rgb
from core_models.landscape.scene import Scene
from core_models.runtime.device import from_batch, to_batch
from core_models.runtime.weights import load_weights

_BLACK = 0.02
_GRID = max(stride for stride, _ in NOISE)
_WORKED_DENSITY = 0.25
"""The most optical density of a colour that the network works. The rest lies evenly, as a mineral pigment does."""
_SETTLING = 2.5
"""That even body settles into the paper's grain, and shows it this many times as strongly."""
_WET_SHARE = 0.45
"""Enlarged, a bare wash takes this much of the network's grain. With all of it, far hills look drawn in crayon."""
_NEAR, _INKED = 4, 0.1
"""It takes all of it where the mean ink within so many pixels is this much."""
_MOST_POOLING = 1.5
"""Where the network darkens a coloured wash, pigment gathers up to this many times as dense. The rest is ink."""


class BrushModel:
    reach = REACH

    def __init__(self, weights: Path, device: torch.device) -> None:
        network = load_weights(weights, [BrushNet], device)
        self._brush, self._device = QuickBrush(network), device

    def paint(self, scene: Scene, tile: Bounds, scale: int) -> Brushwork | None:
        x, y = scene.settings.origin
        placed = tile.moved(x, y)
        seen = placed.on_grid(_GRID).grown(-(-REACH // scale))
        raster = rasterize(scene, seen.moved(-x, -y), scale)
        planes, area, wanted = planes_of(raster), scaled(seen, scale), scaled(placed, scale)
        marked = Bounds.around(np.maximum(planes[..., 0], planes[..., 1]) > 0)
        if marked is None or (marked := marked.moved(*area[:2]).grown(BLEED).clipped(wanted)).is_empty:
            return None
        painted = marked.on_grid(_GRID)
        needed = painted.grown(REACH)
        noise = Noise(scene.settings.seed)
        fields = [noise.white(f"brush {stride}", needed.cells(stride, stride), channels) for stride, channels in NOISE]
        result = self._brush(
            to_batch(planes[needed.inside(area).slices], self._device),
            torch.tensor([conditions_of(scene.settings.style, scale)], device=self._device),
            [to_batch(field, self._device) for field in fields],
        )
        laid = from_batch(result)[..., 0]
        if scale > 1:
            laid = _kept_wet(laid, planes[painted.grown(_NEAR).inside(area).slices])
        tone = np.ones((wanted.height, wanted.width), np.float32)
        tone[marked.inside(wanted).slices] = laid[marked.inside(painted).slices]
        inner = wanted.inside(area).slices
        grain, cover = tooth(scene.settings.style, wanted, scale), np.asarray(raster.cover)[inner]
        return _in_color(tone.clip(_BLACK, 1), planes[inner], raster.pigment[inner], grain)._replace(cover=cover)


def planes_of(raster: Raster) -> np.ndarray:
    """Return the network's ink and wash, float32 (H, W, 2). It knows tone alone, so a colour is one more wash."""
    density = _density(raster.pigment)
    return cv2.merge([raster.ink, 1 - (1 - raster.wash) * np.exp(-density * _worked_share(density))])


def _kept_wet(tone: np.ndarray, planes: np.ndarray) -> np.ndarray:
    """Soften the brushwork where a wash has no ink near it. `planes` has a rim of `_NEAR` pixels."""
    ink, wash = cv2.split(planes)
    inner = np.s_[_NEAR:-_NEAR, _NEAR:-_NEAR]
    inked = (cv2.blur(ink, (2 * _NEAR + 1,) * 2)[inner] / _INKED).clip(max=1)
    flat = ((1 - ink) * (1 - wash))[inner]
    return flat + (_WET_SHARE + (1 - _WET_SHARE) * inked) * (tone - flat)


def _in_color(tone: np.ndarray, planes: np.ndarray, pigment: np.ndarray, grain: np.ndarray) -> Brushwork:
    """Share the painted tone between ink and pigment. The pigment thins and gathers, and keeps its hue."""
    ink, wash = cv2.split(planes)
    pooling = np.log(tone) / np.log((1 - wash).clip(_BLACK, 0.999))
    pooling = np.minimum(pooling, 1 + (_MOST_POOLING - 1) * (1 - 4 * ink).clip(0))
    density = _density(pigment)
    worked = _worked_share(density)
    coat = worked * pooling + (1 - worked) * (1 - _SETTLING * grain)
    color = np.exp(np.log(pigment.clip(_BLACK)) * in_rgb(coat))
    return Brushwork(np.minimum(tone * np.exp(density * worked * pooling), 1), color)


def _density(pigment: np.ndarray) -> np.ndarray:
    return -np.log1p(-cv2.transform(1 - pigment, LUMA[None]).clip(0, 1 - _BLACK))


def _worked_share(density: np.ndarray) -> np.ndarray:
    return _WORKED_DENSITY / (_WORKED_DENSITY + density)
