"""From a label map of any size to a painting."""

from pathlib import Path

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.catalog import find_model
from core_models.device import choose_device, from_batch, to_batch
from core_models.imaging.lab import from_lab, to_lab
from core_models.imaging.picture import quantise
from core_models.landscape import network, relief
from core_models.landscape.classes import Label, one_hot
from core_models.landscape.label_maps import labels_over
from core_models.landscape.noise import Noise, cells_of
from core_models.landscape.settings import PaintSettings
from core_models.landscape.uspa_net import USpaNet
from core_models.landscape.windows import paint_by_windows
from core_models.progress import Progress, unwatched
from core_models.weights import load_weights

_TILE = 768
_GRID = max(network.NOISE_STRIDES)


class Landscaper:
    def __init__(self, model: str | Path | None = None, device: str = "auto") -> None:
        self.model = find_model("landscape", model)
        self.device = choose_device(device)
        self._network = load_weights(self.model.path, (network.Painter, USpaNet), self.device)
        self.has_styles = isinstance(self._network, network.Painter)
        """The paper's network takes its style, paper and hues from its training paintings alone."""

    def paint(
        self,
        labels: np.ndarray,
        settings: PaintSettings | None = None,
        part: Bounds | None = None,
        progress: Progress = unwatched,
    ) -> np.ndarray:
        """Labels (H, W) in 0-5 to uint8 sRGB (H, W, 3), or just that `part` of it."""
        part, settings = part or Bounds.of(labels), settings or PaintSettings()
        if isinstance(self._network, USpaNet):
            return quantise(paint_by_windows(self._network, self.device, labels, settings, part, progress), np.uint8)
        painting = np.empty((part.height, part.width, 3), np.uint8)
        tiles = list(part.tiles(_TILE, _TILE))
        for done, tile in enumerate(tiles):
            progress(done / len(tiles))
            painting[tile.inside(part).slices] = self._paint_tile(labels, settings, tile)
        return painting

    def _paint_tile(self, labels: np.ndarray, settings: PaintSettings, tile: Bounds) -> np.ndarray:
        noise, tile = Noise(settings.seed), tile.moved(*settings.origin)
        seen = Bounds(*(_GRID * edge for edge in cells_of(tile.grown(network.REACH), _GRID, _GRID)))
        planned = seen.grown(2 * relief.REACH)
        around = labels_over(labels, planned.moved(-settings.origin[0], -settings.origin[1]))
        shares = cv2.resize(one_hot(around), None, fx=0.5, fy=0.5)
        layout = relief.make_layout(shares, cells_of(planned, 2, 2), noise, settings.style)
        layout = layout[cells_of(seen.inside(planned), 2, 2).slices]
        fields = [
            to_batch(
                noise.white(f"brush {stride}", cells_of(seen, stride, stride), network.NOISE_CHANNELS), self.device
            )
            for stride in network.NOISE_STRIDES
        ]
        on_white = from_batch(self._network(to_batch(layout, self.device), fields))
        on_white = _turn_foliage(on_white, layout, settings)[tile.inside(seen).slices]
        paper = np.array(list(bytes.fromhex(settings.paper[1:])), np.float32) / 255
        return quantise(on_white * paper, np.uint8)


def _turn_foliage(rgb: np.ndarray, layout: np.ndarray, settings: PaintSettings) -> np.ndarray:
    if not (settings.warm_hue or settings.cool_hue):
        return rgb
    degrees = settings.warm_hue * layout[..., Label.WARM] + settings.cool_hue * layout[..., Label.COOL]
    angle = np.radians(cv2.resize(cv2.GaussianBlur(degrees, (3, 3), 0), None, fx=2, fy=2))
    lightness, a, b = cv2.split(to_lab(rgb.clip(0, 1)))
    turned = from_lab(
        np.dstack([lightness, a * np.cos(angle) - b * np.sin(angle), a * np.sin(angle) + b * np.cos(angle)])
    )
    return np.where(angle[..., None] == 0, rgb, turned)
