"""What a mass's first outline misses: treetops, twigs, loose boughs and the feet of trunks. Sizes are in units."""

import cv2
import numpy as np

from core_models.imaging.filters import wide_blur
from core_models.landscape.editing.edits import Patch
from core_models.landscape.editing.shapes import closed, depth_in, grown, is_protected, lengthened, wash_of
from core_models.landscape.reading import Part
from core_models.landscape.reading.parts import resized, size_with_area

_MARGIN = 4
_TWIG, _BOUGH = 28, 90
"""How far each may stick out of its tree."""
REACH = _BOUGH + 2 * _MARGIN
"""How much of the painting `with_strays` needs round a mass."""


def with_strays(near: Patch, mass: np.ndarray, others: np.ndarray, unit: float) -> np.ndarray:
    """Return the mass with a margin, and with the strokes that stick out of it and soon end. A contour goes on."""
    size = size_with_area(mass, mass.size / unit**2)
    small, theirs = (resized(each * np.uint8(255), size) > 0 for each in (mass, others))
    small, parts = closed(small, _MARGIN), cv2.resize(near.parts, size, interpolation=cv2.INTER_NEAREST)
    tone, away = wide_blur(resized(near.pixels, size).mean(2, dtype=np.float32), 0.7), depth_in(~small)
    darkness = 1 - tone / wash_of(tone, 1).clip(1e-3)
    darkness /= max(float(np.quantile(darkness[small], 0.85)), 0.12)

    def ending(ink: np.ndarray, gap: float, beyond: np.ndarray) -> np.ndarray:
        pieces = cv2.connectedComponents((grown(ink, 1.5) & (away > 1)).view(np.uint8))[1]
        return np.isin(pieces, np.setdiff1d(pieces[away < gap], [0, *np.unique(pieces[beyond])]))

    # Pale twigs end on bare paper. Before worked rock, only what is as black as the tree's own leaves is seen to end.
    found = small | ending(darkness > 0.25, 3, away > _TWIG)
    found |= (ending(darkness > 0.7, 3, away > _TWIG) | ending(darkness > 1, 3, away > _TWIG)) & (parts != Part.TREES)
    # The tips of its own leaves would float, if they were left among paler trees.
    tips = grown(ending((darkness > 0.7) | (tone < np.quantile(tone[small], 0.25)), 3, away > 1.5 * _MARGIN), 1.5)
    at_foot = np.indices(small.shape)[0] > np.quantile(np.nonzero(small)[0], 0.8)
    found |= ending(darkness > 0.45, 12, (away > _BOUGH) | at_foot | theirs & (away > _TWIG)) & (parts != Part.ROCK)
    # On the rock that it stands on, only its trunks are its own. Moss dots and the ridge stay.
    found &= small | ~lengthened(small, _TWIG) | (parts != Part.ROCK)
    upright = cv2.morphologyEx((darkness > 0.5).view(np.uint8), cv2.MORPH_OPEN, np.ones((13, 1), np.uint8))
    found |= grown(mostly_within(cv2.connectedComponents(upright)[1], away < _MARGIN, 0.15) & (away < 2 * _TWIG), 1.5)
    found |= _trunk_below(resized(near.pixels, size).astype(np.float32), small)
    found = closed(grown(found, 0.7 * _MARGIN), _MARGIN)
    found, tips = (resized(each * np.uint8(255), mass.shape[::-1]) > 127 for each in (found, tips))
    return (mass | (found & ~others | tips) & (near.parts != Part.THINGS)) & ~is_protected(near.parts)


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
    for row in range(start, min(start + _BOUGH, len(tree))):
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


def other_trees(near: Patch, mass: np.ndarray, unit: float) -> np.ndarray:
    """Return the trees that were not chosen, as against the last leaves of those that were."""
    pieces = cv2.connectedComponents((rest := (near.parts == Part.TREES) & ~mass).view(np.uint8))[1]
    return np.isin(pieces, pieces[rest & ~grown(mass, _TWIG * unit)]) & ~grown(~rest & ~mass, 3 * unit)
