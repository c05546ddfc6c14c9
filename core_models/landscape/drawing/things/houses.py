"""A cottage: one to three houses and their fence, all chosen by the seed. Points are complex, with y up."""

from typing import Literal

import numpy as np

from core_models.landscape.drawing.things import people
from core_models.landscape.drawing.things.pen import Pen

Roof = Literal["gabled", "hipped", "tiled"]
_PLANS = (
    # From back to front: where each house stands, its size, and how far it is turned from facing us, in radians.
    ((-22 + 6j, 52, 1.15), (8, 74, 0.45)),
    ((6 + 0j, 76, 0.4),),
    ((10 + 6j, 68, 0.3), (-24 - 2j, 56, 1.2)),
    ((-2 + 12j, 52, 0.35), (26 + 3j, 48, 1.1), (-20 - 2j, 56, 0.5)),
    ((20 + 4j, 56, 0.3), (-14 - 2j, 70, 1.05)),
)
_ROOFS: tuple[Roof, ...] = ("gabled", "hipped", "gabled", "hipped", "tiled")


def cottage(pen: Pen) -> None:
    """The largest house is a study, with its front open."""
    rng = pen.rng
    plan = _PLANS[rng.integers(len(_PLANS))]
    study = max(plan, key=lambda house: house[1])
    for house in plan:
        place, size, turn = house
        own = pen.at(place.real + rng.normal(0, 2), place.imag, size * rng.uniform(0.92, 1.06), rng.random() < 0.35)
        turn, roof = turn + rng.normal(0, 0.07), _ROOFS[rng.integers(len(_ROOFS))]
        _house(own, turn, "tiled" if pen.is_ruled and house is study else roof, house is study)
    _fence(pen.at(0, 0, 100, study[0].real < 0))
    pen.shrubs([rng.uniform([-52, 36], [-42, 48]) + 4j])


def _house(pen: Pen, turn: float, roof: Roof, is_open: bool) -> None:
    rng, ochre = pen.rng, pen.pigments.ochre
    length, depth, high, rise = rng.uniform([56, 36, 25, 17], [76, 46, 33, 26])
    if pen.is_ruled:  # Long and low.
        length, high, rise = 1.15 * length, 0.8 * high, 0.75 * rise
    along, across = length * (0.3j * np.sin(turn) - np.cos(turn)), depth * (np.sin(turn) + 0.36j * np.cos(turn))
    corner, up = -(along + across).real / 2, 1j * high

    def wall(way: complex, left: float, right: float, low: float = 0, top: float = 1) -> list[list[complex]]:
        """The sides of part of a wall, from its foot round. The limits are shares of the wall."""
        points = [corner + way * x + up * y for x, y in ((left, low), (left, top), (right, top), (right, low))]
        return [[points[k], points[(k + 1) % 4]] for k in range(4)]

    # The study opens on whichever side faces us.
    front, flank = (along, across) if turn < 0.8 else (across, along)
    for way in (front, flank):
        pen.fill(wall(way, 0, 1), None if roof == "tiled" else ochre, 0.05 if roof == "tiled" else 0.3)
    pen.fill(wall(flank, 0, 1), strength=0.14, hide=0)
    pen.line([[corner + way + up, corner + way] for way in (0, along, across)], 1.1, 0.8)
    pen.line([[corner, corner + way] for way in (along, across)], 0.7, 0.5)
    if pen.is_ruled:  # Lattice runs from post to post.
        for way in (front, flank):
            lattice = wall(way, 0, 1, 0.35)
            pen.hatch([lattice[1]], [lattice[3][::-1]], 14, 0.5, 0.6, 0.01)
            pen.line(lattice[3:], 0.7)
    if rng.random() < 0.75:
        window = wall(flank, 0.32, 0.68, 0.35, 0.72)
        pen.shape(window, None, 0.2, 0.6)
        pen.hatch([window[1]], [window[3][::-1]], 3, tone=0.7)
    start = rng.uniform(0.12, 0.25 if is_open else 0.5)
    opening = wall(front, start, start + (0.62 if is_open else 0.25), 0.2 * is_open * rng.integers(2), 0.85)
    pen.fill(opening, strength=0.26 if is_open else 0.45)
    if is_open and rng.random() < 0.7:
        seat = corner + front * (start + rng.uniform(0.2, 0.4)) + 3j
        people.seated(pen.at(seat.real, seat.imag, 19, rng.random() < 0.5))
    pen.line(opening, 0.75, 0.6)
    pen.fill(wall(along, 0, 1, 0.6), strength=0.25, hide=0)  # The shade of the eaves.
    _roof(pen, corner + up, along, across, rise, roof)


def _roof(pen: Pen, corner: complex, along: complex, across: complex, rise: float, roof: Roof) -> None:
    """`corner` is the top of the nearest post, and the walls run from it `along` the ridge and `across` it."""
    rng, is_tiled, hip = pen.rng, roof == "tiled", 0.26 * (roof == "hipped")
    near, far, back = (corner + along * x + across * y - 2j for x, y in ((-0.08, -0.2), (1.1, -0.2), (-0.08, 1.2)))
    peak, far_peak = (corner + along * x + across / 2 + 1j * rise for x in (hip - 0.08, 1.1 - hip))

    def bowed(start: complex, end: complex, lift: float) -> np.ndarray:
        return np.array([start, (start + end) / 2 + 1j * (lift + rng.normal(0, 0.5)), end])

    belly = -2.2 if is_tiled else 1.6 if hip else -0.6
    ridge, eaves = bowed(peak, far_peak, 0.8 if hip else -1.6), bowed(near, far, -1.3)
    verge, far_verge, back_verge = (bowed(*ends, belly) for ends in ((peak, near), (far_peak, far), (peak, back)))
    if hip:
        end_eaves = bowed(near, back, -1.3)
        pen.roof([verge, end_eaves, back_verge[::-1]], is_tiled)
        pen.fill([verge, end_eaves, back_verge[::-1]], strength=0.16, hide=0)
        pen.hatch([[verge[1], back_verge[1]]], [end_eaves - 2j], 11, 0.6, 0.55, 0.25)
    else:
        top = peak + 0.08 * along - 2j
        pen.fill([[corner, top], [top, corner + across]], pen.pigments.ochre, 0.3)
        pen.line([[corner, corner + across], [top, corner + across / 2]], 0.6, 0.5)
        pen.roof([back_verge, back_verge[::-1] - 3.5j], is_tiled)
    pen.roof([ridge, far_verge, eaves[::-1], verge[::-1]], is_tiled)
    pen.line([ridge, far_verge, back_verge], 1.3, 0.8)
    pen.line([verge], 0.9, 0.4 if hip else 0.7)
    pen.line([eaves], 0.9 if is_tiled else 0.6, 0.7 if is_tiled else 0.35)
    count = int(0.34 * abs(along)) + 5
    if is_tiled:
        pen.hatch([ridge], [eaves], 2 * count // 3, 0.6, 0.55, 0.05)
        pen.line([[ridge[0] - 0.05 * along + 4j, *(ridge + 1j), ridge[2] + 0.05 * along + 4j]], 1.3, shape="even")
    else:  # Straw lies in courses, and hangs over the edge.
        pen.hatch([0.7 * eaves + 0.3 * ridge], [eaves - 2.5j], count + 4, 0.65, 0.6, 0.2)
        pen.hatch([ridge], [0.3 * ridge + 0.7 * eaves], count // 2, 0.6, 0.35, 0.3)


def _fence(pen: Pen) -> None:
    """Stakes or wattle round the left of the yard, which may end in a gate."""
    rng = pen.rng
    end = rng.uniform(-36, -14)
    foot = np.array([-50 + 9j, -52 + 1j, (end - 50) / 2 - 4j, end - 5j]) + 1j * rng.normal(0, 1, 4)
    top, count = foot + 1j * rng.uniform(9, 12), int(0.42 * (end + 60))
    if rng.random() < 0.5:
        pen.hatch([top], [foot], count, 0.7, 0.75, 0.14)
        pen.line([(top + foot) / 2], 0.6, 0.5)
    else:
        for lean in (-3, 3):
            pen.hatch([top + lean], [foot], 3 * count // 4, 0.55, 0.7)
    if end < -28:
        gate = pen.at(end + 6, -6, 34)
        gate.line("-16,50 -17,0 | 16,50 17,0", 1.6, shape="even")
        gate.shape("-20,64 0,62 20,64 | 20,64 32,46 | 32,46 0,43 -32,46 | -32,46 -20,64", pen.pigments.ochre, 0.9, 1.4)
