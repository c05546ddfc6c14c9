from dataclasses import dataclass

STYLES = ("ink", "light-crimson", "blue-green")
SEEDS = 2**31
MAX_SIDE = 16384
MAX_MEGAPIXELS = 40
REACH = 176
"""A change of labels changes no pixel of the painting farther away than this."""


@dataclass(frozen=True)
class PaintSettings:
    seed: int = 0
    style: str = "light-crimson"
    paper: str = "#efe6d2"
    warm_hue: int = 0
    """Degrees by which warm foliage turns, from crimson (negative) to yellow."""
    cool_hue: int = 0
    """Degrees by which cool foliage turns, from olive (negative) to blue."""
    origin: tuple[int, int] = (0, 0)
    """Where the canvas's corner lies in the seed's endless noise, so that it can grow left or up and stay the same."""


def canvas_fits(width: int, height: int) -> bool:
    return min(width, height) > 0 and max(width, height) <= MAX_SIDE and width * height <= MAX_MEGAPIXELS * 10**6
