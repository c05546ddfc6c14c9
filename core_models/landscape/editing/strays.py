"""What a mass's first outline misses: treetops, twigs, loose boughs and the feet of trunks. And what it takes
by mistake. Sizes are in units.
"""

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import blur
from core_models.imaging.picture import as_float
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.editing.edits import Patch
from core_models.landscape.editing.shapes import (
    closed,
    depth_in,
    grown,
    is_protected,
    lengthened,
    median_of,
    soft,
    wash_of,
)
from core_models.landscape.reading import Part
from core_models.landscape.reading.close_up import CloseUp
from core_models.landscape.reading.parts import resized, size_with_area

_MARGIN, _ROOTS = 4, 7
_TWIG, _BOUGH = 28, 170
"""How far each may stick out of its tree."""
_ON_PAPER, _LOST = 2e-3, 2e-5
"""How easily the walk crosses bare paper, and gives up, as against going along black ink. Chosen by eye."""


def with_strays(near: Patch, mass: np.ndarray, others: np.ndarray, unit: float) -> tuple[Bounds, np.ndarray] | None:
    """Return the mass with the strokes that hang from it more than from `others` or the ground, in a smooth outline.

    The masks given are the size of `near`. The result is a box in the painting, and a boolean mask within it.
    """
    size = size_with_area(mass, mass.size / unit**2)
    ours, theirs = (resized(each * np.uint8(255), size) > 100 for each in (mass, others))
    if ours.any():
        parts = cv2.resize(near.parts, size, interpolation=cv2.INTER_NEAREST)
        image = resized(as_float(near.pixels), size)
        ours |= _trunk_below(image, ours) & grown(parts == Part.TREES, 10)
        ink = _ink(blur(image.mean(2), 0.7), ours)
        theirs_or_ground = (theirs | _ground(ours, parts)) & ~ours
        ours |= (_pull(ink, ours, theirs_or_ground | _too_far(ours)) > 0.5) & (ink > 0.3)
        ours |= _adrift(ink > 0.3, ours, theirs_or_ground)
        outline = _rounded(ours | _roots(ours), theirs | (parts == Part.THINGS))
        mass = mass | (resized(soft(outline, 2), mass.shape[::-1]) > 0.45)
    box = Bounds.around(mass := mass & ~is_protected(near.parts))
    return box and (box.moved(*near.area[:2]), mass[box.slices])


def without_backdrop(image: np.ndarray, mass: np.ndarray, seen: CloseUp, unit: float, is_mineral: bool) -> np.ndarray:
    """Return a tree's outline less the rock or the boat that it cuts across. Any other mass stays as it is."""
    size = size_with_area(mass, mass.size / unit**2)
    ours, odds = resized(mass * np.float32(1), size) > 0, resized(seen.odds[..., Part.TREES], size)
    if not (wooded := mostly_within(cv2.connectedComponents(ours.view(np.uint8))[1], odds > 0.5, 0.25)).any():
        return mass
    tree, tone = lengthened(wooded & (odds > 0.25), _ROOTS), blur(resized(image, size).mean(2), 0.7)
    if is_mineral:  # Trunks are black lines there, and the ground between them is too boldly coloured to be guessed.
        darkness = 1 - tone / np.minimum(wash_of(tone, 0.7), 1.15 * median_of(tone, 8))
        leaves = (odds > 0.5) & (resized(seen.wood, size) < 0.45)
        backdrop = ~closed(grown(grown(tree, 3) & (darkness > np.where(leaves, 0.12, 0.24)), 2), 1.5)
        gaps = cv2.connectedComponents(backdrop.view(np.uint8))[1]
        backdrop &= (np.bincount(gaps.ravel()) > 30)[gaps.astype(int)]  # A smaller one would be left as a dot.
    else:
        # The tips of a willow are read as the hill behind, but unlike its lines they do not run on out of the outline.
        ink = (_ink(tone, tree) > 0.15) & ~tree
        tree |= mostly_within(cv2.connectedComponents(grown(ink, 1).view(np.uint8))[1] * ink, ours, 0.8)
        backdrop = ~grown(tree, 2.5)
        backdrop &= grown(backdrop & (depth_in(ours) > 7), 10)
    things = cv2.connectedComponents((resized(seen.odds[..., Part.THINGS], size) > 0.3).view(np.uint8))[1]
    backdrop &= ~grown(ours & ~wooded | mostly_within(things, ours, 0.8), 4)  # What is selected whole is meant to go.
    return mass & (resized(soft(backdrop, 1), mass.shape[::-1]) < 0.5)


def _ink(tone: np.ndarray, mass: np.ndarray) -> np.ndarray:
    """Return 1 on strokes as dark as the mass's own, down to 0 on the wash."""
    darkness = 1 - tone / blur(wash_of(tone, 2), 3).clip(1e-3)
    return ramp(darkness / max(float(np.quantile(darkness[mass], 0.8)), 0.12), 0.2, 0.8)


def _too_far(mass: np.ndarray) -> np.ndarray:
    """A mass that is tall and thin may be only the trunk of a wide tree."""
    height = mass.any(1).sum()
    return depth_in(~mass) > np.clip(0.7 * height - 1.4 * mass.sum() / height, _TWIG, _BOUGH)


def _ground(mass: np.ndarray, parts: np.ndarray) -> np.ndarray:
    """Return the rock and buildings round the mass, and whatever lies at its foot."""
    away, rows = depth_in(~mass), np.flatnonzero(mass.any(1))
    level = (np.arange(len(mass))[:, None] - rows[0]) / len(rows)
    # The reading often takes a treetop for the rock behind it.
    is_rock = (parts == Part.ROCK) & (away > np.where(level < 0, 20, 12))
    return (level > 0.8) & (away > 8) | (parts == Part.THINGS) | is_rock


def _pull(ink: np.ndarray, ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """Return the chance that a random walk along the ink reaches `ours` before `theirs`."""
    from scipy.sparse import coo_array, diags_array  # SciPy takes long to import.
    from scipy.sparse.linalg import spsolve

    size = size_with_area(ink, ink.size / 4)
    ease = resized(ink**2, size).ravel() + _ON_PAPER
    chance, rival = ((resized(each * np.float32(1), size).ravel() > 0.3).astype(np.float32) for each in (ours, theirs))
    cells, free = np.arange(len(ease)).reshape(size[::-1]), chance + rival == 0
    start = np.concatenate([cells[:-1], cells[:, :-1], cells[:-1, :-1], cells[:-1, 1:]], None)
    end = np.concatenate([cells[1:], cells[:, 1:], cells[1:, 1:], cells[1:, :-1]], None)
    links = coo_array((np.minimum(ease[start], ease[end]), (start, end)), (len(ease),) * 2, np.float64)
    links = (links + links.T).tocsr()[free]
    chance[free] = spsolve(diags_array(links.sum(1) + _LOST) - links[:, free], links @ chance)
    return resized(chance.reshape(cells.shape), ink.shape[::-1])


def _adrift(ink: np.ndarray, mass: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Return the strokes beside the mass that would hang in the air without it."""
    pieces = cv2.connectedComponents(grown(ink & ~mass, 2).view(np.uint8))[1] * (ink & ~mass)
    held = np.concatenate([[0], pieces[others], pieces[[0, -1]], pieces[:, [0, -1]]], None)
    is_slight = np.bincount(pieces.ravel()) < 0.5 * (ink & mass).sum()
    return np.isin(pieces, np.setdiff1d(pieces[grown(mass, 2 * _MARGIN)], held)) & is_slight[pieces]


def _roots(mass: np.ndarray) -> np.ndarray:
    """Return where roots may splay from the lowest end, if that is a trunk."""
    foot = mass & (np.arange(len(mass))[:, None] > np.flatnonzero(mass.any(1))[-1] - 6)
    foot &= foot.sum(1).max() < 0.4 * min(mass.sum(1).max(), 0.4 * mass.any(1).sum())
    return cv2.dilate(foot.view(np.uint8), np.ones((5, 11), np.uint8)) > 0


def _rounded(mass: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Return the mass with a margin that spares the others, and without small holes."""
    outline = closed(grown(mass, _MARGIN), 1.5 * _MARGIN) & ~(grown(others, 1) & ~grown(mass, 1.5))
    holes = cv2.connectedComponents((~outline).view(np.uint8))[1]
    return outline | (np.bincount(holes.ravel()) < _TWIG**2)[holes] & ~mostly_within(holes, others, 0.3)


def _trunk_below(image: np.ndarray, tree: np.ndarray) -> np.ndarray:
    """Where an outline ends halfway down a trunk, follow that for as long as its cross-section stays the same."""
    trunk, rows = np.zeros_like(tree), np.flatnonzero(tree.any(1))
    start = max(int(rows[-1]) - 18, 0)
    columns = np.flatnonzero(tree[start])
    if not len(columns) or np.ptp(columns) > _TWIG:
        return trunk
    left, width = int(columns[0]) - 3, int(np.ptp(columns)) + 7
    image = cv2.blur(image, (1, 9))
    section = image[start : start + 1, max(left, 0) : left + width]
    for row in range(start, min(start + 2 * _TWIG, len(tree))):
        if left < 1 or left + width >= tree.shape[1]:
            break
        scores = cv2.matchTemplate(image[row : row + 1, left - 1 : left + width + 1], section, cv2.TM_CCOEFF_NORMED)[0]
        if scores.max() < 0.45:
            break
        left += int(scores.argmax()) - 1
        section = 0.93 * section + 0.07 * image[row : row + 1, left : left + width]
        trunk[row, left + 2 : left + width - 2] = True
    return trunk


def mostly_within(numbers: np.ndarray, mask: np.ndarray, share: float) -> np.ndarray:
    """Return the numbered pieces that have more than this share in the mask. 0 is no piece."""
    sizes = np.bincount(numbers.ravel())
    return (numbers > 0) & (np.bincount(numbers[mask], minlength=len(sizes)) > share * sizes)[numbers]
