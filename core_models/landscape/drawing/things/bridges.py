"""Bridges."""

from core_models.landscape.drawing.things.pen import Pen


def plank_bridge(pen: Pen) -> None:
    """Earth and planks on trestles."""
    pen.ripples(-36, 40)
    for x, top in ((-27, 13), (-2, 16), (24, 13)):
        pen.line(f"{x + 4},{top + 2} {x + 6},3", 1.1, 0.5, "even")
        pen.line(f"{x - 1},{top} {x - 3},-1 | {x + 2},{top} {x + 2.5},-1.5", 1.3, 0.8, "even")
        pen.line(f"{x - 5},6.5 {x + 8},8", 0.9)
    near, far = "-50,7 -27,13 0,15.5 26,13 47,7", "-45,12 -23,18 3,20.5 29,18 52,12"
    pen.fill(f"{near} | 52,12 29,18 3,20.5 -23,18 -45,12", pen.pigments.ochre, 0.55)
    pen.line(far, 0.9, 0.65)
    pen.line(near, 1.4)
    pen.line("-48,5.5 -27,11.3 0,13.7 26,11.3 45,5.8", 0.8, 0.6)
    pen.hatch(near, far, 24, 0.65, 0.55, 0.15)
    pen.shrubs("-49,7 50,8")


def arched_bridge(pen: Pen) -> None:
    """One span of dressed stone, with a low parapet."""
    pen.ripples(-26, 30)
    near, far = "-52,4 -32,13 -14,25 0,28 14,25 32,13 50,4", "-47,9 -28,18 -11,29.5 3,32.5 17,29.5 35,18 54,9"
    pen.fill(f"{near} | 54,9 35,18 17,29.5 3,32.5 -11,29.5 -28,18 -47,9", pen.pigments.ochre, 0.2)
    pen.line(far, 0.8, 0.6)
    pen.hatch(near, far, 24, 0.5, 0.4)
    pen.fill("-16,0 -12,13 0,20 6,18.5 | 6,18.5 -6,13 -9,3", strength=0.45)
    pen.fill(f"{near} | 50,2 16,0 | 16,0 12,13 0,20 -12,13 -16,0 | -16,0 -52,2", pen.pigments.ochre, 0.4)
    pen.line(f"{near} | -16,0 -12,13 0,20 12,13 16,0", 1.3)
    pen.line("-20,0 -15,15.5 0,24 15,15.5 20,0 | -48,2 -17,0 | 17,0 46,2", 0.75, 0.6)
    pen.hatch("-16,0 -12,13 0,20 12,13 16,0", "-20,0 -15,15.5 0,24 15,15.5 20,0", 11, 0.6, 0.6)
    pen.line(
        "-38,5 -21,5 | -30,10 -20,10 | 21,5 36,5.5 | 20,10 30,10 | -28,5 -28,1 | -24,10 -24,5 | 27,5 27,1 | 24,10 24,5",
        0.55,
        0.4,
    )
    pen.line("-33,17 -14,29.5 0,32.5 14,29.5 33,17", 0.8)
    pen.hatch("-40,16 -14,31 0,34 14,31 40,16", "-40,9.5 -14,25 0,28 14,25 40,9.5", 7, 1.2, 0.8, 0.02)
    pen.shrubs("-48,3 -40,1 49,4")
