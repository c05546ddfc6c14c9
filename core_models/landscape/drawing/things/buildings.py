"""Buildings, seen from a little above and in parallel projection."""

import numpy as np

from core_models.landscape.drawing.things import people
from core_models.landscape.drawing.things.pen import Pen


def pavilion(pen: Pen) -> None:
    """Four posts under thatch or tiles, on a terrace or the bare ground."""
    rng, ochre = pen.rng, pen.pigments.ochre
    is_tiled, high = rng.random() < 0.35 or pen.is_ruled, rng.uniform(40, 54)
    if is_tiled or rng.random() < 0.4:
        pen.shape("-42,7 -22,17 | -22,17 42,14 | 42,14 26,3 | 26,3 -42,7", ochre, 0.45, 0.7)
        pen.shape("-42,7 -42,2 | -42,2 26,-2 | 26,-2 42,9 | 42,9 42,14 | 42,14 26,3 | 26,3 -42,7", None, 0.15, 0.8)
    else:
        pen.line("-46,6 -20,3 6,1 | 12,2 30,3 46,11", 0.9, 0.5, "leaf")
    pen.fill(f"-31,10 -31,{high} | 33,{high} 33,14", hide=0.3 if pen.is_ruled else 0.75)
    _posts(pen, f"-16,15 -16,{high} | 32,14 32,{high}")
    if rng.random() < 0.6:
        pen.line("-16,25 32,23 | -31,19 -16,25", 0.7, 0.6)
        pen.hatch("-16,25 32,23", "-16,16 32,14", int(rng.integers(3, 8)))
    for x, is_facing_left in (((-13, False), (12, True)), ((0, False),), ())[rng.integers(3)]:
        people.seated(pen.at(x, 9, 24, is_facing_left))
    _posts(pen, f"-32,8 -31,{high} | 21,5 20,{high - 2}")
    pen.line(f"-31,{high - 8} 20,{high - 11} | 20,{high - 11} 32,{high - 5}", 0.8)
    # Tiles sweep up at the corners. Thatch hangs, and bellies out.
    corner, belly = (5, -5) if is_tiled else (rng.uniform(-4, 1), rng.uniform(-3, 3))
    apex = complex(rng.normal(0, 2), high + rng.uniform(24, 37) * (0.75 if pen.is_ruled else 1))
    left, near, right = np.array([-50 + 1j * corner, 27 - 6j + 0.5j * corner, 49 + 3j + 1j * corner]) + 1j * high
    eaves, side = [left, -14 + 1j * (high - 6), near], [near, 39 + 1j * (high - 2), right]
    hips = [[apex, (apex + end) / 2 + 1j * belly, end] for end in (right, near, left)]
    pen.roof([eaves, side, hips[0][::-1], hips[2]], is_tiled)
    pen.line([eaves, side, hips[0][::-1], hips[2]], 1.1)
    pen.fill([side, hips[0][::-1], hips[1]], strength=0.22, hide=0)
    pen.line(hips[1:2], 0.9, 0.7 if is_tiled else 0.4)
    waist = np.array([0.3 * left + 0.7 * apex, 0.3 * near + 0.7 * apex]) + 0.8j * belly
    pen.hatch([waist], [np.subtract(eaves, 0 if is_tiled else 2j)], 17, ragged=0.05 if is_tiled else 0.25)
    pen.hatch([[apex - 2, apex + 1]], [waist], 4, ragged=0.2)
    pen.dot(apex.real, apex.imag + 1, 4.2, 0.7)
    pen.shrubs([rng.uniform([-46, 20], [-25, 44]) + 2j])


def temple(pen: Pen) -> None:
    """A hall with two tiers of tiled eaves, and often a lower wing behind it."""
    for side in pen.rng.permutation([-1, 1])[: pen.rng.integers(3)]:
        wing = pen.at(side * pen.rng.uniform(26, 34), pen.rng.uniform(5, 16), pen.rng.uniform(42, 54))
        _storey(wing, 30)
        _roof(wing.at(0, -22, 112))
    pen = pen.at(0, 0, pen.rng.uniform(86, 100))
    pen.shape("-42,0 -41,5 | -41,5 41,5 | 41,5 42,0 | 42,0 -42,0", None, 0.25, 0.8)
    _storey(pen.at(0, 5, 100), 22)
    _storey(pen.at(0, 34, 76), 17)
    _roof(pen)
    pen.line("-7,5 -9,-3 | 7,5 9,-3 | -7,2 7,2 | -9,-2 9,-2", 0.7)
    pen.shrubs("-41,4 -33,1 -24,0 34,1 42,4")


def pagoda(pen: Pen) -> None:
    height, levels = 0.0, pen.rng.choice([5, 7])
    for size in np.linspace(1.27, 0.73, levels) * 172 / levels:
        _storey(pen.at(0, height, size), 34)
        height += 0.45 * size
    pen.shape(
        f"-8,{height - 2} -3,{height + 1} 0,{height + 6} | 0,{height + 6} 3,{height + 1} 8,{height - 2}", None, 0.5
    )
    pen.line(f"0,{height + 4} 0,{height + 21}", 1.1, shape="nail")
    for step in range(3):
        pen.dot(0, height + 8 + 3 * step, 2.2 - 0.5 * step)
    pen.shrubs("-13,2")


def _roof(pen: Pen) -> None:
    """The topmost, hipped and gabled."""
    roof = "-38,52 -26,56 -20,63 -19,72 | -19,72 0,70.5 19,72 | 19,72 20,63 26,56 38,52 | 38,52 24,47.5 -24,47.5 -38,52"
    pen.roof(roof, is_tiled=True)
    pen.line(roof)
    pen.hatch("-19,70 19,70", "-30,49 0,47 30,49", 15, 0.6, 0.6, 0.04)
    pen.line("-21,77 -19,72 0,70.5 19,72 21,77", 1.6, shape="even")


def _storey(pen: Pen, height: float) -> None:
    """Walls, and the skirt of tiles above them."""
    pen.shape(f"-32,{height} -32,0 | -32,0 32,0 | 32,0 32,{height}", pen.pigments.ochre, 0.65)
    pen.fill(f"-7,0 -7,{0.7 * height} | 7,{0.7 * height} 7,0", strength=0.38)
    pen.fill(f"-32,{height} -32,{0.6 * height} | 32,{0.6 * height} 32,{height}", pen.pigments.cinnabar, 0.55, hide=0)
    is_small = abs(pen.unit[0]) < 0.33
    _posts(pen, " | ".join(f"{x},0 {x},{height}" for x in ((-13, 13) if is_small else (-21, -9, 9, 21))))
    if not is_small:
        pen.line(f"-32,{0.3 * height} -9,{0.3 * height} | 9,{0.3 * height} 32,{0.3 * height}", 0.6, 0.6)
    roof = pen.at(0, height, 100)
    skirt = "-50,4 -37,5 -25,11 | -25,11 25,11 | 25,11 37,5 50,4 | 50,4 34,-2 -34,-2 -50,4"
    roof.roof(skirt, is_tiled=True)
    roof.line(skirt)
    roof.hatch("-27,10 27,10", "-42,0 0,-2 42,0", 19, 0.6, 0.6, 0.04)


def _posts(pen: Pen, paths: str) -> None:
    pen.line(paths, 1.15, 0.72, "even")
