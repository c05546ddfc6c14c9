"""The one tree under a click. SAM outlines its parts, and the strokes that hang from those go with it."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import blur
from core_models.imaging.picture import as_float
from core_models.landscape.editing.edits import Patch
from core_models.landscape.editing.shapes import depth_in, grown, wash_of
from core_models.landscape.editing.strays import with_strays
from core_models.landscape.reading import Part
from core_models.landscape.reading.parts import resized
from core_models.progress import Progress, no_progress, part_of

if TYPE_CHECKING:
    from core_models.colorize.regions.sam import Sam

_WIDE, _CLOSE = 520, 300
"""The sides of the two views, in the painting's units. A large tree needs the first, and a slight one the second."""
_BEYOND = 80
_SEEN, _ANSWER, _GRID = 512, 128, 208
"""In pixels: a view as SAM sees it, SAM's answer, and the wide view as outlines are compared on it."""
_SPOTS, _PAIRS = 20, 10
"""How many spots of a view SAM is asked about, and how many of them together with the click."""
_NEIGHBOURS, _DESCENTS = 12, 3
"""How many spots beside the tree it is asked about, and how many times about the end of the trunk."""
_OUTSIDE = -8
"""The logit beyond a view."""


class _Outline(NamedTuple):
    where: np.ndarray
    """bool, on the grid."""
    box: Bounds
    trust: float
    """It grows with the number of answers that agree on it, and with how sure of its edge SAM is."""


class _View:
    """A square round the click, with more of it below than above, since people click on crowns."""

    def __init__(self, sam: "Sam", painting: Patch, side: float, x: int, y: int, grid: Bounds | None = None) -> None:
        whole = painting.area
        width, height = min(round(side), whole.width), min(round(side), whole.height)
        left, top = np.clip((x - width // 2, y - 0.4 * height), 0, (whole.width - width, whole.height - height))
        self.area = Bounds(0, 0, width, height).moved(int(left), int(top))
        grid, near = grid or self.area, painting.within(self.area)
        edges = np.divide(self.area.inside(grid), (grid.width, grid.height) * 2)
        self._place = Bounds(*(_GRID * edges).round().astype(int).tolist())
        self._sam, self._is_open = sam, np.not_equal(self.area, whole)
        seen = resized(as_float(near.pixels), (_SEEN, _SEEN))
        self._embedding = sam.embed_rgb(
            (seen / np.quantile(seen, 0.98, (0, 1)).clip(0.01).astype(np.float32)).clip(0, 1)
        )
        self._tone, self._wooded = resized(seen, (_ANSWER, _ANSWER)).mean(2), _shrunk(near.parts == Part.TREES, _ANSWER)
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
                logits = np.full((_GRID, _GRID), _OUTSIDE, np.float32)
                logits[self._place.slices] = cv2.resize(each, (self._place.width, self._place.height))
                yield logits


def tree_at(
    sam: "Sam", painting: Patch, unit: float, x: int, y: int, progress: Progress = no_progress
) -> tuple[Bounds, np.ndarray] | None:
    """Return the tree at a pixel as a box and a boolean mask within it, or None if SAM sees no tree there."""
    wide = _View(sam, painting, _WIDE * unit, x, y)
    answers = list(wide.round_the_click(part_of(progress, 0.1, 0.4)))
    close = _View(sam, painting, _CLOSE * unit, x, y, wide.area)
    answers += close.round_the_click(part_of(progress, 0.6, 0.9))
    near = painting.within(wide.area)
    wooded = grown(_shrunk(near.parts == Part.TREES, _GRID), 1)
    outlines = _agreed(answers, wooded)
    if (tree := _assembled(outlines, *(_GRID * wide.click).astype(int))) is None:
        return None
    tree = _rooted(tree, [wide, close], ~grown(wooded, 3) & _shrunk(near.parts == Part.ROCK, _GRID))
    tone = resized(as_float(near.pixels), (_GRID, _GRID)).mean(2)
    outlines += _agreed([each for spot in _beside(tree, tone, wooded) for each in wide.at(spot[None])], wooded)
    tree = _with_beheaded(outlines, tree)
    # Boughs, and the foot of a trunk, may lie beyond the view.
    area = wide.area.grown(round(_BEYOND * unit)).clipped(painting.area)
    masks = np.zeros((2, area.height, area.width), bool)
    for mask, each in zip(masks, (tree, _others(outlines, tree)), strict=True):
        mask[wide.area.inside(area).slices] = resized(each * np.uint8(255), near.parts.shape[::-1]) > 127
    return with_strays(painting.within(area), masks[0], masks[1], unit)


def _shrunk(mask: np.ndarray, side: int) -> np.ndarray:
    return resized(mask * np.uint8(255), (side, side)) > 127


def _darkness(tone: np.ndarray) -> np.ndarray:
    """Between the strokes, SAM would outline the ground."""
    tone = blur(tone, 0.8)
    return (wash_of(tone, 1) - tone).clip(0) + 0.5 * (np.quantile(tone, 0.9) - tone).clip(0) + 1e-6


def _spread(first: np.ndarray, rest: np.ndarray, count: int) -> np.ndarray:
    """Return (count, 2): x and y where one map is highest, and then where the other is, all some way apart."""
    rows, columns = np.indices(first.shape)
    room, spots = np.full(first.shape, 20.0), list[Sequence[int]]()
    for _ in range(count):
        spots.append(spot := cv2.minMaxLoc(rest * room if spots else first)[3])
        room = np.minimum(room, (np.hypot(columns - spot[0], rows - spot[1]) - 2).clip(0) ** 1.5)
    return np.array(spots)


def _spots(tone: np.ndarray, wooded: np.ndarray, x: float, y: float) -> np.ndarray:
    """Return dark spots as shares of the view, the click's own first."""
    dark, (rows, columns) = _darkness(tone), np.indices(tone.shape)
    nearest = dark * np.exp(-np.hypot(columns - x, rows - y) / 2)
    along_the_tree = dark * wooded * np.exp(-np.hypot(columns - x, 0.55 * (rows - y - 8)) / 14)
    return (_spread(nearest, along_the_tree, _SPOTS) + 0.5) / _ANSWER


def _beside(tree: np.ndarray, tone: np.ndarray, wooded: np.ndarray) -> np.ndarray:
    """Return spots on the grid where a neighbour's trunk may be."""
    away = depth_in(~tree)
    worth = cv2.blur(_darkness(tone), (1, 9)) * wooded * (away > 2) * np.exp(-away / 40)
    return _spread(worth, worth, _NEIGHBOURS)


def _rooted(tree: np.ndarray, views: list[_View], rock: np.ndarray) -> np.ndarray:
    """Return the tree with its trunk followed down, for as long as SAM sees more of it and it stays narrow."""
    for _ in range(_DESCENTS):
        end = int(np.flatnonzero(tree.any(1))[-1])
        upper, lower = (
            np.array([np.median(np.nonzero(tree[max(end - up, 0) : end - up + 4])[1]), end - up + 2]) for up in (9, 3)
        )
        if not np.isfinite(upper).all():
            break
        width = tree[max(end - 8, 0) :].sum(1).max()
        prompts = np.array([lower]), np.array([upper, lower]), np.array([lower, 2 * lower - upper])
        answers = [_chief(each > 0) for view in views for points in prompts for each in view.at(points)]
        is_low = np.arange(_GRID)[:, None] > end - 8
        trunks = [
            each & is_low
            for each in answers
            if (each & tree).any(1).sum() > 6 and (each & is_low).sum(1).max() < 1.6 * width + 3
        ]
        more = np.sum(trunks, 0) >= max(2, 0.3 * len(trunks)) if trunks else tree
        tree = tree | more & ~rock
        if not tree[end + 3 :].any():
            break
    return tree


def _agreed(answers: list[np.ndarray], wooded: np.ndarray) -> list[_Outline]:
    """Return the outlines of trees and their parts. Each is the mean of answers alike, which mends chance gaps."""
    logits = np.reshape(answers, (-1, _GRID, _GRID))
    areas = (logits > 0).sum((1, 2))
    logits = logits[(areas > 10) & (((logits > 0) & wooded).sum((1, 2)) > 0.75 * areas)]
    masks = (logits > 0)[:, (logits > 0).any(0)].astype(np.float32)
    areas, shared = masks.sum(1), masks @ masks.T
    likeness = shared / (areas[:, None] + areas - shared)
    steady = (logits > 1).sum((1, 2)) / (logits > -1).sum((1, 2))
    trust, outlines = np.sqrt((2 * likeness - 1).clip(0) @ steady) * steady, []
    while trust.max(initial=0) > 0.45:
        best = trust.argmax()
        if box := Bounds.around(where := _chief(logits[likeness[best] > 0.65].mean(0) > 0)):
            outlines.append(_Outline(where, box, float(trust[best])))
        trust[likeness[best] > 0.65] = 0
    return outlines


def _chief(mask: np.ndarray) -> np.ndarray:
    """Return the mask's largest piece."""
    pieces = cv2.connectedComponents(grown(mask, 1.5).view(np.uint8))[1] * mask
    return mask & (pieces == np.bincount(pieces[mask], minlength=1).argmax())


def _worth(outline: _Outline) -> float:
    """A whole tree is taller than its parts, and a grove is wider than a tree."""
    return float(outline.trust * outline.box.height**1.2 * min(outline.box.height / outline.box.width, 1) ** 0.5)


def _assembled(outlines: list[_Outline], x: int, y: int) -> np.ndarray | None:
    """Return the best outline at the click, with those that carry it on down to its root."""
    click = np.zeros((_GRID, _GRID), bool)
    click[y, x] = True
    click = grown(click, 3)
    if not (clicked := [each for each in outlines if each.where[click].any()]):
        return None
    tree = max(clicked, key=_worth).where.copy()
    for each in sorted(outlines, key=_worth, reverse=True):
        box = Bounds.around(tree)
        assert box
        new = each.where & ~grown(tree, 1.5)
        below = new[box.bottom - box.height // 5 :]
        shared_rows = (each.where & tree).any(1).sum()
        is_trunk = below.sum() > 0.75 * new.sum() and new.sum(1).max() < 1.1 * tree.sum(1).max()
        is_trunk &= new[:, box.left : box.right].sum() > 0.8 * new.sum()
        if (is_trunk and shared_rows > 0.2 * each.box.height) or (
            each.trust > 1 and new.sum() < 0.15 * each.where.sum()
        ):
            tree |= each.where
    return tree


def _with_beheaded(outlines: list[_Outline], tree: np.ndarray) -> np.ndarray:
    """Return the tree with each trunk whose top is in it, and which would be left as a stump."""
    near, whole = grown(tree, 2), tree.copy()
    for where, box, _ in outlines:
        top = slice(box.top, box.top + 4)
        if box.width < 0.25 * box.height and near[top][where[top]].mean() > 0.8:
            whole |= where
    return whole


def _others(outlines: list[_Outline], tree: np.ndarray) -> np.ndarray:
    """Return the trees beside this one. What lies level may be one of its own boughs."""
    others, near, rows = np.zeros_like(tree), grown(tree, 1), np.flatnonzero(tree.any(1))
    for each in outlines:
        is_rooted = each.box.bottom > rows[-1] - 0.4 * len(rows)
        if (
            each.box.height > (0.8 if is_rooted else 1.5) * each.box.width
            and each.box.height > 0.2 * len(rows)
            and near[each.where].mean() < 0.25
            and each.where[tree].mean() < 0.2
        ):
            others |= each.where
    return others & ~near
