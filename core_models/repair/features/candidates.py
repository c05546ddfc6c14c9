"""Sampling a feature's candidates, and ranking them. Images are like `Crop.own`."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import torch

from core_models.repair.features.choices import Feature
from core_models.repair.features.crops import HEIGHT, WIDTH, Crop
from core_models.repair.features.network import BARE, MOUSTACHE, UNTOLD, Evidence, FeatureFlow
from core_models.repair.features.other_eye import resemblance
from core_models.repair.memo import Memo
from core_models.runtime.device import quick_precision, to_batch
from core_models.runtime.weights import load_weights


@dataclass(frozen=True)
class Sampling:
    """Chosen on old portraits that were held out of training."""

    times: tuple[float, ...] = (0.8, 0.55)
    """More steps overdo the lines, as each prediction is already sharp."""
    round_size: int = 8
    """Candidates are drawn and ranked this many at a time."""
    insistence: float = 2
    """The network is told of a lip this many times as firmly as in training, or moustaches come out thin."""
    moustache_above: float = 0.5
    """From this chance on, a moustache comes first."""
    least_chance: float = 0.003
    """A moustache, or a bare lip, that is at least this likely is offered too. The user may know the sitter."""
    unlikely_places: tuple[int, ...] = (1, 5)
    """The less likely of the two takes these places in a round, one on each of the window's pages."""
    lines: tuple[float, float] = (0.8, 5)
    """Lids, irises and lips lie between blurs of these sigmas, in pixels. Grain is finer, and lighting broader."""


SAMPLING = Sampling()
_REMEMBERED_ROUNDS = 16


class Sampler:
    """`is_old` is as in `Evidence`. A round is remembered, so going through its candidates costs nothing."""

    def __init__(self, weights: Path, device: torch.device) -> None:
        self._network = load_weights(weights, [FeatureFlow], device)
        self._rounds = Memo(_REMEMBERED_ROUNDS)

    def mean(self, crop: Crop, is_old: bool) -> np.ndarray:
        """Return the mean of all that the hole could hold."""
        return self._sample(crop, is_old, UNTOLD, np.empty(0, np.float32))[0]

    def candidate(self, crop: Crop, is_old: bool, number: int) -> np.ndarray:
        """Return the candidate of this number. 0 is the best of the first round."""
        round_, rank = divmod(number, SAMPLING.round_size)
        seen = crop.own, crop.mirrored, crop.context, crop.holes, crop.pose
        return self._rounds.get(lambda: self._round(crop, is_old, round_), *seen, is_old, str(round_))[rank]

    def moustache_chance(self, crop: Crop, is_old: bool) -> float:
        """Return how likely it is, from 0 to 1, that the sitter in a mouth's crop wears a moustache."""
        with quick_precision(self._network.device):
            return float(self._network.moustache_logit(self._evidence(crop, is_old, UNTOLD)).sigmoid())

    def _round(self, crop: Crop, is_old: bool, number: int) -> np.ndarray:
        shape = len(SAMPLING.times), SAMPLING.round_size, 1, HEIGHT, WIDTH
        noises = np.random.default_rng([crop.feature, number]).standard_normal(shape, np.float32)

        def ranked(lip: float, part: slice = slice(None)) -> np.ndarray:
            return best_first(self._sample(crop, is_old, SAMPLING.insistence * lip, noises[:, part]), crop)

        if crop.feature is not Feature.MOUTH:
            return ranked(UNTOLD)
        chance = self.moustache_chance(crop, is_old)
        likely, unlikely = (MOUSTACHE, BARE) if chance > SAMPLING.moustache_above else (BARE, MOUSTACHE)
        if min(chance, 1 - chance) < SAMPLING.least_chance:
            return ranked(likely)
        places = SAMPLING.unlikely_places
        first, second = ranked(likely, slice(len(places), None)), ranked(unlikely, slice(len(places)))
        return np.insert(first, np.subtract(places, range(len(places))), second, axis=0)

    def _sample(self, crop: Crop, is_old: bool, lip: float, noises: np.ndarray) -> np.ndarray:
        device = self._network.device
        with quick_precision(device):
            drawn = self._network.sample(
                self._evidence(crop, is_old, lip), SAMPLING.times[: len(noises)], torch.from_numpy(noises).to(device)
            )
        return np.where(crop.holes[..., :1] > 0, drawn.permute(0, 2, 3, 1).cpu().numpy(), crop.own)

    def _evidence(self, crop: Crop, is_old: bool, lip: float) -> Evidence:
        device = self._network.device
        images = [to_batch(each, device) for each in (crop.own, crop.mirrored, crop.context, crop.holes)]
        facts = [torch.tensor(np.array([each]), device=device) for each in (crop.pose, crop.feature.kind, is_old, lip)]
        return Evidence(*images, *facts)


def best_first(candidates: np.ndarray, crop: Crop) -> np.ndarray:
    """Sort (N, HEIGHT, WIDTH, 3) candidates by how their lines agree with the others' and a sound fellow eye's."""
    lines = np.stack([_lines(each)[crop.holes[..., 0] > 0] for each in candidates])
    lines /= np.linalg.norm(lines, axis=1, keepdims=True) + 1e-6
    scores = lines @ lines.mean(0)
    if crop.feature.is_eye and crop.holes[..., 1].mean() < crop.holes[..., 0].mean() / 2:
        scores += [resemblance(each[..., :1], crop.mirrored[..., :1]) for each in candidates]
    return candidates[np.argsort(-scores, kind="stable")]


def _lines(image: np.ndarray) -> np.ndarray:
    fine, broad = (cv2.GaussianBlur(image[..., 0], (0, 0), sigma) for sigma in SAMPLING.lines)
    return fine - broad
