"""From the head's distribution over colours to one colour for each cell."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import torch
from torch import Tensor

from core_models.colorize.close_ups import skin_probability
from core_models.colorize.head import bin_colors, chroma_std, decode_chroma, is_red
from core_models.colorize.pooling import pooled
from core_models.repair.frame import Frame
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
    red_cloth_penalty: float = 3.0
    cloth: tuple[float, float] = (50, 65)
    """The same among people, where old film prints black cloth lighter still. It counts by the share of red nearby."""
    cloth_sigma: float = 2
    """How near, in cells. Lips and a tie are narrower, and keep most of their red."""
    figure: tuple[float, float, float] = (1.3, 0.2, 7.5)
    """In sides of a face's frame: half the width of the clothes below it, their flare, and their length."""
    brown: tuple[float, float] = (3.5, 0.5)
    """Their a* is held to the first, or to the second times their b*."""
    dark_cloth_chroma: float = 15
    bare: tuple[float, float] = (0.4, 0.6)
    """That fades out between these probabilities of skin."""
    drab: tuple[float, float] = (3.5, 8)
    """Under the first mean chroma a photo loses `grey_penalty` in the log odds of grey, and past the second nothing."""
    grey_penalty: float = 2.2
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
_REDDISH = (bin_colors(CPU)[:, 0] > bin_colors(CPU)[:, 1].clamp_min(10))[:, None, None]


def _near(color: tuple[float, float], width: float) -> Tensor:
    return (-0.5 * (bin_colors(CPU) - torch.tensor(color)).square().sum(1) / width**2).exp()[:, None, None]


_GREY = _near((0, 0), 6) + 0.6 * _near((10, -3), 6) - 0.4 * _near((4, 16), 8)
"""What a drab photo has too much of. Plum counts, or it would take grey's place, and stone and wood count against."""


def without_dark_red(logits: Tensor, lightness: np.ndarray, has_people: bool) -> Tensor:
    """Return logits (1, 256, h, w) with red less likely where the L* (h, w) is low."""
    if has_people:
        nearby = (2 * cv2.GaussianBlur(_redness(logits), (0, 0), _DECODING.cloth_sigma)).clip(0, 1)
        is_cloth = _ramp(lightness, _DECODING.cloth) * torch.from_numpy(nearby)
        logits = logits - _DECODING.red_cloth_penalty * is_cloth * _REDDISH
    return logits - _DECODING.dark_red_penalty * _ramp(lightness, _DECODING.dark) * _RED


def enlivened(logits: Tensor) -> Tensor:
    """Return logits in which grey is less likely if nearly all would be grey. Each thing then gets its next guess."""
    drabness = np.interp(float(decoded(logits).norm(dim=1).mean()), _DECODING.drab, (1, 0))
    return logits - float(_DECODING.grey_penalty * drabness) * _GREY


def evened(logits: Tensor, affinity: Tensor, lightness: np.ndarray) -> Tensor:
    """Return the logits with those of each garment made alike. See `pooling.pooled`."""
    narrow = pooled(logits, affinity, _DECODING.pooling[0])
    reddish = narrow[:, _REDDISH.ravel()]
    stains = (reddish - pooled(reddish, affinity, _DECODING.pooling[1], _DECODING.wide_hops)).clamp_min_(0)
    # Ears, hands and what is surely red are often small, and a wide pool would drain them.
    is_cloth = _ramp(skin_probability(logits), _DECODING.skin) * _ramp(lightness, _DECODING.stained)
    narrow[:, _REDDISH.ravel()] -= is_cloth * _ramp(_redness(narrow), _DECODING.sure_red) * stains
    return narrow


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


def without_maroon(
    chroma: Tensor, logits: Tensor, affinity: Tensor, lightness: np.ndarray, faces: Sequence[Frame], width: int
) -> Tensor:
    """Return ab (1, 2, h, w) with the dark clothes below the faces of a photo `width` pixels wide brown or grey.

    The head is often sure that a wide black skirt is red, so that no penalty on its odds is enough. This drains
    hands and arms too, and so suits only a scene, in which closer looks give them their skin.
    """
    if not faces:
        return chroma
    y, x = (np.indices(lightness.shape) + 0.5) * width / lightness.shape[1]
    (half, flare, length), is_figure = _DECODING.figure, np.zeros(lightness.shape, bool)
    for face in faces:
        across, down = abs(x - face.x) / face.side, (y - face.y) / face.side
        is_figure |= (down > 0) & (down < length) & (across < half + flare * down)
    a, b = chroma[0].numpy()
    brown = np.stack([np.minimum(a, np.maximum(_DECODING.brown[0], _DECODING.brown[1] * b)), b])
    excess = np.interp(a - brown[0], (0, 3), (0, 1))
    brown /= 1 + excess * (np.hypot(*brown) / _DECODING.dark_cloth_chroma - 1).clip(0)
    # The pool carries the change to a garment's own edges, and leaves a wall that mostly lies elsewhere.
    maps = torch.from_numpy(np.array([is_figure, lightness, skin_probability(logits)], np.float32))[None]
    figure, tone, skin = pooled(maps, affinity, _DECODING.pooling[0])[0].numpy()
    is_wide = np.interp(cv2.GaussianBlur(excess, (0, 0), _DECODING.cloth_sigma), (0.15, 0.4), (0, 1))
    share = torch.from_numpy(np.interp(figure, (0.4, 0.7), (0, 1)) * is_wide).float()
    return chroma.lerp(
        torch.from_numpy(brown)[None], share * _ramp(tone, _DECODING.cloth) * _ramp(skin, _DECODING.bare)
    )


def _redness(logits: Tensor) -> np.ndarray:
    return (logits.softmax(1) * _RED).sum(1)[0].numpy()


def _ramp(values: np.ndarray, ends: tuple[float, float]) -> Tensor:
    """Return 1 where the values are under the first end, falling to 0 at the second."""
    return torch.from_numpy(np.interp(values, ends, (1, 0))).float()
