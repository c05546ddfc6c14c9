"""The outcome of a search, and the last vote, which draws it."""

from dataclasses import dataclass

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.patches.source import full_scale
from core_models.progress import Progress, no_progress

_TILE = 512
_SEAM_BLUR = 1.5
"""What is coarser than this sigma is averaged. What is finer comes mostly from one patch, and stays crisp."""


@dataclass(frozen=True, eq=False)
class Matches:
    """Where in the source each patch of the target comes from."""

    field: np.ndarray
    """As `kernels` describes it."""
    strengths: np.ndarray
    """Each match's say in a vote."""
    wanted: np.ndarray
    patch: int
    stride: int
    shrunk: int
    """How many times smaller than the target the finest searched level was."""

    def render(
        self, image: np.ndarray, target: np.ndarray | None = None, zoom: int = 1, progress: Progress = no_progress
    ) -> np.ndarray:
        """Return a copy of `target`, by default zeros, with the wanted pixels copied from `image`.

        The two have any one type and number of channels, and `zoom` times the sizes of the source and the target.
        """
        from core_models.patches.kernels import vote  # numba takes long to import.

        image, wanted = np.ascontiguousarray(image), self.wanted.repeat(zoom, 0).repeat(zoom, 1)
        result = np.zeros((*wanted.shape, image.shape[2]), image.dtype) if target is None else target.copy()
        whole, zoom = Bounds.of(wanted), zoom * self.shrunk
        reached = (self.field[..., :2].max((0, 1), initial=0) + self.patch // 2 + 1) * zoom
        if (reached > image.shape[:2]).any():  # The kernel does not check its indices.
            raise ValueError("the image is smaller than the source at this zoom")
        sigma, shape = _SEAM_BLUR * zoom, (self.patch, self.stride, zoom)
        tiles = [tile for tile in whole.tiles(_TILE, _TILE) if wanted[tile.slices].any()]
        for done, tile in enumerate(tiles):
            progress(done / len(tiles))
            window = tile.grown(int(4 * sigma) + 1).clipped(whole)
            mean, sharp = np.zeros((2, window.height, window.width, image.shape[2]), np.float32)
            corner = int(window.top), int(window.left)
            vote(self.field, self.strengths, image, wanted[window.slices].copy(), corner, shape, mean, sharp)
            crisp = sharp + np.atleast_3d(cv2.GaussianBlur(mean - sharp, (0, 0), sigma))
            if result.dtype.kind != "f":
                crisp = crisp.round().clip(0, full_scale(result))
            np.copyto(result[tile.slices], crisp[tile.inside(window).slices], "unsafe", wanted[tile.slices][..., None])
        return result
