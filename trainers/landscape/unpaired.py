"""The layout of a random sketch, beside a crop of a real painting that has its light and dark in like places."""

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.classes import Label, half_size_shares
from core_models.landscape.noise import Noise
from core_models.landscape.relief import make_layout
from core_models.landscape.settings import STYLES
from trainers.data import Arrays, Source, split_pools
from trainers.landscape.examples import clean_painting
from trainers.landscape.sketches import random_sketch

CROP = 128
_CELL = 8
_SKETCHES = 400
_CANDIDATES = 4


class SketchesAndPaintings:
    def __init__(self, sources: Sequence[Source]) -> None:
        self._pools = split_pools(sources, _prepare)

    def __call__(self, rng: np.random.Generator, validation: bool) -> Arrays:
        layout = _busy_crop(rng, _sketch_layout(int(rng.integers(_SKETCHES)) + validation * _SKETCHES))
        plan = cv2.resize(layout[..., len(Label)] / 2, (CROP // _CELL,) * 2, interpolation=cv2.INTER_AREA)
        matches = (_best_crop(rng, self._pools[validation].draw(rng)["ink"], plan) for _ in range(_CANDIDATES))
        return {"layout": layout, "painting": 1 - min(matches, key=lambda match: match[0])[1][..., None]}


@lru_cache(1024)
def _prepare(source: Source) -> Arrays | None:
    if (painting := clean_painting(source.read(), CROP)) is None:
        return None
    # The weave of the silk and the noise of the scan are not brushwork.
    return {"ink": cv2.bilateralFilter(1 - cv2.cvtColor(painting, cv2.COLOR_RGB2GRAY), 5, 0.02, 1.5)}


@lru_cache(2 * _SKETCHES)
def _sketch_layout(seed: int) -> np.ndarray:
    shares = half_size_shares(random_sketch(np.random.default_rng(seed)))
    whole = Bounds.of(shares)
    return make_layout(shares, whole, Noise(seed), STYLES[seed % len(STYLES)], whole).astype(np.float16)


def _busy_crop(rng: np.random.Generator, layout: np.ndarray) -> np.ndarray:
    """The more wooded and rocky of two crops: bare paper teaches little."""
    side = CROP // 2
    crops = (layout[y : y + side, x : x + side] for y, x in rng.integers(len(layout) - side + 1, size=(2, 2)))
    return max((crop.astype(np.float32) for crop in crops), key=_interest)


def _interest(layout: np.ndarray) -> float:
    return float(min(layout[..., Label.ROCK].mean(), 0.4) + 4 * layout[..., Label.FREEHAND : len(Label)].sum(2).mean())


def _best_crop(rng: np.random.Generator, ink: np.ndarray, plan: np.ndarray) -> tuple[float, np.ndarray]:
    """How far the best crop is from the plan, and that crop. Inscriptions in the sky lose here, so none is learned."""
    zoom = max(rng.uniform(0.85, 1.2), CROP / min(ink.shape))
    ink = cv2.resize(ink, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
    top, left = rng.integers((np.array(ink.shape) - CROP + 1).clip(1, _CELL))
    ink = ink[top:, left:][:, :: rng.choice([-1, 1])]
    rows, columns = (side // _CELL for side in ink.shape)
    coarse = cv2.resize(ink[: rows * _CELL, : columns * _CELL], (columns, rows), interpolation=cv2.INTER_AREA)
    gap, _, (column, row), _ = cv2.minMaxLoc(cv2.matchTemplate(coarse, plan, cv2.TM_SQDIFF))
    return gap, ink[row * _CELL :, column * _CELL :][:CROP, :CROP]
