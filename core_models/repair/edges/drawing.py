"""Drawing the edges that cross a hole, at full resolution. Images are float32 (H, W, C)."""

from typing import NamedTuple

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.repair.edges.tracing import DEPTH, beside, find_ends, join_ends, sampled
from core_models.repair.fill import shrink_damaged, smooth_fill

_HALF_WIDTH = 5
"""Of the band that is drawn. Like the next two, it is in pixels of the view that edges are traced in."""
_CORE = 2.2
"""The half width of its middle, which is kept. The rest only steers the fill, and gets the photo's texture."""
_PROFILE_LENGTH = 6
"""An edge's cross-section is its mean over about this length, which leaves out the grain."""


class Edges(NamedTuple):
    fill: np.ndarray
    """The image with the edges drawn across its hole, which is smoothly filled between them."""
    cores: np.ndarray
    """Boolean (H, W): the part of the hole that lies on those edges."""


def continue_edges(image: np.ndarray, hole: np.ndarray, target: np.ndarray) -> Edges | None:
    """Draw the edges that enter the boolean `hole` and leave it again, on the scale of its part `target`.

    A network that sees a wide hole at a small scale blurs them, and misses their ends by several pixels.
    Return None if no edge crosses.
    """
    depth = float(cv2.distanceTransform(target.view(np.uint8), cv2.DIST_L2, 3).max())
    size = np.ceil(np.array(hole.shape[::-1]) * min(DEPTH / depth, 1)).astype(int)
    steps = hole.shape[::-1] / size
    small, small_hole = shrink_damaged(image, hole, size.tolist())
    ends = find_ends(smooth_fill(small, small_hole).mean(2), small_hole)
    crossings = join_ends(ends, small_hole)
    if not crossings:
        return None
    step, sound = float(steps.mean()), np.dstack([image * ~hole[..., None], ~hole]).astype(np.float32)
    total, cores, result = np.zeros_like(sound), np.zeros_like(hole), image.copy()
    for curve, _, ends_hidden in crossings:
        _sweep(total, cores, sound, (curve + 0.5) * steps - 0.5, step, ends_hidden)
    bands = total[..., -1] > 0
    if box := Bounds.around(bands):
        near = box.slices
        swept = total[near][..., :-1] / np.maximum(total[near][..., -1:], 1e-30)
        swept += smooth_fill(image[near] - swept, hole[near] | ~bands[near])
        np.copyto(result[near], swept, where=(bands & hole)[near][..., None])
    return Edges(_filled_apart(result, hole & ~bands, target, round(step)), cores & hole)


def _filled_apart(image: np.ndarray, hole: np.ndarray, target: np.ndarray, rim: int) -> np.ndarray:
    """Fill each part of the hole from its own rim alone. One membrane would let some tone through a narrow band."""
    fill, (_, parts) = smooth_fill(image, hole), cv2.connectedComponents(hole.view(np.uint8), connectivity=4)
    for number in np.unique(parts[hole & target]):
        near = (Bounds.around(parts == number) or Bounds.of(hole)).grown(rim).clipped(Bounds.of(hole)).slices
        part = parts[near] == number
        around = cv2.dilate(part.view(np.uint8), np.ones((2 * rim + 1,) * 2, np.uint8)) > hole[near]
        fill[near][part] = smooth_fill(image[near], ~around)[part]
    return fill


def _sweep(
    total: np.ndarray, cores: np.ndarray, sound: np.ndarray, curve: np.ndarray, step: float, ends_hidden: bool
) -> None:
    """Add a band along the curve to `total`, whose last channel is the weight, and mark its middle in `cores`.

    Its cross-section changes from the one that the photo has at one end to that at the other.
    """
    half, run_on = round(_HALF_WIDTH * step), _PROFILE_LENGTH * step
    first, last = (_unit(curve[inner] - curve[outer]) for outer, inner in ((0, 1), (-1, -2)))
    sections = [_cross_section(sound, curve[0], first, half, step)]
    sections += sections if ends_hidden else [_cross_section(sound, curve[-1], last, half, step)[::-1]]
    longer = np.vstack([curve[0] - run_on * first, curve, *[curve[-1] - run_on * last] * (not ends_hidden)])
    line = cv2.polylines(np.zeros(cores.shape, np.uint8), [longer.round().astype(np.int32)], False, (1,), 2 * half + 2)
    rows, columns = np.nonzero(line)
    along, across = _place_on(longer, np.column_stack([columns, rows]))
    share = (along - run_on) / np.linalg.norm(np.diff(curve, axis=0), axis=1).sum()
    cores[rows, columns] |= (np.abs(across) < _CORE * step) & (share > 0) & (share < 1)
    start, end = (
        np.column_stack([np.interp(across, np.arange(-half, half + 1), channel) for channel in section.T])
        for section in sections
    )
    # Where bands overlap, the nearest curve has the say, and an edge that passes behind another has little.
    weight = (1 - np.abs(across) / half).clip(0) ** 4 * (0.1 if ends_hidden else 1)
    colors = start + share.clip(0, 1)[:, None] * (end - start)
    total[rows, columns] += weight[:, None] * np.column_stack([colors, np.ones_like(share)])


def _cross_section(sound: np.ndarray, point: np.ndarray, heading: np.ndarray, half: int, step: float) -> np.ndarray:
    """Return the (2 * half + 1, C) colours across an edge where it enters the hole."""
    along, across = np.mgrid[-2 * _PROFILE_LENGTH * step : _PROFILE_LENGTH * step, -half : half + 1][..., None]
    values = sampled(sound, point + along * heading + across * beside(heading))
    # What is nearest to the hole counts most, on each line, as the rim may be slanted.
    sums = (values * np.exp(2 * along / (_PROFILE_LENGTH * step))).sum(0)
    seen = np.flatnonzero(sums[:, -1] > 1e-3)
    return np.column_stack([np.interp(np.arange(len(sums)), seen, each[seen] / sums[seen, -1]) for each in sums.T[:-1]])


def _place_on(curve: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return how far along the curve each of the (N, 2) points lies, and how far to the side of it."""
    nearest, along, across, done = np.full(len(points), np.inf), np.zeros(len(points)), np.zeros(len(points)), 0.0
    for start, stride in zip(curve, np.diff(curve, axis=0), strict=False):
        heading, length = _unit(stride), float(np.hypot(*stride))
        ahead, aside = ((points - start) @ np.column_stack([heading, beside(heading)])).T
        # Round a corner both segments are as near, and the one that the point is more beside tells its side.
        distance = np.hypot(aside, 1.05 * np.maximum(-ahead, ahead - length).clip(0))
        is_nearer = distance < nearest
        for values, new in ((nearest, distance), (along, done + ahead), (across, np.copysign(distance, aside))):
            np.copyto(values, new, where=is_nearer)
        done += length
    return along, across


def _unit(vector: np.ndarray) -> np.ndarray:
    return vector / max(float(np.hypot(*vector)), 1e-9)
