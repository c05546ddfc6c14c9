"""From a label map of any size to a painting."""

from functools import partial
from pathlib import Path

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.device import from_batch, to_batch
from core_models.imaging.lab import from_lab, to_lab
from core_models.imaging.picture import quantise
from core_models.landscape import network, relief
from core_models.landscape.classes import Label, half_size_shares
from core_models.landscape.label_maps import labels_over
from core_models.landscape.noise import Noise
from core_models.landscape.quick_painter import QuickPainter
from core_models.landscape.settings import PaintSettings
from core_models.landscape.uspa_net import USpaNet
from core_models.landscape.windows import paint_by_windows
from core_models.pipeline import Pipeline, Warn, log_warning
from core_models.progress import Progress, no_progress
from core_models.weights import load_weights

_TILE, _SMALLEST_TILE = 768, 192
_GRID = max(network.NOISE_STRIDES)


class Landscaper(Pipeline):
    def __init__(self, model: str | Path | None = None, device: str = "auto", warn: Warn = log_warning) -> None:
        self._tile = _TILE
        super().__init__("landscape", model, device, warn)

    @property
    def has_styles(self) -> bool:
        """The paper's network takes its style, paper and hues from its training paintings alone."""
        return isinstance(self._network, QuickPainter)

    def paint(
        self,
        labels: np.ndarray,
        settings: PaintSettings | None = None,
        part: Bounds | None = None,
        progress: Progress = no_progress,
    ) -> np.ndarray:
        """Labels (H, W) in 0-5 to uint8 sRGB (H, W, 3), or just that `part` of it."""
        part, settings = part or Bounds.of(labels), settings or PaintSettings()
        return self._within_memory(partial(self._paint, labels, settings, part, progress))

    def _load(self) -> None:
        loaded = load_weights(self.model.path, (network.Painter, USpaNet), self.device)
        assert isinstance(loaded, network.Painter | USpaNet)
        self._network = loaded if isinstance(loaded, USpaNet) else QuickPainter(loaded)

    def _use_smaller_tiles(self) -> bool:
        if not self.has_styles or self._tile <= _SMALLEST_TILE:
            return False
        self._tile //= 2
        return True

    def _paint(self, labels: np.ndarray, settings: PaintSettings, part: Bounds, progress: Progress) -> np.ndarray:
        if isinstance(self._network, USpaNet):
            return quantise(paint_by_windows(self._network, self.device, labels, settings, part, progress), np.uint8)
        painting = np.empty((part.height, part.width, 3), np.uint8)
        tiles = list(part.tiles(self._tile, self._tile))
        for done, tile in enumerate(tiles):
            progress(done / len(tiles))
            painting[tile.inside(part).slices] = self._paint_tile(self._network, labels, settings, tile)
        return painting

    def _paint_tile(
        self, painter: QuickPainter, labels: np.ndarray, settings: PaintSettings, tile: Bounds
    ) -> np.ndarray:
        noise, tile = Noise(settings.seed), tile.moved(*settings.origin)
        painted = tile.on_grid(_GRID)
        seen = painted.grown(network.REACH)
        planned = seen.grown(2 * relief.REACH)
        around = labels_over(labels, planned.moved(-settings.origin[0], -settings.origin[1]))
        layout = relief.make_layout(
            half_size_shares(around), planned.cells(2, 2), noise, settings.style, seen.cells(2, 2)
        )
        fields = [
            to_batch(noise.white(f"brush {stride}", seen.cells(stride, stride), network.NOISE_CHANNELS), self.device)
            for stride in network.NOISE_STRIDES
        ]
        on_white = from_batch(painter(to_batch(layout, self.device), fields))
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
