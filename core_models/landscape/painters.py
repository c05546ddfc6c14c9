"""The landscape networks, each as a LandscapeModel."""

from pathlib import Path

import cv2
import numpy as np
import torch

from core_models.bounds import Bounds
from core_models.imaging.lab import from_lab, to_lab
from core_models.imaging.picture import quantise
from core_models.landscape import network, relief
from core_models.landscape.classes import Label, half_size_shares
from core_models.landscape.label_maps import labels_over
from core_models.landscape.noise import Noise
from core_models.landscape.quick_painter import QuickPainter
from core_models.landscape.settings import PaintSettings
from core_models.landscape.windows import paint_by_windows
from core_models.papers.lin_uspa_net import USpaNet
from core_models.progress import Progress
from core_models.runtime.device import from_batch, to_batch
from core_models.runtime.weights import load_weights

_TILE, _SMALLEST_TILE = 768, 192
_GRID = max(network.NOISE_STRIDES)


class SpadeModel:
    """Our SPADE U-Net, which paints tile by tile over a rule-made layout."""

    def __init__(self, weights: Path, device: torch.device) -> None:
        self._painter = QuickPainter(load_weights(weights, [network.Painter], device))
        self._device, self._tile = device, _TILE

    def paint(self, labels: np.ndarray, settings: PaintSettings, part: Bounds, progress: Progress) -> np.ndarray:
        painting = np.empty((part.height, part.width, 3), np.uint8)
        tiles = list(part.tiles(self._tile, self._tile))
        for done, tile in enumerate(tiles):
            progress(done / len(tiles))
            painting[tile.inside(part).slices] = self._paint_tile(labels, settings, tile)
        return painting

    def use_smaller_tiles(self) -> bool:
        if self._tile <= _SMALLEST_TILE:
            return False
        self._tile //= 2
        return True

    def _paint_tile(self, labels: np.ndarray, settings: PaintSettings, tile: Bounds) -> np.ndarray:
        noise, tile = Noise(settings.seed), tile.moved(*settings.origin)
        painted = tile.on_grid(_GRID)
        seen = painted.grown(network.REACH)
        planned = seen.grown(2 * relief.REACH)
        around = labels_over(labels, planned.moved(-settings.origin[0], -settings.origin[1]))
        layout = relief.make_layout(
            half_size_shares(around), planned.cells(2, 2), noise, settings.style, seen.cells(2, 2)
        )
        fields = [
            to_batch(noise.white(f"brush {stride}", seen.cells(stride, stride), network.NOISE_CHANNELS), self._device)
            for stride in network.NOISE_STRIDES
        ]
        on_white = from_batch(self._painter(to_batch(layout, self._device), fields))
        on_white = _turn_foliage(on_white, layout, settings)[tile.inside(painted).slices]
        paper = np.array(list(bytes.fromhex(settings.paper[1:])), np.float32)
        return cv2.convertScaleAbs(cv2.transform(on_white.clip(0), np.diag(paper)))


def _turn_foliage(rgb: np.ndarray, layout: np.ndarray, settings: PaintSettings) -> np.ndarray:
    if not (settings.warm_hue or settings.cool_hue):
        return rgb
    degrees = settings.warm_hue * layout[..., Label.WARM] + settings.cool_hue * layout[..., Label.COOL]
    angle = np.radians(cv2.resize(cv2.GaussianBlur(degrees, (3, 3), 0), None, fx=2, fy=2))
    angle = angle[Bounds.of(angle).grown(-network.REACH).slices]
    lightness, a, b = cv2.split(to_lab(rgb.clip(0, 1)))
    turned = from_lab(
        np.dstack([lightness, a * np.cos(angle) - b * np.sin(angle), a * np.sin(angle) + b * np.cos(angle)])
    )
    return np.where(angle[..., None] == 0, rgb, turned)


class USpaModel:
    """The paper's U-SPA-Net, which paints through windows of its one size."""

    def __init__(self, weights: Path, device: torch.device) -> None:
        self._network = load_weights(weights, [USpaNet], device)

    def paint(self, labels: np.ndarray, settings: PaintSettings, part: Bounds, progress: Progress) -> np.ndarray:
        painting = paint_by_windows(self._network, self._network.device, labels, settings, part, progress)
        return quantise(painting, np.uint8)

    def use_smaller_tiles(self) -> bool:
        return False
