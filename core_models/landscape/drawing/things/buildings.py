"""Buildings, seen from a little above and in parallel projection."""

from core_models.landscape.drawing.things import people
from core_models.landscape.drawing.things.pen import Pen


def cottage(pen: Pen) -> None:
    """A study with its window open, a second roof behind it, and a fence."""
    _house(pen.at(-24, 13, 56, flipped=True), is_open=False)
    _house(pen.at(6, 0, 78), is_open=True)
    pen.hatch("-54,12 -40,8 -24,8", "-54,3 -40,-2 -24,-2", 11, 0.75, 0.7)
    pen.line("-53,8 -40,4 -25,4", 0.7, 0.6)
    pen.shrubs("40,6 -53,3")


def pavilion(pen: Pen) -> None:
    pen.shape("-42,7 -22,17 | -22,17 42,14 | 42,14 26,3 | 26,3 -42,7", pen.pigments.ochre, 0.45, 0.7)
    pen.shape("-42,7 -42,2 | -42,2 26,-2 | 26,-2 42,9 | 42,9 42,14 | 42,14 26,3 | 26,3 -42,7", None, 0.15, 0.8)
    pen.fill("-31,10 -31,52 | 33,52 33,14", hide=0.75)
    _posts(pen, "-16,15 -16,52 | 32,14 32,52")
    pen.line("-16,25 32,23 | -31,19 -16,25", 0.7, 0.6)
    pen.hatch("-16,25 32,23", "-16,16 32,14", 6)
    if pen.rng.random() < 0.7:
        people.seated(pen.at(0, 9, 27))
    _posts(pen, "-31,8 -31,52 | 20,5 20,50")
    pen.line("-31,44 20,41 | 20,41 32,47", 0.8)
    eaves = "-50,54 -32,49 0,46 29,47"
    pen.shape(f"{eaves} | 29,47 41,51 50,58 | 50,58 22,68 2,88 | -2,88 -22,66 -50,54", pen.pigments.ochre, 0.95, 1.15)
    pen.fill("29,47 41,51 50,58 | 50,58 22,68 2,88 | 2,88 12,64 29,47", strength=0.22, hide=0)
    pen.line("1,87 12,64 29,47", 0.9)
    pen.hatch("-14,72 -4,70 7,70", eaves, 15, ragged=0.2)
    pen.hatch("-2,86 1,86", "-17,69 8,67", 4, ragged=0.2)
    pen.dot(0, 89, 4.5, 0.75)
    pen.shrubs("-42,2 36,3")


def temple(pen: Pen) -> None:
    """A hall with two tiers of tiled eaves."""
    pen.shape("-42,0 -41,5 | -41,5 41,5 | 41,5 42,0 | 42,0 -42,0", None, 0.25, 0.8)
    _storey(pen.at(0, 5, 100), 22)
    _storey(pen.at(0, 34, 76), 17)
    roof = "-38,52 -26,56 -20,63 -19,72 | -19,72 0,70.5 19,72 | 19,72 20,63 26,56 38,52 | 38,52 24,47.5 -24,47.5 -38,52"
    pen.shape(roof, pen.pigments.indigo, 0.9)
    pen.hatch("-19,70 19,70", "-30,49 0,47 30,49", 15, 0.6, 0.6, 0.04)
    pen.line("-21,77 -19,72 0,70.5 19,72 21,77", 1.6, shape="even")
    pen.line("-7,5 -9,-3 | 7,5 9,-3 | -7,2 7,2 | -9,-2 9,-2", 0.7)
    pen.shrubs("-41,4 -33,1 -24,0 34,1 42,4")


def pagoda(pen: Pen) -> None:
    height = 0.0
    for level in range(6):
        size = 37 - 3.3 * level
        _storey(pen.at(0, height, size), 34)
        height += 0.45 * size
    pen.shape(
        f"-8,{height - 2} -3,{height + 1} 0,{height + 6} | 0,{height + 6} 3,{height + 1} 8,{height - 2}", None, 0.5
    )
    pen.line(f"0,{height + 4} 0,{height + 21}", 1.1, shape="nail")
    for step in range(3):
        pen.dot(0, height + 8 + 3 * step, 2.2 - 0.5 * step)
    pen.shrubs("-13,2")


def _house(pen: Pen, is_open: bool) -> None:
    ochre = pen.pigments.ochre
    pen.shape("-38,30 -38,3 | -38,3 18,0 | 18,0 42,9 | 42,9 42,34 | 42,34 30,52 | 30,52 -38,30", ochre, 0.5)
    pen.fill("18,0 42,9 | 42,34 30,52 | 30,52 18,28", strength=0.22, hide=0)
    pen.line("18,30 18,0 | 15.5,28 15.5,1 | -35,28 -35,3 | 20,30 41,35 | 30,48 30,33", 0.8)
    pen.shape("26,14 26,24 | 26,24 35,27 | 35,27 35,17 | 35,17 26,14", None, 0.25, 0.7)
    pen.hatch("26,24 35,27", "26,14 35,17", 2, tone=0.7)
    if is_open:
        pen.fill("-28,8 -28,27 | 7,26 7,6", strength=0.2)
        people.seated(pen.at(-11, 7, 19))
        pen.line("-28,28 -28,3 | 7,27 7,1 | -28,8 7,6", 0.85)
    else:
        pen.shape("-16,2 -16,22 | -16,22 -4,22 | -4,22 -4,1", None, 0.45, 0.8)
    pen.fill("-38,30 -38,21 | 18,19 18,28", strength=0.25, hide=0)  # The shade of the eaves.
    eaves, ridge = "-49,29 -18,26 16,25", "-31,55 0,53 30,55"
    pen.shape("30,55 42,43 51,34 | 51,34 47,32 | 47,32 30,49", ochre, 1, 0.9)
    pen.fill(f"{ridge} | 30,55 24,39 16,25 | 16,25 -18,26 -49,29 | -49,29 -39,40 -31,55", ochre, 0.95)
    pen.line(f"{ridge} | 30,55 24,39 16,25 | -31,55 -39,40 -49,29", 1.3)
    pen.line(eaves, 0.9, 0.6)
    pen.hatch("-39,41 24,39", "-49,27.5 -18,24.5 16,23.5", 24, 0.6, 0.5, 0.22)
    pen.hatch(ridge, "-37,44 25,42", 15, 0.55, 0.35, 0.25)


def _storey(pen: Pen, height: float) -> None:
    """Walls, and the skirt of tiles above them."""
    pen.shape(f"-32,{height} -32,0 | -32,0 32,0 | 32,0 32,{height}", pen.pigments.ochre, 0.65)
    pen.fill(f"-7,0 -7,{0.7 * height} | 7,{0.7 * height} 7,0", strength=0.38)
    pen.fill(f"-32,{height} -32,{0.6 * height} | 32,{0.6 * height} 32,{height}", pen.pigments.cinnabar, 0.55, hide=0)
    _posts(pen, " | ".join(f"{x},0 {x},{height}" for x in (-21, -9, 9, 21)))
    pen.line(f"-32,{0.3 * height} -9,{0.3 * height} | 9,{0.3 * height} 32,{0.3 * height}", 0.6, 0.6)
    roof = pen.at(0, height, 100)
    roof.shape(
        "-50,4 -37,5 -25,11 | -25,11 25,11 | 25,11 37,5 50,4 | 50,4 34,-2 -34,-2 -50,4", pen.pigments.indigo, 0.95, 1.15
    )
    roof.hatch("-27,10 27,10", "-42,0 0,-2 42,0", min(int(16 * pen.width**2) + 3, 19), 0.6, 0.6, 0.04)


def _posts(pen: Pen, paths: str) -> None:
    pen.line(paths, 1.15, 0.72, "even")
