"""Fixed views of each photo, so that the frozen encoder has to see each only once."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch

from core_models.colorize.affinity import SPOTS_PER_PATCH
from core_models.colorize.encoder import PATCH, Encoder
from core_models.colorize.head import CELLS_PER_PATCH
from core_models.runtime.device import from_batch, to_batch
from trainers.data import Arrays, Pool, Source, split_pools
from trainers.lab_photos import is_grey

PATCHES = 12
_SIZE = PATCHES * PATCH
_AGED_SHARE = 0.2


class EncodedPhotos:
    def __init__(
        self,
        sources: Sequence[Source],
        encoder: Encoder,
        cache: Path,
        device: torch.device,
        worn_share: float,
        is_fine: bool = False,
    ) -> None:
        # The second stage gets other crops than the first, as the head soon learns its views by heart.
        prepare = partial(encode_photo, encoder=encoder, device=device, stage=2 if worn_share else 1, is_fine=is_fine)
        self._pools = split_pools(sources, prepare, cache)
        self._worn = Pool(self._pools[0].sources[::3], partial(prepare, is_worn=True), cache / "worn")
        self._worn_share = worn_share

    def __call__(self, rng: np.random.Generator, validation: bool) -> Arrays:
        is_worn = self._worn_share and not validation and rng.random() < self._worn_share
        arrays = (self._worn if is_worn else self._pools[validation]).draw(rng)
        if validation or rng.random() < 0.5:
            return arrays
        return {name: array[:, ::-1] if array.ndim == 3 else array for name, array in arrays.items()}


def encode_photo(
    source: Source, encoder: Encoder, device: torch.device, stage: int = 1, is_worn: bool = False, is_fine: bool = False
) -> Arrays | None:
    """Return the encoder's features and the true chroma, or None for a grey or evenly toned photo.

    The chroma is on the head's grid, or if `is_fine` on the affinity network's.
    """
    rng = np.random.default_rng([int(source.key, 16), stage, is_worn])
    lab = cv2.cvtColor(_random_square(source.read(), rng).astype(np.float32) / 255, cv2.COLOR_RGB2Lab)
    side = PATCHES * (SPOTS_PER_PATCH if is_fine else CELLS_PER_PATCH)
    chroma = cv2.resize(lab[..., 1:], (side, side), interpolation=cv2.INTER_AREA)
    if is_grey(chroma):
        return None
    if is_worn:
        lab[..., 0] = _with_open_shadows(lab[..., 0], rng)
        if rng.random() < 0.5:
            lab[..., 0] = _worn(lab[..., 0], rng)
    is_aged = rng.random() < (0.7 if is_worn else _AGED_SHARE)
    lightness = _aged(lab, rng) if is_aged else lab[..., 0] / 100
    with torch.no_grad(), torch.autocast(device.type, torch.bfloat16, encoder.cls_token.dtype == torch.bfloat16):
        patches, summary = encoder(to_batch(lightness, device))
    arrays = {
        "patches": from_batch(patches),
        "summary": summary[0].float().cpu().numpy(),
        "lightness": lightness[..., None],
        "chroma": chroma,
        "is_worn": np.array(is_worn),
    }
    return {name: array.astype(np.float16) for name, array in arrays.items()}


def _random_square(rgb: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    height, width = rgb.shape[:2]
    side = max(round(min(height, width) * rng.uniform(0.8, 1)), 1)
    top, left = rng.integers(height - side + 1), rng.integers(width - side + 1)
    return cv2.resize(rgb[top : top + side, left : left + side], (_SIZE, _SIZE), interpolation=cv2.INTER_AREA)


def _aged(lab: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Return L*/100 as an old print shows it: a blue-sensitive plate, a soft lens, fading and grain."""
    plate = ((lab[..., 0] - rng.uniform(0, 0.35) * lab[..., 2]) / 100).clip(0, 1)
    soft = cv2.GaussianBlur(plate, (0, 0), rng.uniform(0.2, 1)) ** rng.uniform(0.75, 1.3)
    black, white = rng.uniform(0, 0.15), rng.uniform(0.85, 1)
    return (black + (white - black) * soft + rng.normal(0, rng.uniform(0, 0.025), soft.shape)).clip(0, 1)


def _with_open_shadows(lightness: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Print black cloth as dark grey, with true black only in its folds, as film exposed for the shadows does.

    A digital camera leaves black cloth under L* 15, and cloth at 20 to 40 with black folds is often red. A head that
    has seen only such photos turns the dark clothes of old ones red.
    """
    black = np.quantile(lightness, rng.uniform(0.002, 0.03))
    above = (lightness - black).clip(0) * 100 / max(100 - black, 1)
    lift, knee = rng.uniform(8, 28), rng.uniform(2, 8)
    return above * (1 - lift / 100) + lift * (1 - np.exp(-above / knee))


def _worn(lightness: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Add shallow focus, uneven fading and dust."""

    def field() -> np.ndarray:
        knots = rng.uniform(-1, 1, (rng.integers(2, 5),) * 2).astype(np.float32)
        return cv2.resize(knots, lightness.shape, interpolation=cv2.INTER_CUBIC)

    rows, columns = np.ogrid[-1 : 1 : _SIZE * 1j, -1 : 1 : _SIZE * 1j]
    off_centre = (rows**2 + columns**2) / 2
    defocus = (field() + 1.5 * off_centre).clip(0, 1)
    lightness = lightness + defocus * (cv2.GaussianBlur(lightness, (0, 0), rng.uniform(1, 3)) - lightness)
    fading = rng.uniform(0, 0.3) * (field() + off_centre).clip(0, 1)
    dust = (rng.random(lightness.shape) < rng.uniform(0, 0.003)) * rng.normal(0, 25, lightness.shape)
    return lightness + fading * (rng.uniform(20, 90) - lightness) + dust
