from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtGui import QColor, QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from core_models.damage.masks import DamageSettings
from core_models.repair.cloning import CloneSettings
from core_models.repair.masks import write_mask
from core_models.settings import tr_noop
from desktop_app.canvas.surface import Surface
from desktop_app.canvas.tool import Tool
from desktop_app.canvas.tools.brush import Brush, Eraser
from desktop_app.canvas.tools.face_frames import FrameTool, draw_frame_corners
from desktop_app.canvas.tools.retouch import CloneBrush, MaskBrush, RevertBrush
from desktop_app.canvas.viewport import Viewport
from desktop_app.config.language import tr
from desktop_app.editors.photo import PhotoEditor
from desktop_app.projects import samples
from desktop_app.snapshots.steps.patch import PatchStep
from desktop_app.snapshots.tiles import Tiles
from desktop_app.widgets.controls import action_button, checkbox, label, row
from desktop_app.widgets.settings_form import SettingsForm
from desktop_app.workspaces.photo import INVENTED, PhotoWorkspace
from desktop_app.workspaces.workspace import FileAccess, image_kinds

_BRUSHED, _BEING_REPAIRED = QColor(235, 60, 40, 140), QColor(235, 60, 40, 70)
_TOOL_NOTES: dict[type[Tool[Any]], str] = {
    MaskBrush: tr_noop("Cover the damage and a little beyond it."),
    Eraser: tr_noop("Rub out marks that are not damage."),
    CloneBrush: tr_noop("Click a sound spot to copy from, then brush over the damage. Right-click to choose another."),
    RevertBrush: tr_noop("Brush over a bad repair to bring the scan back there."),
    FrameTool: tr_noop(
        "Faces framed: {count}. Drag a frame or its edge, or drag out from between the eyes to add one."
    ),
}


class RepairWorkspace(PhotoWorkspace):
    task, title, icon_name = "repair", tr_noop("Repair"), "bandage"

    def __init__(self, editor: PhotoEditor, viewport: Viewport, files: FileAccess) -> None:
        super().__init__(editor, viewport, files)
        add = self._add_command
        find = add(tr("Find Damage"), editor.damage.find, "D")
        self.repair = add(tr("Repair"), editor.repair, "Return; Enter")
        clear = add(tr("Clear Mask"), lambda: editor.document.replace_mask(Tiles(editor.document.mask.bounds)))
        add(tr("Load Mask…"), self._load_mask)
        add(tr("Save Mask…"), self._save_mask)
        self._find_again = add(tr("Find Faces Again"), lambda: editor.document.change(faces=None))
        send_on = add(tr("Send to Colorize"), self._colorize)
        self._sensitivity = SettingsForm(DamageSettings, editor.damage.adjust)
        self._add_section(
            tr("Mask"),
            action_button(find),
            self._sensitivity,
            row(action_button(self.repair, "primary"), action_button(clear)),
        )
        self._tool_note, self._clone_form = label(style="note", wrap=True), SettingsForm(CloneSettings, self._set_clone)
        self._brush_size = self._add_brush_size()
        self._tool_options: dict[type[Tool[Any]], QWidget] = {
            MaskBrush: checkbox(tr("Repair as each stroke ends"), partial(setattr, editor, "repairs_each_stroke")),
            CloneBrush: self._clone_form,
            FrameTool: action_button(self._find_again),
        }
        self._add_section(tr("Tool"), self._tool_note, self._brush_size, *self._tool_options.values())
        self._show_invented = checkbox(tr("Show what was invented"), lambda _: self.redraw())
        self._add_section(tr("Steps"), action_button(send_on), self.compare, self._show_invented, self.steps)
        advice = tr(
            "Open or drop a photo, brush over scratches, stains or tears, and press Repair. Nothing else changes."
        )
        self._lay_out_photo(tr("Mend a damaged face"), advice, samples.scratched_photo)

    def showEvent(self, event: QShowEvent) -> None:
        self.editor.watch_faces(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.editor.watch_faces(False)

    def choose_tool(self, kind: type[Tool[Any]]) -> None:
        super().choose_tool(kind)
        self._refresh()

    def _refresh(self) -> None:
        editor = self.editor
        self._find_again.setEnabled(editor.document.faces is not None)
        self._sensitivity.setVisible(editor.damage.settings is not None)
        self._sensitivity.show_settings(editor.damage.settings or DamageSettings())
        self._clone_form.show_settings(editor.clone_settings)
        self._tool_note.setText(tr(_TOOL_NOTES.get(self.tool, ""), count=len(editor.faces)))
        self._brush_size.setVisible(issubclass(self.tool, Brush))
        for kind, options in self._tool_options.items():
            options.setVisible(kind is self.tool)
        super()._refresh()

    def _set_clone(self, gesture: object, **changes: bool) -> None:
        self.editor.clone_settings = replace(self.editor.clone_settings, **changes)

    def _draw(self, surface: Surface) -> None:
        super()._draw(surface)
        document = self.editor.document
        patches = [step for step in document.steps if isinstance(step, PatchStep) and not step.hidden]
        if self._show_invented.isChecked():
            self._draw_patches(surface, patches, INVENTED)
        self._draw_patches(surface, [step for step in patches if step.is_pending], _BEING_REPAIRED)
        surface.draw_mask(document.mask, _BRUSHED)
        draw_frame_corners(surface, self.editor.faces)

    def _load_mask(self) -> None:
        if path := self.files.choose_input(tr("Load Mask…"), image_kinds()):
            self.editor.load_mask(path)

    def _save_mask(self) -> None:
        """The mask holds all the damage marked so far, repaired or not, so that it does the same job on the scan."""
        document = self.editor.document
        patches = [step.mask for step in document.steps if isinstance(step, PatchStep) and not step.hidden]
        mask, name = Tiles.union(document.mask.bounds, [document.brushed, *patches]), f"{document.name}-mask.png"
        self.files.write_file(tr("Save Mask…"), {"PNG": [".png"]}, name, lambda path: write_mask(mask.dense(), path))
