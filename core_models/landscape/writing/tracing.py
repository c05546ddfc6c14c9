"""Recovers the strokes of a printed character, so that a brush or a knife can follow them."""

from collections import defaultdict
from functools import lru_cache
from itertools import combinations

import cv2
import numpy as np

from core_models.landscape.writing.fonts import EM, Face, glyph

Pixel = tuple[int, int]
_AROUND = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]


@lru_cache(1024)
def trace(face: Face, character: str) -> tuple[np.ndarray, ...]:
    """Return the strokes as (N, 2) points in ems from the centre, each in the way that it is written."""
    from scipy.ndimage import gaussian_filter1d  # It would slow the window's launch.

    ink = np.pad(glyph(face, character) > 110, 2)
    depth = cv2.distanceTransform(ink.astype(np.uint8), cv2.DIST_L2, 5)
    from skimage.morphology import skeletonize  # It would slow the window's launch.

    pieces, junction_of = _pieces(skeletonize(ink))

    def is_spur(piece: list[Pixel]) -> bool:
        """A branch into a serif or a corner, which hardly leaves the ink of its junction."""
        root, tip = (piece[0], piece[-1]) if piece[0] in junction_of else (piece[-1], piece[0])
        beyond = len(piece) + depth[tip[::-1]] - depth[root[::-1]]
        return root in junction_of and tip not in junction_of and beyond < face.spur

    strokes = []
    for path in _joined([piece for piece in pieces if not is_spur(piece)], junction_of):
        for _ in range(2):
            path = _to_the_tip(path, depth)[::-1] if path[-1] not in junction_of else path[::-1]
        x, y = np.array(path).T
        stroke = np.stack([x - ink.shape[1] / 2, y - ink.shape[0] / 2], 1) / EM
        across, down = stroke[-1] - stroke[0]
        if (across if abs(across) > 2.5 * abs(down) else down) < 0:
            stroke = stroke[::-1]
        strokes.append(gaussian_filter1d(stroke, 2.2, axis=0, mode="nearest"))
    return tuple(strokes)


def draw_discs(image: np.ndarray, stroke: np.ndarray, value: int = 255) -> None:
    """Draw (N, 3) x, y and radius, in pixels and close together, on a uint8 image."""
    for x, y, radius in np.rint(stroke * 16).astype(int).tolist():
        cv2.circle(image, (x, y), max(radius, 1), (value,), -1, cv2.LINE_8, 4)


def _to_the_tip(path: list[Pixel], depth: np.ndarray) -> list[Pixel]:
    """A skeleton stops short of a stroke's end. Carry it on, or the 木 in 李 would read as 不."""
    way = np.subtract(path[-1], path[max(len(path) - 6, 0)])
    steps = np.arange(1, int(depth[path[-1][::-1]]))[:, None] * way / max(np.hypot(*way), 1)
    return path + [(x, y) for x, y in np.rint(path[-1] + steps).astype(int).tolist()]


def _pieces(skeleton: np.ndarray) -> tuple[list[list[Pixel]], dict[Pixel, int]]:
    """Cut a skeleton at its junctions. Return the pieces, and the junction that each of their ends touches."""
    crowd = cv2.boxFilter(skeleton.astype(np.uint8), -1, (3, 3), normalize=False)
    crossing = skeleton & (crowd > 3)
    junctions = cv2.connectedComponents(cv2.dilate(crossing.astype(np.uint8), np.ones((3, 3), np.uint8)))[1]
    left = {(x, y) for y, x in np.argwhere(skeleton & ~crossing).tolist()}
    pieces = []
    while left:
        piece = [min(left)]
        left.remove(piece[0])
        for _ in range(2):
            while step := next((p for x, y in _AROUND if (p := (piece[-1][0] + x, piece[-1][1] + y)) in left), None):
                left.remove(step)
                piece.append(step)
            piece.reverse()
        pieces.append(piece)
    ends = [end for piece in pieces for end in (piece[0], piece[-1])]
    return pieces, {end: int(junctions[end[::-1]]) for end in ends if junctions[end[::-1]]}


def _joined(pieces: list[list[Pixel]], junction_of: dict[Pixel, int]) -> list[list[Pixel]]:
    """Join the pieces that run straight on through a junction, or that are alone at it."""
    meeting = defaultdict(list)
    for piece in pieces:
        for run in (piece, piece[::-1]) if len(piece) > 1 else ():
            if run[0] in junction_of:
                away = np.subtract(run[min(10, len(run) - 1)], run[0])
                meeting[junction_of[run[0]]].append((run[0], away / max(np.hypot(*away), 1)))
    for ends in meeting.values():
        for (first, one), (second, other) in sorted(combinations(ends, 2), key=lambda pair: pair[0][1] @ pair[1][1]):
            before = next((p for p in pieces if first in (p[0], p[-1])), None)
            after = next((p for p in pieces if second in (p[0], p[-1])), None)
            if before and after and before is not after and (len(ends) == 2 or one @ other < -0.7):
                pieces = [p for p in pieces if p is not before and p is not after]
                gap = np.linspace(first, second, 4)[1:-1].round().astype(int).tolist()
                pieces.append(
                    before[:: 1 if before[-1] == first else -1]
                    + [(x, y) for x, y in gap]
                    + after[:: 1 if after[0] == second else -1]
                )
    return pieces
