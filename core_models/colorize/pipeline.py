"""From a photo of any size to its colours."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from core_models.colorize.head import bin_colors, decode_chroma, soft_bins
from core_models.colorize.hints import Hint
from core_models.colorize.prediction import ColorModel, Prediction, grid_for
from core_models.colorize.rendering import ColorField, fit_to_lightness, render, small_lab, small_lightness
from core_models.colorize.settings import ColorSettings
from core_models.colorize.smoothing import EdgeSmoother
from core_models.colorize.spreading import Spreader
from core_models.imaging import Picture
from core_models.imaging.lab import from_lab, to_lab
from core_models.imaging.picture import quantise
from core_models.progress import Progress, no_progress
from core_models.runtime.device import CPU, from_batch
from core_models.runtime.pipeline import Pipeline, Warn, log_warning


@dataclass(frozen=True)
class _Tuning:
    """Chosen by eye, on photos held out of training."""

    field_side: int = 256
    """Colours are worked out on a grid of about this many cells squared."""
    smoothing_reach: float = 22
    """How far colour is levelled over flat ground, in cells."""
    edge_contrast: float = 1.2
    """The step in L* that counts as an edge to that levelling."""
    warm_shift: tuple[float, float] = (4, 12)
    """What a warmth of 1 adds to a* and b* in the midtones."""
    suggestion_distance: float = 14
    """Two suggested colours are more than this far apart in ab."""
    own_logits_weight: float = 0.35
    """The weight of the model's own logits beside a reference photo's."""
    reference_attention_scale: float = 25
    """Multiplies the cosine similarity of a patch and one of the reference's."""


_TUNING = _Tuning()


@dataclass(frozen=True, eq=False)
class _Analysis:
    """The model's prediction for one photo, and what follows from it. Hints and sliders reuse it."""

    lightness: np.ndarray
    prediction: Prediction

    def refined(self, chroma: Tensor) -> np.ndarray:
        """Return coarse ab (1, 2, h, w) as (H, W, 2) on the lightness's grid, following its edges."""
        slope, offset = fit_to_lightness(self.lightness, cv2.resize(from_batch(chroma), self.lightness.shape[::-1]), 2)
        smooth = EdgeSmoother(self.lightness, _TUNING.smoothing_reach, _TUNING.edge_contrast)
        return smooth(slope * self.lightness[..., None] + offset)

    @cached_property
    def chroma(self) -> np.ndarray:
        return self.refined(self.prediction.chroma)

    @cached_property
    def spreader(self) -> Spreader:
        return Spreader(self.lightness, self.chroma, self.prediction)


class Colorizer(Pipeline[ColorModel]):
    """If the model needs the encoder, and neither `encoder_folder` nor the hub cache has it, this downloads it."""

    def __init__(
        self,
        model: str | Path | None = None,
        device: str = "auto",
        encoder_folder: Path | None = None,
        download_progress: Progress = no_progress,
        warn: Warn = log_warning,
    ) -> None:
        self._analyze = lru_cache(2)(self._run_model)
        super().__init__("colorize", model, device, warn, encoder_folder, download_progress)

    def colorize(
        self, picture: Picture, settings: ColorSettings | None = None, progress: Progress = no_progress
    ) -> Picture:
        """Return an sRGB picture of the same size and depth, with its lightness, alpha and metadata."""
        return render(picture, self.color_field(picture, settings or ColorSettings()), progress)

    def color_field(self, picture: Picture, settings: ColorSettings) -> ColorField:
        """Return the colours alone, small, for `rendering.render`. Fast for the picture last asked about."""
        analysis = self._analyze(picture)
        chroma = analysis.chroma
        if settings.reference is not None:
            logits = _TUNING.own_logits_weight * analysis.prediction.logits + self._reference_log_odds(
                analysis, settings.reference
            )
            chroma = analysis.refined(decode_chroma(logits))
        # The sliders come first, so that a hint is exactly the colour that was asked for.
        midtones = np.sin(np.pi * analysis.lightness / 100)[..., None]
        chroma = settings.saturation * chroma + settings.warmth * midtones * np.array(_TUNING.warm_shift, np.float32)
        if settings.hints:
            spots = [_cell(picture, hint.x, hint.y, analysis.lightness.shape) for hint in settings.hints]
            chroma = analysis.spreader.apply(chroma, spots, np.array([_chroma_of(hint) for hint in settings.hints]))
        return ColorField.of(chroma, self.model.name)

    def suggestions(self, picture: Picture, x: int, y: int, count: int = 6) -> list[str]:
        """Return the likeliest distinct colours for a spot, best first, as `#rrggbb`."""
        analysis = self._analyze(picture)
        row, column = _cell(picture, x, y, analysis.prediction.logits.shape[2:])
        ranked = bin_colors(CPU)[analysis.prediction.logits[0, :, row, column].argsort(descending=True)].numpy()
        chosen: list[np.ndarray] = []
        for chroma in ranked:
            if len(chosen) < count and all(
                np.linalg.norm(chroma - other) > _TUNING.suggestion_distance for other in chosen
            ):
                chosen.append(chroma)
        lightness = np.clip(analysis.lightness[_cell(picture, x, y, analysis.lightness.shape)], 25, 85)
        colors = from_lab(np.array([[[lightness, *chroma] for chroma in chosen]], np.float32))
        return [f"#{color.tobytes().hex()}" for color in quantise(colors, np.uint8)[0]]

    def _run_model(self, picture: Picture) -> _Analysis:
        size = grid_for(picture, min(_TUNING.field_side, np.sqrt(np.prod(picture.size))))
        return _Analysis(small_lightness(picture, size), self._within_memory(lambda: self._loaded.predict(picture)))

    def _reference_log_odds(self, analysis: _Analysis, reference: Picture) -> Tensor:
        """Each patch takes the colours of the reference's patches that it resembles."""
        theirs = self._analyze(reference).prediction.patch_features
        chroma = small_lab(reference, (theirs.shape[3], theirs.shape[2]))[..., 1:]
        colors = soft_bins(torch.from_numpy(chroma.copy())).flatten(0, 1)
        ours = analysis.prediction.patch_features[0].permute(1, 2, 0)
        attention = (_TUNING.reference_attention_scale * ours @ theirs[0].flatten(1)).softmax(-1)
        odds = (attention @ colors).permute(2, 0, 1)[None]
        return (functional.interpolate(odds, analysis.prediction.logits.shape[2:], mode="bilinear") + 1e-6).log()


def _cell(picture: Picture, x: int, y: int, shape: tuple[int, ...]) -> tuple[int, int]:
    width, height = picture.size
    if not (0 <= x < width and 0 <= y < height):
        raise ValueError(f"({x}, {y}) is outside a picture of {width} × {height}")
    return int((y + 0.5) * shape[0] / height), int((x + 0.5) * shape[1] / width)


def _chroma_of(hint: Hint) -> np.ndarray:
    return to_lab(np.array([[list(bytes.fromhex(hint.color[1:]))]], np.float32) / 255)[0, 0, 1:]
