"""The model's prediction for one photo, and what follows from it. Hints and sliders reuse it."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import cv2
import numpy as np
from torch import Tensor
from torch.nn import functional

from core_models.bounds import Bounds
from core_models.colorize.backdrop import without_halo
from core_models.colorize.head import decode_chroma
from core_models.colorize.heads import hair_colored
from core_models.colorize.palettes import palette_chroma
from core_models.colorize.prediction import Prediction, grid_for
from core_models.colorize.regions.mask import to_cells
from core_models.colorize.rendering import small_lightness
from core_models.colorize.settings import Palette
from core_models.colorize.smoothing import EdgeSmoother, fit_to_lightness
from core_models.colorize.spreading import Spreader
from core_models.imaging import Picture
from core_models.runtime.device import from_batch


@dataclass(frozen=True)
class _Tuning:
    """Chosen by eye, on photos held out of training."""

    coarse_side: int = 256
    """Colours are worked out on a grid of about this many cells squared."""
    finest_side: int = 800
    """For close-ups the field is then made finer, up to this."""
    close_up_cells: int = 72
    """That is enough once the smallest close-up is this many cells wide."""
    smoothing_reach: float = 12
    """How far colour is levelled over flat ground, in coarse cells."""
    edge_contrast: float = 1.2
    """The step in L* that counts as an edge to that levelling."""
    own_logits_weight: float = 0.35
    """The weight of the model's own logits beside a reference photo's."""


_TUNING = _Tuning()


class Analysis:
    def __init__(self, picture: Picture, prediction: Prediction) -> None:
        self.picture, self.prediction = picture, prediction
        own_side = np.sqrt(np.prod(picture.size))
        widths = [max(each.bounds.width, each.bounds.height) for each in prediction.close_ups]
        fine_side = _TUNING.close_up_cells * own_side / min(widths, default=np.inf)
        self._coarse_lightness, self.lightness = (
            small_lightness(picture, grid_for(picture, min(side, own_side)))
            for side in (_TUNING.coarse_side, np.clip(fine_side, _TUNING.coarse_side, _TUNING.finest_side))
        )
        self._smooth = EdgeSmoother(self._coarse_lightness, _TUNING.smoothing_reach, _TUNING.edge_contrast)
        self.chroma = lru_cache(4)(self._palette)
        """Returns a palette's ab (H, W, 2), on the grid of `lightness`."""

    @cached_property
    def spreader(self) -> Spreader:
        return Spreader(self._coarse_lightness, self.coarse(self.chroma("likely")), self.prediction)

    def coarse(self, chroma: np.ndarray) -> np.ndarray:
        """Return ab on the spreader's grid."""
        return cv2.resize(chroma, self._coarse_lightness.shape[::-1], interpolation=cv2.INTER_AREA)

    def chroma_like(self, log_odds: Tensor) -> np.ndarray:
        """Return ab as `chroma` does, given each patch's log odds (1, 256, h, w) from a reference photo."""
        logits = self.prediction.logits
        theirs = functional.interpolate(log_odds.exp(), logits.shape[2:], mode="bilinear").log()
        return self._refined(decode_chroma(_TUNING.own_logits_weight * logits + theirs))

    def _palette(self, palette: Palette) -> np.ndarray:
        return self._refined(palette_chroma(self.prediction, palette))

    def _refined(self, predicted: Tensor) -> np.ndarray:
        chroma = self._smooth(_following(self._coarse_lightness, from_batch(predicted), 2))
        chroma, backdrop = without_halo(chroma, self._coarse_lightness, self.prediction, self.picture.size[0])
        if self.lightness.shape != chroma.shape[:2]:
            chroma = _following(self.lightness, chroma, 2)
        in_front = 1 - cv2.resize(backdrop, chroma.shape[1::-1])
        for close_up in self.prediction.close_ups:
            corners = to_cells(np.reshape(close_up.bounds, (2, 2)), Bounds.of(self.picture.pixels), chroma.shape[1::-1])
            if not (box := Bounds(*corners.round().astype(int).ravel().tolist())).is_empty:
                if close_up.head is not None:
                    head = _following(self.lightness[box.slices], close_up.head, 2)[..., 0].clip(0, 1)
                    chroma[box.slices] = hair_colored(chroma[box.slices], head * in_front[box.slices])
                values = np.dstack([close_up.chroma, close_up.weight])
                values = _following(self.lightness[box.slices], values, 1)
                weight = values[..., 2].clip(0, 1) * in_front[box.slices]
                chroma[box.slices] += weight[..., None] * (values[..., :2] - chroma[box.slices])
        return chroma


def _following(lightness: np.ndarray, values: np.ndarray, radius: int) -> np.ndarray:
    """Return coarse values (h, w, C) on the lightness's grid, following its edges."""
    slope, offset = fit_to_lightness(lightness, cv2.resize(values, lightness.shape[::-1]), radius)
    return slope * lightness[..., None] + offset
