"""A small head on the frozen DINOv2 encoder: a `Part` for each patch, and whether the whole is a photograph."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from core_models.bounds import Bounds
from core_models.colorize.encoder import FEATURES, PATCH, Encoder
from core_models.landscape.reading.parts import Part, resized, size_with_area
from core_models.progress import Progress, no_progress
from core_models.runtime.device import quick_precision, to_batch
from core_models.runtime.weights import Network

PATCHES = 2000
"""How many the encoder sees of a picture. A long scroll gets more."""
_FEWEST_ACROSS, _MOST_ALONG = 28, 600
_WINDOW, _OVERLAP = 56, 4
"""In patches. Attention costs the square of their number."""
_GLANCE = 16 * PATCH


@dataclass(frozen=True)
class ReaderConfig:
    width: int = 48


class ReaderHead(Network):
    architecture = "landscape-reader"
    config_type = ReaderConfig

    def __init__(self, config: ReaderConfig) -> None:
        super().__init__(config)
        self.parts = nn.Sequential(
            nn.Dropout(0.3), nn.Linear(FEATURES, config.width), nn.GELU(), nn.Linear(config.width, len(Part))
        )
        """From a patch's features to the logits of its part."""
        self.photograph = nn.Linear(FEATURES, 1)
        """From the picture's summary to one logit."""


@torch.no_grad()
def patch_features(
    encoder: Encoder, rgb: np.ndarray, patches: int = PATCHES, progress: Progress = no_progress, side: int = _WINDOW
) -> Tensor:
    """Map uint8 sRGB (H, W, 3) to float32 (rows, columns, FEATURES), on a grid of about this many patches."""
    oblong = max(rgb.shape[:2]) / min(rgb.shape[:2])
    columns, rows = size_with_area(rgb, min(max(patches, oblong * _FEWEST_ACROSS**2), _MOST_ALONG**2 / oblong))
    pixels, grid = resized(rgb, (columns * PATCH, rows * PATCH)), Bounds(0, 0, columns, rows)
    features = torch.empty(rows, columns, FEATURES)
    windows = list(grid.tiles(*(-(-each // -(-each // side)) for each in (columns, rows))))
    for done, window in enumerate(windows):
        progress(done / len(windows))
        seen = window.grown(_OVERLAP).clipped(grid)
        found = _encoded(encoder, pixels[Bounds(*(PATCH * edge for edge in seen)).slices])[0]
        features[window.slices] = found.permute(1, 2, 0)[window.inside(seen).slices]
    return features


@torch.no_grad()
def summary_of(encoder: Encoder, rgb: np.ndarray) -> Tensor:
    """Map uint8 sRGB (H, W, 3) to float32 (FEATURES,), from the square in its middle."""
    side = min(rgb.shape[:2])
    top, left = ((length - side) // 2 for length in rgb.shape[:2])
    return _encoded(encoder, resized(rgb[top : top + side, left : left + side], (_GLANCE, _GLANCE)))[1]


def _encoded(encoder: Encoder, rgb: np.ndarray) -> list[Tensor]:
    device = encoder.cls_token.device
    with quick_precision(device):
        return [each[0].float().cpu() for each in encoder(to_batch(rgb, device) / 255)]
