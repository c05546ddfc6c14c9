from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QCheckBox

from core_models.errors import DanqingError
from core_models.imaging import Picture
from core_models.repair.frame import Frame
from core_models.repair.masks import read_mask, write_mask
from desktop_app import jobs, samples
from desktop_app.canvas.brush import Brush
from desktop_app.canvas.drawing import Scene
from desktop_app.canvas.frame_tool import FrameTool, draw_frame_corners
from desktop_app.canvas.tool import Tool
from desktop_app.documents.repair import RepairDocument
from desktop_app.language import tr, tr_noop
from desktop_app.projects.snapshots import RepairSnapshot
from desktop_app.pyramid import Pyramid
from desktop_app.tiles import Tiles
from desktop_app.widgets.controls import action_button, label
from desktop_app.workspaces.photo import PhotoWorkspace
from desktop_app.workspaces.workspace import Host, image_kinds

_MASK, _INVENTED = QColor(235, 60, 40, 140), QColor(0, 190, 230, 140)
_LOOK_FOR_FACES_AFTER_MS = 400


class RepairWorkspace(PhotoWorkspace[RepairDocument]):
    task, title, icon_name = "repair", tr_noop("Repair"), "bandage"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._found: Sequence[Frame] = ()
        self._repaired: Pyramid | None = None
        self._after_repair: Callable[[], object] | None = None
        self._look = QTimer(self, singleShot=True, interval=_LOOK_FOR_FACES_AFTER_MS)
        self._look.timeout.connect(self._find_faces)
        self._add_tool("brush", tr("Brush"), "B", "brush")
        self._add_tool("eraser", tr("Eraser"), "E", "eraser")
        self._add_tool("frame", tr("Face Frames"), "F", "face-recognition")
        self._build_panel()
        advice = tr(
            "Open or drop a photo, brush over scratches, stains or tears, and press Repair. Nothing else changes."
        )
        self._lay_out_photo(tr("Mend a damaged face"), advice, samples.scratched_photo)

    def _build_panel(self) -> None:
        add = self._add_command
        self.brush_size = self._add_brush_size(16)
        self.repair = add(tr("Repair"), self._repair, "Return; Enter")
        clear = add(tr("Clear Mask"), lambda: self.document.replace_mask(Tiles(self.document.mask.bounds)))
        add(tr("Load Mask…"), self._load_mask)
        add(tr("Save Mask…"), self._save_mask)
        self.find_again = add(tr("Find Faces Again"), lambda: self.document.change(faces=None))
        self.send_on = add(tr("Send to Colorize"), partial(self.when_ready, self._send_to_colorize))
        self.show_invented = QCheckBox(tr("Show what was invented"))
        self.show_invented.setAccessibleName(self.show_invented.text())
        self.show_invented.toggled.connect(self.redraw)
        self._faces_note = label(style="note", wrap=True)
        self._add_section(
            tr("Mask"),
            label(tr("Cover the damage and a little beyond it."), "note", wrap=True),
            self.brush_size,
            action_button(self.repair, "primary"),
            action_button(clear),
        )
        self._add_section(tr("Faces"), self._faces_note, action_button(self.find_again))
        self._add_section(tr("Compare"), self.compare, self.show_invented)
        self._add_section(tr("Next"), action_button(self.send_on))

    @property
    def faces(self) -> Sequence[Frame]:
        return self._found if self.document.faces is None else self.document.faces

    def when_ready(self, then: Callable[[], object]) -> None:
        if self.is_busy("repair"):
            self._after_repair = then
        else:
            super().when_ready(then)

    def _make_document(self, snapshot: RepairSnapshot) -> RepairDocument:
        return RepairDocument(snapshot)

    def _make_tools(self) -> Mapping[str, Tool]:
        return {
            "brush": Brush(self.document, lambda: 1, lambda: self.brush_size.value),
            "eraser": Brush(self.document, lambda: 0, lambda: self.brush_size.value),
            "frame": FrameTool(self.document, lambda: self.faces),
        }

    def _loaded(self) -> None:
        super()._loaded()
        self._found, self._repaired, self._after_repair = (), None, None
        self.brush_size.show_value(max(max(self.document.size) // 50, 4))
        job = partial(jobs.for_comparing, self.document.source, self.document.repaired)
        self.submit("source", job, self._show_source, tr("Opening…"))

    def _show_source(self, shown: tuple[Pyramid, Pyramid]) -> None:
        self.before, self._repaired = shown
        self._show_repaired()

    def _show_repaired(self) -> None:
        """The worker redraws what has changed in place: a huge scan's pyramid takes longer than its repair."""
        document, pyramid = self.document, self._repaired
        if pyramid is None or self.is_busy("after"):
            return
        if area := document.unshown:
            picture, document.unshown = document.repaired, None
            self.submit("after", lambda *_: pyramid.redraw(area, picture), lambda _: self._show_repaired())
        else:
            self._show_after(None if document.repaired is document.source else pyramid)

    def _document_changed(self) -> None:
        if self.document.mask.in_stroke:  # The canvas redraws what is under the brush; the rest can wait for the end.
            self._stop_work()
        else:
            super()._document_changed()

    def _refresh(self) -> None:
        document = self.document
        self._stop_work()
        if document.unshown:
            self._show_repaired()
        self.find_again.setEnabled(document.faces is not None)
        self._describe_faces()
        self._look.start()

    def _describe_faces(self) -> None:
        note = tr(
            "Faces framed: {count}. Press F to move or resize a frame, or drag out from between the eyes to add one.",
            count=len(self.faces),
        )
        self._faces_note.setText(note)

    def _find_faces(self) -> None:
        document = self.document
        if document.faces is None and not document.mask.in_stroke:
            job = partial(jobs.find_faces, document.repaired, document.mask.tiles, document.model)
            self.submit("faces", job, self._show_faces, tr("Looking for faces…"))

    def _show_faces(self, faces: list[Frame]) -> None:
        self._found = faces
        self._describe_faces()
        self.redraw()

    def _repair(self) -> None:
        self.end_drag()
        document, mask = self.document, self.document.mask.tiles
        if not mask.held:
            self.host.say(tr("Brush over the damage first."))
            return
        self._look.stop()
        self.cancel("faces")
        job = partial(jobs.repair, document.repaired, mask, document.faces, document.model)
        self.submit("repair", job, self._accept, tr("Repairing…"))

    def _accept(self, repaired: Picture) -> None:
        waiting, self._after_repair = self._after_repair, None
        self.document.accept_repair(repaired)
        self.show_original(0)
        if waiting:
            waiting()

    def _failed(self, error: DanqingError) -> None:
        if not self.is_busy("repair"):
            self._after_repair = None
        super()._failed(error)

    def _stop_work(self) -> None:
        self.cancel("repair", "faces")  # Whatever they were working on has just changed.
        if self._after_repair:
            self._after_repair = None
            self.host.say(tr("The repair was stopped, so nothing was exported, copied or sent."))

    def _draw(self, scene: Scene) -> None:
        super()._draw(scene)
        if self.show_invented.isChecked():
            scene.draw_mask(self.document.invented, _INVENTED)
        scene.draw_mask(self.document.mask, _MASK)
        draw_frame_corners(scene, self.faces)

    def _send_to_colorize(self) -> None:
        document = self.document
        source = Path(document.source_path) if document.source_path else None
        self.host.open_with(partial(jobs.open_unsaved, document.repaired, document.name, source, "colorize"))

    def _load_mask(self) -> None:
        if path := self.host.choose_input(tr("Load Mask…"), image_kinds()):
            size = self.document.size
            self.submit("mask", lambda *_: Tiles.of(read_mask(path, size)), self.document.replace_mask, tr("Opening…"))

    def _save_mask(self) -> None:
        mask, name = self.document.mask.tiles, f"{self.document.name}-mask.png"
        self.host.write_file(tr("Save Mask…"), {"PNG": [".png"]}, name, lambda path: write_mask(mask.dense(), path))
