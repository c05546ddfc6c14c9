"""Finding the edges that run into a hole, and which of them are one edge. Points are x and y, as OpenCV has them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import NamedTuple

import cv2
import numpy as np

from core_models.imaging.filters import blur, disc


@dataclass(frozen=True)
class _Tracing:
    """Lengths are in pixels of a view in which the hole is about DEPTH deep. Chosen by eye on coats and buildings."""

    sigma: float = 1.0
    """Of the blur under the gradients."""
    rim: int = 3
    """Ends are looked for this far outside the hole, where the gradients are sound."""
    length: int = 14
    """An edge must run straight for this long outside the hole."""
    strong_length: int = 8
    """Or for this long, if it is strong."""
    least_slope: float = 0.006
    """Its tone, in 0-1, must change this much in a pixel across it."""
    above_texture: float = 3.0
    """And this many times as much as is usual round the hole."""
    steadiness: float = 0.5
    """Nearly all along, it must have this share of its mean slope."""
    most_ends: int = 24
    most_skew: float = 0.3
    """In radians: how far the two ends of a smooth curve may be from lying on one circle. Twice that if bold."""
    most_bend: float = 0.9
    """Two ends that turn by more radians than this meet in a corner."""
    sharpest_corner: float = 2.85
    strong_slope: float = 0.02
    """Fainter edges than this are not made into corners, as any two of them could be."""
    bold_slope: float = 0.06
    """Neighbouring ends as bold as a shirt's edge against a coat are joined by any curve, failing a plain one."""
    free_curve_cost: float = 1.0
    most_free_turn: float = 2.3
    """In radians, from either end's heading to the other end."""
    most_mismatch: float = 0.6
    """How far the tones beside two ends may differ, as a share of the contrast across them."""


DEPTH = 32
_TRACING = _Tracing()
_CURVE_POINTS = 33


class End(NamedTuple):
    point: np.ndarray
    heading: np.ndarray
    """The unit vector along the edge, into the hole."""
    slope: float
    """The change of tone towards `beside(heading)`."""
    tones: np.ndarray
    """The tones across it, in that direction."""
    is_step: bool
    """Whether it parts two areas, and is not one side of a thin line."""


class Crossing(NamedTuple):
    curve: np.ndarray
    """(N, 2) points from one side of the hole to the other."""
    cost: float = 0
    ends_hidden: bool = False
    """Whether it stops short of the other side, at another curve."""


def beside(heading: np.ndarray) -> np.ndarray:
    """Turn (..., 2) vectors by a quarter."""
    return heading[..., ::-1] * (-1, 1)


def sampled(image: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Return a float32 image's values at (h, w, 2) points. They are 0 outside it."""
    x, y = np.moveaxis(points.astype(np.float32), 2, 0)
    return cv2.remap(image, x, y, cv2.INTER_LINEAR)


def join_ends(ends: list[End], hole: np.ndarray) -> list[Crossing]:
    """Return the curves that carry the ends through the boolean hole. No two cross each other."""
    near = cv2.dilate(hole.view(np.uint8), disc(_TRACING.rim + 2)).astype(np.float32)
    bold = [index for index, end in enumerate(ends) if abs(end.slope) > _TRACING.bold_slope]
    bold_points = np.array([ends[index].point for index in bold]).reshape(-1, 2)
    pairs = combinations(range(len(ends)), 2)
    joins = [(join, pair) for pair in pairs for join in _joins(ends[pair[0]], ends[pair[1]], bold_points)]
    crossings, used, taken = [], set[int](), np.zeros(hole.shape, np.uint8)

    def take(crossing: Crossing, *indices: int) -> None:
        if not used.isdisjoint(indices) or sampled(near, crossing.curve[None]).min() < 0.5:
            return
        corners = [crossing.curve.round().astype(np.int32)]
        line = cv2.polylines(np.zeros_like(taken), corners, False, (1,), lineType=cv2.LINE_4) > 0
        if hole[line].mean() > 0.3 and not taken[line].any():
            crossings.append(crossing)
            used.update(indices)
            taken[line] = 1

    for crossing, pair in sorted(joins, key=lambda each: each[0].cost):
        take(crossing, *pair)
    # A bold edge with no other end goes on until it passes behind one of those, as a tie's does behind a lapel.
    for index in bold:
        ray = ends[index].point + np.arange(3 * DEPTH)[:, None] * ends[index].heading
        length = int((sampled(cv2.dilate(taken, disc(1)).astype(np.float32), ray[None])[0] > 0.3).argmax())
        if ends[index].is_step and length > 2 * _TRACING.rim:
            take(Crossing(np.linspace(ray[0], ray[length - 1], 8), ends_hidden=True), index)
    return crossings


def find_ends(grey: np.ndarray, hole: np.ndarray) -> list[End]:
    """Return where edges of the float32 (H, W) `grey` run into the boolean hole, which must be smoothly filled."""
    grey = blur(grey, _TRACING.sigma)
    gradients = np.dstack(np.gradient(grey)[::-1])
    size = np.linalg.norm(gradients, axis=2)
    inner, outer, around = (
        cv2.dilate(hole.view(np.uint8), disc(radius)) for radius in (_TRACING.rim - 1, _TRACING.rim, _TRACING.length)
    )
    if not (rim := outer > inner).any():
        return []
    least = max(_TRACING.least_slope, _TRACING.above_texture * float(np.median(size[around > inner])))
    points = np.argwhere(rim & (size > least))[:, ::-1]
    normals = gradients[points[:, 1], points[:, 0]] / size[points[:, 1], points[:, 0], None]
    if not len(points):
        return []
    # Only the crest of a slope is an edge.
    before, crest, after = sampled(size, points + np.array([-1, 0, 1])[:, None, None] * normals)
    ends: list[End] = []
    for index in np.argsort(-crest):
        is_new = not any(_lies_on(end, points[index], normals[index]) for end in ends)
        if is_new and crest[index] >= 0.8 * max(before[index], after[index]) and len(ends) < _TRACING.most_ends:
            follow = partial(_follow, grey, gradients, hole, points[index], normals[index])
            end = follow(_TRACING.length)
            if not end and crest[index] > 1.5 * _TRACING.strong_slope:
                end = follow(_TRACING.strong_length)
            ends += [end] if end and abs(end.slope) > least else []
    return ends


def _lies_on(end: End, point: np.ndarray, normal: np.ndarray) -> bool:
    """Whether a point with this gradient is of that edge. The two sides of a thin line are two edges."""
    ahead, aside = np.abs(np.stack([end.heading, beside(end.heading)]) @ (point - end.point))
    return bool(ahead < 8 and aside < 3 and np.sign(end.slope) * beside(end.heading) @ normal > 0.5)


def _follow(
    grey: np.ndarray, gradients: np.ndarray, hole: np.ndarray, point: np.ndarray, normal: np.ndarray, length: int
) -> End | None:
    """Fit a straight line to the edge, away from the hole."""
    steps, lost = np.arange(length)[:, None], hole.astype(np.float32)
    tangent = beside(normal)
    ahead, behind = sampled(lost, point + np.stack([steps * tangent, -steps * tangent])).sum(1)
    if ahead == behind:
        return None
    tangent = tangent * np.sign(ahead - behind)
    turns, shifts = (grid.reshape(-1, 1, 1) for grid in np.mgrid[-0.3:0.3:31j, -1:1:7j])
    headings, starts = np.cos(turns) * tangent + np.sin(turns) * beside(tangent), point + shifts * normal
    rays = starts - steps * headings
    slopes = (sampled(gradients, rays) * beside(headings)).sum(2)
    sign = np.sign(beside(tangent) @ normal)
    best = (sign * slopes).mean(1).argmax()
    slope, heading = float(slopes[best].mean()), headings[best, 0]
    if np.quantile(sign * slopes[best], 0.15) < _TRACING.steadiness * abs(slope) or sampled(lost, rays[[best]]).any():
        return None
    tones = sampled(grey, rays[best, :6, None] + np.arange(-6, 7)[:, None] * beside(heading)).mean(0)
    is_step = bool(sign * (tones[-1] - tones[0]) > np.ptp(tones[3:-3]) / 2)
    return End(starts[best, 0], heading, slope, tones[3:-3], is_step)


def _joins(first: End, second: End, bold: np.ndarray) -> Iterator[Crossing]:
    """Yield the curves and corners that could make the two one edge, if they look alike.

    `bold` holds the (N, 2) points of all the bold ends.
    """
    chord, slope = second.point - first.point, min(abs(first.slope), abs(second.slope))
    length = float(np.hypot(*chord))
    contrast = (np.ptp(first.tones) + np.ptp(second.tones)) / 2
    mismatch = float(np.abs(first.tones - second.tones[::-1]).mean() / contrast)
    if first.slope * second.slope > 0 or length < 2 * _TRACING.rim or mismatch > _TRACING.most_mismatch:
        return
    leaving, arriving = (np.arctan2(each @ beside(chord), each @ chord) for each in (first.heading, -second.heading))
    skew, bend = abs(leaving + arriving), abs(leaving - arriving)
    # A bold edge that is left broken is the worst fault, so those are joined first.
    cost = float(mismatch + 0.5 * skew + 0.35 * bend + 0.05 * length / DEPTH - 0.5 * np.log(slope))
    are_steps = first.is_step and second.is_step
    do_meet = leaving * arriving < 0 and 0.05 < bend < _TRACING.sharpest_corner
    reaches = length * np.abs(np.sin([arriving, leaving])) / np.sin(bend) if do_meet else np.full(2, length / 2)
    if bend < _TRACING.most_bend and (skew < _TRACING.most_skew * (2 if slope > _TRACING.bold_slope else 1) or do_meet):
        yield Crossing(_bezier(first, second, 2 / 3 * reaches), cost)
    elif do_meet and are_steps and slope > _TRACING.strong_slope:
        corner = first.point + reaches[0] * first.heading
        legs = (
            np.linspace(first.point, corner, _CURVE_POINTS // 2, endpoint=False),
            np.linspace(corner, second.point, _CURVE_POINTS // 2),
        )
        yield Crossing(np.vstack(legs), cost)
    sides = (bold - first.point) @ beside(chord) / length
    are_neighbours = (sides < _TRACING.rim).all() or (sides > -_TRACING.rim).all()
    are_alike = are_steps and slope > _TRACING.bold_slope and mismatch < _TRACING.most_mismatch / 2
    if are_neighbours and are_alike and max(abs(leaving), abs(arriving)) < _TRACING.most_free_turn:
        yield Crossing(_bezier(first, second, np.full(2, length / 3)), cost + _TRACING.free_curve_cost)


def _bezier(first: End, second: End, handles: np.ndarray) -> np.ndarray:
    near, far = (end.point + handle * end.heading for end, handle in zip((first, second), handles, strict=True))
    time = np.linspace(0, 1, _CURVE_POINTS)[:, None]
    rest = 1 - time
    return rest**3 * first.point + 3 * rest * time * (rest * near + time * far) + time**3 * second.point
