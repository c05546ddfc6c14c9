"""From plain paintings to pairs of a layout and a crop."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from core_models.landscape.classes import Label, one_hot
from core_models.landscape.labelling import on_white_paper
from trainers.data import Arrays, Source, split_pools
from trainers.landscape.labeller import Labeller

CROP = 96
_BORDER = 8
_SHORT_SIDE = 320
_DARKEST_PAPER = 0.55
_FOLIAGE_GAMMAS = {Label.NEUTRAL: (1, 1, 1), Label.WARM: (0.36, 0.95, 1.4), Label.COOL: (1.3, 0.72, 0.88)}
_WASH_GAMMAS = ((1.7, 0.75, 0.9), (1.9, 0.95, 0.55), (0.6, 0.95, 1.5))


class SketchedCrops:
    def __init__(self, sources: Sequence[Source], labeller: Labeller, cache: Path) -> None:
        self._pools = split_pools(sources, partial(prepare_painting, labeller), cache)

    def __call__(self, rng: np.random.Generator, validation: bool) -> Arrays:
        return painting_example(rng, self._pools[validation].draw(rng))


def prepare_painting(labeller: Labeller, source: Source) -> Arrays | None:
    rgb = source.read()
    if (painting := clean_painting(rgb, CROP + 2 * _BORDER)) is None:
        return None
    labels = labeller(source, *_at_working_size(rgb))
    return {
        "painting": painting.astype(np.float16),
        "labels": labels if labeller.has_own(source) else as_sketch(labels),
    }


def clean_painting(rgb: np.ndarray, least_side: int) -> np.ndarray | None:
    """The painting on white paper, or None if it is small, on dark silk or too faint."""
    rgb, trim = _at_working_size(rgb)
    painting, paper = on_white_paper(np.ascontiguousarray(rgb[trim : rgb.shape[0] - trim, trim : rgb.shape[1] - trim]))
    darkest = float(np.quantile(painting.mean(2), 0.01))
    if min(painting.shape[:2]) < least_side or paper.mean() < _DARKEST_PAPER or darkest > 0.6:
        return None
    return (1 - (1 - painting) * np.clip(0.85 / (1 - darkest), 1, 1.5)).clip(0, 1.06).astype(np.float32)


def _at_working_size(rgb: np.ndarray) -> tuple[np.ndarray, int]:
    """Float RGB, and how much to trim all round for mounts and frames."""
    scale = min(_SHORT_SIDE / min(rgb.shape[:2]), 1)
    rgb = cv2.resize(rgb.astype(np.float32) / 255, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return rgb, min(rgb.shape[:2]) // 25


def as_sketch(labels: np.ndarray) -> np.ndarray:
    """Algorithm 1's speckle as the blobs that a person draws: a mountain is all rock, lit faces and outlines too."""
    shares = one_hot(labels)
    land = _blur(1 - shares[..., Label.CLOUD], 5) > 0.3
    wooded = _blur(shares[..., Label.FREEHAND :].sum(2), 3) > 0.45
    detailed = _blur(shares[..., Label.NEUTRAL :].sum(2), 7) > _blur(shares[..., Label.FREEHAND], 7)
    return np.select([wooded & detailed, wooded, land], [Label.NEUTRAL, Label.FREEHAND, Label.ROCK]).astype(np.uint8)


def painting_example(rng: np.random.Generator, prepared: Arrays) -> Arrays:
    painting, labels = _busy_crop(rng, prepared)
    grey = cv2.cvtColor(painting, cv2.COLOR_RGB2GRAY)
    wooded = labels >= Label.FREEHAND
    painting = _washed(rng, painting, grey)
    # True warm and cool foliage is rare, and mostly seals and washes. Tinting ink foliage teaches the classes instead.
    foliage = rng.choice(list(_FOLIAGE_GAMMAS), (2, 2)).astype(np.uint8)
    labels = np.where(labels == Label.NEUTRAL, _patchwork(rng, foliage, len(labels)), labels)
    shares = one_hot(labels)
    gammas = np.ones((len(Label), 3), np.float32)
    gammas[list(_FOLIAGE_GAMMAS)] = list(_FOLIAGE_GAMMAS.values())
    tinted = grey.clip(0.01)[..., None] ** _blur(shares @ gammas, 1.5)
    cover = _blur(wooded.astype(np.float32), 1.5)[..., None]
    wash = (painting[..., ::2] - grey[..., None]) * (1 - cover)
    painting = cover * tinted + (1 - cover) * painting
    layout = np.dstack([_half(shares), _underpainting(rng, grey, wash)])
    inner, half_inner = slice(_BORDER, -_BORDER), slice(_BORDER // 2, -_BORDER // 2)
    return {"painting": painting[inner, inner], "layout": layout[half_inner, half_inner]}


def _busy_crop(rng: np.random.Generator, prepared: Arrays) -> tuple[np.ndarray, np.ndarray]:
    """The more varied of two crops: bare paper teaches little."""
    side, labels = CROP + 2 * _BORDER, prepared["labels"]
    corners = rng.integers(np.array(labels.shape) - side + 1, size=(2, 2))
    window = max((np.s_[top : top + side, left : left + side] for top, left in corners), key=lambda w: labels[w].std())
    step = rng.choice([-1, 1])
    return prepared["painting"][window][:, ::step].astype(np.float32), labels[window][:, ::step]


def _patchwork(rng: np.random.Generator, choices: np.ndarray, side: int) -> np.ndarray:
    rows, columns = (np.arange(side) > rng.integers(-side, 2 * side) for _ in range(2))
    return choices[rows.astype(int)][:, columns.astype(int)]


def _washed(rng: np.random.Generator, painting: np.ndarray, grey: np.ndarray) -> np.ndarray:
    """Few of the paintings are coloured, so a third of the crops get a mineral green, azure or ochre wash."""
    if rng.random() > 1 / 3:
        return painting
    corners = np.array(_WASH_GAMMAS, np.float32)[rng.integers(len(_WASH_GAMMAS), size=(3, 3))]
    gammas = cv2.resize(corners ** np.float32(rng.uniform(0.3, 1)), grey.shape)
    return grey.clip(0.01)[..., None] ** gammas


def _underpainting(rng: np.random.Generator, grey: np.ndarray, wash: np.ndarray) -> np.ndarray:
    """What `core_models.landscape.relief` invents for a sketch, measured here on a real painting."""
    ink = _half(1 - grey)
    # The median drops the strokes and keeps the edges of forms, so that the network must supply the strokes.
    forms = cv2.medianBlur(ink, 5 if rng.random() < 0.65 else 3)
    tone = _blur(forms, rng.uniform(0.5, 1.2) if rng.random() < 0.65 else rng.uniform(1.2, 2.5))
    brushwork = _blur(_half(np.abs(grey - _blur(grey, 2))), rng.uniform(2, 4))
    return np.dstack([2 * tone, 12 * brushwork, 5 * _blur(_half(wash), 2)])


def _half(image: np.ndarray) -> np.ndarray:
    return cv2.resize(image, None, fx=0.5, fy=0.5)


def _blur(image: np.ndarray, sigma: float) -> np.ndarray:
    return cv2.GaussianBlur(image, (0, 0), sigma)
