"""Repair's brushes, apart from the eraser."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainterPath

from core_models.bounds import Bounds
from core_models.repair.cloning import Affine
from core_models.settings import tr_noop
from desktop_app.canvas.surface import Surface
from desktop_app.canvas.tool import Pointer
from desktop_app.canvas.tools.brush import Brush
from desktop_app.documents.raster import Mask
from desktop_app.editors.photo import PhotoEditor
from desktop_app.snapshots.steps.clone import CloneStep
from desktop_app.snapshots.tiles import Tiles

_STROKE = QColor(255, 255, 255, 110)


class MaskBrush(Brush):
    editor: PhotoEditor

    def release(self, pointer: Pointer) -> None:
        super().release(pointer)
        if self.editor.repairs_each_stroke and not self._last.erasing and self.editor.document.brushed.held:
            self.editor.repair()


class _StrokeBrush(Brush):
    """Gathers a stroke apart from the mask, and does something with it when it ends."""

    editor: PhotoEditor
    _stroke: Mask | None = None

    def press(self, pointer: Pointer) -> None:
        if not pointer.erasing:
            self._stroke = Mask(Tiles(self.editor.document.mask.bounds), lambda _: None)
            super().press(pointer)

    def release(self, pointer: Pointer) -> None:
        stroke, self._stroke = self._stroke, None
        if stroke and stroke.tiles.held:
            self.use(stroke.tiles)
            self.editor.compare(0)

    def use(self, stroke: Tiles) -> None:
        raise NotImplementedError

    def mark(self, area: Bounds, where: np.ndarray, value: int) -> None:
        if self._stroke:
            self._stroke.write(area, where, 1)

    def paint(self, surface: Surface, hover: Pointer | None) -> None:
        if self._stroke and not surface.visible.is_empty:
            surface.draw_mask(self._stroke, _STROKE)
        super().paint(surface, hover)


class RevertBrush(_StrokeBrush):
    title, key, icon = tr_noop("Bring Back the Scan"), "H", "history"

    def use(self, stroke: Tiles) -> None:
        self.editor.document.revert(stroke)


class CloneBrush(_StrokeBrush):
    """The first click, or a right-click, chooses the source. It then moves with the brush from stroke to stroke."""

    title, key, icon = tr_noop("Clone and Heal"), "S", "stamper"
    _source: tuple[int, int] | None = None
    _anchor: tuple[int, int] | None = None
    """Where the first stroke began, which is copied from the source itself."""

    def reach(self) -> None:
        """The source's ring may be anywhere."""

    def press(self, pointer: Pointer) -> None:
        if self._source and not pointer.erasing:
            self._anchor = self._anchor or pointer.pixel
            super().press(pointer)
        elif pointer.is_within(self.editor.document.size):
            self._source, self._anchor = pointer.pixel, None

    def use(self, stroke: Tiles) -> None:
        assert self._anchor
        step = CloneStep(mask=stroke, to_source=self._to_source(self._anchor), heal=self.editor.clone_settings.heal)
        self.editor.document.add_patch(step)

    def paint(self, surface: Surface, hover: Pointer | None) -> None:
        super().paint(surface, hover)
        if self._source:
            (x, y), ring = self._source, QPainterPath()
            if hover and self._anchor:
                x, y = np.array(self._to_source(self._anchor)) @ (*hover.pixel, 1)
            ring.addEllipse(QPointF(x + 0.5, y + 0.5), *[self.editor.brush_size / 2] * 2)
            surface.outline(ring, dashed=True)

    def _to_source(self, anchor: tuple[int, int]) -> Affine:
        assert self._source
        across, down = 1, 1
        if self.editor.clone_settings.mirror:  # Left for right, as the view is turned.
            across, down = (1, -1) if self.editor.document.framing.geometry.turns % 2 else (-1, 1)
        return (across, 0, self._source[0] - across * anchor[0]), (0, down, self._source[1] - down * anchor[1])
