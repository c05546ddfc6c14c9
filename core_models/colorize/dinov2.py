"""The default colorizing model: our head on the frozen DINOv2 encoder, run at several scales."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from core_models.colorize.close_ups import FaceFinder, View, close_ups, is_portrait
from core_models.colorize.encoder import PATCH, WIDTH, load_encoder
from core_models.colorize.head import CELLS_PER_PATCH, ColorHead, bin_colors, chroma_std, decode_chroma, is_red
from core_models.colorize.prediction import Prediction, grid_for
from core_models.colorize.rendering import small_lightness
from core_models.hub import WEIGHTS_FILE
from core_models.imaging import Picture
from core_models.runtime.device import CPU, quick_precision, quickest_float, to_batch
from core_models.runtime.weights import load_weights


@dataclass(frozen=True)
class _Decoding:
    """How the head's logits become colours. Chosen on photos held out of training."""

    scales: tuple[int, ...] = (14, 22)
    """The encoder sees the photo in about each of these many patches squared. Every other view is mirrored."""
    scene_scale: int = 34
    """One more, for a photo that is no portrait and has the pixels for it."""
    face_scale: int = 13
    attention_scale: float = 11
    """Multiplies two patches' cosine similarity. Higher, a patch heeds only those most like it."""
    agreement: float = 0.6
    """How far each patch's log probabilities move towards those of similar patches, from 0 to 1."""
    dark_red_penalty: float = 1.0
    """What red loses in log odds where the photo is dark. The head still expects more red cloth than there is."""
    dark: tuple[float, float] = (30, 45)
    """The L* up to which all of that applies, and from which none does."""
    temperature: float = 0.62
    """Of the annealed mean."""
    halving_doubt: float = 65
    """A colour whose standard deviation in ab is this large is halved. Surer ones lose much less."""
    halved_cast: float = 100
    """An overall cast of this chroma is halved. Weaker ones lose less."""
    contrast: float = 1.34
    """The gain on colours' differences from the cast, in a photo of ordinary spread. More costs PSNR."""
    contrast_exponent: float = 0.35
    """How much more gain a photo gets when its colours hardly differ."""


_DECODING = _Decoding()


class Dinov2Model:
    def __init__(self, weights: Path, device: torch.device, encoder_folder: Path) -> None:
        self._device = device
        self._head = load_weights(weights, [ColorHead], device)
        self._encoder = load_encoder(encoder_folder / WEIGHTS_FILE, device).to(quickest_float(device))
        self._finder = FaceFinder(device)

    def predict(self, picture: Picture) -> Prediction:
        views = [self._view(picture, scale, index % 2 == 1) for index, scale in enumerate(_DECODING.scales)]
        faces = self._finder.faces(picture)
        if not is_portrait(picture, faces) and min(picture.size) >= PATCH * _DECODING.scene_scale:
            views.append(self._view(picture, _DECODING.scene_scale))
        skins = close_ups(picture, faces, views[-1].logits, lambda crop: self._view(crop, _DECODING.face_scale))
        logits, patches = _without_dark_red(_merged(views), picture), views[-1].patches
        both, textures, objects = (functional.normalize(each, dim=1) for each in (patches, *patches.split(WIDTH, 1)))
        return Prediction(_decoded(logits), logits, both, objects, textures, skins, tuple(faces))

    def _view(self, picture: Picture, scale: int, is_mirrored: bool = False) -> View:
        columns, rows = grid_for(picture, scale)
        flips = [3] if is_mirrored else []
        lightness = to_batch(small_lightness(picture, (columns * PATCH, rows * PATCH)) / 100, self._device).flip(flips)
        with quick_precision(self._device):
            patches, summary = self._encoder(lightness)
            logits = self._head(patches, summary, lightness)
        return View(*(each.float().cpu().flip(flips) for each in (logits, patches)))


def _merged(views: list[View]) -> Tensor:
    """Return the mean of the views' log probabilities, on the last one's grid. What only one view sees is muted."""
    size = views[-1].logits.shape[2:]
    agreed = (_share_between_similar_patches(*view).log_softmax(1) for view in views)
    return torch.stack([functional.interpolate(each, size, mode="bilinear") for each in agreed]).mean(0)


def _without_dark_red(logits: Tensor, picture: Picture) -> Tensor:
    darkness = np.interp(small_lightness(picture, (logits.shape[3], logits.shape[2])), _DECODING.dark, (1, 0))
    penalty = _DECODING.dark_red_penalty * torch.from_numpy(darkness).float()
    return logits - penalty * is_red(bin_colors(CPU))[:, None, None]


def _decoded(logits: Tensor) -> Tensor:
    """An unsure model gives everything one brown wash. Weaken that cast, and raise the contrast between colours."""
    chroma = decode_chroma(logits, _DECODING.temperature) / (1 + (chroma_std(logits) / _DECODING.halving_doubt) ** 3)
    cast = chroma.mean((2, 3), keepdim=True)
    spread = (chroma - cast).square().sum(1).mean().sqrt()
    contrast = _DECODING.contrast * (12 / (spread + 3)) ** _DECODING.contrast_exponent
    return cast / (1 + cast.norm() / _DECODING.halved_cast) + contrast * (chroma - cast)


def _share_between_similar_patches(logits: Tensor, features: Tensor) -> Tensor:
    """Move each patch's logits towards those of the patches like it, so that a coat's two sleeves are one colour."""
    own = functional.avg_pool2d(logits.log_softmax(1), CELLS_PER_PATCH)
    patches = functional.normalize(features[0].flatten(1), dim=0)
    shared = own[0].flatten(1) @ (_DECODING.attention_scale * patches.T @ patches).softmax(0)
    change = functional.interpolate(shared.view_as(own) - own, logits.shape[2:], mode="bilinear")
    return logits + _DECODING.agreement * change
