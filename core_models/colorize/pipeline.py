"""From a photo of any size to its colours."""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from core_models.colorize.dense_net import DenseColorNet
from core_models.colorize.direct import DirectColorizer
from core_models.colorize.encoder import load_encoder
from core_models.colorize.global_unet import GlobalUNet
from core_models.colorize.head import ColorHead, bin_colours, soft_bins
from core_models.colorize.hints import Hint
from core_models.colorize.predictors import (
    Guess,
    Predictor,
    grid_for,
    guess_directly,
    guess_with_encoder,
    likely_chroma,
)
from core_models.colorize.rendering import ColorField, fit_to_lightness, render, small_lab, small_lightness
from core_models.colorize.settings import ColorSettings
from core_models.colorize.smoothing import EdgeSmoother
from core_models.colorize.spreading import Spreader
from core_models.device import CPU, from_batch
from core_models.hub import find_encoder
from core_models.imaging import Picture
from core_models.imaging.lab import from_lab, to_lab
from core_models.imaging.picture import quantise
from core_models.pipeline import Pipeline, Warn, log_warning
from core_models.progress import Progress, no_progress
from core_models.weights import load_weights

_FIELD_SIDE = 256
_WARM_DIRECTION = np.array([4, 12], np.float32)
_SAME_SUGGESTION = 14


@dataclass(frozen=True, eq=False)
class _Reading:
    """What the networks made of one photo. Hints and sliders reuse it."""

    lightness: np.ndarray
    guess: Guess

    def refined(self, chroma: Tensor) -> np.ndarray:
        slope, offset = fit_to_lightness(self.lightness, cv2.resize(from_batch(chroma), self.lightness.shape[::-1]), 2)
        return EdgeSmoother(self.lightness, reach=22, contrast=1.2)(slope * self.lightness[..., None] + offset)

    @cached_property
    def chroma(self) -> np.ndarray:
        return self.refined(self.guess.chroma)

    @cached_property
    def spreader(self) -> Spreader:
        return Spreader(self.lightness, self.chroma, self.guess)


class Colorizer(Pipeline):
    """If the model needs the encoder, and neither `encoder_folder` nor the hub cache has it, this downloads it."""

    def __init__(
        self,
        model: str | Path | None = None,
        device: str = "auto",
        encoder_folder: Path | None = None,
        download_progress: Progress = no_progress,
        warn: Warn = log_warning,
    ) -> None:
        self._find_encoder = cache(partial(find_encoder, encoder_folder, download_progress))
        self._read = lru_cache(2)(self._run_networks)
        super().__init__("colorize", model, device, warn)

    def _load(self) -> None:
        network = load_weights(self.model.path, (ColorHead, GlobalUNet, DenseColorNet), self.device)
        self._predict: Predictor
        if isinstance(network, ColorHead):
            encoder = load_encoder(self._find_encoder(), self.device)
            self._predict = partial(guess_with_encoder, encoder, network, self.device)
        else:
            assert isinstance(network, DirectColorizer)
            self._predict = partial(guess_directly, network, self.device)

    def colorize(
        self, picture: Picture, settings: ColorSettings | None = None, progress: Progress = no_progress
    ) -> Picture:
        """sRGB of the picture's size and depth, with its lightness, alpha and metadata."""
        return render(picture, self.color_field(picture, settings or ColorSettings()), progress)

    def color_field(self, picture: Picture, settings: ColorSettings) -> ColorField:
        """The colours alone, small, for `rendering.render`. Fast when the picture is the one last asked about."""
        reading = self._read(picture)
        chroma = reading.chroma
        if settings.reference is not None:
            logits = 0.35 * reading.guess.logits + self._reference_log_odds(reading, settings.reference)
            chroma = reading.refined(likely_chroma(logits))
        # The sliders come first, so that a hint is exactly the colour that was asked for.
        midtones = np.sin(np.pi * reading.lightness / 100)[..., None]
        chroma = settings.saturation * chroma + settings.warmth * midtones * _WARM_DIRECTION
        if settings.hints:
            spots = [_cell(picture, hint.x, hint.y, reading.lightness.shape) for hint in settings.hints]
            chroma = reading.spreader.apply(chroma, spots, np.array([_chroma_of(hint) for hint in settings.hints]))
        return ColorField.of(chroma, self.model.name)

    def suggestions(self, picture: Picture, x: int, y: int, count: int = 6) -> list[str]:
        """The likeliest distinct colours for a spot, best first, as `#rrggbb`."""
        reading = self._read(picture)
        row, column = _cell(picture, x, y, reading.guess.logits.shape[2:])
        ranked = bin_colours(CPU)[reading.guess.logits[0, :, row, column].argsort(descending=True)].numpy()
        chosen: list[np.ndarray] = []
        for chroma in ranked:
            if len(chosen) < count and all(np.linalg.norm(chroma - other) > _SAME_SUGGESTION for other in chosen):
                chosen.append(chroma)
        lightness = np.clip(reading.lightness[_cell(picture, x, y, reading.lightness.shape)], 25, 85)
        colours = from_lab(np.array([[[lightness, *chroma] for chroma in chosen]], np.float32))
        return [f"#{colour.tobytes().hex()}" for colour in quantise(colours, np.uint8)[0]]

    def _run_networks(self, picture: Picture) -> _Reading:
        size = grid_for(picture, min(_FIELD_SIDE, np.sqrt(np.prod(picture.size))))
        return _Reading(small_lightness(picture, size), self._within_memory(lambda: self._predict(picture)))

    def _reference_log_odds(self, reading: _Reading, reference: Picture) -> Tensor:
        """Each patch takes the colours of the reference's patches that it resembles."""
        theirs = self._read(reference).guess.looks
        chroma = small_lab(reference, (theirs.shape[3], theirs.shape[2]))[..., 1:]
        colours = soft_bins(torch.from_numpy(chroma.copy())).flatten(0, 1)
        attention = (25 * reading.guess.looks[0].permute(1, 2, 0) @ theirs[0].flatten(1)).softmax(-1)
        odds = (attention @ colours).permute(2, 0, 1)[None]
        return (functional.interpolate(odds, reading.guess.logits.shape[2:], mode="bilinear") + 1e-6).log()


def _cell(picture: Picture, x: int, y: int, shape: tuple[int, ...]) -> tuple[int, int]:
    width, height = picture.size
    if not (0 <= x < width and 0 <= y < height):
        raise ValueError(f"({x}, {y}) is outside a picture of {width} × {height}")
    return int((y + 0.5) * shape[0] / height), int((x + 0.5) * shape[1] / width)


def _chroma_of(hint: Hint) -> np.ndarray:
    return to_lab(np.array([[list(bytes.fromhex(hint.color[1:]))]], np.float32) / 255)[0, 0, 1:]
