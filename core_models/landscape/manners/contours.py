"""Follows a painter's own contour near the rim of a hill, and cuts out what lies within it."""

from typing import NamedTuple

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import blur, disc, distance_to, wide_blur
from core_models.landscape.drawing.curves import ramp, wander
from core_models.landscape.manners.hills import Rim, smoothed_round
from core_models.landscape.manners.moss import dots_of, set_dot
from core_models.landscape.manners.palette import Palette
from core_models.landscape.manners.quarry import Quarry, around, sampled
from core_models.landscape.manners.washes import without_lines
from core_models.landscape.painting.sheet import LUMA, scaled
from core_models.landscape.reading.parts import resized

ZOOM = 2
"""A cut has this many pixels to one of the sheet."""
DEEP = 12
"""A cut knows the depth within it up to this many pixels."""
_MOSS, _MOSS_ON_ROCK = 10, 4
"""A stroke that reaches farther above a contour, in the sky or on other rock, belongs to something behind it."""
_CONTOUR = 2.5
"""And so does a thin line that reaches farther than this."""
_FADE = 26
"""A foot with no contour fades over about this many pixels."""
_SURE = 0.35, 0.75
"""A contour weaker than the first is none. One as strong as the second needs no help."""


class Cut(NamedTuple):
    box: Bounds
    """On the palette's sheet."""
    planes: np.ndarray
    """uint8 (H, W, 4) over the box at `ZOOM`: how far it shows at all, its depth as a share of `DEEP`, the share of
    its paint that is used, and the ink of a contour where the painter has none."""


def traced(
    quarry: Quarry, points: np.ndarray, normals: np.ndarray, rim: Rim, step: float, leeway: float
) -> tuple[np.ndarray, np.ndarray]:
    """For K places of a rim on the sheet, complex (K, N), return the best contour's offsets and strengths, (K, N)."""
    reach, wide = int(leeway / step), round(4.5 / step)
    offsets = step * np.arange(-reach - wide, reach + wide + 1, dtype=np.float32)
    facing = normals.astype(np.complex64).reshape(-1, 1)
    tried = points.astype(np.complex64).reshape(-1, 1) + facing * offsets
    paint, land = (
        (profile := sampled(each, tried))[:, : -2 * wide] - profile[:, 2 * wide :]
        for each in (quarry.paint, quarry.body)
    )
    tried, twice = tried[:, wide:-wide], facing**2
    edges, along, athwart = cv2.split(sampled(quarry.edges, tried))
    gains = 0.35 * edges + 0.45 * (along * twice.real + athwart * twice.imag) + 0.9 * paint + 0.6 * land
    # Bare paper just inside is no edge of rock.
    gains -= sampled(quarry.hazards, tried) + 0.4 * (1 - sampled(quarry.body, tried - 5 * facing))
    gains += 0.3 * (sampled(quarry.sky, tried + 7 * facing) - sampled(quarry.sky, tried - 7 * facing))
    gains = gains.reshape(*points.shape, -1)
    weights = (rim.crest + 0.6 * rim.foot).astype(np.float32)[:, None]
    path = _best_paths(gains * weights - 0.25 * np.linspace(-1, 1, 2 * reach + 1, dtype=np.float32) ** 2)
    return step * (path - reach), np.take_along_axis(gains, path[..., None], 2)[..., 0]


def _best_paths(gains: np.ndarray) -> np.ndarray:
    """Return the column in each row of the strongest path down each of (K, N, M). Swerving costs."""
    count, rows, columns = gains.shape
    moves, totals = np.arange(-2, 3), np.full((rows, count, columns + 4), -1e9, np.float32)
    totals[0, :, 2:-2], costs = gains[:, 0], (0.13 * moves**2).astype(np.float32)
    for row in range(1, rows):
        last = totals[row - 1]
        best = np.maximum(np.maximum(last[:, 1:-3], last[:, 3:-1]) - costs[1], last[:, 2:-2])
        totals[row, :, 2:-2] = gains[:, row] + np.maximum(best, np.maximum(last[:, :-4], last[:, 4:]) - costs[0])
    path, each = [totals[-1].argmax(1)], np.arange(count)[:, None]
    for total in totals[-2::-1]:
        path.append(path[-1] + moves[(total[each, path[-1][:, None] + moves] - costs).argmax(1)])
    return np.array(path[::-1]).T - 2


def cut_out(palette: Palette, points: np.ndarray, normals: np.ndarray, rim: Rim, rng: np.random.Generator) -> Cut:
    """Cut along the contour near a rim on the sheet. With none, a painted crest gets a line, and the rest fades."""
    quarry = palette.quarry
    line, doubt = _settled(quarry, points, normals, rim, rng)
    under = (line - 4 * normals)[None]
    painted = rim.crest * ramp(
        np.minimum(sampled(quarry.paint, under), sampled(quarry.body, under) - 0.05)[0], 0.15, 0.4
    )
    site = _Site(palette, line)
    # A foot that is trusted only here and there would slice the strokes that run down to it.
    open_foot = ramp(smoothed_round(doubt, 8), 0.05, 0.5)
    soft = site.spread(
        0.75 * (1 - rim.crest - rim.foot) + rim.foot * open_foot + 0.65 * (rim.crest - painted) * doubt, 7
    )
    body = site.body(soft, rng)
    rock = blur(body * site.plane(quarry.land), 3 * ZOOM)
    moss, sliced = (each * ramp(soft, 0.6, 0.2) for each in at_the_rim(site.free_ink, site.depth, site.is_open))
    body *= 1 - sliced
    stroke = site.contour(painted, doubt, body, rng)
    # With no rock under it, a mark would float.
    moss *= ramp(cv2.dilate(rock, np.ones((2 * ZOOM * _MOSS,) * 2)), 0.45, 0.7)
    stroke *= ramp(cv2.dilate(rock, np.ones((8 * ZOOM,) * 2)), 0.35, 0.65)
    load = ramp(site.clearance * (1 + site.ink), 0, 3 + 16 * ramp(site.depth, 2, 12))
    shows = np.maximum(body, np.maximum(moss, ramp(stroke, 0.1, 0.5)))
    return Cut(site.box, cv2.convertScaleAbs(cv2.merge([shows, site.depth / DEEP, load, stroke]).clip(0, 1), alpha=255))


def _settled(
    quarry: Quarry, points: np.ndarray, normals: np.ndarray, rim: Rim, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Return the line to cut along, complex (N,), and how doubtful it is that the painter has a contour there."""
    offsets, strength = (each[0] for each in traced(quarry, points[None], normals[None], rim, 0.9, 4.6))
    doubt = 1 - ramp(smoothed_round(strength, 2.5), *_SURE)
    found, calm = (smoothed_round(points + normals * (offsets + 1), sigma) for sigma in (0.8, 3.5))
    # Among doubtful stretches, a short sure one is the side of a dot, and would be a horn.
    doubt = np.maximum(doubt, ramp(smoothed_round(doubt, 8), 0.3, 0.65))
    line = found + doubt * (calm - found + 2.3 * normals * wander(rng, len(found), len(found) / 6))
    for _ in range(3):  # A spike is a crack or a tree that it has followed.
        excess = (away := line - smoothed_round(line, 4)) * ramp((away * normals.conj()).real, 2.2, 4.5)
        line, doubt = line - excess, np.maximum(doubt, ramp(np.abs(excess), 0, 2))
    return line, doubt


class _Site:
    """The part of the sheet round a line. Its planes are float32 at `ZOOM`."""

    def __init__(self, palette: Palette, line: np.ndarray) -> None:
        corners = np.column_stack([line.real, line.imag])
        self.box = Bounds(*corners.min(0).astype(int).tolist(), *corners.max(0).astype(int).tolist()).grown(_MOSS + 4)
        self._corners, self._size = corners - self.box[:2], (ZOOM * self.box.width, ZOOM * self.box.height)
        inside = np.zeros(self._size[::-1], np.uint8)
        cv2.fillPoly(inside, [(16 * (ZOOM * (self._corners + 0.5) - 0.5)).astype(np.int32)], (1,), shift=4)
        if (blunt := cv2.morphologyEx(inside, cv2.MORPH_OPEN, disc(4 * ZOOM))).sum() > 0.8 * inside.sum():
            inside &= blunt > 0  # Where two lines meet, the cut would leave a horn.
        self.depth = blur(distance_to(inside == 0) - distance_to(inside > 0), 1) / ZOOM
        rgb = around(palette.sheet(ZOOM), scaled(self.box, ZOOM))
        self._grey = blur(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY).astype(np.float32), 0.7)
        self._paint, self.clearance = self.plane(palette.quarry.paint), self.plane(palette.quarry.clearance)
        self.ink = 1 - self._grey / (ground := without_lines(self._grey, 5 * ZOOM).clip(1))
        self.free_ink = self.ink * (self.clearance > 2)
        self._scarcity = palette.quarry.scarcity
        self.is_open = ground > 0.86 * 255 * (palette.paper @ LUMA)

    def plane(self, over_sheet: np.ndarray) -> np.ndarray:
        return resized(around(over_sheet, self.box), self._size)

    def spread(self, values: np.ndarray, sigma: float) -> np.ndarray:
        """Carry values (N,) from the line to the pixels near it."""
        sums = np.zeros((self.box.height, self.box.width, 2), np.float32)
        np.add.at(sums, tuple(self._corners.astype(int).T[::-1]), np.column_stack([values, np.ones_like(values)]))
        sums = wide_blur(sums, sigma)
        return resized(sums[..., 0] / (sums[..., 1] + 1e-6), self._size)

    def body(self, soft: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Return how far the rock shows. Where the edge is `soft` it fades in wisps, its wash first."""
        knots = rng.uniform(0.55, 1.8, (self.box.height // 11 + 2, self.box.width // 34 + 2)).astype(np.float32)
        wisps = cv2.resize(knots, self._size, interpolation=cv2.INTER_CUBIC)
        fade = np.clip(0.7 * self.depth.max(), 4, _FADE) * wisps * soft**2
        return ramp(self.depth * (1 + soft * self.ink), -0.5, 0.9 + fade) * _under_rock(self._paint, self.depth > 0)

    def contour(self, painted: np.ndarray, doubt: np.ndarray, body: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Return the ink of strokes and dots along the `painted` crest (N,), where the painter's own are lacking."""
        # A bare step in a wash looks cut out, even where it is the painter's.
        lines = sampled(cv2.dilate(blur(self.ink, 1), disc(6 * ZOOM)), ZOOM * (self._corners @ (1, 1j))[None])[0]
        is_bare = ramp(smoothed_round(lines, 2) - 0.12 * self._scarcity, 0.24, 0.12)
        need = painted * np.maximum(doubt, (0.7 + 0.2 * self._scarcity) * is_bare)
        pressure = self.spread(need * _pressures(len(need), rng), 1.5)
        grain = (1 + 9 * (blur(self._grey, 2) - self._grey) / self._grey.clip(20)).clip(0.4, 1.5)
        stroke = ramp(np.abs(self.depth - 0.4 - pressure), 0.5 + 1.5 * pressure, 0)
        stroke += 0.3 * body * ramp(self.depth, 9, 0)
        own_lines = np.quantile(self.ink[self.depth >= min(2, self.depth.max())], 0.97)
        stroke *= np.sqrt(pressure.clip(0)) * grain * (np.clip(1.2 * own_lines, 0.35, 0.58) + 0.17 * self._scarcity)
        return np.maximum(stroke, _dotted(self.free_ink, ZOOM * self._corners, painted * doubt, rng))


def _under_rock(paint: np.ndarray, is_inside: np.ndarray) -> np.ndarray:
    """Return 0 in the bare sky that a cut has taken in above its rock, and so in any stray mark there, and else 1."""
    masses = cv2.morphologyEx(blur(paint, ZOOM), cv2.MORPH_OPEN, np.ones((8 * ZOOM + 1,) * 2))
    usual = float(np.median(masses[is_inside])) if is_inside.any() else 0
    under = np.maximum.accumulate(ramp(masses / (usual + 0.01), 0.35, 0.6) * is_inside)
    return blur(cv2.dilate(under, disc(5 * ZOOM)), 2 * ZOOM)


def _pressures(count: int, rng: np.random.Generator) -> np.ndarray:
    """Return the brush's pressure at the points of a rim. Each stroke is set down firmly, and lifted slowly."""
    ends = rng.uniform(7, 22, count // 7 + 2).cumsum()
    stroke, along = np.divmod(np.interp(np.arange(count) + ends[0], ends, np.arange(len(ends))), 1)
    return rng.uniform(0.5, 1.2, len(ends))[stroke.astype(int)] * (0.12 + np.sin(np.pi * along**0.6) ** 1.5)


def at_the_rim(ink: np.ndarray, depth: np.ndarray, is_open: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the marks that are taken whole though they cross a cut, and those that are left out whole, in 0-1."""
    marked = ramp(ink, 0.16, 0.3)
    is_marked = blur(marked, 1.2) > 0.4
    is_thick = cv2.morphologyEx(is_marked.view(np.uint8), cv2.MORPH_OPEN, disc(3)) > 0
    count, labels = cv2.connectedComponents((is_marked & (depth < 0)).view(np.uint8))
    marks, is_whole = np.asarray(labels, int), np.zeros(count, bool)
    is_whole[marks[(depth > -1) & (ink > 0.3)]] = True
    # A line may be the contour itself, but only dots and far trees stand clear of it.
    is_line = np.bincount(marks[is_thick], minlength=count) < 0.6 * np.bincount(marks.ravel())
    reach = np.where(is_line[marks], _CONTOUR, np.where(is_open, _MOSS, _MOSS_ON_ROCK))
    is_whole[marks[depth < -reach]], is_whole[0] = False, False
    # A clump that runs on is parted between its touches.
    soft = blur(ink, 1.5)
    hearts = (soft == cv2.dilate(soft, disc(4))) & is_thick & (ink > 0.35) & (depth > 0)
    taken = np.maximum(
        cv2.dilate(is_whole[marks].view(np.uint8), disc(2)), ramp(distance_to(hearts).clip(max=99), 8, 5)
    )
    clumps = (marks > 0) & ~is_whole[marks] & is_thick & (ink > 0.35)
    left = ramp(distance_to(clumps).clip(max=99), 8, 4) * cv2.dilate(is_thick.view(np.uint8), disc(1)) * (1 - taken)
    return blur((marked * taken).astype(np.float32), 0.6), blur(left.astype(np.float32), 0.8)


def _dotted(ink: np.ndarray, line: np.ndarray, need: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Return the passage's own moss dots, set in small groups on those points of a line (N, 2) that need them."""
    dotted, dots = np.zeros_like(ink), dots_of(ink, ZOOM)
    chances = need * ramp(wander(rng, len(line), len(line) / 6), 0.25, 0.8) * min(len(dots) / 16, 0.6)
    for x, y in line[rng.random(len(line)) < chances]:
        dot = dots[rng.choice(len(dots))]
        set_dot(dotted, 1.5 * dot, x, y + len(dot) * (0.5 - rng.uniform(0.1, 0.7)))
    return dotted
