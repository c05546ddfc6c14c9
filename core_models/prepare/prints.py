"""Finding the prints that lie on a scanner's glass, under a plain lid of any colour."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from core_models.imaging import Picture
from core_models.imaging.lab import to_lab
from core_models.imaging.picture import as_float
from core_models.prepare.geometry import Framing, Geometry


@dataclass(frozen=True)
class _Tuning:
    """Lengths are in pixels of the small copy, and colours in Lab. Chosen on made-up scans and on training photos."""

    side: int = 1000
    least_contrast: float = 2.2
    """What differs from the lid by less than this, or than `noise_factor` times the lid's own noise, is lid."""
    noise_factor: float = 4
    least_shadow: float = 0.5
    """A thin line this much darker than its surroundings is a print's edge."""
    roughest_lid: float = 2.5
    """A background with more noise than this is part of a photo."""
    least_rim: float = 0.3
    """The lid shows along at least this share of the scan's rim."""
    thinnest: int = 15
    """Narrower things are dust, hairs, writing or the edge of the glass."""
    least_area: float = 0.006
    """Of the scan: a passport photo on A3."""
    least_fill: float = 0.97
    """A shape that fills this much of the rectangle around it is one whole print."""
    waviness: float = 0.008
    """A worn or deckled edge strays from the straight by this share of the print's width."""
    least_straight: float = 0.65
    """This share of a print's outline on the lid is straight."""
    least_rectangles: float = 0.6
    """Unless rectangles hold this share of all that is not lid, the scan is one photo with a plain background."""
    cut_width: float = 2
    """What lies this near a cut between two prints may belong to either."""
    longest_shape: float = 2.2
    """A longer and thinner part is no print of its own."""
    edge_reach: int = 5
    """How far from the rough outline the true edge is looked for."""


_TUNING = _Tuning()


class _Rectangle(NamedTuple):
    centre: np.ndarray
    size: np.ndarray
    tilt: float
    """Clockwise, in degrees, within 45."""

    @staticmethod
    def around(points: np.ndarray) -> "_Rectangle":
        """Around the pixels with these (N, 2) indices."""
        centre, size, angle = cv2.minAreaRect(points)
        turns = round(angle / 90)
        return _Rectangle(np.add(centre, 0.5), np.add(size[::-1] if turns % 2 else size, 1), angle - 90 * turns)

    @property
    def axes(self) -> np.ndarray:
        """Unit vectors along its width and its height."""
        cos, sin = math.cos(math.radians(self.tilt)), math.sin(math.radians(self.tilt))
        return np.array([[cos, sin], [-sin, cos]])

    def holds(self, points: np.ndarray) -> np.ndarray:
        return (abs((points + 0.5 - self.centre) @ self.axes.T) <= self.size / 2).all(1)


def find_prints(scan: Picture) -> list[Geometry]:
    """Return the crop and angle of each print, in reading order. For a scan that is one photo, return none."""
    small = scan.shrunk(_TUNING.side)
    if min(small.size) < 4 * _TUNING.thinnest or (covered := _off_the_lid(to_lab(small.srgb()))) is None:
        return []
    pieces = _joined([piece for blob in _blobs(covered) for piece in _parted(blob)])
    areas = [len(piece) for piece in pieces]
    straight = [len(piece) for piece in pieces if _is_print(piece, small.size)]
    if sum(straight) <= _TUNING.least_rectangles * sum(areas):
        return []
    if len(straight) < len(pieces) and areas[0] > covered.size / 2:
        return []  # One photo, with scraps of itself around it.
    if len(pieces) == 1 and np.sum([pieces[0].min(0) < 2, pieces[0].max(0) > np.subtract(small.size, 3)]) >= 3:
        return []  # The "lid" is one photo's sky.
    zoom = max(scan.size) / max(small.size)
    rough = [_Rectangle.around(piece) for piece in pieces if len(piece) > _TUNING.least_area * covered.size]
    exact = [_refined(scan, _Rectangle(each.centre * zoom, each.size * zoom, each.tilt), zoom) for each in rough]
    return [_geometry(each, scan.size) for each in _in_reading_order(exact)]


def _off_the_lid(lab: np.ndarray) -> np.ndarray | None:
    """Return a uint8 mask of what is not lid, or None if there is no lid."""
    lab = cv2.GaussianBlur(lab, (0, 0), 0.8)
    height, width = lab.shape[:2]
    y, x = np.mgrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j].astype(np.float32)
    terms = np.dstack([np.ones_like(x), x, y, x * x, x * y, y * y])
    colors, places = lab[::5, ::5].reshape(-1, 3), terms[::5, ::5].reshape(-1, 6)
    is_rim = abs(places[:, 1:3]).max(1) > 0.95
    rim = colors[is_rim]
    candidates = rim[:: len(rim) // 100 + 1]
    commonest = candidates[(np.linalg.norm(candidates[:, None] - rim, axis=2) < 3).sum(1).argmax()]
    is_lid = is_rim & (np.linalg.norm(colors - commonest, axis=1) < 4)
    for _ in range(4):  # The lamp lights the lid unevenly.
        offsets = colors[is_lid] - commonest
        shading = np.linalg.solve(places[is_lid].T @ places[is_lid] + np.eye(6), places[is_lid].T @ offsets)
        distance = np.linalg.norm(colors - commonest - places @ shading, axis=1)
        noise = float(np.median(distance[is_lid & is_rim]))
        limit = max(_TUNING.least_contrast, _TUNING.noise_factor * noise)
        is_lid = distance < limit
    if noise > _TUNING.roughest_lid or is_lid[is_rim].mean() < _TUNING.least_rim:
        return None
    covered = np.linalg.norm(lab - commonest - terms @ shading, axis=2) > limit
    # The shadow round a white border is fainter than that, but sharp, which no shading of the lid is.
    grooves = cv2.morphologyEx(lab[..., 0], cv2.MORPH_BLACKHAT, np.ones((5, 5), np.uint8))
    usual = float(np.quantile(grooves[::5, ::5].ravel()[is_lid], 0.9))
    covered |= grooves > max(_TUNING.least_shadow, 2 * usual)
    return covered.astype(np.uint8)


def _blobs(covered: np.ndarray) -> list[np.ndarray]:
    """Return the pixels of each solid shape. A white border on a white lid is inside the line of its shadow."""
    solid, rim = np.zeros_like(covered), _TUNING.thinnest
    # A dark line all round the glass would enclose everything.
    bands = covered[:rim], covered[-rim:], covered.T[:rim], covered.T[-rim:]
    for line in [line for band in bands for line in band if line.mean() > 0.97 and not band.all()]:
        line[:] = 0
    cv2.drawContours(solid, cv2.findContours(covered, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], -1, 1, cv2.FILLED)
    return _components(_opened(solid, _TUNING.thinnest // 2), _TUNING.least_area / 4 * covered.size)


def _opened(mask: np.ndarray, radius: int) -> np.ndarray:
    kernel = np.ones((2 * radius + 1,) * 2, np.uint8)
    return cv2.morphologyEx(mask, cv2.MORPH_OPEN, kernel, borderType=cv2.BORDER_CONSTANT, borderValue=0)


def _components(mask: np.ndarray, least_area: float) -> list[np.ndarray]:
    count, labels, stats, _ = cv2.connectedComponentsWithStats(mask, connectivity=4)
    large = [label for label in range(1, count) if stats[label, cv2.CC_STAT_AREA] >= least_area]
    return [_points(labels == label) for label in large]


def _points(mask: np.ndarray) -> np.ndarray:
    return np.argwhere(mask)[:, ::-1].astype(np.int32)


def _fill(piece: np.ndarray) -> float:
    return len(piece) / _Rectangle.around(piece).size.prod()


def _outline(piece: np.ndarray) -> np.ndarray:
    mask = np.zeros(piece.max(0)[::-1] + 1, np.uint8)
    mask[piece[:, 1], piece[:, 0]] = 1
    return np.concatenate(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0])[:, 0]


def _is_print(piece: np.ndarray, scan_size: tuple[int, int]) -> bool:
    """Whether it meets the lid along straight sides. A sky or a shadow of the lid's colour may leave a bite in it."""
    rectangle, outline = _Rectangle.around(piece), _outline(piece)
    outline = outline[((outline > 1) & (outline < np.subtract(scan_size, 2))).all(1)]
    gaps = (rectangle.size / 2 - abs((outline + 0.5 - rectangle.centre) @ rectangle.axes.T)).min(1)
    is_straight = gaps < 2 + _TUNING.waviness * rectangle.size.min()
    return bool(is_straight.sum() > _TUNING.least_straight * len(outline))


def _parted(blob: np.ndarray, cuts_left: int = 4) -> list[np.ndarray]:
    """Part prints that touch, by straight cuts from the notches between them. Every part must be a whole rectangle."""
    if _fill(blob) > _TUNING.least_fill or not cuts_left:
        return [blob]
    outline = _outline(blob)

    def box_areas(cut: tuple[np.ndarray, np.ndarray]) -> float:
        offsets = _offsets(outline, *cut)
        sides = outline[offsets > _TUNING.cut_width], outline[offsets < -_TUNING.cut_width]
        return sum(_Rectangle.around(side).size.prod() if len(side) > 4 else math.inf for side in sides)

    for cut in sorted(_cuts(outline), key=box_areas)[:2]:
        offsets = _offsets(blob, *cut)
        halves = blob[offsets > _TUNING.cut_width], blob[offsets < -_TUNING.cut_width]
        if min(map(len, halves)) > len(blob) / 12:
            pieces = [piece for half in halves for piece in _parted(half, cuts_left - 1)]
            sizes = [_Rectangle.around(piece).size for piece in pieces]
            has_sliver = any(size.max() > _TUNING.longest_shape * size.min() for size in sizes)
            if not has_sliver and all(_fill(piece) > _TUNING.least_fill for piece in pieces):
                return pieces
    return [blob]


def _cuts(outline: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """Return lines, each through two points: from a deep notch along either of its edges, or to another notch."""
    corners = cv2.approxPolyDP(outline, 4, True)[:, 0].astype(float)
    hull = cv2.convexHull(outline)
    depths = np.array([cv2.pointPolygonTest(hull, corner.tolist(), True) for corner in corners])
    notches = [at for at in np.argsort(-depths)[:8] if depths[at] > _TUNING.thinnest / 2]
    ends = [(at, other) for at in notches for other in {at - 1, (at + 1) % len(corners), *notches}]
    return [(corners[at], corners[other]) for at, other in ends if (corners[at] != corners[other]).any()]


def _offsets(points: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """Return each point's signed distance from a line."""
    across, down = (end - start) / np.linalg.norm(end - start)
    return (points - start) @ (-down, across)


def _joined(pieces: list[np.ndarray]) -> list[np.ndarray]:
    """Join the pieces of a print that something of the lid's colour cuts apart. The largest comes first."""
    whole: list[np.ndarray] = []
    for piece in sorted(pieces, key=len, reverse=True):
        shares = [_Rectangle.around(each).holds(piece).mean() for each in whole]
        if shares and max(shares) > 0.3:
            whole[np.argmax(shares)] = np.concatenate([whole[np.argmax(shares)], piece])
        else:
            whole.append(piece)
    return whole


def _refined(scan: Picture, rough: _Rectangle, zoom: float) -> _Rectangle:
    """Fit the four sides to the scan's own pixels."""
    reach = math.ceil(_TUNING.edge_reach * zoom)
    sides = [(axis, sign) for axis in (0, 1) for sign in (-1, 1)]
    edges = [_edge_points(scan, rough, axis, sign, reach) for axis, sign in sides]
    slopes = []
    for (axis, _), points in zip(sides, edges, strict=True):
        half = len(points) // 2
        step = (points[half : 2 * half] - points[:half]) @ rough.axes.T
        slopes += list(step[:, axis] / step[:, 1 - axis] * (1 if axis else -1))
    middle = np.sort(slopes)[len(slopes) // 4 : len(slopes) - len(slopes) // 4]
    slope = math.tan(math.radians(rough.tilt) + math.atan(middle.mean() if slopes else 0))
    # A tilt of under a pixel from end to end is not worth resampling for.
    tilt = 0 if abs(slope) * rough.size.max() < 1 else float(np.clip(math.degrees(math.atan(slope)), -45, 45))
    axes = rough._replace(tilt=tilt).axes
    found = [
        np.median((points - rough.centre) @ axes[axis]) if len(points) else sign * rough.size[axis] / 2
        for (axis, sign), points in zip(sides, edges, strict=True)
    ]
    low, high = np.reshape(found, (2, 2)).T
    # Resampling would bring a line of the lid in.
    return _Rectangle(rough.centre + (low + high) / 2 @ axes, high - low - (2 if tilt else 0), tilt)


def _edge_points(scan: Picture, rough: _Rectangle, axis: int, sign: int, reach: int) -> np.ndarray:
    """Return (N, 2) points where lines drawn inwards across one side leave the lid. None if few of them do."""
    outwards, along = sign * rough.axes[axis], rough.axes[1 - axis]
    starts = rough.centre + np.linspace(-0.45, 0.45, 64)[:, None] * rough.size[1 - axis] * along
    starts += (rough.size[axis] / 2 + reach // 2) * outwards
    lines = np.floor(starts[:, None] - np.arange(3 * reach // 2)[:, None] * outwards).astype(int)
    x, y = lines.clip(0, np.subtract(scan.size, 1)).transpose(2, 0, 1)
    values = as_float(scan.pixels[y, x])
    change = np.linalg.norm(values - np.median(values[:, 0], 0), axis=2)
    crossed = (change > change.max(1, keepdims=True) / 2).argmax(1)
    is_clear = (crossed > 0) & (change.max(1) > 0.03) & (lines[:, 0] == np.column_stack([x[:, 0], y[:, 0]])).all(1)
    rows = np.flatnonzero(is_clear & (is_clear.sum() >= 16))
    return (lines[rows, crossed[rows]] + lines[rows, crossed[rows] - 1]) / 2 + 0.5


def _in_reading_order(prints: list[_Rectangle]) -> list[_Rectangle]:
    ordered, rest = [], sorted(prints, key=lambda each: each.centre[1])
    while rest:
        count = sum(each.centre[1] < rest[0].centre[1] + rest[0].size[1] / 2 for each in rest)
        ordered += sorted(rest[:count], key=lambda each: each.centre[0])
        rest = rest[count:]
    return ordered


def _geometry(found: _Rectangle, scan_size: tuple[int, int]) -> Geometry:
    angle = round(0.0 - found.tilt, 2)
    return Geometry(angle, box=Framing(scan_size).box_of(found.centre.round(2), found.size.round(2)))
