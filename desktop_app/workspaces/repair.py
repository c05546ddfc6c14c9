from PySide6.QtGui import QColor, QHideEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox

from core_models.repair.masks import write_mask
from core_models.settings import tr_noop
from desktop_app.canvas.surface import Surface
from desktop_app.canvas.tools.face_frames import draw_frame_corners
from desktop_app.canvas.viewport import Viewport
from desktop_app.config.language import tr
from desktop_app.editors.photo import PhotoEditor
from desktop_app.projects import samples
from desktop_app.snapshots.steps.patch import PatchStep
from desktop_app.snapshots.tiles import Tiles
from desktop_app.widgets.controls import action_button, label, row
from desktop_app.workspaces.photo import INVENTED, PhotoWorkspace
from desktop_app.workspaces.workspace import FileAccess, image_kinds

_BRUSHED, _BEING_REPAIRED = QColor(235, 60, 40, 140), QColor(235, 60, 40, 70)


class RepairWorkspace(PhotoWorkspace):
    task, title, icon_name = "repair", tr_noop("Repair"), "bandage"

    def __init__(self, editor: PhotoEditor, viewport: Viewport, files: FileAccess) -> None:
        super().__init__(editor, viewport, files)
        add, brush_size = self._add_command, self._add_brush_size()
        self.repair = add(tr("Repair"), editor.repair, "Return; Enter")
        clear = add(tr("Clear Mask"), lambda: editor.document.replace_mask(Tiles(editor.document.mask.bounds)))
        add(tr("Load Mask…"), self._load_mask)
        add(tr("Save Mask…"), self._save_mask)
        self._find_again = add(tr("Find Faces Again"), lambda: editor.document.change(faces=None))
        send_on = add(tr("Send to Colorize"), self._colorize)
        self._show_invented = QCheckBox(tr("Show what was invented"))
        self._show_invented.setAccessibleName(self._show_invented.text())
        self._show_invented.toggled.connect(self.redraw)
        self._faces_note = label(style="note", wrap=True)
        self._add_section(
            tr("Mask"),
            label(tr("Cover the damage and a little beyond it."), "note", wrap=True),
            brush_size,
            row(action_button(self.repair, "primary"), action_button(clear)),
        )
        self._add_section(tr("Faces"), self._faces_note, action_button(self._find_again))
        self._add_section(tr("Steps"), self.steps, self.compare, self._show_invented, action_button(send_on))
        advice = tr(
            "Open or drop a photo, brush over scratches, stains or tears, and press Repair. Nothing else changes."
        )
        self._lay_out_photo(tr("Mend a damaged face"), advice, samples.scratched_photo)

    def showEvent(self, event: QShowEvent) -> None:
        self.editor.watch_faces(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.editor.watch_faces(False)

    def _refresh(self) -> None:
        self._find_again.setEnabled(self.editor.document.faces is not None)
        note = tr(
            "Faces framed: {count}. Press F to move or resize a frame, or drag out from between the eyes to add one.",
            count=len(self.editor.faces),
        )
        self._faces_note.setText(note)
        super()._refresh()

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
        mask, name = Tiles.union(document.mask.bounds, [document.mask.tiles, *patches]), f"{document.name}-mask.png"
        self.files.write_file(tr("Save Mask…"), {"PNG": [".png"]}, name, lambda path: write_mask(mask.dense(), path))
