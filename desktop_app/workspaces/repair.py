from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from core_models.damage.masks import DamageSettings
from core_models.repair.cloning import CloneSettings
from core_models.repair.masks import write_mask
from core_models.settings import tr_noop
from desktop_app.canvas.surface import Surface
from desktop_app.canvas.tool import Tool
from desktop_app.canvas.tools.brush import Brush
from desktop_app.canvas.tools.crop import CropTool
from desktop_app.canvas.tools.face_frames import FrameTool
from desktop_app.canvas.tools.retouch import CloneBrush, MaskBrush, MaskEraser, RevertBrush
from desktop_app.canvas.viewport import Viewport
from desktop_app.config.language import tr
from desktop_app.editors.photo import PhotoEditor
from desktop_app.snapshots.steps.patch import PatchStep
from desktop_app.snapshots.steps.repair import RepairStep
from desktop_app.snapshots.tiles import Tiles
from desktop_app.widgets.controls import action_button, checkbox, column, label, restyle, row
from desktop_app.widgets.settings_form import SettingsForm
from desktop_app.workspaces.candidate_strip import CandidateStrip
from desktop_app.workspaces.photo import INVENTED, PhotoWorkspace
from desktop_app.workspaces.workspace import FileAccess, image_kinds

_BRUSHED, _BEING_REPAIRED = QColor(235, 60, 40, 140), QColor(235, 60, 40, 70)
_TOOL_NOTES: dict[type[Tool[Any]], str] = {
    MaskBrush: tr_noop("Cover the damage and a little beyond it."),
    MaskEraser: tr_noop("Rub out marks that are not damage."),
    CloneBrush: tr_noop("Click a sound spot to copy from, then brush over the damage. Right-click to choose another."),
    RevertBrush: tr_noop("Brush over a bad repair to bring the scan back there."),
    CropTool: tr_noop("Damage is looked for only inside the crop."),
    FrameTool: tr_noop(
        "Drag the points onto the eyes, the tip of the nose and the corners of the mouth. To add a face, drag from "
        "between its eyes to its mouth; to remove one, right-click it."
    ),
}
_FOUND_NOTES: dict[type[Tool[Any]], str] = {
    MaskBrush: tr_noop("Right-click a false mark to take it out. Brush over what was missed."),
    MaskEraser: tr_noop("Click a false mark to take it out, or drag to rub out part of one."),
}
"""These take their place while the mask holds the detector's marks."""


class RepairWorkspace(PhotoWorkspace):
    task = "repair"

    def __init__(self, editor: PhotoEditor, viewport: Viewport, files: FileAccess) -> None:
        super().__init__(editor, viewport, files)
        add = self._add_command
        find = add(tr("Find Damage"), editor.damage.find, "D")
        self.repair = add(tr("Repair"), editor.repair, "Return; Enter")
        with self._submenu(tr("Mask")):
            clear = add(tr("Clear Mask"), lambda: editor.document.replace_mask(Tiles(editor.document.mask.bounds)))
            add(tr("Load Mask…"), self._load_mask)
            add(tr("Save Mask…"), self._save_mask)
        with self._submenu(tr("Faces")):
            self._find_again = add(tr("Find Faces Again"), lambda: editor.document.change(faces=None))
            self._repair_again = add(tr("Repair Again by These Points"), self._redo_repair)
        face_buttons = QWidget()
        face_buttons.setLayout(column(action_button(self._repair_again), action_button(self._find_again)))
        self._dismissed: Tiles | None = None
        """The mask of the repair whose candidates the user is done with."""
        self.strip = CandidateStrip(
            editor.candidates, self.canvas, self._dismiss_candidates, self.tool_actions[FrameTool].trigger
        )
        self.steps.selection_changed.connect(self._follow_repair)
        send_on = add(tr("Send to Colorize"), self._colorize)
        self._sensitivity = SettingsForm(DamageSettings, editor.damage.adjust)
        self._find_button, self._repair_button = action_button(find), action_button(self.repair)
        self._add_section(
            tr("Mask"),
            self._find_button,
            self._sensitivity,
            row(self._repair_button, action_button(clear)),
            is_pinned=True,
        )
        self._tool_note, self._clone_form = label(style="note", wrap=True), SettingsForm(CloneSettings, self._set_clone)
        self._brush_size = self._add_brush_size()
        self._tool_options: dict[type[Tool[Any]], QWidget] = {
            MaskBrush: checkbox(tr("Repair as each stroke ends"), partial(setattr, editor, "repairs_each_stroke")),
            CloneBrush: self._clone_form,
            FrameTool: face_buttons,
        }
        self._face_count = label(style="note", wrap=True)
        options = self._brush_size, *self._tool_options.values(), self._face_count
        self._tool_name = self._add_section("", self._tool_note, *options)
        # Find Damage changes the note, and the controls below must not move.
        self._tool_note.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self._tool_note.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._show_invented = checkbox(tr("Show what was invented"), lambda _: self.redraw())
        self._add_section(tr("Steps"), action_button(send_on), self.compare, self._show_invented, self.steps)
        self._lay_out_photo()

    def showEvent(self, event: QShowEvent) -> None:
        self.editor.watch_faces(True)
        self._follow_repair()

    def hideEvent(self, event: QHideEvent) -> None:
        self.editor.watch_faces(False)
        self.editor.candidates.offer_for(None)

    def choose_tool(self, kind: type[Tool[Any]]) -> None:
        super().choose_tool(kind)
        self._refresh()

    def _refresh(self) -> None:
        editor = self.editor
        has_mask = bool(editor.document.mask.tiles.held)
        restyle(self._find_button, "" if has_mask else "primary")
        restyle(self._repair_button, "primary" if has_mask else "")
        self._find_again.setEnabled(editor.document.faces is not None)
        self._sensitivity.setEnabled(editor.damage.settings is not None)
        self._sensitivity.show_settings(editor.damage.settings or DamageSettings())
        self._clone_form.show_settings(editor.clone_settings)
        notes = _TOOL_NOTES | (_FOUND_NOTES if editor.document.found_with else {})
        self._tool_name.setText(tr(self.tool.title))
        self._tool_note.setText(tr(notes.get(self.tool, "")))
        shown = sum(editor.document.framing.shows(face.x, face.y) for face in editor.faces)
        count = tr("Faces found: {count}. To check them or add one, choose the Face Points tool (F).", count=shown)
        self._face_count.setText(count if editor.knows_faces else "")
        self._face_count.setVisible(self.tool is MaskBrush)
        self._brush_size.setVisible(issubclass(self.tool, Brush))
        for kind, options in self._tool_options.items():
            options.setVisible(kind is self.tool)
        self._follow_repair()
        super()._refresh()

    def _current_repair(self) -> RepairStep | None:
        """The selected step or else the last patch, if that is a repair."""
        patches = self.editor.document.snapshot().patches
        step = self.steps.selected or (patches[-1] if patches else None)
        return step if isinstance(step, RepairStep) and step in patches else None

    def _follow_repair(self) -> None:
        if self.editor.has_document:
            step = self._current_repair()
            self._repair_again.setEnabled(step is not None)
            is_wanted = step and self.isVisible() and not self.is_cropping
            is_dismissed = step and step.mask is self._dismissed and step is not self.steps.selected
            self.editor.candidates.offer_for(step if is_wanted and not is_dismissed else None)

    def _dismiss_candidates(self) -> None:
        self._dismissed = step.mask if (step := self._current_repair()) else None
        self.steps.list.clearSelection()
        self._follow_repair()

    def _redo_repair(self) -> None:
        if step := self._current_repair():
            self._dismissed = None
            self.editor.repair_again(step)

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

    def _load_mask(self) -> None:
        if path := self.files.choose_input(tr("Load Mask…"), image_kinds()):
            self.editor.load_mask(path)

    def _save_mask(self) -> None:
        """The mask holds all the damage marked so far, repaired or not, so that it does the same job on the scan."""
        document = self.editor.document
        patches = [step.mask for step in document.steps if isinstance(step, PatchStep) and not step.hidden]
        mask, name = Tiles.union(document.mask.bounds, [document.brushed, *patches]), f"{document.name}-mask.png"
        self.files.write_file(tr("Save Mask…"), {"PNG": [".png"]}, name, lambda path: write_mask(mask.dense(), path))
