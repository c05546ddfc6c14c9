"""The interface that every colorizing model has: a picture in, a coarse Prediction out."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from torch import Tensor

from core_models.bounds import Bounds
from core_models.imaging import Picture
from core_models.repair.frame import Frame


@dataclass(frozen=True, eq=False)
class CloseUp:
    """Colours for a part of the photo that is too small for the coarse maps. Its arrays are stretched over `bounds`."""

    bounds: Bounds
    chroma: np.ndarray
    """a* and b*, float32 (h, w, 2)."""
    weight: np.ndarray
    """(h, w): how far they replace the coarse ones, from 0 to 1."""
    is_clear: bool = True
    """Whether it is surely skin, which a click on a garment must leave alone."""
    head: np.ndarray | None = None
    """For a face, each cell's share in its head, hair and all, from 0 to 1."""


@dataclass(frozen=True, eq=False)
class Prediction:
    """Float32 maps of (1, C, h, w) on the CPU. Each has its own size, and is stretched over the whole photo."""

    chroma: Tensor
    """a* and b*."""
    logits: Tensor
    """Over `head.bin_colors`."""
    patch_features: Tensor
    """Unit vectors that are close for patches that look alike."""
    object_features: Tensor
    """Unit vectors that are close for patches of one object."""
    texture_features: Tensor
    """Unit vectors that are close for patches of one material."""
    close_ups: tuple[CloseUp, ...] = ()
    faces: tuple[Frame, ...] = ()
    affinity: Tensor | None = None
    """An embedding in which spots of one colour lie close, if the model has one. See `affinity.log_affinity`."""


class ColorModel(Protocol):
    def predict(self, picture: Picture) -> Prediction:
        """Predict the colours of a picture of any size from its lightness alone."""


def grid_for(picture: Picture, side: float) -> tuple[int, int]:
    """Return columns and rows in the picture's proportions, up to 16:1, with about `side` squared cells in all."""
    stretch = float(np.clip(np.sqrt(picture.size[0] / picture.size[1]), 1 / 4, 4))
    return max(round(side * stretch), 2), max(round(side / stretch), 2)
