"""The painting and its label map, as the user draws on them."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QSplitter

from core_models.bounds import Bounds
from core_models.landscape.scene import Scene
from desktop_app.canvas.canvas import Canvas
from desktop_app.canvas.surface import Surface, to_image
from desktop_app.canvas.tools.landscape.base import path_through
from desktop_app.canvas.viewport import Viewport
from desktop_app.config.language import tr
from desktop_app.editors.landscape.editor import LandscapeEditor
from desktop_app.snapshots.landscape import flat_labels
from desktop_app.workspaces.landscape.tool_options import COLORS

_MAP_OPACITY = 0.4
_HANDSCROLL = 3
"""A canvas more than this many times as wide as it is high is seen a stretch at a time."""


class Stage(QSplitter):
    def __init__(self, editor: LandscapeEditor, viewport: Viewport) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=1)
        self._editor, self._viewport = editor, viewport
        self.map_canvas = Canvas(viewport, tr("Layout"), self._draw_map)
        self.painting_canvas = Canvas(viewport, tr("Painting"), self._draw_painting)
        self.addWidget(self.map_canvas)
        self.addWidget(self.painting_canvas)
        self._view = "painting"
        self._flat: tuple[Scene, np.ndarray] | None = None
        viewport.changed.connect(self._view_moved)

    def show_view(self, name: str) -> None:
        """`name` is `painting`, `over` or `beside`."""
        self._view = name
        self.map_canvas.setVisible(name == "beside")
        self.setSizes([1000, 1000])

    def fit_canvas(self, width: int, height: int, is_new: bool) -> None:
        self.setOrientation(Qt.Orientation.Vertical if width > 1.7 * height else Qt.Orientation.Horizontal)
        self.setSizes([1000, 1000])
        self._viewport.show_picture(width, height)
        if is_new and width > _HANDSCROLL * height:
            self._viewport.unroll()

    def _view_moved(self) -> None:
        canvas = self.painting_canvas
        corners = canvas.to_picture(QPointF()), canvas.to_picture(QPointF(canvas.width(), canvas.height()))
        seen = Bounds(*(math.floor(value) for corner in corners for value in (corner.x(), corner.y())))
        self._editor.easel.look_at(seen, self._viewport.scale * self.devicePixelRatioF())

    def _draw_labels(self, surface: Surface) -> None:
        document = self._editor.document
        scene = (document.draft and document.painting.scene) or document.scene
        if not self._flat or self._flat[0] is not scene:
            self._flat = scene, flat_labels(scene)
        surface.draw_labels(self._flat[1], COLORS)

    def _draw_map(self, surface: Surface) -> None:
        self._draw_labels(surface)
        self._draw_roughs(surface)
        self._draw_selection(surface)

    def _draw_painting(self, surface: Surface) -> None:
        painter, easel = surface.painter, self._editor.easel
        surface.draw_pyramid(easel.pyramid)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        for tile, pixels in easel.details.items():
            if not tile.clipped(surface.visible).is_empty:
                painter.drawImage(QRectF(tile.left, tile.top, tile.width, tile.height), to_image(pixels))
        self._draw_roughs(surface)
        if self._view == "over":
            painter.setOpacity(_MAP_OPACITY)
            self._draw_labels(surface)
            painter.setOpacity(1)
        self._draw_selection(surface)

    def _draw_roughs(self, surface: Surface) -> None:
        painter = surface.painter
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        # Where part of the stroke is drawn in full already, that is not darkened a second time.
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Darken)
        for area, pixels, _ in self._editor.easel.roughs.shown.values():
            painter.drawImage(QRectF(area.left, area.top, area.width, area.height), to_image(pixels))
        painter.restore()

    def _draw_selection(self, surface: Surface) -> None:
        selection = self._editor.document.selection
        surface.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for outline in selection.outlines if selection else ():
            surface.outline(path_through((outline + 0.5).tolist(), closed=True), dashed=True)
