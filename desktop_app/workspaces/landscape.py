from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QPixmap
from PySide6.QtWidgets import QSplitter

from core_models.catalog import asset
from core_models.landscape.classes import Label
from core_models.landscape.label_maps import write_labels
from core_models.landscape.settings import MAX_MEGAPIXELS, MAX_SIDE, canvas_fits
from core_models.settings import tr_noop
from desktop_app.canvas.canvas import Canvas
from desktop_app.canvas.surface import Surface
from desktop_app.canvas.tool import Tool
from desktop_app.canvas.tools.brush import Brush, Eraser
from desktop_app.canvas.tools.labels import ClassPicker, Select, Swap
from desktop_app.canvas.viewport import Viewport
from desktop_app.config.language import tr
from desktop_app.editors.landscape import LandscapeEditor
from desktop_app.projects import samples
from desktop_app.projects.opening import TRACE
from desktop_app.widgets import dialogs
from desktop_app.widgets.controls import action, button, tile, tool_button
from desktop_app.widgets.welcome import Welcome
from desktop_app.workspaces.landscape_controls import COLORS, ClassChooser, LookControls
from desktop_app.workspaces.workspace import FileAccess, Workspace, image_kinds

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


class LandscapeWorkspace(Workspace[LandscapeEditor]):
    task, title, icon_name = "landscape", tr_noop("Landscape"), "image-filter-hdr"

    def __init__(self, editor: LandscapeEditor, viewport: Viewport, files: FileAccess) -> None:
        super().__init__(editor, viewport, files)
        self.map_canvas = Canvas(self.viewport, tr("Label map"), self._draw_map)
        self.painting_canvas = Canvas(self.viewport, tr("Painting"), self._draw_painting)
        self._stage = QSplitter(childrenCollapsible=False, handleWidth=1)
        for canvas in (self.map_canvas, self.painting_canvas):
            self._stage.addWidget(canvas)
        self._size = (0, 0)
        editor.label_chosen.connect(self._class_chosen)
        self.new_canvases = [
            action(self, tr(name), partial(self._new_canvas, *size)) for name, size in _CANVASES.items()
        ]
        self.new_canvases.append(action(self, tr("Other Size…"), self._choose_size))
        self.starters = [
            action(self, tr(title), partial(files.open_with, partial(samples.starter_map, name)))
            for name, title in samples.STARTER_MAPS.items()
        ]
        self.trace = action(self, tr("From a Painting…"), self._trace)
        self.new_actions = [self.new_canvases, self.starters, [self.trace]]
        self._build_tools()
        self._lay_out(self._welcome(), self._stage, [self.map_canvas, self.painting_canvas])
        self.choose_view(files.preferences.get("landscape view", "beside"))

    def _build_tools(self) -> None:
        self.classes, self.look = ClassChooser(self.editor), LookControls(self.editor)
        self.commands += self.classes.choosers
        self.brush_size = self._add_brush_size()
        self.views: dict[str, QAction] = {}
        group = QActionGroup(self)
        self._rail.addSpacing(16)
        for name, (text, key, icon) in _VIEWS.items():
            self.views[name] = group.addAction(self._add_command(tr(text), partial(self.choose_view, name), key, icon))
            self.views[name].setCheckable(True)
            self._rail.addWidget(tool_button(self.views[name]))
        self._add_command(tr("Deselect"), self._deselect, "Esc")
        self._add_command(tr("Next Variation"), lambda: self.editor.vary(1), "N")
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
        self.files.preferences.set("landscape view", name)
        self.redraw()

    def choose_tool(self, kind: type[Tool[Any]]) -> None:
        super().choose_tool(kind)
        if kind not in (Select, Swap):
            self._deselect()

    def _deselect(self) -> None:
        self.editor.selection = []
        self.redraw()

    def _class_chosen(self) -> None:
        """Choosing a class means wanting to draw it."""
        if self.tool in (Eraser, ClassPicker) or (self.tool is Swap and self.editor.label < Label.FREEHAND):
            self.choose_tool(Brush)

    def _loaded(self) -> None:
        super()._loaded()
        self._size = (0, 0)

    def _refresh(self) -> None:
        document = self.editor.document
        if document.size != self._size:
            self._size = width, height = document.size
            self._stage.setOrientation(Qt.Orientation.Vertical if width > 1.7 * height else Qt.Orientation.Horizontal)
            self._stage.setSizes([1000, 1000])
            self.viewport.show_picture(width, height)
            self.editor.selection = []
        super()._refresh()

    def _draw_map(self, surface: Surface) -> None:
        surface.draw_labels(self.editor.document.labels.values, COLORS)

    def _draw_painting(self, surface: Surface) -> None:
        surface.draw_pyramid(self.editor.painting)
        if self.views["over"].isChecked():
            surface.painter.setOpacity(0.4)
            self._draw_map(surface)
            surface.painter.setOpacity(1)

    def _new_canvas(self, width: int, height: int) -> None:
        if self._fits(width, height):
            self.files.open_with(partial(samples.blank_canvas, width, height))

    def _choose_size(self) -> None:
        if size := dialogs.ask_pixels(self, tr("New Landscape"), {tr("Width"): 1024, tr("Height"): 640}, 16, MAX_SIDE):
            self._new_canvas(*size)

    def _extend(self) -> None:
        sides = {tr("Left"): 0, tr("Top"): 0, tr("Right"): 256, tr("Bottom"): 0}
        if (added := dialogs.ask_pixels(self, tr("Extend Canvas…"), sides, 0, MAX_SIDE)) and any(added):
            (width, height), (left, top, right, bottom) = self.editor.document.size, added
            if self._fits(left + width + right, top + height + bottom):
                self.editor.document.extend(*added)

    def _fits(self, width: int, height: int) -> bool:
        if not (fits := canvas_fits(width, height)):
            self.editor.noticed.emit(
                tr(
                    "A canvas can be up to {side} pixels a side and {area} megapixels.",
                    side=MAX_SIDE,
                    area=MAX_MEGAPIXELS,
                ),
                [],
            )
        return fits

    def _trace(self) -> None:
        if path := self.files.choose_input(tr("From a Painting…"), image_kinds()):
            self.files.open(path, TRACE, 0)

    def _export_labels(self, as_values: bool) -> None:
        write = partial(write_labels, self.editor.document.labels.values.copy(), as_values)
        kinds = {"PNG": [".png"], "TIFF": [".tif", ".tiff"]}
        self.files.write_file(tr("Export Label Map…"), kinds, f"{self.editor.document.name}-labels.png", write)
