"""From the head's distribution over colours to one colour for each cell."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from core_models.colorize.close_ups import skin_probability
from core_models.colorize.head import bin_colors, chroma_std, decode_chroma, is_red
from core_models.colorize.pooling import pooled
from core_models.runtime.device import CPU


@dataclass(frozen=True)
class _Decoding:
    """Chosen on 195 photos held out of training, and by eye on old portraits."""

    pooling: tuple[float, float] = (1.5, 2.5)
    """The temperatures at which cells pool their log probabilities: narrowly, and then widely."""
    wide_hops: int = 3
    """A cell is no redder than its wide pool, or one shoulder of a grey coat turns plum."""
    stained: tuple[float, float] = (45, 60)
    skin: tuple[float, float] = (0.2, 0.5)
    sure_red: tuple[float, float] = (0.3, 0.55)
    """That ceiling fades out between these L*, and these probabilities of skin and of red."""
    reviving: tuple[float, int] = (2, 2)
    """The temperature and the hops of the pool whose colour a faded cell gets back."""
    revived_share: float = 0.8
    dark_red_penalty: float = 1.0
    """What red loses in log odds where the photo is dark. The head still expects more red cloth than there is."""
    dark: tuple[float, float] = (30, 45)
    """The L* up to which all of that applies, and from which none does."""
    temperature: float = 0.62
    """Of the annealed mean."""
    halving_doubt: float = 85
    """A colour whose standard deviation in ab is this large is halved. Surer ones lose much less."""
    halved_cast: float = 100
    """An overall cast of this chroma is halved. Weaker ones lose less."""
    contrast: float = 1.235
    """The gain on colours' differences from the cast, in a photo of ordinary spread. More costs PSNR."""
    contrast_exponent: float = 0.35
    """How much more gain a photo gets when its colours hardly differ."""
    warm_cool_gain: float = 0.05
    """What the axis from blue to orange gains besides. Skin, wood and sky lie along it."""
    faint_plum: float = 10
    plum_muting: float = 0.35
    """A plum whose a* passes its b* by less than `faint_plum` loses up to this share of that. It reads as a stain."""


_DECODING = _Decoding()
_RED = is_red(bin_colors(CPU))[:, None, None]


def without_dark_red(logits: Tensor, lightness: np.ndarray) -> Tensor:
    """Return logits (1, 256, h, w) with red less likely where the L* (h, w) is low."""
    return logits - _DECODING.dark_red_penalty * _ramp(lightness, _DECODING.dark) * _RED


def evened(logits: Tensor, affinity: Tensor, lightness: np.ndarray) -> Tensor:
    """Return the logits with those of each garment made alike. See `pooling.pooled`."""
    narrow = pooled(logits, affinity, _DECODING.pooling[0])
    wide = pooled(narrow, affinity, _DECODING.pooling[1], _DECODING.wide_hops)
    a, b = bin_colors(CPU).T[..., None, None]
    stains = ((a > 10) & (a > b)) * (narrow - wide).clamp_min(0)
    # Ears, hands and what is surely red are often small, and a wide pool would drain them.
    is_cloth = _ramp(skin_probability(logits), _DECODING.skin) * _ramp(lightness, _DECODING.stained)
    redness = (narrow.softmax(1) * _RED).sum(1)[0].numpy()
    return narrow - is_cloth * _ramp(redness, _DECODING.sure_red) * stains


def decoded(logits: Tensor) -> Tensor:
    """Return ab (1, 2, h, w).

    An unsure model gives everything one brown wash. This weakens that cast, and raises the contrast between colours.
    """
    chroma = decode_chroma(logits, _DECODING.temperature) / (1 + (chroma_std(logits) / _DECODING.halving_doubt) ** 3)
    cast = chroma.mean((2, 3), keepdim=True)
    spread = (chroma - cast).square().sum(1).mean().sqrt()
    contrast = _DECODING.contrast * (12 / (spread + 3)) ** _DECODING.contrast_exponent
    raised = cast / (1 + cast.norm() / _DECODING.halved_cast) + contrast * (chroma - cast)
    a, b = (raised + _DECODING.warm_cool_gain * raised.mean(1, keepdim=True)).unbind(1)
    # Taking away the green of a lawn must not turn the grey coats on it plum.
    a = a.minimum(2 * contrast * chroma[:, 0].clamp_min(0))
    plum = (a - b.clamp_min(0)).clamp_min(0)
    return torch.stack([a - _DECODING.plum_muting * plum / (1 + (plum / _DECODING.faint_plum) ** 2), b], 1)


def revived(chroma: Tensor, affinity: Tensor) -> Tensor:
    """Return ab (1, 2, h, w) in which a cell that has its garment's hue, but weaker, is raised towards its strength."""
    common = pooled(chroma, affinity, *_DECODING.reviving)
    strength = common.norm(dim=1, keepdim=True) + 1e-3
    along = (chroma * common).sum(1, keepdim=True) / strength
    # What is nearly grey, or of another hue, is another thing.
    is_tinted = ((along / strength - 0.15) / 0.25).clamp(0, 1)
    has_hue = ((along / (chroma.norm(dim=1, keepdim=True) + 1e-3) - 0.8) / 0.15).clamp(0, 1)
    return chroma.lerp(common, _DECODING.revived_share * is_tinted * has_hue * (along < strength))


def _ramp(values: np.ndarray, ends: tuple[float, float]) -> Tensor:
    """Return 1 where the values are under the first end, falling to 0 at the second."""
    return torch.from_numpy(np.interp(values, ends, (1, 0))).float()
