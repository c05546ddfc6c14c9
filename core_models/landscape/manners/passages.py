"""Finds for each hill one whole passage of the paintings, and bends it so that its contour follows the hill's rim.

A mountain takes nothing that its elders have, so long as the paintings hold enough.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import blur, disc, distance_to
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.drawing.outlines import mask_of
from core_models.landscape.manners.contours import Cut, cut_out, traced
from core_models.landscape.manners.glazing import FAR
from core_models.landscape.manners.hills import Hill
from core_models.landscape.manners.palette import Palette
from core_models.landscape.manners.pieces import Piece
from core_models.landscape.manners.quarry import CELL, around, grid_of, sampled
from core_models.landscape.manners.renewal import Renewal, renewal_of
from core_models.landscape.reading.parts import resized
from core_models.progress import Progress

_REMEMBERED = 300
_MESH = 8
"""A bend is known every so many pixels."""
_PAD = 6
"""In cells: how far a passage's box may overhang the sheet."""
_OFF_SHEET = -9
"""The worth of a cell there."""
_SUMMIT = 64
"""The radius of the part by which a peak is known."""
_MEND = 26
"""Where an outline was edited, the rock within this many pixels is painted anew."""


@dataclass(frozen=True)
class _Taste:
    """Chosen by eye on four painters. Plain rock with no contour is worth 1."""

    sizes: tuple[float, ...] = 0.72, 0.85, 1, 1.15, 1.32
    """How much a passage may be enlarged, in the middle distance."""
    blur: float = 1
    """The cost of enlarging it, which leaves it softer than the drawn trees."""
    builds: tuple[float, ...] = 0.91, 1, 1.1
    """And how much taller and narrower it may be made."""
    tried: int = 64
    """So many of the best places have their contours followed."""
    contour: float = 1.2
    """The worth of a contour all round."""
    skyline: float = 1.7
    """And of open sky above its crest."""
    breach: float = 2
    """The cost of a crest that is cut through marks all along, or runs over bare paper."""
    sawn: float = 0.14
    """The cost of each 4 pixels for which its edge is upright where the hill's is not."""
    strain: float = 0.2
    """Bending stretches no part of a passage by more than this share."""
    bend: float = 0.025
    """The cost of each pixel by which it swerves from the rim within 40."""
    grain: float = 3.2
    """How much it counts that its strokes run as the hill does."""
    reuse: float = 4
    """The cost of what has been copied already."""
    repeat: int = 10000
    """A hill that would copy more pixels than this a second time is divided."""
    chance: float = 0.07
    """Each mountain has its own liking for each place, so that another seed gives another picture."""
    enough: float = 0.8
    """A hill whose best passage is worth less is tried as two."""
    joint: float = 0.35
    """The cost of that."""
    kinship: float = 2
    """The cost of rock that is wholly unlike the mountain's other hills."""
    unity: float = 1.5
    """And unlike the other mountains."""
    areas: tuple[int, int] = 9000, 60000
    """A smaller hill is never divided, and a larger one always."""
    areas_in_view: tuple[int, int] = 6000, 20000
    """Beside its original, a large passage would be known again."""


_TASTE = _Taste()


class Passage(NamedTuple):
    hill: Hill
    box: Bounds
    """All that it can paint, about the mountain's origin."""
    mesh: np.ndarray
    """complex64: the place on the sheet of every `_MESH`th pixel of the box."""
    cut: Cut
    density: np.ndarray
    """The mean of its paint, (3,)."""
    renewal: Renewal | None

    def places(self, area: Bounds, scale: int) -> np.ndarray:
        """Return where on the sheet each pixel of an area comes from, complex (H, W)."""
        knots = (grid_of(area, scale) - complex(*self.box[:2])) / _MESH
        return _between(self.mesh, knots)


class _Fit(NamedTuple):
    hill: Hill
    worth: float
    corner: complex
    """Where the corner of the hill's box lies on the sheet."""
    stretch: complex
    """How many of the sheet's pixels make one of the hill's, across and down. Mirrored, across is negative."""
    bends: np.ndarray
    """From every other point of the rim to the painter's contour, on the sheet."""
    used: np.ndarray
    """What had been copied before it."""

    def on_sheet(self, points: np.ndarray) -> np.ndarray:
        return self.corner + _stretched(points - complex(*self.hill.box[:2]), self.stretch)

    def cells(self, shape: tuple[int, ...]) -> np.ndarray:
        """Return 1 in the sheet's cells that it copies, float32."""
        outline = self.on_sheet(self.hill.rim.points[::2]) + self.bends
        corners = (np.column_stack([outline.real, outline.imag]) / CELL).astype(np.int32)
        return cv2.fillPoly(np.zeros(shape, np.float32), [corners], (1,))


def passages_of(piece: Piece, palette: Palette, progress: Progress) -> list[Passage]:
    """Return a mountain's passages from far to near. `progress` is called often, so that it can cancel."""
    planned, used = _in_turn((*piece.elders, piece), palette, progress)
    if piece.rivals:  # It heeds them only if it must, so that varying one of them seldom changes it.
        _, before = _in_turn(piece.elders, palette, progress)
        taken = sum(_in_turn((*piece.elders, each), palette, progress)[1] - before for each in piece.rivals)
        if (taken * (own := used - before)).sum() > 0.1 * own.sum():
            key = tuple(each.claim for each in (*piece.elders, *piece.rivals, piece))
            planned, used = _remembered(palette, key, _Mason(piece, palette, before + taken, progress).planned)
    if np.array_equal(piece.outline, piece.plan):
        return planned
    return planned + _remembered(palette, piece.key, _Mason(piece, palette, used, progress).mended)[0]


def _in_turn(turns: tuple[Piece, ...], palette: Palette, progress: Progress) -> tuple[list[Passage], np.ndarray]:
    """Return the passages of the last of these mountains, and how often they have all copied each cell."""
    claims, used = tuple(each.claim for each in turns), np.zeros_like(palette.quarry.worth)
    latest = next((turn for turn in reversed(range(len(turns))) if claims[: turn + 1] in palette.chosen), 0)
    for turn in range(latest, len(turns)):
        planned, used = _remembered(palette, claims[: turn + 1], _Mason(turns[turn], palette, used, progress).planned)
    return planned, used


def _remembered(
    palette: Palette, key: object, make: Callable[[], tuple[list[Passage], np.ndarray]]
) -> tuple[list[Passage], np.ndarray]:
    known = palette.chosen
    known[key] = found = known.pop(key) if key in known else make()
    if len(known) > _REMEMBERED:
        del known[next(iter(known))]
    return found


class _Mason:
    """Chooses one mountain's passages. `used` counts how often each cell of the sheet has been copied."""

    def __init__(self, piece: Piece, palette: Palette, used: np.ndarray, progress: Progress) -> None:
        assert piece.land
        self._piece, self._land, self._palette, self._used, self._progress = piece, piece.land, palette, used, progress
        self._rng, self._shunned = np.random.default_rng(piece.land.seed), np.zeros_like(used)
        self._chance = _TASTE.chance * (2.5 if piece.land.varied else 1)

    def planned(self) -> tuple[list[Passage], np.ndarray]:
        """Return the passages, and `used` with them."""
        forerunners = () if self._palette.is_in_view else self._piece.forerunners
        for count, each in enumerate(forerunners):
            earlier, _ = _in_turn((replace(each, forerunners=forerunners[:count]),), self._palette, self._progress)
            for passage in earlier[:1]:
                summit = (rim := passage.hill.rim.points)[rim.imag.argmin()] + 0.4j * _SUMMIT
                place = _between(passage.mesh, np.array([[summit - complex(*passage.box[:2])]]) / _MESH).item() / CELL
                cv2.circle(self._shunned, (int(place.real), int(place.imag)), _SUMMIT // CELL, (1,), cv2.FILLED)
        return self._built([Hill.of(self._piece.plan, self._land.seen)])

    def mended(self) -> tuple[list[Passage], np.ndarray]:
        """Likewise, for the rock round each place where the outline has left the plan."""
        whole = Hill.of(self._piece.outline, self._land.seen)
        changed = mask_of(self._piece.outline, box := whole.box.grown(_MEND)) ^ mask_of(self._piece.plan, box)
        changed = cv2.morphologyEx(changed, cv2.MORPH_OPEN, disc(2)) > 0
        near = distance_to(changed)[_MEND:-_MEND, _MEND:-_MEND] < _MEND
        count, zones = cv2.connectedComponents((whole.shape & near).view(np.uint8))
        return self._built([whole.part(zones == number, whole.nearer) for number in range(1, count)])

    def _built(self, hills: list[Hill]) -> tuple[list[Passage], np.ndarray]:
        fits, used = [], self._used
        for hill in hills:
            if hill.area > 20:
                found, used = self._filled(hill, used)
                fits += found
        return [self._passage(fit) for fit in fits], used

    def _filled(self, hill: Hill, used: np.ndarray) -> tuple[list[_Fit], np.ndarray]:
        least, most = _TASTE.areas_in_view if self._palette.is_in_view else _TASTE.areas
        # A great mountain of many small hills would be a patchwork.
        least = max(least, min(int(cv2.contourArea(self._piece.plan)) // 7, most // 3)) * (
            2 if self._land.distance > FAR else 1
        )
        whole = self._fitted(hill, used) if hill.area <= most else None
        if whole and self._land.distance < FAR:
            # Small hills that were copied before pass for new ones, and a large one does not.
            whole = None if CELL**2 * whole.cells(used.shape)[used > 0].sum() > _TASTE.repeat else whole
        if (hill.area > least and not (whole and whole.worth > _TASTE.enough)) and (halves := hill.halves(self._rng)):
            far, with_far = self._filled(halves[0], used)
            near, with_both = self._filled(halves[1], with_far)
            worth = sum(fit.worth * fit.hill.area for fit in far + near) / hill.area
            if not whole or worth - _TASTE.joint * (len(far + near) - 1) ** 0.7 > whole.worth:
                return far + near, with_both
        if not (whole := whole or self._fitted(hill, used)):
            return [], used
        return [whole], used + whole.cells(used.shape)

    def _fitted(self, hill: Hill, used: np.ndarray) -> _Fit | None:
        """Return the best place for a hill, unless it is too large for the sheet."""
        self._progress(0)
        quarry, rim, distance = self._palette.quarry, hill.rim.every(2), self._land.distance
        vigor = 0.08 if self._palette.is_in_view else np.interp(distance, (0, 0.4, 0.8), (0.55, 0.45, 0))
        # A repeat is known by its size and its oddness, and less readily in a far wash.
        reuse = _TASTE.reuse * np.clip((hill.area / 12000) ** 0.5, 0.7, 1.6) * (1 if distance < FAR else 0.85)
        worth = (
            quarry.worth
            + np.float32(vigor) * quarry.vigor
            - np.float32(reuse) * (np.tanh(used + self._shunned) + 0.2 * used) * (0.6 + quarry.oddness)
        )
        worth -= np.float32(np.interp(distance, (0, 0.3, 0.6), (1.6, 0.6, 0))) * quarry.flimsiness
        # A cliff wants upright strokes, and a low hill level ones, unless it is near: those are flats seen from afar.
        steepness = np.abs(rim.normals.real) @ rim.crest / (rim.crest.sum() + 1)
        worth += np.float32(_TASTE.grain * max(steepness - 0.45, -0.5 * distance)) * quarry.cells[..., 1]
        for kin, cost in (used > self._used, _TASTE.kinship), (self._used > 0, _TASTE.unity * (distance < FAR)):
            if kin.any():
                worth -= cost * ramp(np.linalg.norm(quarry.looks - quarry.looks[kin].mean(0), axis=2), 0.8, 3.6)
        planes = np.pad(np.dstack([worth - _OFF_SHEET, quarry.cells]), ((_PAD, _PAD), (_PAD, _PAD), (0, 0)))
        liking = blur(self._rng.standard_normal(planes.shape[:2], np.float32), 3) * 10 * self._chance
        hand = self._rng.choice([-1, 1])
        nearness, places = np.interp(distance, (0, 0.3, 0.8), (1.03, 1, 0.9)), []
        for size, build, side in product(_TASTE.sizes, _TASTE.builds, (-1,) if self._palette.is_in_view else (-1, 1)):
            stretch = complex(side * build, 1 / build) / (size * nearness * (0.83 if self._palette.is_in_view else 1))
            kernel, corner = _kernel(hill, stretch)
            if len(kernel) > len(planes) or kernel.shape[1] > planes.shape[1]:
                continue
            cost = np.log(size / 0.92) ** 2 + _TASTE.blur * max(size - 1.05, 0)
            cost += _TASTE.chance * (1.5 * side * hand + self._rng.normal(0, 0.6))
            scores = cv2.matchTemplate(planes, kernel, cv2.TM_CCORR)
            scores += liking[: len(scores), : scores.shape[1]] - cost + _OFF_SHEET
            for _ in range(5):
                _, score, _, (column, row) = cv2.minMaxLoc(scores)
                cv2.circle(scores, (column, row), 4, (-99,), cv2.FILLED)
                body = (kernel[..., 0] * planes[row : row + len(kernel), column : column + kernel.shape[1], 0]).sum()
                place = corner + CELL * complex(column - _PAD, row - _PAD)
                places.append((score, body + _OFF_SHEET - cost + liking[row, column], place, stretch))
        if not places:
            return None
        places = sorted(places, key=lambda each: -each[0])[: min(_TASTE.tried, 30000 // len(rim.points))]
        _, worths, corners, stretches = (np.array(each) for each in zip(*places, strict=True))
        points = corners[:, None] + _stretched(rim.points - complex(*hill.box[:2]), stretches[:, None])
        normals = _turned(rim.normals, stretches[:, None])
        # Trees and huts stand on near land, so that keeps closer to its outline.
        leeway = np.clip(0.11 * hill.area**0.5, 4, np.interp(distance, (0.05, 0.3, FAR), (13, 20, 12)))
        offsets, strengths = traced(quarry, points, normals, rim, 2, leeway)
        weights = rim.crest + rim.foot * np.interp(distance, (0, 0.3), (0.6, 0.15)) + 1e-6
        worths += _TASTE.contour * strengths.clip(max=0.9) @ weights / weights.sum()
        worths -= _TASTE.bend * np.abs(offsets - np.roll(offsets, 10, 1)) @ weights / weights.sum()
        line, crest = points + offsets * normals, rim.crest / (rim.crest.sum() + 1)
        sky = (sampled(quarry.sky, line + 7 * normals) + sampled(quarry.sky, line + 16 * normals)) / 2
        inner = np.hstack([line - 5 * normals, line - 12 * normals])
        hollow, plain = (np.maximum(*np.hsplit(sampled(each, inner), 2)) for each in (1 - quarry.body, quarry.sky))
        # Near land must be solid, and not a far hill's flat wash.
        hollow += np.interp(distance, (0, 0.3, FAR), (0.8, 0.3, 0)) * np.maximum(3 * hollow, plain)
        # A cut that dodges a hut keeps the hut's shape.
        dodging = ramp(sampled(quarry.clearance, line), 9, 2)
        breaches = np.maximum(hollow, ramp(strengths, 0.5, 0) * (1 - 0.5 * sky)) + dodging
        worths += (_TASTE.skyline * sky * (1 - 0.8 * plain) - _TASTE.breach * breaches) @ crest
        drawn, followed = (_upright(each) for each in (points, line))
        worths -= _TASTE.sawn * (followed - drawn).clip(0) @ (rim.crest + rim.foot)
        best = worths.argmax()
        return _Fit(hill, worths[best], corners[best], stretches[best], (offsets * normals)[best], used)

    def _passage(self, fit: _Fit) -> Passage:
        self._progress(0)
        rim, box, quarry = fit.hill.rim, fit.hill.box.grown(36), self._palette.quarry
        knots = complex(*box[:2]) + _MESH * grid_of(Bounds(0, 0, box.width // _MESH + 2, box.height // _MESH + 2))
        # Only the broad bends are taken out of the contour, so it keeps the painter's own turns.
        pulls = (np.abs(knots[..., None] - rim.points[::4].astype(np.complex64)) ** 2 + 28**2) ** -2
        most = _TASTE.strain * _MESH * min(abs(fit.stretch.real), fit.stretch.imag)
        mesh = fit.on_sheet(knots) + eased(pulls @ fit.bends[::2] / pulls.sum(2), most)
        bends = np.interp(np.arange(len(rim.points)) / 2, np.arange(len(fit.bends)), fit.bends)
        cut = cut_out(
            self._palette, fit.on_sheet(rim.points) + bends, _turned(rim.normals, fit.stretch), rim, self._rng
        )
        weights = resized(cut.planes[..., 1].copy(), (cut.box.width, cut.box.height)).clip(0, 60) * around(
            quarry.land, cut.box
        )
        density = np.tensordot(weights, around(quarry.density, cut.box)) / (weights.sum() + 1)
        renewal = renewal_of(cut, fit.used, density, self._land.distance, self._palette, int(self._rng.integers(2**31)))
        return Passage(fit.hill, box, mesh.astype(np.complex64), cut, density, renewal)


def eased(shifts: np.ndarray, most: float) -> np.ndarray:
    """Return complex shifts (H, W), evened out where neighbours differ by more than `most`."""
    shifts = shifts.copy()
    for _ in range(60):
        for view in shifts, shifts.T:
            steps = np.diff(view, axis=0)
            excess = 0.5 * steps * (1 - most / np.abs(steps).clip(most))
            view[:-1] += excess
            view[1:] -= excess
    return shifts


def _kernel(hill: Hill, stretch: complex) -> tuple[np.ndarray, complex]:
    """Return what a hill asks of the worth and of `Quarry.cells`, and where the corner of its box lies in that."""
    size = np.ceil(np.abs([stretch.real * hill.box.width, stretch.imag * hill.box.height]) / CELL).astype(int)
    body = resized(hill.weights, tuple(size.tolist()))[:, :: 1 if stretch.real > 0 else -1]
    kernel, rim = np.zeros((size[1] + 6, size[0] + 6, 4), np.float32), hill.rim
    kernel[3:-3, 3:-3, 0] = body / body.sum()
    corner = CELL * (3 + 3j + size[0] * (stretch.real < 0))
    points = (corner + _stretched(rim.points - complex(*hill.box[:2]), stretch)) / CELL
    normals, weights = _turned(rim.normals, stretch), (rim.crest + 0.2 * rim.foot) / (rim.crest.sum() + 10)
    for plane, offset, values in (
        (1, 1.5, -1.5),
        (1, -1, 0.7),
        (2, 0, 0.9 * (normals**2).real),
        (3, 0, 0.9 * (normals**2).imag),
    ):
        cells = points + offset * normals
        np.add.at(kernel[..., plane], (cells.imag.astype(int), cells.real.astype(int)), weights * values)
    return kernel, corner


def _upright(lines: np.ndarray) -> np.ndarray:
    """Return 1 where closed lines, complex (K, N), run straight up or down for a few points."""
    chords = np.roll(lines, 2, 1) - np.roll(lines, -2, 1)
    return ramp(np.abs(chords.imag) / (np.abs(chords) + 1e-9), 0.93, 0.99)


def _stretched(points: np.ndarray, by: complex | np.ndarray) -> np.ndarray:
    return points.real * by.real + 1j * points.imag * by.imag


def _turned(normals: np.ndarray, by: complex | np.ndarray) -> np.ndarray:
    """Return the normals of a line that has been `_stretched`."""
    return (turned := normals.real / by.real + 1j * normals.imag / by.imag) / (np.abs(turned) + 1e-9)


def _between(mesh: np.ndarray, knots: np.ndarray) -> np.ndarray:
    pairs = mesh.view(np.float32).reshape(*mesh.shape, 2)
    return sampled(pairs, knots).view(np.complex64)[..., 0]
