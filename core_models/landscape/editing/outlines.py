"""Asking SAM about the strokes round a click, and finding the outlines that its answers agree on."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import blur
from core_models.imaging.picture import as_float
from core_models.landscape.editing.edits import Patch
from core_models.landscape.editing.shapes import grown, wash_of
from core_models.landscape.reading import Part
from core_models.landscape.reading.parts import resized
from core_models.progress import Progress

if TYPE_CHECKING:
    from core_models.colorize.regions.sam import Sam

_SEEN, _ANSWER, GRID = 512, 128, 208
"""In pixels: a view as SAM sees it, SAM's answer, and the wide view as outlines are compared on it."""
_SPOTS, _PAIRS = 20, 10
"""How many spots of a view SAM is asked about, and how many of them together with the click."""
_OUTSIDE = -8
"""The logit beyond a view."""


class Outline(NamedTuple):
    where: np.ndarray
    """bool, on the grid."""
    box: Bounds
    trust: float
    """It grows with the number of answers that agree on it, and with how sure of its edge SAM is."""


class View:
    """A square round the click, of which the share `above` lies above it."""

    def __init__(
        self, sam: "Sam", painting: Patch, side: float, x: int, y: int, above: float, grid: Bounds | None = None
    ) -> None:
        whole = painting.area
        width, height = min(round(side), whole.width), min(round(side), whole.height)
        left, top = np.clip((x - width // 2, y - above * height), 0, (whole.width - width, whole.height - height))
        self.area = Bounds(0, 0, width, height).moved(int(left), int(top))
        grid, near = grid or self.area, painting.within(self.area)
        edges = np.divide(self.area.inside(grid), (grid.width, grid.height) * 2)
        self._place = Bounds(*(GRID * edges).round().astype(int).tolist())
        self._sam, self._is_open = sam, np.not_equal(self.area, whole)
        seen = resized(as_float(near.pixels), (_SEEN, _SEEN))
        paper = np.quantile(seen, 0.98, (0, 1)).clip(0.01).astype(np.float32)
        self._embedding = sam.embed_rgb((seen / paper).clip(0, 1))
        self._tone, self._wooded = resized(seen, (_ANSWER, _ANSWER)).mean(2), shrunk(near.parts == Part.TREES, _ANSWER)
        self.click = np.array([(x - self.area.left) / width, (y - self.area.top) / height])

    def round_the_click(self, progress: Progress) -> Iterator[np.ndarray]:
        spots = _spots(self._tone, self._wooded, *_ANSWER * self.click)
        prompts = [*spots[:, None], *(spots[[0, other]] for other in range(1, _PAIRS + 1))]
        for done, points in enumerate(prompts):
            progress(done / len(prompts))
            yield from self._answers(points)

    def at(self, points: np.ndarray) -> Iterator[np.ndarray]:
        """`points` is (N, 2) on the grid. There is no answer about what the view does not hold."""
        shares = (points + 0.5 - self._place[:2]) / (self._place.width, self._place.height)
        if ((shares > 0) & (shares < 1)).all():
            yield from self._answers(shares)

    def _answers(self, shares: np.ndarray) -> Iterator[np.ndarray]:
        """Yield the logits, on the grid, of what SAM outlines at these points and the view does not cut."""
        for each in self._sam.propose(self._embedding, shares, [True] * len(shares)):
            if not (self._is_open & [(rim > 0).any() for rim in (each[:, 0], each[0], each[:, -1], each[-1])]).any():
                logits = np.full((GRID, GRID), _OUTSIDE, np.float32)
                logits[self._place.slices] = cv2.resize(each, (self._place.width, self._place.height))
                yield logits


def agreed(answers: list[np.ndarray], wooded: np.ndarray) -> list[Outline]:
    """Return the outlines of trees and their parts. Each is the mean of answers alike, which mends chance gaps."""
    logits = np.reshape(answers, (-1, GRID, GRID))
    areas = (logits > 0).sum((1, 2))
    logits = logits[(areas > 10) & (((logits > 0) & wooded).sum((1, 2)) > 0.75 * areas)]
    masks = (logits > 0)[:, (logits > 0).any(0)].astype(np.float32)
    areas, shared = masks.sum(1), masks @ masks.T
    likeness = shared / (areas[:, None] + areas - shared)
    steady = (logits > 1).sum((1, 2)) / (logits > -1).sum((1, 2))
    trust, outlines = np.sqrt((2 * likeness - 1).clip(0) @ steady) * steady, []
    while trust.max(initial=0) > 0.45:
        best = trust.argmax()
        if box := Bounds.around(where := chief(logits[likeness[best] > 0.65].mean(0) > 0)):
            outlines.append(Outline(where, box, float(trust[best])))
        trust[likeness[best] > 0.65] = 0
    return outlines


def chief(mask: np.ndarray) -> np.ndarray:
    """Return the mask's largest piece."""
    pieces = cv2.connectedComponents(grown(mask, 1.5).view(np.uint8))[1] * mask
    return mask & (pieces == np.bincount(pieces[mask], minlength=1).argmax())


def shrunk(mask: np.ndarray, side: int) -> np.ndarray:
    return resized(mask * np.uint8(255), (side, side)) > 127


def darkness(tone: np.ndarray) -> np.ndarray:
    """Between the strokes, SAM would outline the ground."""
    tone = blur(tone, 0.8)
    return (wash_of(tone, 1) - tone).clip(0) + 0.5 * (np.quantile(tone, 0.9) - tone).clip(0) + 1e-6


def spread(first: np.ndarray, rest: np.ndarray, count: int) -> np.ndarray:
    """Return (count, 2): x and y where one map is highest, and then where the other is, all some way apart."""
    rows, columns = np.indices(first.shape)
    room, spots = np.full(first.shape, 20.0), list[Sequence[int]]()
    for _ in range(count):
        spots.append(spot := cv2.minMaxLoc(rest * room if spots else first)[3])
        room = np.minimum(room, (np.hypot(columns - spot[0], rows - spot[1]) - 2).clip(0) ** 1.5)
    return np.array(spots)


def _spots(tone: np.ndarray, wooded: np.ndarray, x: float, y: float) -> np.ndarray:
    """Return dark spots as shares of the view, the click's own first."""
    dark, (rows, columns) = darkness(tone), np.indices(tone.shape)
    nearest = dark * np.exp(-np.hypot(columns - x, rows - y) / 2)
    along_the_tree = dark * wooded * np.exp(-np.hypot(columns - x, 0.55 * (rows - y - 8)) / 14)
    return (spread(nearest, along_the_tree, _SPOTS) + 0.5) / _ANSWER
