from collections.abc import Mapping
from functools import partial

import cv2
import numpy as np
from PySide6.QtCore import QPoint, QRect, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QActionGroup, QPixmap
from PySide6.QtWidgets import QSplitter

from core_models.bounds import Bounds
from core_models.catalog import asset
from core_models.errors import DanqingError
from core_models.landscape.classes import Label
from core_models.landscape.label_maps import write_labels
from core_models.landscape.settings import MAX_MEGAPIXELS, MAX_SIDE, canvas_fits
from desktop_app import jobs, samples
from desktop_app.canvas.brush import Brush
from desktop_app.canvas.canvas import Canvas
from desktop_app.canvas.drawing import Scene
from desktop_app.canvas.label_tools import Fill, LassoFill, Picker, Select, Swap
from desktop_app.canvas.tool import Tool
from desktop_app.documents.landscape import LandscapeDocument
from desktop_app.language import tr, tr_noop
from desktop_app.projects.snapshots import LandscapeSnapshot
from desktop_app.pyramid import Pyramid
from desktop_app.widgets import dialogs
from desktop_app.widgets.controls import action, button, tile, tool_button
from desktop_app.widgets.welcome import Welcome
from desktop_app.workspaces.landscape_controls import COLOURS, ClassChooser, LookControls
from desktop_app.workspaces.workspace import Host, Workspace, image_kinds

_CANVASES = {
    tr_noop("Album Leaf"): (640, 512),
    tr_noop("Hanging Scroll"): (512, 1152),
    tr_noop("Handscroll"): (3072, 512),
}
_VIEWS = {
    "beside": (tr_noop("Side by Side"), "F5", "view-split-vertical"),
    "over": (tr_noop("Map over Painting"), "F6", "layers-outline"),
    "painting": (tr_noop("Painting Only"), "F7", "image-outline"),
}
_WIDEST_PIECE = 768
_THUMBNAIL_AREA = (336, 224)
_THUMBNAILS_AFTER_MS = 900


class LandscapeWorkspace(Workspace[LandscapeDocument]):
    task, title, icon_name = "landscape", tr_noop("Landscape"), "image-filter-hdr"
    selection: Select

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.map_canvas = Canvas(self.viewport, tr("Label map"), self._draw_map)
        self.painting_canvas = Canvas(self.viewport, tr("Painting"), self._draw_painting)
        self._stage = QSplitter(childrenCollapsible=False, handleWidth=1)
        for canvas in (self.map_canvas, self.painting_canvas):
            self._stage.addWidget(canvas)
        self._size = (0, 0)
        self._pyramid: Pyramid | None = None
        self._thumbnails = QTimer(self, singleShot=True, interval=_THUMBNAILS_AFTER_MS)
        self._thumbnails.timeout.connect(self._paint_thumbnails)
        self.new_canvases = [
            action(self, tr(name), partial(self._new_canvas, *size)) for name, size in _CANVASES.items()
        ]
        self.new_canvases.append(action(self, tr("Other Size…"), self._choose_size))
        self.starters = [
            action(self, tr(title), partial(host.open_with, partial(samples.starter_map, name)))
            for name, title in samples.STARTER_MAPS.items()
        ]
        self.trace = action(self, tr("From a Painting…"), self._trace)
        self._build_tools()
        self._lay_out(self._welcome(), self._stage, [self.map_canvas, self.painting_canvas])
        self.choose_view(host.preferences.get("landscape view", "beside"))

    def _build_tools(self) -> None:
        self._add_tool("brush", tr("Brush"), "B", "brush")
        self._add_tool("eraser", tr("Eraser"), "E", "eraser")
        self._add_tool("fill", tr("Fill"), "G", "format-color-fill")
        self._add_tool("lasso", tr("Lasso Fill"), "L", "lasso")
        self._add_tool("picker", tr("Class Picker"), "I", "eyedropper")
        self._add_tool("select", tr("Select and Move"), "M", "selection-drag")
        self._add_tool("swap", tr("Swap Vegetation"), "R", "swap-horizontal")
        self.classes = ClassChooser(lambda: self.document, self._class_chosen)
        self.look = LookControls(lambda: self.document)
        self.commands += self.classes.choosers
        self.brush_size = self._add_brush_size(36)
        self.views: dict[str, QAction] = {}
        group = QActionGroup(self)
        self._rail.addSpacing(16)
        for name, (text, key, icon) in _VIEWS.items():
            self.views[name] = group.addAction(self._add_command(tr(text), partial(self.choose_view, name), key, icon))
            self.views[name].setCheckable(True)
            self._rail.addWidget(tool_button(self.views[name]))
        self._add_command(tr("Deselect"), self._deselect, "Esc")
        self._add_command(tr("Next Variation"), lambda: self.look.vary(1), "N")
        self._add_command(tr("Extend Canvas…"), self._extend)
        self._add_command(tr("Export Label Map…"), partial(self._export_labels, False))
        self._add_command(tr("Export Label Map as Values 0-5…"), partial(self._export_labels, True))
        self._add_section(tr("Paint with"), self.classes, self.brush_size)
        self._add_section(tr("Style"), self.look)

    def _welcome(self) -> Welcome:
        starters = []
        for name, starter in zip(samples.STARTER_MAPS, self.starters, strict=True):
            starters.append(widget := tile(starter.text(), QSize(132, 96), starter.trigger))
            picture = QPixmap(str(asset("samples", f"{name}.png")))
            picture = picture.scaled(
                widget.iconSize() * 2,
                Qt.AspectRatioMode.KeepAspectRatioByExpanding,
                Qt.TransformationMode.SmoothTransformation,
            )
            widget.setIcon(picture.copy(QRect(QPoint(), widget.iconSize() * 2)))
            widget.setText(starter.text())
            widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        blanks = [
            button(new.text(), new.trigger, "" if index else "primary") for index, new in enumerate(self.new_canvases)
        ]
        advice = tr(
            "Block in rock, cloud and trees with six colours, and the painting grows beside them. "
            "Begin with a blank canvas or a starter map."
        )
        return Welcome(
            self.icon_name,
            tr("Paint a Chinese landscape"),
            advice,
            blanks,
            starters,
            [button(self.trace.text(), self.trace.trigger)],
        )

    def choose_view(self, name: str) -> None:
        self.views.get(name, self.views["beside"]).setChecked(True)
        self.map_canvas.setVisible(self.views["beside"].isChecked())
        self._stage.setSizes([1000, 1000])
        self.host.preferences.set("landscape view", name)
        self.redraw()

    def choose_tool(self, name: str) -> None:
        super().choose_tool(name)
        if name not in ("select", "swap"):
            self.selection.clear()
        if name == "swap" and self.classes.label < Label.FREEHAND:
            self.classes.choosers[Label.WARM].setChecked(True)

    def _deselect(self) -> None:
        self.selection.clear()
        self.redraw()

    def _class_chosen(self) -> None:
        """Choosing a class means wanting to draw it."""
        idle = ["eraser", "picker"] + (["swap"] if self.classes.label < Label.FREEHAND else [])
        if any(self.tool_actions[name].isChecked() for name in idle):
            self.choose_tool("brush")

    def _make_document(self, snapshot: LandscapeSnapshot) -> LandscapeDocument:
        return LandscapeDocument(snapshot)

    def _make_tools(self) -> Mapping[str, Tool]:
        document, label = self.document, lambda: self.classes.label
        self.selection = Select(document)
        return {
            "brush": Brush(document, label, lambda: self.brush_size.value),
            "eraser": Brush(document, lambda: Label.CLOUD, lambda: self.brush_size.value),
            "fill": Fill(document, label),
            "lasso": LassoFill(document, label),
            "picker": Picker(
                lambda: document.size, lambda x, y: self.classes.choosers[document.labels.values[y, x]].trigger()
            ),
            "select": self.selection,
            "swap": Swap(document, label, self.selection),
        }

    def _loaded(self) -> None:
        self._size = (0, 0)

    def _refresh(self) -> None:
        document = self.document
        if document.size != self._size:
            self._size = width, height = document.size
            self._stage.setOrientation(Qt.Orientation.Vertical if width > 1.7 * height else Qt.Orientation.Horizontal)
            self._stage.setSizes([1000, 1000])
            self.viewport.show_picture(width, height)
            self.selection.clear()
        self.classes.show_locks(document.locked)
        self.look.show_settings(document.settings)
        self.cancel(*(f"thumbnail {index}" for index in range(len(self.look.thumbnails(document.settings)))))
        self._paint_next()

    def _paint_next(self) -> None:
        """One piece at a time. Cancelling it at each move of the brush would show nothing until the stroke's end."""
        document = self.document
        if document.being_painted:
            return
        self.cancel("painting")
        self._thumbnails.stop()
        if part := document.take_outdated(_WIDEST_PIECE):
            job = partial(jobs.paint, *document.labels_around(part), document.model)
            self.submit("painting", job, self._show_piece, tr("Painting…"))
        elif document.outdated is None:
            self._thumbnails.start()

    def _show_piece(self, painted: tuple[np.ndarray, str]) -> None:
        document = self.document
        if document.painted_by not in ("", painted[1]) and not document.is_being_repainted:
            self.host.say(
                tr(
                    "The rest of this painting is by other weights, {model}, and may not match.",
                    model=document.painted_by,
                ),
                (tr("Repaint All"), lambda: document.choose_model(document.model)),
            )
        part = document.being_painted
        document.accept_piece(*painted)
        if part:
            self._on_screen().follow_base(part)
        self.redraw()
        self._paint_next()

    def _failed(self, error: DanqingError) -> None:
        self.cancel("painting")
        self.document.give_back_piece()
        super()._failed(error)

    def _paint_thumbnails(self) -> None:
        document = self.document
        labels, placed, part = document.labels_around(_liveliest_part(document.labels.values))
        for index, (widget, settings) in enumerate(self.look.thumbnails(placed)):
            job = partial(jobs.paint, labels, settings, part, document.model)
            self.submit(f"thumbnail {index}", job, partial(self.look.show_thumbnail, widget))

    def _on_screen(self) -> Pyramid:
        if self._pyramid is None or self._pyramid.levels[0] is not self.document.painting:
            self._pyramid = Pyramid.over(self.document.painting)
        return self._pyramid

    def _draw_map(self, scene: Scene) -> None:
        scene.draw_labels(self.document.labels.values, COLOURS)

    def _draw_painting(self, scene: Scene) -> None:
        scene.draw_pyramid(self._on_screen())
        if self.views["over"].isChecked():
            scene.painter.setOpacity(0.4)
            self._draw_map(scene)
            scene.painter.setOpacity(1)

    def _new_canvas(self, width: int, height: int) -> None:
        if self._fits(width, height):
            self.host.open_with(partial(samples.blank_canvas, width, height))

    def _choose_size(self) -> None:
        if size := dialogs.ask_pixels(self, tr("New Landscape"), {tr("Width"): 1024, tr("Height"): 640}, 16, MAX_SIDE):
            self._new_canvas(*size)

    def _extend(self) -> None:
        sides = {tr("Left"): 0, tr("Top"): 0, tr("Right"): 256, tr("Bottom"): 0}
        if (added := dialogs.ask_pixels(self, tr("Extend Canvas…"), sides, 0, MAX_SIDE)) and any(added):
            (width, height), (left, top, right, bottom) = self.document.size, added
            if self._fits(left + width + right, top + height + bottom):
                self.document.extend(*added)

    def _fits(self, width: int, height: int) -> bool:
        if not (fits := canvas_fits(width, height)):
            self.host.say(
                tr(
                    "A canvas can be up to {side} pixels a side and {area} megapixels.",
                    side=MAX_SIDE,
                    area=MAX_MEGAPIXELS,
                )
            )
        return fits

    def _trace(self) -> None:
        if path := self.host.choose_input(tr("From a Painting…"), image_kinds()):
            self.host.open_with(partial(jobs.open_file, path, "trace", 0))

    def _export_labels(self, as_values: bool) -> None:
        write = partial(write_labels, self.document.labels.values.copy(), as_values)
        kinds = {"PNG": [".png"], "TIFF": [".tif", ".tiff"]}
        self.host.write_file(tr("Export Label Map…"), kinds, f"{self.document.name}-labels.png", write)


def _liveliest_part(labels: np.ndarray) -> Bounds:
    """A thumbnail of the whole would cost as much as the painting, so it shows the part with the most outline."""
    outlines = np.diff(labels[::8, ::8], append=labels[::8, -1:]).astype(bool).astype(np.float32)
    counts = cv2.boxFilter(
        outlines, -1, [side // 8 for side in _THUMBNAIL_AREA], None, (0, 0), False, cv2.BORDER_CONSTANT
    )
    spare = (max(have - side, 0) for have, side in zip(labels.shape[::-1], _THUMBNAIL_AREA, strict=True))
    left, top = (min(8 * cell, most) for cell, most in zip(cv2.minMaxLoc(counts)[3], spare, strict=True))
    return Bounds(0, 0, *_THUMBNAIL_AREA).moved(left, top).clipped(Bounds.of(labels))
