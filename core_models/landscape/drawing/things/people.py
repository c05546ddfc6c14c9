"""Figures, in a few lines and without features, as the manual draws them. All face right."""

from core_models.landscape.drawing.things.pen import Pen


def scholar(pen: Pen) -> None:
    robe = pen.pigments.indigo if pen.rng.random() < 0.5 else pen.pigments.ochre
    pen.line("29,92 27,70 30,40 33,0 | 29,92 33,96 36,92", 0.9, shape="even")
    pen.shape("-3,77 -13,66 -15,44 -19,20 -26,4 | -26,4 -10,1 4,4 15,2 | 15,2 12,22 12,50 8,74", robe, 0.35)
    pen.shape("-6,70 -5,56 8,55 24,60 | 24,60 21,44 12,29 | 12,29 0,38 -10,56", robe, 0.3)
    pen.line("-6,34 -8,18 -12,5 | 3,26 4,15 3,7 | 15,48 12,38", 0.7, 0.55)
    pen.line("-14,47 -20,38 -26,34 | -3,77 4,69 8,74", 1.1)
    pen.line("10,1 19,1 | 24,60 29,62", 1.3, shape="dot")
    _head(pen.at(4, 83, 15))
    pen.line("9,78 11,73 11,67", 0.8, shape="nail")


def seated(pen: Pen) -> None:
    robe = pen.pigments.cinnabar if pen.rng.random() < 0.5 else pen.pigments.indigo
    pen.shape(
        "-10,68 -24,54 -28,28 -38,4 | -38,4 -16,-3 8,-1 28,-5 46,2 | 46,2 38,20 26,32 | 26,32 13,44 6,65", robe, 0.5
    )
    pen.line("-14,56 -12,34 4,28 24,33 | -20,38 -14,18 2,12 16,24 | 22,18 28,10 26,4 | -10,68 0,56 6,65", 0.9)
    _head(pen.at(0, 76, 22))


def seated_outdoors(pen: Pen) -> None:
    """On a flat stone, whose rubbed ink runs down into the slope."""
    pen.fill("-46,8 0,12 50,6 | 50,6 58,-6 62,-18 | 62,-18 0,-18 -60,-18 | -60,-18 -55,-4 -46,8", strength=0.5, hide=0)
    pen.line("-30,10 -47,7 -55,-4 -60,-17 | 38,8 51,5 57,-6 62,-17", 1.2, 0.7)
    pen.line("-40,-4 -44,-11 -45,-17 | 30,-7 37,-12 40,-17 | -8,-9 -12,-14 -12,-17", 2, 0.4)
    seated(pen)


def attendant(pen: Pen) -> None:
    pen.shape("-8,34 -12,18 -18,3 | -18,3 -10,2 | -10,2 -3,18 2,28 | 2,28 7,16 9,2 | 9,2 17,3 | 17,3 15,20 12,34")
    pen.shape("-4,74 -14,62 -14,44 -18,30 | -18,30 0,27 16,31 | 16,31 13,50 9,72", pen.pigments.indigo, 0.5)
    pen.shape("-32,30 30,72 | 30,72 35,64 | 35,64 -27,23 | -27,23 -32,30", pen.pigments.ochre, 0.6, 0.8)
    pen.shape("-9,66 -8,48 2,41 16,46 | 16,46 14,53 | 14,53 3,53 1,66", pen.pigments.indigo, 0.4, 0.9)
    pen.line("-18,1 -8,0 | 9,0 21,1", 1.3, shape="dot")
    _head(pen.at(3, 81, 19))


def fisherman(pen: Pen) -> None:
    """Crouched in a straw cape and a bamboo hat."""
    pen.shape("-4,68 -24,52 -36,26 -42,0 | -42,0 0,-2 34,0 | 34,0 34,24 22,38 12,64", pen.pigments.ochre, 0.55)
    pen.hatch("-10,62 8,58", "-38,10 -14,6 12,14", 6, 0.8, 0.7)
    pen.line("8,46 24,34 44,38", 1.2)
    pen.shape("20,72 18,60 6,60", pen.pigments.ochre, 0.3, 0.7)
    _hat(pen.at(6, 72, 66))


def boatman(pen: Pen) -> None:
    """Leaning on his pole."""
    pen.line("-8,36 -16,20 -26,0 | 2,36 14,22 10,0", 1.9, shape="even")
    pen.shape("8,76 -6,66 -12,48 -17,32 | -17,32 -2,28 10,33 | 10,33 12,50 20,70", pen.pigments.indigo, 0.55)
    pen.line("8,68 16,54 34,54 | 18,68 28,68 39,72", 1.3)
    pen.line("52,128 34,54 10,-42", 0.8, shape="even")
    pen.shape("25,84 23,74 13,75", pen.pigments.ochre, 0.3, 0.7)
    _hat(pen.at(17, 84, 40))


def _head(pen: Pen) -> None:
    pen.shape("-30,35 15,45 42,10 30,-38 | 30,-38 -10,-45 -38,-10 -30,35", pen.pigments.ochre, 0.4, 1.5)
    pen.fill("-42,-15 -42,30 -5,54 32,40 | 32,40 -8,18 -24,-18", strength=1, hide=0)
    pen.line("-32,-8 -28,28 20,42", 3.2, shape="dot")
    pen.dot(-26, 60, 34)


def _hat(pen: Pen) -> None:
    pen.shape("-50,0 -22,16 0,38 | 0,38 24,14 52,-4 | 52,-4 0,-7 -50,0", pen.pigments.ochre, 0.7, 1.3)
