"""The tools that draw mountains, trees, falls and the artist's own line."""

from collections.abc import Callable
from functools import partial
from itertools import groupby
from typing import ClassVar

import numpy as np
from PySide6.QtGui import QColor

from core_models.bounds import Bounds
from core_models.landscape.classes import Label
from core_models.landscape.drawing.ink import draw_strokes
from core_models.landscape.drawing.marks import Figure
from core_models.landscape.scene import InkStroke, Waterfall
from core_models.settings import tr_noop
from desktop_app.canvas.surface import Surface
from desktop_app.canvas.tool import Pointer
from desktop_app.canvas.tools.landscape.base import NEAR, LineTool, draw_ring, draw_trail
from desktop_app.canvas.tools.landscape.labels import LabelBrush
from desktop_app.documents.landscape.items import Item, exchanged, items_at
from desktop_app.documents.landscape.layers import UNCOVER, layer_for, rough_mountain, with_mountain
from desktop_app.documents.regions import capsule
from desktop_app.editors.editor import LARGEST_BRUSH

_RIDGE = QColor(40, 36, 32, 150)
_ERASER_RADIUS = 18
_SHORTEST_FALL = 12
_WIDEST_GAP = 6
"""A fast stroke's points lie farther apart than this, and straight joins would show."""


class MountainTool(LineTool):
    title, key, icon = tr_noop("Mountain"), "A", "image-filter-hdr"
    advice = tr_noop(
        "Draw a ridge line, and a mountain stands beneath it. Draw lower on the paper for nearer ones. "
        "The right button erases."
    )
    options = ("distance",)

    def press(self, pointer: Pointer) -> None:
        document, distance = self.document, self.editor.distance
        if distance is not None and not pointer.erasing:
            document.choose_layer(layer_for(document.scene, document.active, distance))
        super().press(pointer)

    def follow(self) -> None:
        document = self.document
        if not self.path[0].erasing:
            ridge = document.scene, document.target, self.points
            document.propose(partial(with_mountain, *ridge, self.editor.distance), partial(rough_mountain, *ridge))
            return
        start, end = self.points[-2:][0], self.points[-1]
        region = capsule(start, end, _ERASER_RADIUS, _ERASER_RADIUS, document.scene.bounds)
        if not region.area.is_empty:
            document.draw(*region, Label.CLOUD)

    def release(self, pointer: Pointer) -> None:
        if self.path[0].erasing:
            self.end_erasing(self.points)
        super().release(pointer)

    def paint(self, surface: Surface, hover: Pointer | None) -> None:
        if self.path and self.path[0].erasing:
            draw_ring(surface, hover, 2 * _ERASER_RADIUS)
        else:
            draw_trail(surface, self.points, _RIDGE, 2 / surface.scale)


class TreeTool(LabelBrush):
    title, key, icon = tr_noop("Trees"), "T", "pine-tree"
    advice = tr_noop("Dab where the crown goes, and the trunk finds the ground. Drag for a wood.")
    options, sizes = ("foliage", "species"), (56, LARGEST_BRUSH)

    def chosen(self) -> None:
        if self.editor.label < Label.FREEHAND:
            self.editor.choose_label(Label.COOL)

    def mark(self, area: Bounds, where: np.ndarray, value: int) -> None:
        self.document.draw(area, where, value or UNCOVER, self.editor.species)


class _ItemLineTool(LineTool):
    """Draws items of one kind. The right button takes away those that it passes over."""

    kind: ClassVar[type]

    def items(self, runs: list[list[Pointer]]) -> list[Item]:
        """`runs` are the parts of the path that lie within the selection."""
        raise NotImplementedError

    def rough(self, items: list[Item]) -> Callable[[], list[Figure]] | None:
        """Return what draws the new items by themselves, if they look the same over anything."""
        return None

    def press(self, pointer: Pointer) -> None:
        self._erased: list[Item] = []
        super().press(pointer)

    def follow(self) -> None:
        scene, within, last = self.document.scene, self.document.target.within, self.path[-1]
        if self.path[0].erasing:
            reach = NEAR / last.scale + self.editor.brush_size / 2
            steps = int(np.hypot(*np.subtract(last.point, self.path[-2:][0].point)) / reach) + 2
            for point in np.linspace(self.path[-2:][0].point, last.point, steps).tolist():
                self._erased += (item for item in items_at(scene, point, reach) if isinstance(item, self.kind))
            removed, added = tuple(self._erased), []
        else:
            runs = groupby(self.path, lambda each: not within or bool(within.contains(*each.pixel)))
            removed, added = (), self.items([list(run) for is_inside, run in runs if is_inside])
        if removed or added:
            self.document.propose(partial(exchanged, scene, removed, added), self.rough(added) if added else None)

    def paint(self, surface: Surface, hover: Pointer | None) -> None:
        draw_ring(surface, hover, self.editor.brush_size)


class WaterfallTool(_ItemLineTool):
    title, key, icon = tr_noop("Waterfall"), "W", "waterfall"
    advice = tr_noop("Drag down a mountain, from the lip of the fall to its pool.")
    sizes, kind = (10, 80), Waterfall

    def items(self, runs: list[list[Pointer]]) -> list[Item]:
        courses = [tuple((round(each.x, 1), round(each.y, 1)) for each in run) for run in runs]
        long_enough = (course for course in courses if np.ptp(course, axis=0).max() >= _SHORTEST_FALL)
        return [Waterfall(course, self.editor.brush_size) for course in long_enough]

    def paint(self, surface: Surface, hover: Pointer | None) -> None:
        draw_trail(surface, self.points, QColor(255, 255, 255, 110), self.editor.brush_size / 2)
        super().paint(surface, hover)


class InkBrush(_ItemLineTool):
    title, key, icon = tr_noop("Ink Brush"), "K", "draw"
    advice = tr_noop("Your own line, over every layer. A pen's pressure sets its width. The right button erases.")
    options, sizes, kind = ("ink",), (2, 80), InkStroke

    def items(self, runs: list[list[Pointer]]) -> list[Item]:
        ink, width = self.editor.ink, self.editor.brush_size
        lines = [_rounded([(at.x, at.y, at.pressure) for at in run]) for run in runs]
        return [InkStroke(line, width, ink.wetness, ink.darkness) for line in lines]

    def rough(self, items: list[Item]) -> Callable[[], list[Figure]]:
        return partial(draw_strokes, [item for item in items if isinstance(item, InkStroke)])


def _rounded(points: list[tuple[float, float, float]]) -> tuple[tuple[float, float, float], ...]:
    """Cut the corners between points that are far apart (Chaikin), and keep the ends."""
    line = np.array(points)
    for _ in range(3):
        if len(line) > 2 and np.hypot(*np.diff(line[:, :2], axis=0).T).mean() > _WIDEST_GAP:
            cuts = np.stack([3 * line[:-1] + line[1:], line[:-1] + 3 * line[1:]], 1) / 4
            line = np.vstack([line[0], cuts.reshape(-1, 3), line[-1]])
    return tuple(map(tuple, line.round(2).tolist()))
