"""The painter's own lines, lifted off the paper one by one, straightened, and bent along other paths."""

from typing import NamedTuple

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import blur, distance_to
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.drawing.outlines import box_of
from core_models.landscape.manners.quarry import sampled

_WIDTHS = 1.0, 1.9
"""The blurs at which fine and broad lines stand out most."""
_REACH = 5
"""Half a ribbon's width, which takes in the ground on both sides of its line."""
_STEPS, _SHORTEST = 36, 15
"""A line is followed for so many units each way, and is kept if it is this long."""
_TRIED, _KEPT = 1500, 100
_AT_ONCE = 20_000


class Ribbon(NamedTuple):
    ink: np.ndarray
    """float32 (along, across) in pixels, with 0 at both sides."""
    darkness: float
    breadth: float
    """In pixels."""


def ribbons_of(ink: np.ndarray, allowed: np.ndarray, unit: float) -> list[Ribbon]:
    """Return the longest and cleanest lines among the allowed pixels."""
    ridges, heading = _ridges(ink, unit)
    ridges *= distance_to(~np.pad(allowed, 1))[1:-1, 1:-1] > 0.6 * _REACH * unit
    peaks = np.flatnonzero((ridges == cv2.dilate(ridges, np.ones((round(12 * unit),) * 2))) & (ridges > 0.012))
    rows, columns = np.divmod(peaks[np.argsort(-ridges.flat[peaks])[:_TRIED]], ink.shape[1])
    if not len(rows):
        return []
    lines = _followed(columns + 1j * rows, ridges, heading, unit)
    found = [_lifted(line, ink, unit) for line in lines if len(line) >= _SHORTEST]
    return [ribbon for _, ribbon in sorted(found, key=lambda each: each[0])[: min(_KEPT, -(-len(found) * 2 // 3))]]


def _ridges(ink: np.ndarray, unit: float) -> tuple[np.ndarray, np.ndarray]:
    """Return how much each pixel is the middle of a line, and that line's normal at twice its angle, (H, W, 2)."""
    ridges, heading = np.zeros_like(ink), np.zeros((*ink.shape, 2), np.float32)
    for width in _WIDTHS:
        soft = blur(ink, width * unit) * np.float32((width * unit) ** 2 / -8)
        across, down, both = (cv2.Sobel(soft, -1, *order) for order in ((2, 0), (0, 2), (1, 1)))
        bend, skew = across + down, cv2.magnitude(across - down, 2 * both)
        # A dot bends both ways, and the edge of a wash has a slope where it bends.
        slope = cv2.magnitude(cv2.Sobel(soft, -1, 1, 0), cv2.Sobel(soft, -1, 0, 1)) / (width * unit)
        ridge = (bend + skew - np.abs(bend - skew) - 0.4 * slope).clip(0)
        ridges = np.maximum(ridges, ridge)
        heading += cv2.merge([(across - down) * ridge, 2 * both * ridge])
    return ridges, blur(heading, 1.5 * unit)


def _followed(starts: np.ndarray, ridges: np.ndarray, heading: np.ndarray, unit: float) -> list[np.ndarray]:
    """Return the line through each start, as points a unit apart. It ends where it fades or turns a corner."""

    def along(points: np.ndarray) -> np.ndarray:
        return 1j * np.exp(0.5j * np.angle(sampled(heading, points[:, None])[:, 0] @ (1, 1j)))

    here, way = np.tile(starts, 2), np.outer((1, -1), along(starts)).ravel()
    least, aside = 0.25 * sampled(ridges, here[:, None])[:, 0], unit * np.linspace(-1, 1, 5)
    points, goes_on = [], []
    for _ in range(_STEPS):
        turn = along(here + unit * way) / way
        way = way * np.exp(0.6j * (angle := np.angle(turn**2) / 2))
        choices = (here + unit * way)[:, None] + 1j * np.outer(way, aside)
        weights = sampled(ridges, choices) ** 2 + 1e-12
        here = (choices * weights).sum(1) / weights.sum(1)
        points.append(here)
        goes_on.append((weights.max(1) > least**2) & (np.abs(angle) < 0.4))
    halves = [line[:length] for line, length in zip(np.transpose(points), np.cumprod(goes_on, 0).sum(0), strict=True)]
    return [np.r_[halves[len(starts) + k][::-1], start, halves[k]] for k, start in enumerate(starts)]


def _lifted(line: np.ndarray, ink: np.ndarray, unit: float) -> tuple[float, Ribbon]:
    """Return how poor a ribbon is, and the ribbon. Its line keeps only the fine tremor of the hand."""
    from scipy.ndimage import median_filter  # SciPy is slow to import.

    steps, reach = np.linspace(-1, 1, len(line)), round(_REACH * unit)
    course = np.polynomial.Polynomial.fit(steps, line, 2 + len(line) // 14)
    along, across = np.linspace(-1, 1, round(len(line) * unit)), np.arange(-reach, reach + 1)
    normal = 1j * np.exp(1j * np.angle(course.deriv()(along)))
    strip = sampled(ink, course(along)[:, None] + np.outer(normal, across), cv2.INTER_LANCZOS4)
    # A contour has shade on one side and light on the other.
    sides = cv2.blur(
        np.column_stack([np.median(half[:, : reach // 2 + 1], 1) for half in (strip, strip[:, ::-1])]),
        (1, round(6 * unit) | 1),
    )
    strip = strip - (sides[:, :1] + np.diff(sides) * ramp(across, -unit, unit)).astype(np.float32)
    profile = np.median(strip, 0)
    darkness = max(float(profile[np.abs(across) <= unit].max()), 1e-3)
    breadth = float((profile.clip(0) / darkness).sum())
    window = ramp(np.abs(across), min(0.6 * breadth + 1.6 * unit, reach), min(0.6 * breadth + 0.4 * unit, 0.7 * reach))
    clutter = float(np.abs(blur(strip, 0.7 * unit) - blur(profile[None], 0.7 * unit)).mean()) / darkness
    # Dots on a line, and the stubs of lines that meet it, would make it furry. Its grain and its swelling stay.
    soft = blur(strip, 0.6 * unit)
    strip += 0.75 * (median_filter(soft, (round(9 * unit) | 1, 1)) - soft)
    own = (strip.clip(0, 1.6 * darkness) * window).astype(np.float32)
    return clutter / len(line) ** 0.4, Ribbon(own, darkness, breadth)


def lay(ink: np.ndarray, ribbon: np.ndarray, path: np.ndarray, widths: np.ndarray, loads: np.ndarray) -> None:
    """Paint a ribbon in place, along evenly spaced points. Each has a share of its width, and of its ink."""
    reach, corners = int(ribbon.shape[1] * widths.max() / 2) + 3, path[:, None].view(float).round().astype(np.int32)
    if (box := box_of(corners).grown(reach).clipped(Bounds.of(ink))).is_empty:
        return
    # A long, slanting line takes up little of its box.
    near = np.zeros((box.height, box.width), np.uint8)
    rows, columns = np.nonzero(cv2.polylines(near, [corners - box[:2]], False, (1,), 2 * reach))
    for start in range(0, len(rows), _AT_ONCE):
        where = rows[start : start + _AT_ONCE] + box.top, columns[start : start + _AT_ONCE] + box.left
        new = _along(ribbon, where[1] + 1j * where[0], path, widths, loads)
        ink[where] += new - 0.7 * np.minimum(ink[where], new).clip(0)  # Where strokes cross, wet ones run together.


def _along(
    ribbon: np.ndarray, pixels: np.ndarray, path: np.ndarray, widths: np.ndarray, loads: np.ndarray
) -> np.ndarray:
    steps, indices = np.gradient(path), np.arange(len(path))
    nearest = np.abs(pixels.astype(np.complex64)[:, None] - path.astype(np.complex64)).argmin(1)
    offset = (pixels - path[nearest]) / steps[nearest]
    place = nearest + offset.real
    across = offset.imag * np.abs(steps[nearest]) / np.interp(place, indices, widths) + (ribbon.shape[1] - 1) / 2
    new = sampled(ribbon, (across + 1j * place * (len(ribbon) - 1) / indices[-1])[None], cv2.INTER_LANCZOS4)[0]
    return new * np.interp(place, indices, loads, 0, 0) * (np.abs(2 * across + 1 - ribbon.shape[1]) < ribbon.shape[1])
