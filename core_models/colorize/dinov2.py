"""The default colorizing model: our head on the frozen DINOv2 encoder."""

from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from core_models.colorize.encoder import PATCH, WIDTH, load_encoder
from core_models.colorize.head import CELLS_PER_PATCH, ColorHead, decode_chroma
from core_models.colorize.prediction import Prediction, grid_for
from core_models.colorize.rendering import small_lightness
from core_models.hub import WEIGHTS_FILE
from core_models.imaging import Picture
from core_models.runtime.device import half_precision, to_batch
from core_models.runtime.weights import load_weights


@dataclass(frozen=True)
class _Decoding:
    """How the head's logits become colours. Chosen on photos held out of training."""

    patches: int = 16
    """The encoder sees about this many patches squared, as in training."""
    attention_scale: float = 11
    """Multiplies two patches' cosine similarity. Higher, a patch heeds only those most like it."""
    agreement: float = 0.6
    """How far each patch's log probabilities move towards those of similar patches, from 0 to 1."""
    halved_cast: float = 80
    """An overall cast of this chroma is halved. Weaker ones lose less."""
    contrast: float = 1.29
    """The gain on colours' differences from the cast, in a photo of ordinary spread."""
    contrast_exponent: float = 0.25
    """How much more gain a photo gets when its colours hardly differ."""


_DECODING = _Decoding()


class Dinov2Model:
    def __init__(self, weights: Path, device: torch.device, encoder_folder: Path) -> None:
        self._device = device
        self._head = load_weights(weights, [ColorHead], device)
        self._encoder = load_encoder(encoder_folder / WEIGHTS_FILE, device)

    def predict(self, picture: Picture) -> Prediction:
        columns, rows = grid_for(picture, _DECODING.patches)
        lightness = to_batch(small_lightness(picture, (columns * PATCH, rows * PATCH)) / 100, self._device)
        with half_precision(self._device):
            patches, summary = self._encoder(lightness)
            logits = self._head(patches, summary, lightness)
        patches, logits = patches.float().cpu(), logits.float().cpu()
        both, textures, objects = (functional.normalize(each, dim=1) for each in (patches, *patches.split(WIDTH, 1)))
        logits = _share_between_similar_patches(logits, both)
        return Prediction(_reduce_cast(decode_chroma(logits)), logits, both, objects, textures)


def _reduce_cast(chroma: Tensor) -> Tensor:
    """An unsure model gives everything one brown wash. Weaken that cast, and raise the contrast between colours."""
    cast = chroma.mean((2, 3), keepdim=True)
    spread = (chroma - cast).square().sum(1).mean().sqrt()
    contrast = _DECODING.contrast * (12 / (spread + 3)) ** _DECODING.contrast_exponent
    return cast / (1 + cast.norm() / _DECODING.halved_cast) + contrast * (chroma - cast)


def _share_between_similar_patches(logits: Tensor, features: Tensor) -> Tensor:
    """Move each patch's logits towards those of the patches like it, so that a coat's two sleeves are one colour."""
    own = functional.avg_pool2d(logits.log_softmax(1), CELLS_PER_PATCH)
    patches = features[0].flatten(1)
    shared = own[0].flatten(1) @ (_DECODING.attention_scale * patches.T @ patches).softmax(0)
    change = functional.interpolate(shared.view_as(own) - own, logits.shape[2:], mode="bilinear")
    return logits + _DECODING.agreement * change
