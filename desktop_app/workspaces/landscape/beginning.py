"""The ways to begin a landscape, in the File menu and on the empty workspace."""

from functools import partial

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QWidget

from core_models.catalog import asset
from core_models.landscape.settings import MAX_MEGAPIXELS, MAX_SIDE, canvas_fits
from desktop_app.config.language import tr
from desktop_app.editors.landscape.editor import LandscapeEditor
from desktop_app.projects import samples
from desktop_app.projects.opening import PAINTING
from desktop_app.projects.starters import STARTERS
from desktop_app.widgets.controls import action, button, tile
from desktop_app.widgets.welcome import Welcome
from desktop_app.workspaces.landscape import sheets
from desktop_app.workspaces.workspace import FileAccess, image_kinds

_PICTURE_HEIGHT = 128


class Beginnings(QObject):
    def __init__(self, workspace: QWidget, editor: LandscapeEditor, files: FileAccess) -> None:
        super().__init__(workspace)
        self._workspace, self._editor, self._files = workspace, editor, files
        self.blanks = [action(self, tr(name), partial(self._blank, *size)) for name, size in sheets.CANVASES.items()]
        self.blanks.append(action(self, tr("Other Size…"), self._choose_size))
        self.starters = [
            action(
                self,
                tr(starter.title),
                partial(files.open_with, partial(samples.starter_scene, name, tr(starter.title))),
            )
            for name, starter in STARTERS.items()
        ]
        self.from_painting = action(self, tr("From a Painting…"), self._open_painting)

    def welcome(self) -> Welcome:
        starters = []
        for (name, starter), opener in zip(STARTERS.items(), self.starters, strict=True):
            size = QSize(_PICTURE_HEIGHT * starter.size[0] // starter.size[1], _PICTURE_HEIGHT)
            starters.append(widget := tile(opener.text(), size, opener.trigger))
            widget.setIcon(QPixmap(str(asset("samples", f"{name}.jpg"))))
            widget.setText(opener.text())
            widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        blanks = [button(new.text(), new.trigger, "" if index else "primary") for index, new in enumerate(self.blanks)]
        for blank, size_in_pixels in zip(blanks, sheets.CANVASES.values(), strict=False):
            blank.setToolTip(sheets.in_centimetres(*size_in_pixels))
        advice = tr(
            "Draw a ridge line, and a mountain stands beneath it. Begin with bare paper, or change one of these."
        )
        real = [button(self.from_painting.text(), self.from_painting.trigger)]
        return Welcome(tr("Paint a Chinese landscape"), advice, starters, blanks, real)

    def fits(self, width: int, height: int) -> bool:
        """Return whether a canvas may be this large, and tell the user if not."""
        if not (fits := canvas_fits(width, height)):
            text = tr(
                "A canvas can be up to {side} pixels a side and {area} megapixels.", side=MAX_SIDE, area=MAX_MEGAPIXELS
            )
            self._editor.noticed.emit(text, [])
        return fits

    def _blank(self, width: int, height: int) -> None:
        if self.fits(width, height):
            self._files.open_with(partial(samples.blank_canvas, tr("landscape"), width, height))

    def _choose_size(self) -> None:
        if size := sheets.ask_size(self._workspace):
            self._blank(*size)

    def _open_painting(self) -> None:
        if path := self._files.choose_input(tr("From a Painting…"), image_kinds()):
            self._files.open(path, PAINTING)
