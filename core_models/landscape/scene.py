"""A landscape as the artist made it. Positions are canvas pixels, with x to the right and y down.

Everything is frozen, so a scene is its own snapshot: an edit makes a new one that shares all it left alone. Apart
from `Layer.labels`, everything is plain data that msgspec can write and read.
"""

from dataclasses import dataclass, field

import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.manners.manner import Manner
from core_models.landscape.settings import PaintSettings
from core_models.landscape.writing import Inscription, Seal

Point = tuple[float, float]


@dataclass(frozen=True)
class Mass:
    """Keeps a mountain's identity through edits. Rock that no mass claims takes an identity from its own shape."""

    outline: tuple[tuple[int, int], ...]
    """The rock that it claims, including what nearer masses and foliage hide."""
    anchor: tuple[int, int]
    """The origin of its brushwork, which moves with it."""
    seed: int
    distance: float
    """Used where its layer has none."""
    plan: tuple[tuple[int, int], ...] = ()
    """The outline that its forms were laid out on. After a small edit, only those at the difference are new."""
    serial: int | None = None
    """Its turn, among the scene's mountains, to choose passages in a manner."""
    varied: int = 0
    """Its turn among those that were drawn afresh, from 1. In a manner it still holds its first passages too."""


@dataclass(frozen=True)
class TreeChoice:
    """The artist's choice for the tree or wood whose foliage lies at this point."""

    x: float
    y: float
    seed: int = 0
    species: str = "auto"
    shift: tuple[int, int] = (0, 0)
    """How far it has been moved. Its brushwork is that of the place where it was painted."""
    outline: tuple[tuple[int, int], ...] = ()
    """The tree's own foliage, counted from (x, y). It is kept so that dabs painted against it become other trees."""
    distance: float | None = None
    """How far away it stood before it was moved, which decides whether it is one tree or a stand of small ones."""
    varied: tuple[int, ...] = ()
    """The seeds of those of its trees that were drawn afresh by themselves, once for each time."""


@dataclass(frozen=True, eq=False)
class Layer:
    labels: np.ndarray
    """uint8 (H, W) of `Label`, where cloud is clear. It becomes read-only: drawings are cached by its identity."""
    distance: float | None = None
    """From 0, the foreground, to 1, a pale wash. With None each mass takes its own from where it stands."""
    visible: bool = True
    name: str = ""
    masses: tuple[Mass, ...] = ()
    """From far to near."""
    trees: tuple[TreeChoice, ...] = ()

    def __post_init__(self) -> None:
        self.labels.flags.writeable = False


@dataclass(frozen=True)
class InkStroke:
    points: tuple[tuple[float, float, float], ...]
    """x, y and the pressure in 0-1."""
    width: float = 4.0
    """At full pressure."""
    wetness: float = 0.5
    """From 0, a dry brush that skips, to 1, one that bleeds."""
    darkness: float = 0.9


@dataclass(frozen=True)
class Waterfall:
    points: tuple[Point, ...]
    """Its course, from the lip to the pool."""
    width: float = 10.0


@dataclass(frozen=True)
class Thing:
    """A boat, hut, bridge or figure. It stands on (x, y)."""

    kind: str
    x: float
    y: float
    size: float = 40.0
    flipped: bool = False
    seed: int = 0


@dataclass(frozen=True, eq=False)
class Scene:
    width: int
    height: int
    settings: PaintSettings = field(default_factory=PaintSettings)
    layers: tuple[Layer, ...] = ()
    """From far to near, each as large as the scene."""
    strokes: tuple[InkStroke, ...] = ()
    waterfalls: tuple[Waterfall, ...] = ()
    things: tuple[Thing, ...] = ()
    inscriptions: tuple[Inscription, ...] = ()
    seals: tuple[Seal, ...] = ()
    manner: Manner | None = None
    """With one, it is painted with that manner's brushwork, and `settings.style` only shapes the drawing."""

    @staticmethod
    def of(labels: np.ndarray, settings: PaintSettings | None = None) -> "Scene":
        """A flat label map, uint8 (H, W), as a scene of one layer. The map is copied."""
        return Scene(labels.shape[1], labels.shape[0], settings or PaintSettings(), (Layer(labels.copy()),))

    @property
    def bounds(self) -> Bounds:
        return Bounds(0, 0, self.width, self.height)
