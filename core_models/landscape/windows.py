"""Painting any canvas with a network of one fixed size, through overlapping windows on a grid tied to the noise."""

import numpy as np
import torch
from scipy.special import ndtri

from core_models.bounds import Bounds
from core_models.landscape.label_maps import labels_over
from core_models.landscape.noise import Noise
from core_models.landscape.settings import REACH, PaintSettings
from core_models.papers.lin_uspa_net import USpaNet
from core_models.progress import Progress
from core_models.runtime.device import from_batch, to_batch


def paint_by_windows(
    network: USpaNet,
    device: torch.device,
    labels: np.ndarray,
    settings: PaintSettings,
    tile: Bounds,
    progress: Progress,
) -> np.ndarray:
    """Float32 RGB in 0-1 for `tile` of the canvas."""
    half = network.config.size // 2
    kept = min(half, REACH - half)  # Only so much of a window's middle is used, or a stroke would reach too far.
    spacing = 3 * kept // 2
    tent = (kept - np.abs(np.arange(-kept, kept) + 0.5)).astype(np.float32)
    weights = np.outer(tent, tent)[..., None]
    placed = tile.moved(*settings.origin)
    total = np.zeros((tile.height, tile.width, 4), np.float32)
    cells = list(placed.grown(kept).cells(spacing, spacing).tiles(1, 1))
    for done, cell in enumerate(cells):
        progress(done / len(cells))
        centre = Bounds(0, 0, 0, 0).moved(cell.left * spacing, cell.top * spacing)
        window, used = centre.grown(half), centre.grown(kept).clipped(placed)
        if used.is_empty:
            continue
        seen = labels_over(labels, window.moved(-settings.origin[0], -settings.origin[1]))
        noise = ndtri(0.5 + 0.4999 * Noise(settings.seed).white("window", window))
        rgb = from_batch(network(network.shares_of(to_batch(seen, device)), to_batch(noise, device))) / 2 + 0.5
        weight = weights[used.inside(centre.grown(kept)).slices]
        total[used.inside(placed).slices] += np.dstack([weight * rgb[used.inside(window).slices], weight])
    return total[..., :3] / total[..., 3:]
