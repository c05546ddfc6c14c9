"""Divides a patch of foliage among trees: one or a few for a dab, and many for a wide area."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.classes import Label
from core_models.landscape.drawing.curves import seed_of
from core_models.landscape.drawing.outlines import box_of
from core_models.landscape.drawing.trees.choices import (
    Patch,
    claim_of,
    depth_inside,
    find_patches,
    is_clump,
    with_choice,
)
from core_models.landscape.drawing.trees.tree import RAYS
from core_models.landscape.noise import Noise
from core_models.landscape.scene import Layer, TreeChoice
from core_models.landscape.settings import PaintSettings


@dataclass(frozen=True)
class Sizes:
    """In canvas pixels, chosen by eye on canvases of 500 to 2,000."""

    smallest_crown: float = 6.5
    """Below this radius a tree is only a sign."""
    wood_crown: float = 30
    """The usual radius of a crown in a wide wood."""
    lattice: int = 7
    """The distance between the places where a wood's trees may stand."""
    tier: float = 125
    """A deep wood rises in tiers this high, each of which stands in mist."""
    low_wood: float = 18
    """Less than this far inside a wood, some trees rise above its edge."""
    deep_wood: float = 200
    """This far inside, trees come from a repertoire, which bounds the time and memory that a vast forest takes."""
    tallest: tuple[tuple[float, int], ...] = ((0.62, 17), (0.45, 23), (0.28, 31))
    """From each distance on, the height of the tallest crown. A larger dab there is a stand of several trees."""


SIZES = Sizes()
SIGNS = ("distant", "dots")
"""The species that stand for trees too small or far to draw."""
_MIXES = {
    Label.FREEHAND: ("broadleaf", "fir", "broadleaf"),
    Label.NEUTRAL: ("broadleaf", "pine", "broadleaf", "bare", "broadleaf", "fir", "pine"),
    Label.WARM: ("broadleaf",) * 9 + ("bare",),
    Label.COOL: ("willow", "broadleaf", "pine", "broadleaf", "pine", "fir", "broadleaf", "pine", "broadleaf", "bamboo"),
}
"""What each class grows when the choice is left to the seed."""


@dataclass(frozen=True)
class Plot:
    """A crown's place, from the corner of its patch."""

    x: int
    y: int
    reach: tuple[float, ...]
    species: str
    seed: int
    foot: complex
    """Where it would stand on open ground, from the crown's centre."""
    ink: float = 1.0
    bank: float = 0
    """The size of the ground that is drawn for it. A guest has none, as it shares its host's."""
    in_mist: bool = False
    in_wood: bool = False
    in_stand: bool = False
    """Whether the whole tree goes to its ground, where another only stretches its trunk."""
    turn: int = 0
    """How often it has been drawn afresh in this place."""


def plant(patch: Patch, choice: TreeChoice, settings: PaintSettings, distance: float = 0) -> tuple[Plot, ...]:
    x, y = np.subtract(settings.origin, choice.shift).tolist()
    # A tree that has been touched up is seeded by the place that it first had.
    first = (box_of(claim_of(choice)) if choice.outline else patch.bounds).moved(x, y)
    place, seed = (
        ((first.left + first.right) // 24, (first.top + first.bottom) // 24),
        seed_of(settings.seed, choice.seed),
    )
    tallest = next((height for least, height in SIZES.tallest if distance >= least), None)
    packed = np.packbits(patch.crown()).tobytes()
    plots = _plant(packed, patch.bounds.moved(x, y), place, patch.label, choice.species, seed, tallest)
    return tuple(_afresh(plot, patch.label, choice) if plot.seed in choice.varied else plot for plot in plots)


def _afresh(plot: Plot, label: Label, choice: TreeChoice) -> Plot:
    turn = choice.varied.count(plot.seed)
    kind = _kind(label, choice.species, float(np.mean(plot.reach)), seed_of(plot.seed, turn) % 100 / 100)
    return replace(plot, turn=turn, species=plot.species if kind in SIGNS else kind)


def vary_tree(
    layer: Layer, x: float, y: float, settings: PaintSettings, distance_at: Callable[[float, float], float]
) -> tuple[TreeChoice, ...]:
    """Return the layer's choices with the tree at a point of its foliage drawn another way.

    All of its patch is planted anew if it has no other tree, has been moved, or is only signs just there.
    """
    patch = next(patch for patch in find_patches(layer.labels, layer.trees) if patch.holds(x, y))
    old = patch.choice(layer.trees)
    plots = plant(patch, old, settings, patch.distance(old, distance_at))
    plot = min(plots, key=lambda each: np.hypot(patch.bounds.left + each.x - x, 0.5 * (patch.bounds.top + each.y - y)))
    if len(plots) > 1 and old.distance is None and plot.species not in SIGNS:
        return with_choice(layer.trees, patch, replace(old, varied=(*old.varied, plot.seed)))
    return with_choice(layer.trees, patch, replace(old, seed=old.seed + 1, distance=None, varied=()))


@lru_cache(4096)
def _plant(
    packed: bytes, home: Bounds, place: tuple[int, int], label: Label, species: str, seed: int, tallest: int | None
) -> tuple[Plot, ...]:
    bits = np.unpackbits(np.frombuffer(packed, np.uint8), count=home.width * home.height)
    mask = bits.reshape(home.height, home.width).view(bool)
    is_wood = max(mask.shape) >= 2 * SIZES.lattice and not is_clump(mask)
    plots = _wood(mask, depth_inside(mask), home, label, species, seed) if is_wood else []
    seed = seed_of(seed, label, *place)
    if not plots and tallest and home.height > tallest:
        plots = _stand(home.width, home.height, max(tallest, 0.45 * home.height), label, species, seed)
    return tuple(plots or _clump(mask, label, species, seed))


def _stand(width: int, height: int, tallest: float, label: Label, species: str, seed: int) -> list[Plot]:
    """Slender trees in a close group and a smaller one apart, the tallest first, with their feet below the patch."""
    rng = np.random.default_rng(seed)
    count = int(np.clip(1.5 + 2.1 * (width * height) ** 0.5 / tallest, 3, 8))
    gaps = rng.uniform(0.5, 1.1, count)
    gaps[rng.choice([1, count - 1])] = 2
    across = (gaps.cumsum() - gaps[0]) / gaps[1:].sum() - 0.5
    heights = tallest * rng.permutation(np.linspace(1.05, 0.5, count)) * (1 - 0.8 * across**2)
    chances = rng.random(2)
    plots: list[Plot] = []
    for index in np.argsort(-heights).tolist():
        tall = heights[index]
        kind = _kind(label, species, 0.45 * tall + 3, chances[len(plots) % 3 // 2])
        reach = 1 / np.hypot(RAYS.real / rng.uniform(0.27, 0.4), RAYS.imag / 0.5) * tall
        lean = tall * (rng.normal(0, 0.08) - 0.2 * across[index])
        foot = complex(round(lean), round(tall * (0.5 + 1.25 * _bole(kind, rng.random()))))
        x, y = int(width * (0.5 + 0.8 * across[index])), int(height + rng.uniform(0, 0.12) * tallest - foot.imag)
        ink, bank = (rng.uniform(0.55, 0.95), 0) if plots else (1, 0.48 * width)
        reaches = tuple(reach.round(1).tolist())
        plots.append(Plot(x, y, reaches, kind, int(rng.integers(2**31)), foot, ink, bank, in_stand=True))
    return plots


def _clump(mask: np.ndarray, label: Label, species: str, seed: int) -> list[Plot]:
    """A host tree and, where there is room, one or two lower guests that lean away from it."""
    rng = np.random.default_rng(seed)
    (height, width), side = mask.shape, rng.choice([-1, 1])
    kinds = [_kind(label, species, np.sqrt(mask.sum() / np.pi) * size, rng.random()) for size in (1, 0.7, 0.6)]
    kinds[1:] = ["broadleaf" if kind in ("willow", "bamboo", *SIGNS) else kind for kind in kinds[1:]]
    # Across and down from the patch's middle, the two radii, and the ink.
    layout = [(0.0, 0.0, 0.56, 0.56, 1.0)]
    is_alone = kinds[0] in ("distant", "dots", "bamboo", "willow") or (species != "auto" and kinds[0] != "fir")
    if not is_alone and width > 0.62 * height and width > 3 * SIZES.smallest_crown:
        layout = [(0.13, -0.06, 0.38, 0.56, 1.0), (-0.24, 0.1, 0.32, 0.44, 0.88)]
        if width > 1.15 * height or kinds[0] == "fir":
            layout = [(0.02, -0.06, 0.34, 0.58, 1.0), (-0.3, 0.06, 0.27, 0.48, 0.92), (0.31, 0.1, 0.25, 0.42, 0.8)]
    plots: list[Plot] = []
    base = complex(width * (0.5 + rng.normal(0, 0.07)), height * (1 + _bole(kinds[0], rng.random())))
    splay = rng.spawn(1)[0].choice([0.9, 0.6, 0.75, -0.5])  # The feet stand apart, close, or so that the trunks cross.
    for (across, down, wide, tall, ink), kind in zip(layout, kinds, strict=False):
        x = int(width * (0.5 + side * across))
        rows = np.flatnonzero(mask[:, x])
        y = int(rows.mean() + down * len(rows))
        reach = _reach(mask, x, y, wide * width, tall * height)
        foot = (
            base
            + side * across * width * (splay - 0.05j * side * rng.normal())
            - complex(x, y + 0.01 * height * len(plots))
        )
        bank = 0 if plots else 0.3 * width + 0.15 * height
        plots.append(Plot(x, y, reach, kind, int(rng.integers(2**31)), complex(np.round(foot)), ink, bank))
    return plots


def _wood(mask: np.ndarray, depth: np.ndarray, home: Bounds, label: Label, species: str, seed: int) -> list[Plot]:
    """The largest crowns that fit go first. All chance is tied to places, so an edit changes only the trees near it."""
    noise, step = Noise(seed_of(seed, label)), SIZES.lattice
    cells = home.cells(step, step)
    chance = noise.white("wood", cells, 5) / 2 + 0.5
    rows, columns = np.mgrid[cells.slices]
    xs = ((columns + chance[..., 0]) * step).astype(int) - home.left
    ys = ((rows + chance[..., 1]) * step).astype(int) - home.top
    inside = Bounds.of(mask)
    depths = depth[ys.clip(0, inside.bottom - 1), xs.clip(0, inside.right - 1)]
    depths *= (xs >= 0) & (ys >= 0) & (xs < inside.right) & (ys < inside.bottom)
    # Trees grow in stands of one kind and size.
    stands, vigor = noise.smooth("stands", cells, 24, 14), noise.smooth("vigor", cells, 30, 15)
    # Down each tier they pale into mist, unless they are the wood's front rows.
    fall = (rows * step / SIZES.tier + 0.75 * noise.smooth("tiers", cells, 36, 60)) % 1
    is_behind = mask[(ys + 75).clip(0, inside.bottom - 1), xs.clip(0, inside.right - 1)] & (ys + 75 < inside.bottom)
    mist = fall * is_behind
    depths *= mist < 0.72
    largest = (
        SIZES.wood_crown * (0.6 if label == Label.FREEHAND else 1) * (0.6 + 0.22 * vigor + 0.6 * chance[..., 2] ** 8)
    )
    radii = np.minimum(depths * (0.85 + 0.3 * chance[..., 2]) + 2, largest)
    taken, plots = np.zeros(mask.shape, np.uint8), []
    places = np.flatnonzero(depths)
    for place in places[np.argsort(-radii.flat[places], kind="stable")].tolist():
        x, y = int(xs.flat[place]), int(ys.flat[place])
        if taken[y, x]:
            continue
        cell = divmod(place, cells.width)
        radius, own_seed = round(float(radii[cell])), int(chance[cell][3] * 2**24)
        room = 0.5 + 1.1 * chance[cell][4] ** 1.5  # Some crowd their neighbours, and some stand apart.
        cv2.ellipse(taken, (x, y), (round(room * radius) + 2, round(1.45 * radius) + 3), 0, 0, 360, (1,), -1)
        if radius < 10 and depth[Bounds(x, y, x, y).grown(20).clipped(inside).slices].max() > 2 * radius:
            continue  # A scrap at the edge of a taller wood.
        kind = _kind(label, species, radius, (stands[cell] + 0.25 * chance[cell][4]) % 1)
        ink = float(np.clip(0.7 + 0.15 * vigor[cell] + 0.4 * chance[cell][2] - 0.85 * mist[cell], 0.25, 1))
        if depths[cell] > SIZES.deep_wood:
            radius, own_seed, ink = 8 * max(round(radius / 8), 1), own_seed % 5, round(ink * 3) / 3
        reach = _reach(mask, x, y, 1.05 * radius, 1.45 * radius)
        if depths[cell] < SIZES.low_wood and kind != "dots":
            # Crowns that all stop at the edge of a narrow band make a hedge, so some stand well above it.
            rise = 1 + 1.5 * (own_seed % 17 / 16) ** 2 * min(2 - 2 * depths[cell] / SIZES.low_wood, 1)
            reach = tuple((reach * (1 + (rise - 1) * RAYS.imag.clip(max=0) ** 2)).round(1).tolist())
            kind = "fir" if rise > 1.7 and species == "auto" and label != Label.WARM and kind in _MIXES[label] else kind
        bole = min(1.2 + 0.08 * radius, 2.9) * radius * _bole(kind, own_seed % 11 / 10)
        foot = complex(round(bole * (own_seed % 7 - 3) / 5), round(reach[4] + bole))
        plots.append(Plot(x, y, reach, kind, own_seed, foot, ink, 1.3 * radius, bool(mist[cell] > 0.3), True))
    return plots


def _kind(label: Label, species: str, radius: float, chance: float) -> str:
    if radius < 3.5:
        return "dots"
    if species != "auto":
        return species
    if radius < SIZES.smallest_crown * (2.4 if label == Label.FREEHAND else 1):
        return "distant" if chance < 0.8 else "dots"
    kind = _MIXES[label][int(chance * len(_MIXES[label])) % len(_MIXES[label])]
    # Their fine lines need room.
    return "broadleaf" if kind in ("willow", "bamboo") and radius < 24 else kind


def _bole(species: str, chance: float) -> float:
    """Return the length of the bare trunk, as a share of the crown's height."""
    return 0.04 if species in SIGNS else 0.2 + 0.2 * chance


def _reach(mask: np.ndarray, x: int, y: int, across: float, down: float) -> tuple[float, ...]:
    """Return an ellipse's radii along `RAYS`, drawn in where it leaves the patch."""
    radii = 1 / np.hypot(RAYS.real / across, RAYS.imag / down)
    points = complex(x, y) + (RAYS * radii)[:, None] * np.linspace(0.05, 0.95, 10)
    columns, rows = np.floor(points.real).astype(int), np.floor(points.imag).astype(int)
    within = (columns >= 0) & (rows >= 0) & (columns < mask.shape[1]) & (rows < mask.shape[0])
    shares = (within & mask[rows * within, columns * within]).mean(1)
    return tuple(np.maximum(radii * np.clip(shares + 0.1, 0.55, 1), 1).round(1).tolist())
