"""Boats, with the bow to the right."""

from core_models.landscape.drawing.things import people
from core_models.landscape.drawing.things.pen import Pen


def skiff(pen: Pen) -> None:
    _hull(pen.at(-10, 0, 80))
    if pen.rng.random() < 0.65:
        _awning(pen.at(pen.rng.uniform(-24, -14), 3.4, pen.rng.uniform(20, 28)))
    else:  # An open boat, with a creel and a paddle.
        pen.shape("-19,4 -20,9 -17,12 | -17,12 -13,12 | -13,12 -10,9 -11,4", pen.pigments.ochre, 0.7, 0.7)
        pen.line("-26,11 -40,4 -52,-2", 0.8, shape="even")
    people.fisherman(pen.at(13, 4, 20))
    pen.line("19,10 36,21 55,26", 0.7, shape="nail")
    pen.line("55,26 56,12 55.5,-1", 0.4, 0.4, "even")
    pen.line("50,-1 55,-2 61,-1", 0.5, 0.35)
    _side(pen.at(-10, 0, 80))


def covered_boat(pen: Pen) -> None:
    _hull(pen)
    _awning(pen.at(pen.rng.uniform(-9, -4), 4, pen.rng.uniform(29, 38)))
    for x in (20, 34)[: pen.rng.integers(1, 3)]:
        people.seated(pen.at(x, 0.2 * x, 17, flipped=x > 30))
    _side(pen)
    people.boatman(pen.at(-36, 8, 25, flipped=True))


def sailing_boat(pen: Pen) -> None:
    hull = pen.at(0, 0, 84)
    _hull(hull)
    pen.line("6,4 5,50 3,96", 1.1, shape="even")
    pen.line("3,92 -18,48 -36,9 | 3,92 24,48 38,8 | -9,26 -26,8", 0.4, 0.45, "even")
    pen.shape(
        "-12,82 4,87 19,88 | 19,88 28,68 30,44 25,24 | 25,24 8,26 -9,24 | -9,24 -4,44 -5,66 -12,82",
        pen.pigments.ochre,
        0.3,
        0.85,
    )
    pen.hatch("-12,82 -5,66 -4,44 -9,24", "19,88 28,68 30,44 25,24", 6, 0.65, 0.6, 0.03)
    pen.line("3,96 10,97 17,94", 1.2, shape="leaf")
    _awning(pen.at(-8, 3.5, 32))
    people.fisherman(pen.at(-31, 6, 15))
    _side(hull)
    pen.line("-34,11 -52,-2", 0.9)


def _hull(pen: Pen) -> None:
    """The inside, on which the cargo then stands."""
    pen.ripples(-58, 58)
    pen.shape("-49,13 -30,8.5 0,7 30,8 50,11 | 50,11 30,5 0,3.5 -30,5.5 -49,11", pen.pigments.ochre, 0.3, 0.75)
    pen.hatch("26,7.7 46,10.3", "24,4.5 45,9", 4)


def _side(pen: Pen) -> None:
    gunwale = "-50,11.5 -30,5.5 0,3.5 30,5 51,10.5"
    pen.fill(f"{gunwale} | 51,10.5 42,3.5 30,0 | 30,0 -32,0 | -32,0 -43,4 -50,11.5", pen.pigments.ochre, 0.85)
    pen.line(gunwale, 1.35, 0.88)
    pen.line("51,10.5 42,3.5 28,0 | -50,11.5 -43,4 -30,0 | -34,0.4 -8,-0.5 30,0.2", 1.05)


def _awning(pen: Pen) -> None:
    """A barrel of matting, open towards the bow."""
    pen.shape(
        "-50,4 -46,26 -30,38 | -30,38 0,37 32,38 | 32,38 46,26 50,2 | 50,2 0,0 -50,4", pen.pigments.ochre, 0.4, 1.5
    )
    pen.fill("-50,4 -46,26 -30,38 | -30,38 32,38 | 32,38 20,24 16,0", strength=0.25, hide=0)
    pen.fill("22,0 25,22 34,31 43,22 46,2", strength=0.55, hide=0)
    pen.line("32,38 20,24 16,0 | 8,37 -3,24 -7,0 | -12,37 -24,24 -28,2", 1.2, 0.7)
    pen.hatch("-50,4 -46,26 -30,38", "16,0 20,24 32,38", 4, 0.7, 0.35)
