"""Divides a mountain into hills, gives each a passage of the paintings, and bends that to the hill's rim.

A mountain takes nothing that its elders have, so long as the paintings hold enough.
"""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import disc, distance_to
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.drawing.outlines import mask_of
from core_models.landscape.manners.contours import Cut, cut_out
from core_models.landscape.manners.fitting import Fit, Fitter
from core_models.landscape.manners.glazing import FAR, NEAR
from core_models.landscape.manners.hills import Hill
from core_models.landscape.manners.palette import Palette
from core_models.landscape.manners.pieces import Piece
from core_models.landscape.manners.quarry import CELL, around, grid_of, sampled
from core_models.landscape.manners.renewal import Renewal, renewal_of
from core_models.landscape.reading.parts import resized
from core_models.progress import Progress

_MESH = 8
"""A bend is known every so many pixels."""
_SUMMIT = 64
"""The radius of the part by which a peak is known."""
_MEND = 26
"""Where an outline was edited, the rock within this many pixels is painted anew."""
_STRAIN = 0.2
"""Bending stretches no part of a passage by more than this share."""
_REPEAT = 10000
"""A hill that would copy more pixels than this a second time is divided."""
_ENOUGH = 0.8
"""A hill whose best passage is worth less is tried as two."""
_JOINT = 0.35
"""The cost of that."""
_KINSHIP, _UNITY = 2, 1.5
"""The cost of rock that is wholly unlike the mountain's other hills, and unlike the other mountains."""
_AREAS = 9000, 60000
"""A smaller hill is never divided, and a larger one always."""
_STALE, _MOST_HILLS, _POOR = 0.2, 4, 0.35
"""A mountain takes no passages if this share is copied twice, if they are more than so many, or if worth less."""
_LINEAR = 0.5
"""Rock that is less `Sample.linear` has no contours to be cut along."""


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


def passages_of(piece: Piece, palette: Palette, progress: Progress) -> list[Passage]:
    """Return a mountain's passages from far to near, or none if it is better drawn afresh.

    `progress` is called often, so that it can cancel.
    """
    if palette.sample.linear < _LINEAR:
        return []
    # Beside a main peak that was drawn afresh, a passage would look as if it came from another picture.
    main = next((turn for turn, each in enumerate(piece.elders) if _is_middling(each)), None)
    if _is_middling(piece) and main is not None and not _in_turn(piece.elders[: main + 1], palette, progress)[0]:
        return []
    planned, used = _in_turn((*piece.elders, piece), palette, progress)
    if piece.rivals:  # It heeds them only if it must, so that varying one of them seldom changes it.
        _, before = _in_turn(piece.elders, palette, progress)
        taken = sum(_in_turn((*piece.elders, each), palette, progress)[1] - before for each in piece.rivals)
        if (taken * (own := used - before)).sum() > 0.1 * own.sum():
            key = tuple(each.claim for each in (*piece.elders, *piece.rivals, piece))
            planned, used = palette.remembered(key, _Mason(piece, palette, before + taken, progress).planned)
    if not planned or np.array_equal(piece.outline, piece.plan):
        return planned
    return planned + palette.remembered(piece.key, _Mason(piece, palette, used, progress).mended)[0]


def _is_middling(piece: Piece) -> bool:
    return piece.land is not None and NEAR <= piece.land.distance < FAR


def _in_turn(turns: tuple[Piece, ...], palette: Palette, progress: Progress) -> tuple[list[Passage], np.ndarray]:
    """Return the passages of the last of these mountains, and how often they have all copied each cell."""
    claims, used = tuple(each.claim for each in turns), np.zeros_like(palette.quarry.worth)
    latest = next((turn for turn in reversed(range(len(turns))) if claims[: turn + 1] in palette.chosen), 0)
    for turn in range(latest, len(turns)):
        planned, used = palette.remembered(claims[: turn + 1], _Mason(turns[turn], palette, used, progress).planned)
    return planned, used


class _Mason:
    """Chooses one mountain's passages. `used` counts how often each cell of the sheet has been copied."""

    def __init__(self, piece: Piece, palette: Palette, used: np.ndarray, progress: Progress) -> None:
        assert piece.land
        self._piece, self._land, self._palette, self._used, self._progress = piece, piece.land, palette, used, progress
        self._rng, self._shunned = np.random.default_rng(piece.land.seed), np.zeros_like(used)
        self._fitter = Fitter(palette, piece.land.distance, self._rng, bool(piece.land.varied))

    def planned(self) -> tuple[list[Passage], np.ndarray]:
        """Return the passages, and `used` with them."""
        if self._land.distance < NEAR:  # A painting's hills are too far off to lie at one's feet.
            return [], self._used
        forerunners = self._piece.forerunners
        for count, each in enumerate(forerunners):
            earlier, _ = _in_turn((replace(each, forerunners=forerunners[:count]),), self._palette, self._progress)
            for passage in earlier[:1]:
                summit = (rim := passage.hill.rim.points)[rim.imag.argmin()] + 0.4j * _SUMMIT
                place = _between(passage.mesh, np.array([[summit - complex(*passage.box[:2])]]) / _MESH).item() / CELL
                cv2.circle(self._shunned, (int(place.real), int(place.imag)), _SUMMIT // CELL, (1,), cv2.FILLED)
        fits, used = self._fits([Hill.of(self._piece.plan, self._land.seen)])
        stale = (used - np.maximum(self._used, 1)).clip(0).sum() / ((used - self._used).sum() + 1)
        worth = sum(fit.worth * fit.hill.area for fit in fits) / (sum(fit.hill.area for fit in fits) + 1)
        if self._land.distance < FAR and (stale > _STALE or len(fits) > _MOST_HILLS or worth < _POOR):
            return [], self._used
        return [self._passage(fit) for fit in fits], used

    def mended(self) -> tuple[list[Passage], np.ndarray]:
        """Likewise, for the rock round each place where the outline has left the plan."""
        whole = Hill.of(self._piece.outline, self._land.seen)
        changed = mask_of(self._piece.outline, box := whole.box.grown(_MEND)) ^ mask_of(self._piece.plan, box)
        changed = cv2.morphologyEx(changed, cv2.MORPH_OPEN, disc(2)) > 0
        near = distance_to(changed)[_MEND:-_MEND, _MEND:-_MEND] < _MEND
        count, zones = cv2.connectedComponents((whole.shape & near).view(np.uint8))
        fits, used = self._fits([whole.part(zones == number, whole.nearer) for number in range(1, count)])
        return [self._passage(fit) for fit in fits], used

    def _fits(self, hills: list[Hill]) -> tuple[list[Fit], np.ndarray]:
        fits, used = [], self._used
        for hill in hills:
            if hill.area > 20:
                found, used = self._filled(hill, used)
                fits += found
        return fits, used

    @cached_property
    def _areas(self) -> tuple[int, int]:
        """As `_AREAS`, for this mountain."""
        least, most = _AREAS
        # A great mountain of many small hills would be a patchwork.
        least = max(least, min(int(cv2.contourArea(self._piece.plan)) // 7, most // 3))
        return least * (2 if self._land.distance > FAR else 1), most

    def _filled(self, hill: Hill, used: np.ndarray) -> tuple[list[Fit], np.ndarray]:
        least, most = self._areas
        whole = self._fitted(hill, used) if hill.area <= most else None
        if whole and self._land.distance < FAR:
            # Small hills that were copied before pass for new ones, and a large one does not.
            whole = None if CELL**2 * whole.cells(used.shape)[used > 0].sum() > _REPEAT else whole
        if (hill.area > least and not (whole and whole.worth > _ENOUGH)) and (halves := hill.halves(self._rng)):
            far, with_far = self._filled(halves[0], used)
            near, with_both = self._filled(halves[1], with_far)
            worth = sum(fit.worth * fit.hill.area for fit in far + near) / hill.area
            if not whole or worth - _JOINT * (len(far + near) - 1) ** 0.7 > whole.worth:
                return far + near, with_both
        if not (whole := whole or self._fitted(hill, used)):
            return [], used
        return [whole], used + whole.cells(used.shape)

    def _fitted(self, hill: Hill, used: np.ndarray) -> Fit | None:
        self._progress(0)
        looks, strangeness = self._palette.quarry.looks, np.zeros_like(used)
        for kin, cost in (used > self._used, _KINSHIP), (self._used > 0, _UNITY * (self._land.distance < FAR)):
            if kin.any():
                strangeness += cost * ramp(np.linalg.norm(looks - looks[kin].mean(0), axis=2), 0.8, 3.6)
        return self._fitter.fitted(hill, used, self._shunned, strangeness)

    def _passage(self, fit: Fit) -> Passage:
        self._progress(0)
        rim, box, quarry = fit.hill.rim, fit.hill.box.grown(36), self._palette.quarry
        knots = complex(*box[:2]) + _MESH * grid_of(Bounds(0, 0, box.width // _MESH + 2, box.height // _MESH + 2))
        # Only the broad bends are taken out of the contour, so it keeps the painter's own turns.
        pulls = (np.abs(knots[..., None] - rim.points[::4].astype(np.complex64)) ** 2 + 28**2) ** -2
        most = _STRAIN * _MESH * min(abs(fit.stretch.real), fit.stretch.imag)
        mesh = fit.on_sheet(knots) + eased(pulls @ fit.bends[::2] / pulls.sum(2), most)
        cut = cut_out(self._palette, *fit.contour(), rim, self._rng)
        depth = resized(cut.planes[..., 1].copy(), (cut.box.width, cut.box.height))
        weights = depth.clip(0, 60) * around(quarry.land, cut.box)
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


def _between(mesh: np.ndarray, knots: np.ndarray) -> np.ndarray:
    pairs = mesh.view(np.float32).reshape(*mesh.shape, 2)
    return sampled(pairs, knots).view(np.complex64)[..., 0]
