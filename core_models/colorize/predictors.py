"""Each kind of colorizing network, behind one call: a picture in, a coarse Guess out."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from core_models.colorize.direct import LAB_UNIT, LAB_ZERO, DirectColorizer
from core_models.colorize.encoder import PATCH, WIDTH, Encoder
from core_models.colorize.head import CELLS_PER_PATCH, ColorHead, bin_colours, decode_chroma
from core_models.colorize.rendering import small_lightness
from core_models.device import CPU, half_precision, to_batch
from core_models.imaging import Picture

_PATCHES = 16
# Chosen on photos held out of training.
_TEMPERATURE, _PICKINESS, _AGREEMENT = 0.5, 11, 0.6
_HALVED_CAST, _CONTRAST, _BOLDNESS = 80, 1.29, 0.25
_DIRECT_DOUBT = 12


@dataclass(frozen=True, eq=False)
class Guess:
    """Maps of (1, C, h, w) on the CPU, each stretched over the whole photo."""

    chroma: Tensor
    logits: Tensor
    """Over `bin_colours`."""
    looks: Tensor
    """Unit vectors that are near for patches that look alike."""
    things: Tensor
    """Unit vectors that are near for patches of one object."""
    textures: Tensor
    """Unit vectors that are near for patches of one material."""


Predictor = Callable[[Picture], Guess]


def guess_with_encoder(encoder: Encoder, head: ColorHead, device: torch.device, picture: Picture) -> Guess:
    columns, rows = grid_for(picture, _PATCHES)
    lightness = to_batch(small_lightness(picture, (columns * PATCH, rows * PATCH)) / 100, device)
    with half_precision(device):
        patches, summary = encoder(lightness)
        logits = head(patches, summary, lightness)
    patches, logits = patches.float().cpu(), logits.float().cpu()
    looks, textures, things = (functional.normalize(each, dim=1) for each in (patches, *patches.split(WIDTH, 1)))
    logits = _agreed(logits, looks)
    return Guess(_unhedged(likely_chroma(logits)), logits, looks, things, textures)


def guess_directly(network: DirectColorizer, device: torch.device, picture: Picture) -> Guess:
    lightness = small_lightness(picture, (network.config.size,) * 2)
    chroma, features = network.predict(to_batch((lightness - LAB_ZERO[0]) / LAB_UNIT[0], device))
    chroma, features = LAB_UNIT[1] * chroma.cpu(), features.cpu()
    # These networks name one colour; the odds of the others are taken to fall with their distance from it.
    gaps = (functional.adaptive_avg_pool2d(chroma, 32) - bin_colours(CPU)[..., None, None]).square().sum(1)
    features = functional.normalize(features - features.mean((2, 3), keepdim=True), dim=1)
    return Guess(chroma, -gaps[None] / (2 * _DIRECT_DOUBT**2), features, features, features)


def likely_chroma(logits: Tensor) -> Tensor:
    return decode_chroma(logits, _TEMPERATURE)


def grid_for(picture: Picture, side: float) -> tuple[int, int]:
    """Columns and rows in the picture's proportions, within reason, and about `side` squared in all."""
    stretch = float(np.clip(np.sqrt(picture.size[0] / picture.size[1]), 1 / 4, 4))
    return max(round(side * stretch), 2), max(round(side / stretch), 2)


def _unhedged(chroma: Tensor) -> Tensor:
    """An unsure model gives everything much the same colour, a brown wash. Weaken that cast, and part the rest."""
    cast = chroma.mean((2, 3), keepdim=True)
    spread = (chroma - cast).square().sum(1).mean().sqrt()
    contrast = _CONTRAST * (12 / (spread + 3)) ** _BOLDNESS
    return cast / (1 + cast.norm() / _HALVED_CAST) + contrast * (chroma - cast)


def _agreed(logits: Tensor, looks: Tensor) -> Tensor:
    """Move each patch's vote towards those of the patches like it, so that a coat's two sleeves are one colour."""
    own = functional.avg_pool2d(logits.log_softmax(1), CELLS_PER_PATCH)
    patches = looks[0].flatten(1)
    shared = own[0].flatten(1) @ (_PICKINESS * patches.T @ patches).softmax(0)
    return logits + _AGREEMENT * functional.interpolate(shared.view_as(own) - own, logits.shape[2:], mode="bilinear")
