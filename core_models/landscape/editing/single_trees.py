"""The single trees of a grove. SAM is asked about many spots, and an outline that several agree on is a tree."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.editing.shapes import depth_in
from core_models.landscape.reading import Part
from core_models.landscape.reading.parts import resized
from core_models.progress import Progress, no_progress

if TYPE_CHECKING:
    from core_models.colorize.regions.sam import Sam

_SEEN, _GRID, _CELL = 512, 128, 9
"""The sides of a view and of SAM's answer, and the spacing of the spots on that answer."""
_STEP = 4
"""Views are planned on a map with this many of the painting's units to a pixel."""
_VIEW, _SLIGHT = (380, 600), 12
"""In those units: the least and greatest side of a view, and half the width of a grove too slight to need one."""
# Chosen by eye.
_VOTES, _ALIKE = 3, 0.65
"""A tree needs this many outlines whose intersection over union with it is at least this."""
_STEADY, _WOODED, _SHARED = 0.5, 0.8, 0.25
"""Shares of a tree: the least that SAM is sure of, the least read as trees, and the most that a better one may hold."""


class _Outline(NamedTuple):
    score: float
    view: Bounds
    logits: np.ndarray


def find_trees(
    sam: "Sam", rgb: np.ndarray, parts: np.ndarray, unit: float, progress: Progress = no_progress
) -> np.ndarray:
    """Return uint16 (H, W): a number for each tree that stands out from its grove, and 0 elsewhere."""
    views, outlines = list(_views(parts, unit)), []
    for done, (view, wanted) in enumerate(views):
        seen = resized(rgb[view.slices], (_SEEN, _SEEN)).astype(np.float32)
        embedding = sam.embed_rgb((seen / np.quantile(seen, 0.98, (0, 1)).clip(1).astype(np.float32)).clip(0, 1))
        answers = []
        for spot in _spots(resized(seen, (_GRID, _GRID)).mean(2), wanted):
            progress(done / len(views))
            answers += list(sam.propose(embedding, np.array([spot]), [True]))
        outlines += _agreed(np.array(answers), view, parts) if answers else []
    numbers = np.zeros(parts.shape, np.uint16)
    for number, (_, view, logits) in enumerate(sorted(outlines, key=lambda each: -each.score), 1):
        tree, held = cv2.resize(logits, (view.width, view.height)) > 0, numbers[view.slices]
        if np.count_nonzero(held[tree]) < _SHARED * tree.sum():
            held[tree & (held == 0)] = number
    return numbers


def _views(parts: np.ndarray, unit: float) -> Iterator[tuple[Bounds, np.ndarray]]:
    """Yield views, each with the trees on its grid that no earlier one had well inside it. A tall grove's is larger."""
    step = round(_STEP * unit)
    left = parts[::step, ::step] == Part.TREES
    depth = depth_in(np.pad(left, 1))[1:-1, 1:-1]
    while (here := depth_in(np.pad(left, 1))[1:-1, 1:-1]).max() > _SLIGHT / _STEP:
        x, y = cv2.minMaxLoc(here)[3]
        reach = round(np.clip(6 * _STEP * depth[y, x], *_VIEW) / _STEP / 2)
        view, inner = (Bounds(x, y, x, y).grown(each).clipped(Bounds.of(left)) for each in (reach, reach * 3 // 4))
        wanted = np.zeros_like(left)
        wanted[inner.slices], left[inner.slices] = left[inner.slices], False
        yield Bounds(*(step * edge for edge in view)).clipped(Bounds.of(parts)), _on_grid(wanted[view.slices])


def _on_grid(mask: np.ndarray) -> np.ndarray:
    return resized(mask * np.uint8(255), (_GRID, _GRID)) > 127


def _spots(tone: np.ndarray, wanted: np.ndarray) -> Iterator[tuple[float, float]]:
    """Yield the darkest spot of each cell, as shares of the view. Between the strokes SAM would outline the ground."""
    tone = cv2.GaussianBlur(tone, (0, 0), 1)
    for cell in Bounds.of(tone).tiles(_CELL, _CELL):
        if wanted[cell.slices].mean() > 0.4:
            x, y = cv2.minMaxLoc(tone[cell.slices], wanted[cell.slices].astype(np.uint8))[2]
            yield (cell.left + x + 0.5) / _GRID, (cell.top + y + 0.5) / _GRID


def _agreed(logits: np.ndarray, view: Bounds, parts: np.ndarray) -> list[_Outline]:
    """Return the outlines that may be trees. Each is the mean of those like it, which mends their chance gaps."""
    masks = (logits > 0).reshape(len(logits), -1).astype(np.float32)
    areas, shared = masks.sum(1), masks @ masks.T
    alike = shared > _ALIKE * (areas[:, None] + areas - shared)
    steady = (logits > 1).sum((1, 2)) / (logits > -1).sum((1, 2)).clip(1)
    wooded = masks @ _on_grid(parts[view.slices] == Part.TREES).ravel() > _WOODED * areas
    is_open = np.not_equal(view, Bounds.of(parts))
    rims = logits[:, :, 0], logits[:, 0], logits[:, :, -1], logits[:, -1]
    is_cut = np.any([(rim > 0).any(1) & each for rim, each in zip(rims, is_open, strict=True)], 0)
    votes, (widths, heights) = alike.sum(1), ((logits > 0).any(axis).sum(1) for axis in (1, 2))
    # A bough lies level, and a bare trunk is thin.
    is_limb = (
        (heights < 0.75 * widths) | (heights < 1.5 * _CELL) | (areas * view.width < 0.13 * heights**2 * view.height)
    )
    return [
        _Outline(
            float(votes[index] * steady[index] * heights[index] * view.height), view, logits[alike[index]].mean(0) + 0.5
        )
        for index in np.flatnonzero(wooded & ~is_cut & (votes >= _VOTES) & (steady > _STEADY) & ~is_limb)
    ]
