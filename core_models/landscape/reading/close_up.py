"""A second reading, of one passage. With a patch to every few strokes, it finds trunks, and huts among the trees."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from core_models import hub
from core_models.landscape.reading.parts import resized
from core_models.landscape.reading.reader import ENCODER, networks
from core_models.landscape.reading.specimens import LEAF, WOOD, Specimens

_PATCH, _MOST = 5, 3000
"""The side of a patch in line widths, and the most patches that a passage gets."""
_ONE_WINDOW = 110
"""Features jump where the encoder's windows meet, so only a very long passage is split."""
_SHRINKAGE = 0.003


class CloseUp(NamedTuple):
    """Each is float32, on a coarse grid that is stretched over the passage."""

    odds: np.ndarray
    """(rows, columns, `Part`)."""
    wood: np.ndarray
    """In a tree, about 0 on leaves and 1 on a trunk or a limb."""
    features: np.ndarray
    """(rows, columns, N). They are alike on trees of one kind."""


def read_closely(rgb: np.ndarray, line_width: float, encoder_folder: Path | None = None) -> CloseUp:
    """Read uint8 sRGB (H, W, 3), on the CPU. Raise DownloadError if the encoder is absent and cannot be fetched."""
    from core_models.landscape.reading.network import patch_features  # torch takes long to import.

    encoder, head = networks(folder := hub.fetch(ENCODER, folder=encoder_folder))
    patches = min(round(rgb[..., 0].size / (_PATCH * line_width) ** 2), _MOST)
    features, (woodward, on_leaves) = patch_features(encoder, rgb, patches, side=_ONE_WINDOW), _wood_axis(folder)
    return CloseUp(head.parts(features).softmax(2).numpy(), features.numpy() @ woodward - on_leaves, features.numpy())


@lru_cache(1)
def _wood_axis(encoder_folder: Path) -> tuple[np.ndarray, float]:
    """Return Fisher's discriminant, on which the specimens' wood lies 1 beyond their leaves, and where those lie."""
    from core_models.landscape.reading.network import PATCH, patch_features

    sheet = Specimens()
    patches = sheet.labels.size // PATCH**2
    features = patch_features(networks(encoder_folder)[0], sheet.rgb, patches, side=_ONE_WINDOW).numpy()
    woody, leafy = (resized((sheet.labels == each) * np.float32(1), features.shape[1::-1]) for each in (WOOD, LEAF))
    wood, leaves = features[(woody > 0.45) & (leafy < 0.1)], features[leafy > 0.45]
    spread, apart = np.cov(wood.T) + np.cov(leaves.T), wood.mean(0) - leaves.mean(0)
    axis = np.linalg.solve(spread + _SHRINKAGE * np.trace(spread) * np.eye(len(spread)), apart)
    axis = (axis / (axis @ apart)).astype(np.float32)
    return axis, float(leaves.mean(0) @ axis)
