"""Stands a layer's trees on their ground, and draws them from far to near."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.classes import Label
from core_models.landscape.drawing.curves import ramp, seed_of
from core_models.landscape.drawing.interruption import checkpoint
from core_models.landscape.drawing.marks import Figure
from core_models.landscape.drawing.marks.figure import Kind, Subject
from core_models.landscape.drawing.masses import changed_masses
from core_models.landscape.drawing.mountains.hand import Hand
from core_models.landscape.drawing.mountains.lowland import flat
from core_models.landscape.drawing.pigments import Pigments, pigments_for
from core_models.landscape.drawing.site import REACH, Site
from core_models.landscape.drawing.trees.choices import Patch, find_patches
from core_models.landscape.drawing.trees.ground import GroundKind, draw_ground, draw_mist, draw_reserve
from core_models.landscape.drawing.trees.planting import SIGNS, Plot, plant
from core_models.landscape.drawing.trees.species import DRAWERS
from core_models.landscape.drawing.trees.tree import RAYS, Brush, Tree
from core_models.landscape.scene import TreeChoice

Ground = Literal["rock", "bank", "hidden"]
"""What is at a foot: rock, nothing so that a bank is needed, or other foliage or mist."""
_FAR = 0.7
"""Beyond this distance, a tree that is left to the seed is only a sign."""
_SMALL = 45
"""A crown lower than this, in pixels, belongs to the middle distance."""
_BAREST = 0.75
"""The longest bare trunk, as a share of the height of its crown."""
_SPIT = 48
"""A wood over water has a spit of land every so many pixels."""
_MELT = 20
"""A wood with no ground fades over this many pixels above its lower edge."""


class _Grown(NamedTuple):
    """The trees of one patch."""

    placed: list[tuple[float, int, Figure]]
    """Each figure, after the height and the column that decide its turn."""
    crowns: list[tuple[complex, float]]
    """Each crown's centre, and the height of its foot."""
    companions: list[tuple[float, int, Figure]]
    """Like `placed`, the low trees that nobody painted. They give way to a building."""
    seen: Bounds
    """The part of the site in which they looked for their ground."""


_last: deque[tuple[Site, dict[tuple[Patch, TreeChoice], _Grown]]] = deque(maxlen=1)
"""An edit is most often to the layer that was drawn last."""
_banks: WeakKeyDictionary[Figure, tuple[np.ndarray, Figure]] = WeakKeyDictionary()
"""For each bank, some points of it, and the ledge that takes its place if those lie over rock."""


def draw_trees(site: Site) -> list[Figure]:
    """Return the figures for all of a layer's foliage and buildings, from far to near. Trees come from a cache."""
    known = _undisturbed(site)
    plants = ((patch, patch.choice(site.choices)) for patch in find_patches(site.labels, site.choices))
    grown = {each: known.get(each) or _grow(site, *each) for each in plants}
    _last.append((site, grown))
    placed = [entry for each in grown.values() for entry in each.placed]
    lots = [Bounds(0, 0, 0, 0).grown(int(t.size / 2)).moved(int(t.x), int(t.y - t.size / 3)) for t, _ in site.buildings]
    placed += [
        entry for each in grown.values() for entry in each.companions if not any(map(entry[2].bounds.meets, lots))
    ]
    for thing, figures in site.buildings:
        # Trees that stand lower are in front, unless their crown would hide the building's very middle.
        middle, crowns = (
            complex(thing.x, thing.y - 0.35 * thing.size),
            (c for each in grown.values() for c in each.crowns),
        )
        level = max([thing.y, *(foot + 1 for crown, foot in crowns if abs(crown - middle) < 0.3 * thing.size)])
        placed += [(level, round(thing.x), figure) for figure in figures]
    return [entry[2] for entry in sorted(placed, key=itemgetter(0, 1))]


def seated_on(figures: list[Figure], lands: list[np.ndarray]) -> list[Figure]:
    """Return a layer's figures with a ledge for each bank that would float over the farther layers' `lands`."""

    def seated(figure: Figure) -> Figure:
        points, ledge = _banks[figure]
        return ledge if any(_at(land, points).any() for land in lands) else figure

    return [seated(figure) if figure in _banks else figure for figure in figures] if lands else figures


def _undisturbed(site: Site) -> dict[tuple[Patch, TreeChoice], _Grown]:
    """Return those trees of the last site whose surroundings are the same in this one."""
    old, grown = _last[0] if _last else (site, {})
    if not (old.depths and site.depths):
        return {}
    if (old.settings, old.labels.shape, old.depths[0]) != (site.settings, site.labels.shape, site.depths[0]):
        return {}
    pairs = (old.labels, site.labels), (old.land, site.land)
    boxes = [box for before, after in pairs if before is not after and (box := Bounds.around(before != after))]
    boxes += [box.grown(REACH + 1) for box in changed_masses(old.depths[1], site.depths[1])]
    return {key: each for key, each in grown.items() if not any(map(each.seen.meets, boxes))}


def _grow(site: Site, patch: Patch, choice: TreeChoice) -> _Grown:
    checkpoint()
    pigments, placed, crowns, companions = pigments_for(site.settings), [], [], []
    afloat: list[complex] = []
    plots = plant(patch, choice, site.settings, patch.distance(choice, site.distance_at))
    for plot, step, ground in (_settled if plots[0].in_stand else _rooted)(site, patch, plots):
        x, y, foot = patch.bounds.left + plot.x, patch.bounds.top + plot.y, plot.foot + step
        distance = round(site.distance_at(x + foot.real, y + foot.imag) * 8) / 8
        species = _species(plot, ground, is_far=distance > _FAR and choice.species == "auto")
        ink, reach = round(plot.ink * (1 - 0.45 * distance**2), 2), _lowered(plot.reach, foot)
        seed = seed_of(plot.seed, plot.turn) if plot.turn else plot.seed
        tree = Tree(species, patch.label, seed, reach, foot, plot.foot.real, ink, ground != "hidden")
        if ground == "hidden" or species in SIGNS:
            mist = _mist_under(site, plot, x, y)
            if mist is not None and _is_by_a_shore(site, x, y):
                afloat.append(complex(x + foot.real, y + min(foot.imag, mist)))
            else:
                tree = replace(tree, mist=mist)
        placed += [(y + level, x, figure) for level, figure in _figures(site, tree, plot, ground, x, y, distance)]
        if ground == "rock" and plot.bank and not plot.in_wood and species not in (*SIGNS, "bamboo"):
            for other, place in _companion(site, tree, complex(x, y)):
                figure = draw_tree(other, pigments, min(distance / 0.6, 1)).moved(place.real, place.imag)
                companions.append((y + foot.imag - 1, x, figure))
        crowns.append((complex(x, y), y + foot.imag))
    placed += _spits(site, afloat, patch.bounds.left)
    search = max(2 * _MELT, *(abs(plot.foot) + 1.45 * (plot.reach[4] + plot.reach[12]) + 8 for plot in plots))
    seen, drop = patch.bounds.grown(int(search)), int((1.3 if plots[0].in_stand else 0.3) * patch.bounds.height)
    return _Grown(placed, crowns, companions, seen.joined(seen.moved(0, drop)))


def _rooted(site: Site, patch: Patch, plots: tuple[Plot, ...]) -> Iterator[tuple[Plot, complex, Ground]]:
    """Yield each plot with how far its foot must move, and what it then stands on."""
    for plot in plots:
        if plot.bank:  # Guests follow their host, which comes first.
            found = _find_ground(site, plot, patch.bounds.left + plot.x, patch.bounds.top + plot.y)
        yield plot, *found


def _settled(site: Site, patch: Patch, plots: tuple[Plot, ...]) -> list[tuple[Plot, complex, Ground]]:
    """Move each tree of a stand up or down to its own place on the slope. Those beyond the rock are left out."""
    box, settled = patch.bounds, []
    for plot in plots:
        x, tall = box.left + plot.x + plot.foot.real, plot.reach[12] + plot.foot.imag
        rows = np.arange(max(box.top + 0.8 * tall, box.bottom - 0.3 * tall), box.bottom + 1.3 * box.height)
        firm = rows[_at(site.land, x + 1j * rows[:, None] + [0, -2j]).all(1) & (rows < len(site.land))]
        if len(firm):
            firm = firm[firm <= max(box.bottom + 0.2 * tall, firm[0] + 0.3 * tall)]
            y = int(firm[len(firm) * (plot.seed % 11) // 11] - plot.foot.imag) - box.top
            settled.append(replace(plot, y=y, bank=0))
    if len(settled) > 1:
        return [(plot, 0, "rock") for plot in settled]
    # The whole stand goes to rock that is near, or else shares one bank.
    step, ground = _find_ground(site, plots[0], box.left + plots[0].x, box.top + plots[0].y)
    if ground != "rock":
        return [(plot, 0, ground) for plot in plots]
    host = replace(plots[0], x=plots[0].x + int(step.real), y=plots[0].y + int(step.imag))
    return [(plot, 0, "rock") for plot in (host, *(each for each in settled if each.seed != host.seed))]


def _species(plot: Plot, ground: Ground, is_far: bool) -> str:
    if plot.species == "dots":  # Dots are moss or scrub, and cannot stand by themselves.
        return "distant" if ground == "bank" and plot.bank > 2 else "dots"
    return "distant" if is_far else plot.species if plot.species in DRAWERS else "broadleaf"


def _lowered(reach: tuple[float, ...], foot: complex) -> tuple[float, ...]:
    """Return a crown that has grown down its trunk, if that would be too bare."""
    excess = round(foot.imag - reach[4] - _BAREST * (reach[4] + reach[12]))
    return reach if excess <= 0 else tuple((reach + 0.8 * excess * RAYS.imag.clip(0) ** 4).round(1).tolist())


def _mist_under(site: Site, plot: Plot, x: int, y: int) -> int | None:
    """Return how far below a small crown its wood ends, if that is near and there is no rock there."""
    is_open = site.labels[y : y + 2 * _MELT, x] < Label.FREEHAND
    if not plot.in_wood or plot.reach[4] + plot.reach[12] >= _SMALL or not is_open.any():
        return None
    edge = int(is_open.argmax())
    return None if site.land[y + edge, x] else edge + 3


def _is_by_a_shore(site: Site, x: int, y: int) -> bool:
    """Whether the bare paper there is water, in which no wood can stand, rather than mist."""
    near = Bounds(x, y, x, y).grown(2 * _MELT).clipped(Bounds.of(site.land))
    return site.settings.shores and bool(site.land[near.slices].any())


def _spits(site: Site, feet: list[complex], left: int) -> Iterator[tuple[float, int, Figure]]:
    """Yield flat land under the feet of a wood that begins at `left`, each with its turn."""
    for stretch, group in groupby(sorted(feet, key=np.real), lambda foot: int(foot.real - left) // _SPIT):
        own, seed = np.array(list(group)), seed_of(site.settings.seed, stretch)
        x, y = round(own.real.mean()), round(own.imag.min()) - 3
        hand = Hand(site.settings.style, site.settings.texture, min(site.distance_at(x, y), 0.2))
        length, depth = 1.5 * np.ptp(own.real) + 70, np.ptp(own.imag) + 9
        spit = flat(np.random.default_rng(seed), hand, np.zeros(2), length, depth, 1)
        yield -np.inf, x, spit.moved(x, y).of(Subject(False, seed))


def _companion(site: Site, host: Tree, center: complex) -> Iterator[tuple[Tree, complex]]:
    """Yield a low tree in ink and its crown's place, if a bare trunk leaves room. It ties its host to the rock."""
    tall, bole = host.reach[4] + host.reach[12], host.foot.imag - host.reach[4]
    radius = round(min(0.42 * bole, 0.24 * tall))
    if radius < 7:
        return
    for side in (1, -1) if host.seed % 2 else (-1, 1):
        foot = complex(round(-0.5 * side * radius), round(1.6 * radius))
        place = center + host.foot + complex(round(0.75 * side * radius), round(0.3 * radius)) - foot
        if _at(site.land, place + foot - 2j) and _at(site.labels, place) < Label.FREEHAND:
            label = Label.FREEHAND if host.label == Label.FREEHAND else Label.NEUTRAL
            species = "broadleaf" if host.seed % 3 or host.species == "bare" else "fir"
            yield Tree(species, label, host.seed + 1, (radius,) * 16, foot, foot.real, 0.8 * host.ink, True), place
            return


def _at(grid: np.ndarray, points: np.ndarray | complex) -> np.ndarray:
    """Return the grid's values at complex points. Those beyond its edge get the nearest."""
    rows, columns = np.imag(points), np.real(points)
    return grid[np.clip(rows, 0, len(grid) - 1).astype(int), np.clip(columns, 0, grid.shape[1] - 1).astype(int)]


def _figures(
    site: Site, tree: Tree, plot: Plot, ground: Ground, x: int, y: int, distance: float
) -> Iterator[tuple[float, Figure]]:
    """Yield a tree whose crown is at (x, y) and what goes with it, each with the depth below that which is its turn."""
    pigments, foot, level = pigments_for(site.settings), complex(x, y) + tree.foot, tree.foot.imag
    yield -np.inf, draw_reserve(tree.reach, tree.foot).moved(x, y)
    yield level, draw_tree(tree, pigments, min(distance / 0.6, 1)).moved(x, y)
    needs_ground = tree.species != "dots" if ground == "bank" else ground == "rock" and tree.species not in SIGNS
    if plot.in_mist:
        yield level + 0.45 * plot.bank, draw_mist(plot.bank).moved(x, foot.imag)
    elif plot.bank and needs_ground:

        def drawn(kind: GroundKind) -> Figure:
            figure = draw_ground(tree.seed, plot.bank, tree.ink, kind, pigments).moved(foot.real, foot.imag)
            return figure if kind == "moss" else figure.of(Subject(False, tree.seed))

        if ground == "bank" or _is_in_foot_mist(site, foot, plot):
            _banks[figure := drawn("bank")] = foot + plot.bank * np.array([-0.6, 0, 0.6]), drawn("ledge")
        else:  # A far face may be bare mist just there. On a skyline, a ledge would jut into the air.
            is_on_face = _at(site.land, foot + plot.bank * np.array([-1, 1, -0.5j])).all()
            figure = drawn("ledge" if is_on_face and distance > 0.2 and not plot.in_wood else "moss")
        yield level - 0.6 * plot.bank, figure


def _is_in_foot_mist(site: Site, foot: complex, plot: Plot) -> bool:
    """Whether a tree stands just within the lower edge of a mountain, which fades there into bare paper."""
    depth = 0.4 * (plot.reach[4] + plot.reach[12]) + 6
    is_over, is_under = _at(site.land, foot + np.array([-2j, 1j]) * depth)
    return bool(is_over and not is_under and foot.imag + depth < len(site.land))


@lru_cache(4096)
def draw_tree(tree: Tree, pigments: Pigments, haze: float) -> Figure:
    """`haze`, from 0 to 1, pales the ink but leaves the colour."""
    brush = Brush(tree, pigments)
    DRAWERS[tree.species](brush)
    figure = brush.sketch.finish()
    marks, points = figure.marks, figure.points.copy()
    is_ink = marks["kind"] == Kind.INK_STROKE
    points[np.repeat(is_ink, marks["count"]), 3] *= 1 - 0.42 * haze
    if tree.mist is not None:
        points[:, 3] *= (1 - 0.85 * ramp(points[:, 1], tree.mist - _MELT, tree.mist)) ** 1.5
    return Figure.pack([marks], [points], [figure.cells]).of(
        Subject(True, tree.seed, is_broadleaf=tree.species == "broadleaf")
    )


def _find_ground(site: Site, plot: Plot, x: int, y: int) -> tuple[complex, Ground]:
    """Return how far the foot must move, and what it then stands on."""
    usual, tall = plot.foot, plot.reach[4] + plot.reach[12]
    bole = max(usual.imag - plot.reach[4], 0)
    is_covered = _at(site.labels, complex(x, y) + usual) >= Label.FREEHAND
    if y + usual.imag >= len(site.labels) or (is_covered and plot.in_wood):
        return 0, "hidden"
    # The trunk stretches, shortens or leans out from a cliff to reach rock that is near.
    reach = (0.6 if plot.in_wood else 1) * tall + 4
    offsets = np.add.outer(np.linspace(-0.8, 0.8, 21) * reach, 1j * np.linspace(-0.4 * bole, reach, 24)).ravel()
    offsets = offsets[np.abs(offsets) <= reach]
    steps = np.append(0, offsets[np.argsort(np.abs(offsets + 0.3 * offsets.real), kind="stable")].round())
    feet = complex(x, y) + usual + steps
    # A trunk that ended in a lower crown would make one tree of the two, so it leans past that.
    boles = feet[:, None] + (complex(x, y + plot.reach[4]) - feet)[:, None] * [0, 0.2, 0.4]
    is_clear = (_at(site.labels, boles) < Label.FREEHAND).all(1) | ~is_covered
    # Roots need rock to both sides. Trees stand at all depths on a slope, and not in a row along its skyline.
    sink = 2 + tall * (0.06 + 0.16 * (plot.seed % 13 / 12) ** 1.5)
    for grip in ([0, -1j * sink, -0.12 * tall, 0.12 * tall], [0, -2j]):
        if (firm := is_clear & _at(site.land, feet[:, None] + np.array(grip)).all(1)).any():
            return complex(steps[firm.argmax()]), "rock"
    # A bank under each small tree of a wood would be a row of saucers. They rise out of the mist instead.
    return 0, "hidden" if is_covered or (plot.in_wood and tall < _SMALL) else "bank"
