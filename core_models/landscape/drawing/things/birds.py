"""Birds, of two strokes and a dot."""

from core_models.landscape.drawing.things.pen import Pen


def geese(pen: Pen) -> None:
    """A skein that trails away to the left."""
    for index in range(8):
        x, y = pen.rng.normal((44 - 12.5 * index, 30 - 6.5 * index + 0.42 * index**2), 2)
        bird, lift, tone = pen.at(x, y, 14 - 0.9 * index), pen.rng.uniform(-15, 45), 0.9 - 0.06 * index
        bird.line(
            f"0,0 -18,{0.7 * lift + 14} -52,{lift + 8} | 0,0 14,{0.7 * lift + 16} 40,{lift + 22}", 2.5, tone, "nail"
        )
        bird.line("-16,-12 22,6", 2.7, tone, "leaf")
