"""The one tree under a click. SAM outlines its parts, and the strokes that hang from those go with it."""

from typing import TYPE_CHECKING

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.picture import as_float
from core_models.landscape.editing.edits import Patch
from core_models.landscape.editing.outlines import GRID, Outline, View, agreed, chief, darkness, shrunk, spread
from core_models.landscape.editing.shapes import depth_in, grown
from core_models.landscape.editing.strays import with_strays
from core_models.landscape.reading import Part
from core_models.landscape.reading.parts import resized
from core_models.progress import Progress, no_progress, part_of

if TYPE_CHECKING:
    from core_models.colorize.regions.sam import Sam

_WIDE, _CLOSE = 520, 300
"""The sides of the two views, in the painting's units. A large tree needs the first, and a slight one the second."""
_BEYOND = 80
"""How far past the wide view boughs and the foot of a trunk are followed."""
_NEIGHBOURS, _DESCENTS = 12, 3
"""How many spots beside the tree SAM is asked about, and how many times about the end of the trunk."""


def tree_at(
    sam: "Sam", painting: Patch, unit: float, x: int, y: int, progress: Progress = no_progress
) -> tuple[Bounds, np.ndarray] | None:
    """Return the tree at a pixel as a box and a boolean mask within it, or None if SAM sees no tree there."""
    above = _share_above(painting.parts, x, y, _WIDE * unit)
    wide = View(sam, painting, _WIDE * unit, x, y, above)
    answers = list(wide.round_the_click(part_of(progress, 0.1, 0.4)))
    close = View(sam, painting, _CLOSE * unit, x, y, above, wide.area)
    answers += close.round_the_click(part_of(progress, 0.6, 0.9))
    near = painting.within(wide.area)
    wooded = grown(shrunk(near.parts == Part.TREES, GRID), 1)
    outlines = agreed(answers, wooded)
    if (tree := _assembled(outlines, *(GRID * wide.click).astype(int))) is None:
        return None
    dark = cv2.blur(darkness(resized(as_float(near.pixels), (GRID, GRID)).mean(2)), (1, 9))
    tree = _rooted(tree, [wide, close], dark, ~grown(wooded, 3) & shrunk(near.parts == Part.ROCK, GRID))
    outlines += agreed([each for spot in _beside(tree, dark * wooded) for each in wide.at(spot[None])], wooded)
    tree = _with_trunks_settled(outlines, tree)
    area = wide.area.grown(round(_BEYOND * unit)).clipped(painting.area)
    masks = np.zeros((2, area.height, area.width), bool)
    for mask, each in zip(masks, (tree, _others(outlines, tree)), strict=True):
        mask[wide.area.inside(area).slices] = resized(each * np.uint8(255), near.parts.shape[::-1]) > 127
    return with_strays(painting.within(area), masks[0], masks[1], unit)


def _share_above(parts: np.ndarray, x: int, y: int, side: float) -> float:
    """People click on crowns, so more of a view lies below, unless that would cut off trees that it could hold."""
    reach = round(side / 20)
    bare = np.flatnonzero(~(parts[:, max(x - reach, 0) : x + reach + 1] == Part.TREES).any(1))
    top, foot = bare[bare < y].max(initial=0), bare[bare > y].min(initial=len(parts))
    least, most = (y - top) / side + 0.04, 0.92 - (foot - y) / side
    return float(np.clip(0.4, least, most)) if least <= most else 0.4


def _beside(tree: np.ndarray, dark: np.ndarray) -> np.ndarray:
    """Return spots on the grid where a neighbour's trunk may be."""
    away = depth_in(~tree)
    worth = dark * (away > 2) * np.exp(-away / 40)
    return spread(worth, worth, _NEIGHBOURS)


def _rooted(tree: np.ndarray, views: list[View], dark: np.ndarray, rock: np.ndarray) -> np.ndarray:
    """Return the tree with its trunk followed down, for as long as SAM sees more of it and it stays narrow."""
    rows, upright = np.arange(GRID)[:, None], np.ones((tree.any(1).sum() // 4 | 1, 1), np.uint8)
    for _ in range(_DESCENTS):
        # A twig may hang lower than the trunk has been followed.
        if not (stem := cv2.morphologyEx(tree.view(np.uint8), cv2.MORPH_OPEN, upright) > 0).any():
            break
        end = int(np.flatnonzero(stem.any(1))[-1])
        foot = stem & (rows > end - 4)
        last = np.array([np.median(np.nonzero(foot)[1]), end - 1])
        below = np.array(cv2.minMaxLoc(dark * (rows == end + 7) * grown(foot, 1).any(0) * ~rock)[3])
        prompts = [[last], [last, below], [below], [2 * below - last]] if below.any() else [[last]]
        answers = [chief(each > 0) for view in views for points in prompts for each in view.at(np.array(points))]
        widest = min(1.6 * tree[rows[:, 0] > end - 8].sum(1).max() + 3, 0.2 * tree.any(1).sum() + 3)
        trunks = [
            low
            for each in answers
            if (low := each & (rows > end - 8))[grown(foot, 4)].any()
            and low.sum(1).max() < min(widest, 0.5 * each.any(1).sum())
        ]
        if trunks := [each for each in trunks if each[end + 6 :].any()]:
            tree = tree | (np.sum(trunks, 0) >= max(2, 0.3 * len(trunks))) & ~rock
        if not tree[end + 3 :].any():
            break
    return tree


def _worth(outline: Outline) -> float:
    """A whole tree is taller than its parts, and a grove is wider than a tree."""
    return float(outline.trust * outline.box.height**1.2 * min(outline.box.height / outline.box.width, 1) ** 0.5)


def _is_bough(part: Outline, whole: Outline) -> bool:
    """Whether the part is small and squat, and hangs beside the whole well above its foot."""
    box, height = part.box, part.box.height
    is_aloft = whole.box.top < box.top + height / 2 and whole.box.bottom > box.bottom + 0.7 * height
    return bool(
        is_aloft
        and height < 2.2 * box.width
        and whole.where.sum() > 2.5 * part.where.sum()
        and grown(part.where, 4)[whole.where].any()
    )


def _assembled(outlines: list[Outline], x: int, y: int) -> np.ndarray | None:
    """Return the best outline at the click, with those that carry it on down to its root."""
    click = np.zeros((GRID, GRID), bool)
    click[y, x] = True
    click = grown(click, 3)
    if not (clicked := [each for each in outlines if each.where[click].any()]):
        return None
    first = max(clicked, key=_worth)
    tree = first.where.copy()
    if parents := [each for each in outlines if _is_bough(first, each)]:
        tree |= max(parents, key=_worth).where
    for each in sorted(outlines, key=_worth, reverse=True):
        box = Bounds.around(tree)
        assert box
        new = each.where & ~grown(tree, 1.5)
        below = new[box.bottom - box.height // 5 :]
        shared_rows = (each.where & tree).any(1).sum()
        is_trunk = below.sum() > 0.75 * new.sum() and new.sum(1).max() < 1.1 * tree.sum(1).max()
        is_trunk &= new[:, box.left : box.right].sum() > 0.8 * new.sum()
        is_alike = each.trust > 1 and new.sum() < 0.15 * each.where.sum()
        if is_alike or (is_trunk and shared_rows > 0.2 * each.box.height):
            tree |= each.where
    return tree


def _with_trunks_settled(outlines: list[Outline], tree: np.ndarray) -> np.ndarray:
    """A trunk whose top is in the tree would be left as a stump. One that passes by its side is a neighbour's."""
    near, (rows, columns), (stumps, theirs) = grown(tree, 2), np.nonzero(tree), np.zeros((2, *tree.shape), bool)
    is_bare = np.ptp(columns) < 0.25 * np.ptp(rows)  # Then it may be only the lower part of a trunk.
    for where, box, _ in outlines:
        if box.width > 0.25 * box.height:
            continue
        top, middle = slice(box.top, box.top + 4), (box.left + box.right) / 2
        is_beside = abs(middle - columns.mean()) > 0.35 * np.ptp(columns) > box.width
        if near[top][where[top]].mean() > 0.8 or (is_bare and where[tree].mean() > 0.4):
            stumps |= where
        elif is_beside and box.height > 0.5 * np.ptp(rows) and tree[where].mean() < 0.5:
            theirs |= where
    return (tree | stumps) & ~grown(theirs, 1.5)


def _others(outlines: list[Outline], tree: np.ndarray) -> np.ndarray:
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
    # A trunk is often seen in lengths.
    return (cv2.morphologyEx(others.view(np.uint8), cv2.MORPH_CLOSE, np.ones((25, 1), np.uint8)) > 0) & ~near
