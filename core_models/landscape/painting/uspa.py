"""The paper's U-SPA-Net as a model. It has one size, so it paints through overlapping windows on a fixed grid."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from scipy.special import ndtri

from core_models.bounds import Bounds
from core_models.landscape.drawing import rasterize
from core_models.landscape.label_maps import labels_over
from core_models.landscape.noise import Noise
from core_models.landscape.painting.sheet import Brushwork, enlarged, scaled
from core_models.landscape.scene import Scene
from core_models.papers.lin_uspa_net import USpaNet
from core_models.runtime.device import from_batch, to_batch
from core_models.runtime.weights import load_weights


class USpaModel:
    """It paints the labels themselves, paper and all. Ink strokes and things are drawn flat on top."""

    reach = 176

    def __init__(self, weights: Path, device: torch.device) -> None:
        self._network = load_weights(weights, [USpaNet], device)

    def paint(self, scene: Scene, tile: Bounds, scale: int) -> Brushwork:
        seen = tile.grown(2 if scale > 1 else 0)
        rgb = enlarged(self._by_windows(scene, seen), scale)[scaled(tile.inside(seen), scale).slices]
        return Brushwork.of(rgb * rasterize(replace(scene, layers=()), tile, scale).flat())

    def _by_windows(self, scene: Scene, tile: Bounds) -> np.ndarray:
        """Return float32 RGB in 0-1 for `tile` of the canvas."""
        network, (x, y) = self._network, scene.settings.origin
        half = network.config.size // 2
        kept = min(half, self.reach - half)  # Only a window's middle is used, or a stroke would reach too far.
        spacing = 3 * kept // 2
        tent = (kept - np.abs(np.arange(-kept, kept) + 0.5)).astype(np.float32)
        weights = np.outer(tent, tent)[..., None]
        placed = tile.moved(x, y)
        total = np.zeros((tile.height, tile.width, 4), np.float32)
        for cell in placed.grown(kept).cells(spacing, spacing).tiles(1, 1):
            center = Bounds(0, 0, 0, 0).moved(cell.left * spacing, cell.top * spacing)
            window, used = center.grown(half), center.grown(kept).clipped(placed)
            if used.is_empty:
                continue
            shares = network.shares_of(to_batch(_visible_labels(scene, window.moved(-x, -y)), network.device))
            noise = ndtri(0.5 + 0.4999 * Noise(scene.settings.seed).white("window", window))
            rgb = from_batch(network(shares, to_batch(noise, network.device))) / 2 + 0.5
            weight = weights[used.inside(center.grown(kept)).slices]
            total[used.inside(placed).slices] += np.dstack([weight * rgb[used.inside(window).slices], weight])
        return total[..., :3] / total[..., 3:]


def _visible_labels(scene: Scene, area: Bounds) -> np.ndarray:
    labels = np.zeros((area.height, area.width), np.uint8)
    for layer in scene.layers:
        if layer.visible:
            nearer = labels_over(layer.labels, area)
            labels = np.where(nearer, nearer, labels)
    return labels
