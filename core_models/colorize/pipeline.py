"""From a photo of any size to its colours."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from core_models.catalog import find_model
from core_models.colorize.encoder import PATCH, WIDTH, load_encoder
from core_models.colorize.head import CELLS_PER_PATCH, ColorHead, bin_colours, decode_chroma, soft_bins
from core_models.colorize.hints import Hint
from core_models.colorize.rendering import ColorField, fit_to_lightness, render, small_lab
from core_models.colorize.settings import ColorSettings
from core_models.colorize.smoothing import smooth_within_edges
from core_models.colorize.spreading import Spreader
from core_models.device import choose_device, from_batch, to_batch
from core_models.hub import find_encoder
from core_models.imaging import Picture
from core_models.imaging.lab import from_lab, to_lab
from core_models.imaging.picture import quantise
from core_models.progress import Progress, unwatched
from core_models.weights import load_weights

_PATCHES = 16
# Chosen on photos held out of training. The loss favours vivid spots, and the gain takes some of that back.
_TEMPERATURE, _GAIN = 0.5, 0.97
_PICKINESS, _AGREEMENT = 9, 0.7
_FIELD_SIDE = 256
_WARM_DIRECTION = np.array([4, 12], np.float32)
_SAME_SUGGESTION = 14


@dataclass(frozen=True, eq=False)
class _Reading:
    """What the networks made of one photo. Hints and sliders reuse it."""

    lightness: np.ndarray
    features: Tensor
    logits: Tensor

    def chroma(self, logits: Tensor) -> np.ndarray:
        coarse = cv2.resize(from_batch(_GAIN * decode_chroma(logits, _TEMPERATURE)), self.lightness.shape[::-1])
        slope, offset = fit_to_lightness(self.lightness, coarse, 2)
        return smooth_within_edges(slope * self.lightness[..., None] + offset, self.lightness, reach=30, contrast=1.2)

    @cached_property
    def spreader(self) -> Spreader:
        deepest = functional.normalize(self.features[:, -WIDTH:], dim=1)
        return Spreader(self.lightness, self.chroma(self.logits), from_batch(deepest))


class Colorizer:
    """Creating one downloads the encoder if it is neither in `encoder_folder` nor in the hub cache."""

    def __init__(
        self,
        model: str | Path | None = None,
        device: str = "auto",
        encoder_folder: Path | None = None,
        download_progress: Progress = unwatched,
    ) -> None:
        self.model = find_model("colorize", model)
        self.device = choose_device(device)
        self._head = load_weights(self.model.path, ColorHead, self.device)
        self._encoder = load_encoder(find_encoder(encoder_folder, download_progress), self.device)
        self._read = lru_cache(2)(self._run_networks)

    def colorize(
        self, picture: Picture, settings: ColorSettings | None = None, progress: Progress = unwatched
    ) -> Picture:
        """sRGB of the picture's size and depth, with its lightness, alpha and metadata."""
        return render(picture, self.color_field(picture, settings or ColorSettings()), progress)

    def color_field(self, picture: Picture, settings: ColorSettings) -> ColorField:
        """The colours alone, small, for `rendering.render`. Fast when the picture is the one last asked about."""
        reading = self._read(picture)
        logits = reading.logits
        if settings.reference is not None:
            logits = 0.35 * logits + self._reference_log_odds(reading, settings.reference)
        chroma = reading.chroma(logits)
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
        row, column = _cell(picture, x, y, reading.logits.shape[2:])
        ranked = bin_colours(self.device)[reading.logits[0, :, row, column].argsort(descending=True)].cpu().numpy()
        chosen: list[np.ndarray] = []
        for chroma in ranked:
            if len(chosen) < count and all(np.linalg.norm(chroma - other) > _SAME_SUGGESTION for other in chosen):
                chosen.append(chroma)
        lightness = np.clip(reading.lightness[_cell(picture, x, y, reading.lightness.shape)], 25, 85)
        colours = from_lab(np.array([[[lightness, *chroma] for chroma in chosen]], np.float32))
        return [f"#{colour.tobytes().hex()}" for colour in quantise(colours, np.uint8)[0]]

    def _run_networks(self, picture: Picture) -> _Reading:
        columns, rows = _grid(picture, _PATCHES)
        lightness = to_batch(small_lab(picture, (columns * PATCH, rows * PATCH))[..., 0] / 100, self.device)
        patches, summary = self._encoder(lightness)
        size = _grid(picture, min(_FIELD_SIDE, np.sqrt(np.prod(picture.size))))
        features = functional.normalize(patches, dim=1)
        logits = _agreed(self._head(patches, summary, lightness), features)
        return _Reading(small_lab(picture, size)[..., 0].copy(), features, logits)

    def _reference_log_odds(self, reading: _Reading, reference: Picture) -> Tensor:
        """Each patch takes the colours of the reference's patches that it resembles."""
        theirs = self._read(reference).features
        chroma = small_lab(reference, (theirs.shape[3], theirs.shape[2]))[..., 1:]
        colours = soft_bins(torch.from_numpy(chroma.copy()).to(self.device)).flatten(0, 1)
        attention = (25 * reading.features[0].permute(1, 2, 0) @ theirs[0].flatten(1)).softmax(-1)
        odds = (attention @ colours).permute(2, 0, 1)[None]
        return (functional.interpolate(odds, reading.logits.shape[2:], mode="bilinear") + 1e-6).log()


def _agreed(logits: Tensor, features: Tensor) -> Tensor:
    """Move each patch's vote towards those of the patches like it, so that a coat's two sleeves are one colour."""
    own = functional.avg_pool2d(logits.log_softmax(1), CELLS_PER_PATCH)
    patches = features[0].flatten(1)
    shared = own[0].flatten(1) @ (_PICKINESS * patches.T @ patches).softmax(0)
    return logits + _AGREEMENT * functional.interpolate(shared.view_as(own) - own, logits.shape[2:], mode="bilinear")


def _grid(picture: Picture, side: float) -> tuple[int, int]:
    """Columns and rows in the picture's proportions, within reason, and about `side` squared in all."""
    stretch = float(np.clip(np.sqrt(picture.size[0] / picture.size[1]), 1 / 4, 4))
    return max(round(side * stretch), 2), max(round(side / stretch), 2)


def _cell(picture: Picture, x: int, y: int, shape: tuple[int, ...]) -> tuple[int, int]:
    width, height = picture.size
    if not (0 <= x < width and 0 <= y < height):
        raise ValueError(f"({x}, {y}) is outside a picture of {width} × {height}")
    return int((y + 0.5) * shape[0] / height), int((x + 0.5) * shape[1] / width)


def _chroma_of(hint: Hint) -> np.ndarray:
    return to_lab(np.array([[list(bytes.fromhex(hint.color[1:]))]], np.float32) / 255)[0, 0, 1:]
