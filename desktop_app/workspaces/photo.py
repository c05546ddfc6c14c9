from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from desktop_app.canvas.canvas import Canvas
from desktop_app.canvas.divider import Divider
from desktop_app.canvas.surface import Surface
from desktop_app.canvas.tool import Tool
from desktop_app.canvas.tools.crop import CropTool
from desktop_app.canvas.viewport import Viewport
from desktop_app.config.language import tr
from desktop_app.documents.raster import Mask
from desktop_app.editors.photo import PhotoEditor
from desktop_app.snapshots.steps.color import ColorStep
from desktop_app.snapshots.steps.patch import PatchStep
from desktop_app.snapshots.steps.tone import ToneStep
from desktop_app.snapshots.tiles import Tiles
from desktop_app.widgets import dialogs
from desktop_app.widgets.controls import Slider
from desktop_app.workspaces.prepare_bar import PrepareBar
from desktop_app.workspaces.steps_panel import StepsPanel
from desktop_app.workspaces.workspace import FileAccess, Workspace

INVENTED = QColor(0, 190, 230, 140)
_ENDS_CROP = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape)


class PhotoWorkspace(Workspace[PhotoEditor]):
    """A view of the photo: one canvas with the scan on the left of a divider, and the list of steps."""

    most_step_rows = 9

    def __init__(self, editor: PhotoEditor, viewport: Viewport, files: FileAccess) -> None:
        super().__init__(editor, viewport, files)
        self.canvas = Canvas(viewport, tr("Photo"), self._draw)
        self.compare = Slider(
            tr("Before / after"), 0, 100, "%", lambda percent: editor.compare(percent / 100), is_one_line=True
        )
        self.divider = Divider(viewport, editor.compare)
        self.steps = StepsPanel(editor, self.most_step_rows)
        self.steps.selection_changed.connect(self.redraw)
        self.steps.switch_requested.connect(self.switch_requested)
        self._overlay = lru_cache(3)(_overlay)
        self._add_command(tr("Flip Before / After"), lambda: editor.compare(float(editor.scan_share < 1)), "\\")
        crop = self.tool_actions[CropTool]
        with self._submenu(tr("Prepare")):
            self.prepare_bar = PrepareBar(editor, files, crop, self._add_command)
        self.prepare_bar.tone_requested.connect(lambda: self.steps.select(ToneStep))
        self.steps.crop_requested.connect(crop.trigger)

    @property
    def is_cropping(self) -> bool:
        return self.tool_actions[CropTool].isChecked()

    def choose_tool(self, kind: type[Tool[Any]]) -> None:
        super().choose_tool(kind)
        if self.is_cropping:
            self.canvas.setFocus()
        self.prepare_bar.refresh()
        self.redraw()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() in _ENDS_CROP and self.editor.has_document and self.is_cropping:
            event.accept()  # Or Enter would start a model.
            if event.type() == QEvent.Type.KeyPress:
                self.editor.tool_done.emit()
            return True
        if event.type() == QEvent.Type.Show:
            self.redraw()
        return super().event(event)

    def redraw(self) -> None:
        if self.isVisible() and self.editor.has_document:  # The two photo workspaces share the viewport.
            framing = self.editor.document.framing
            self.viewport.show_framing(framing.uncropped if self.is_cropping else framing)
        has_result = self.editor.preview.after is not None and not self.is_cropping
        self.divider.share, self.canvas.divider = self.editor.scan_share, self.divider if has_result else None
        self.compare.show_value(round(100 * self.editor.scan_share))
        self.compare.setEnabled(has_result)
        super().redraw()

    def _loaded(self) -> None:
        self._overlay.cache_clear()
        super()._loaded()

    def _refresh(self) -> None:
        self.prepare_bar.refresh()
        super()._refresh()

    def _colorize(self) -> None:
        document = self.editor.document
        if document.find(ColorStep) or not self.editor.has_own_color or dialogs.confirm_recolor(self, document.name):
            document.adjust(ColorStep)
            self.switch_requested.emit(ColorStep.task)

    def _draw(self, surface: Surface) -> None:
        if self.canvas.divider:
            self.divider.draw_comparison(surface, self._draw_scan, self._draw_result)
        else:
            self._draw_result(surface)
        # The tint would hide the candidate that is being chosen.
        if isinstance(step := self.steps.selected, PatchStep) and not self.editor.candidates.part:
            self._draw_patches(surface, [step], INVENTED)

    def _draw_scan(self, surface: Surface) -> None:
        if before := self.editor.preview.before:
            surface.draw_pyramid(before)

    def _draw_result(self, surface: Surface) -> None:
        preview = self.editor.preview
        if not preview.after:
            self._draw_scan(surface)
        elif not preview.after_framing:
            surface.draw_pyramid(preview.after)
        else:
            if preview.surroundings and preview.after_framing != self.viewport.framing:
                surface.draw_pyramid(preview.surroundings)
            with surface.within(preview.after_framing) as framed:
                framed.draw_pyramid(preview.after)

    def _draw_patches(self, surface: Surface, steps: Sequence[PatchStep], color: QColor) -> None:
        if steps:
            surface.draw_mask(self._overlay(*(step.mask for step in steps)), color)

    def _lay_out_photo(self) -> None:
        stage = QWidget()
        down = QVBoxLayout(stage)
        down.setContentsMargins(0, 0, 0, 0)
        down.setSpacing(0)
        down.addWidget(self.prepare_bar)
        down.addWidget(self.canvas, 1)
        self._lay_out(stage, [self.canvas])


def _overlay(*masks: Tiles) -> Mask:
    return Mask(Tiles.union(masks[0].bounds, masks))
