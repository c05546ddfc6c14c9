"""The brush: strokes, dots and washes in canvas pixels, with x to the right and y down."""

from functools import lru_cache
from typing import Literal, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from core_models.landscape.drawing.interruption import checkpoint
from core_models.landscape.drawing.marks.figure import CELL_CHANNELS, EDGE, MARK, SWELL, Clip, Figure, Kind

Color = tuple[float, float, float]
"""What a pigment at full strength lets through of the paper, sRGB in 0-1."""
Shape = Literal["line", "nail", "leaf", "petal", "wedge", "dot", "even"]

_PROFILES: dict[Shape, tuple[tuple[float, ...], tuple[float, ...], tuple[float, ...]]] = {
    # The share of the way along, and the width and the strength there.
    "line": ((0, 0.08, 0.3, 0.7, 1), (0.45, 1.1, 0.95, 0.8, 0.15), (1, 1, 0.92, 0.85, 0.55)),
    "nail": ((0, 0.1, 0.4, 1), (0.9, 1.1, 0.7, 0.08), (1, 1, 0.9, 0.6)),
    "leaf": ((0, 0.2, 0.45, 0.75, 1), (0.15, 0.8, 1, 0.7, 0.08), (0.8, 1, 1, 0.9, 0.7)),
    "petal": ((0, 0.25, 0.55, 0.8, 1), (0.1, 0.62, 1, 0.85, 0.22), (0.75, 0.95, 1, 1, 0.9)),
    "wedge": ((0, 0.12, 0.3, 1), (0.45, 1, 0.95, 0.4), (1, 1, 0.85, 0.3)),
    "dot": ((0, 0.33, 0.67, 1), (0.4, 0.85, 1, 0.75), (1, 1, 0.95, 0.85)),
    "even": ((0, 1), (1, 1), (1, 1)),
}
_TIP = 0.55
"""The radius of the brush's tip, in pixels. However a stroke tapers, it ends as bluntly as those in the scrolls do."""
_FINE_TIP = 0.14
_KINDS = {"hide": Kind.HIDING_STROKE, "lift": Kind.LIFTING_STROKE, "wash": Kind.WASH_STROKE}
_TREMOR = np.random.default_rng(0).uniform(-1, 1, 16384).astype(np.float32)
"""How the hand's pressure wavers, from one knot to the next."""


class Touch(TypedDict, total=False):
    """How the brush is loaded and held. With none of these it leaves crisp ink."""

    shape: Shape
    """Gives the width and the strength a start and a lift."""
    pointed: bool
    """It is a new, fine brush, whose strokes taper to a hair."""
    dry: ArrayLike
    """From 0 to 1, for all or (S,): breaks the stroke on the paper's tooth, and more so towards its end."""
    soft: ArrayLike
    """How many pixels its edge bleeds."""
    tilt: ArrayLike
    """侧锋, from -1 to 1: the brush lies on its side. If positive, its left edge is dark and its right one dry."""
    color: Color | np.ndarray | None
    """One pigment, or (S, 3)."""
    cover: float
    """How far that pigment hides the paper, as a mineral one does."""
    wash: bool
    """It is dilute ink, and no line."""
    hide: bool
    """It takes away what lies behind it."""
    lift: bool
    """It takes away only the ink there."""
    pool: bool
    """The strokes run into one puddle, with one edge. They share one colour and one `soft`."""
    merge: float
    """From 0, a second coat over the ink that is there, to 1, where the darker of the two is all that shows."""


class Sketch:
    """Collects marks. Later ones lie over earlier ones. One call with many strokes is far quicker than many calls."""

    def __init__(self, seed: int = 0) -> None:
        self.clip = Clip.ANYWHERE
        """Where the marks that follow may fall."""
        self.is_leaf = False
        self._seed = seed % 251
        self._marks: list[np.ndarray] = []
        self._points: list[np.ndarray] = []
        self._cells: list[np.ndarray] = []

    def strokes(
        self, paths: ArrayLike, width: ArrayLike, strength: ArrayLike = 1.0, *, smooth: int = 3, **touch: Unpack[Touch]
    ) -> None:
        """Lay one stroke (N, 2) or many (S, N, 2), through the points, with `smooth` steps from each to the next.

        `width` and `strength` (0-1) are numbers, (S,) for each stroke or (S, N) for each point.
        """
        from core_models.landscape.drawing.marks.paths import measure, sample  # numba takes long to import.

        paths = np.asarray(paths)
        if not paths.size:
            return
        paths = paths.reshape(-1, *paths.shape[-2:])
        (count, length), shape, color = paths.shape[:2], touch.get("shape", "line"), touch.get("color")
        knots = np.empty((count, length, 4), np.float32)
        knots[..., :2], knots[..., 2], knots[..., 3] = paths, _for_knots(width), _for_knots(strength)
        profile, tremor = (
            _profile(max((length - 1) * smooth + 1, 2), shape),
            self._tremor(count * length * (shape != "even")),
        )
        points = sample(knots, smooth, profile, tremor, _FINE_TIP if touch.get("pointed") else _TIP)
        is_pool = touch.get("pool", False)
        if is_pool:
            points[1:, 0, 3] *= -1
            points = points.reshape(1, -1, 4)
        kind = next((kind for name, kind in _KINDS.items() if touch.get(name)), Kind.INK_STROKE)
        marks = self._new(len(points), kind if color is None else Kind.PIGMENT_STROKE)
        marks["count"], marks["soft"], marks["merge"] = points.shape[1], touch.get("soft", 0), touch.get("merge", 0.55)
        sizes = measure(points, smooth, SWELL, EDGE + marks["soft"])
        marks["box"], marks["grain"] = sizes[:, :4], sizes[:, 4]
        if not is_pool:
            marks["dry"], marks["tilt"] = touch.get("dry", 0.15), touch.get("tilt", 0)
            marks["length"] = sizes[:, 5]
        if color is not None:
            marks["color"][:, :3], marks["color"][:, 3] = color, touch.get("cover", 0)
        self._points.append(points.reshape(-1, 4))

    def dots(
        self,
        centers: ArrayLike,
        length: ArrayLike,
        width: ArrayLike,
        strength: ArrayLike = 1.0,
        *,
        angle: ArrayLike = 0.0,
        **touch: Unpack[Touch],
    ) -> None:
        """Touch the brush down at `centers` (S, 2). `angle` is in radians, clockwise from the right."""
        centers = np.reshape(centers, (-1, 1, 2))
        half = np.maximum(np.subtract(length, np.multiply(width, 0.6)), 0.1) / 2 * np.exp(1j * np.asarray(angle))
        if touch.get("pool"):  # Only the puddle's edge shows, so each touch can be as plain and quick as may be.
            ends = np.reshape(half, (-1, 1)) * [-0.7, 0.7]
            paths = centers + ends[..., None].view(float)
            self.strokes(paths, np.multiply(width, 0.88), strength, smooth=1, **(Touch(shape="even") | touch))
            return
        # Each curls in its own way, and the brush leans to one side or the other.
        curl, lean = self._tremor(2 * len(centers)).reshape(2, -1)
        offsets = np.reshape(half, (-1, 1)) * ([-1, 0, 1] + curl[:, None] * [0, 0.45j, 0])
        paths = centers + offsets[..., None].view(float)
        self.strokes(paths, width, strength, smooth=1, **(Touch(shape="dot", dry=0.14, tilt=0.6 * lean) | touch))

    def wash(
        self,
        outline: ArrayLike,
        strength: float = 0.0,
        color: Color | None = None,
        *,
        hide: float = 0.0,
        soft: float = 0.0,
        fade: tuple[ArrayLike, ArrayLike] | None = None,
        mottle: float = 0.25,
        grain: float = 6.0,
    ) -> None:
        """Fill a polygon (N, 2) with a pigment, or with dilute ink if there is no `color`.

        It first takes away the share `hide` of what lies behind: 1 makes it opaque. Its edge is blurred by `soft`
        pixels each way. It is whole at the first point of `fade` and gone at the second. `mottle` (0-1) makes it
        uneven, in blotches `grain` pixels across.
        """
        cell = (hide, strength, 0, 1, 1, 1, 0) if color is None else (hide, 0, strength, *color, 0)
        self.graded_wash(outline, np.reshape(cell, (1, 1, -1)), (0, 0, 1), soft=soft, mottle=mottle, grain=grain)
        if fade is not None:
            start, way = np.asarray(fade[0], float), np.subtract(fade[1], fade[0])
            slope = way / max(way @ way, 1e-6)
            self._marks[-1]["fade"] = *slope, -slope @ start

    def graded_wash(
        self,
        outline: ArrayLike,
        cells: np.ndarray,
        grid: tuple[float, float, float],
        *,
        soft: float = 0.0,
        mottle: float = 0.25,
        grain: float = 6.0,
        stretch: float = 1.0,
        ragged: bool = True,
        mineral: Color = (1, 1, 1),
        rock: bool = False,
    ) -> None:
        """Fill a polygon from `cells` (H, W, CELL_CHANNELS), blended. `grid` is the first one's x, y and their step.

        Its blotches are `stretch` times as wide as tall. An edge that is not `ragged` can join another's.
        With `rock`, what it hides becomes rock, and this figure's body, for later marks to be clipped to.
        """
        outline = np.asarray(outline, np.float32)
        points = np.zeros((len(outline) + 1, 4), np.float32)
        points[:-1, :2], points[-1, :2] = outline, outline[0]
        marks, reach = self._new(1, Kind.ROCK_FILL if rock else Kind.FILL), soft + 2 * EDGE
        marks["count"], marks["rows"], marks["columns"] = len(points), *cells.shape[:2]
        marks["soft"], marks["dry"], marks["grain"], marks["grid"] = soft, mottle, grain, grid
        marks["tilt"], marks["length"], marks["color"] = ragged, stretch, (*mineral, 1)
        marks["box"] = *(outline.min(0) - reach), *(outline.max(0) + reach)
        self._points.append(points)
        self._cells.append(cells.reshape(-1, CELL_CHANNELS))

    def finish(self) -> Figure:
        return Figure.pack(self._marks, self._points, self._cells)

    def _tremor(self, count: int) -> np.ndarray:
        start = 37 * (self._seed + len(self._marks)) % 8192
        return _TREMOR[start : start + count] if count < 8192 else np.resize(_TREMOR, count)

    def _new(self, count: int, kind: Kind) -> np.ndarray:
        checkpoint()
        marks = np.zeros(count, MARK)
        marks["kind"], marks["clip"], marks["leaf"] = kind, self.clip, self.is_leaf
        marks["seed"] = (self._seed + 17.3 * len(self._marks) + 7.13 * np.arange(count)) % 256
        self._marks.append(marks)
        return marks


def _for_knots(values: ArrayLike) -> np.ndarray:
    values = np.asarray(values)
    return values if values.ndim == 2 else values[..., None]


@lru_cache(1024)
def _profile(count: int, shape: Shape) -> np.ndarray:
    """Return (2, count): the radius as a share of the width, and the strength."""
    shares, widths, strengths = _PROFILES[shape]
    along = np.linspace(0, 1, count)
    return np.array([np.interp(along, shares, widths) / 2, np.interp(along, shares, strengths)])
