from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QTimer

from core_models.bounds import Bounds
from core_models.errors import DanqingError
from core_models.progress import Progress
from core_models.repair.cloning import CloneSettings
from core_models.repair.frame import Frame
from core_models.repair.masks import read_mask
from desktop_app.config.language import tr
from desktop_app.documents.photo import PhotoDocument
from desktop_app.editors.candidates import CandidateEditor
from desktop_app.editors.damage import DamageEditor
from desktop_app.editors.editor import LARGEST_BRUSH, Editor
from desktop_app.editors.hints import HintEditor
from desktop_app.editors.photo_preview import PhotoPreview
from desktop_app.editors.prepare import PrepareEditor
from desktop_app.runtime.engines import Engines
from desktop_app.scheduling.scheduler import Lane, Scheduler
from desktop_app.snapshots.photo import PhotoSnapshot
from desktop_app.snapshots.steps.repair import RepairStep
from desktop_app.snapshots.steps.step import Step
from desktop_app.snapshots.tiles import Tiles

_LOOK_FOR_FACES_AFTER_MS = 400


class PhotoEditor(Editor[PhotoDocument]):
    """The one photo that Colorize and Repair both show."""

    kind = "photo"
    brush_value = 1

    def __init__(self, scheduler: Scheduler) -> None:
        super().__init__(scheduler)
        self.preview, self.hints, self.damage = PhotoPreview(self), HintEditor(self), DamageEditor(self)
        self.prepare, self.candidates = PrepareEditor(self), CandidateEditor(self)
        self.clone_settings = CloneSettings()
        self.repairs_each_stroke = False
        self.scan_share = 0.0
        """How much of the picture's width, from the left, shows the scan."""
        self._found_faces: Sequence[Frame] | None = None
        self._landmarked: dict[Frame, Frame] = {}
        """The user's frames that have no landmarks, each with those that were found for it."""
        self._wants_faces = False
        self._computing: Step | None = None
        """The step last given to a model. It stays here after a failure, so that it is not tried again unasked."""
        self._face_timer = QTimer(self, singleShot=True, interval=_LOOK_FOR_FACES_AFTER_MS)
        self._face_timer.timeout.connect(self._find_faces)

    @property
    def faces(self) -> Sequence[Frame]:
        if self.document.faces is None:
            return self._found_faces or ()
        return [self._landmarked.get(face, face) for face in self.document.faces]

    @property
    def knows_faces(self) -> bool:
        return self.document.faces is not None or self._found_faces is not None

    @property
    def has_own_color(self) -> bool:
        return self.document.snapshot().has_own_color

    def compare(self, scan_share: float) -> None:
        self.scan_share = scan_share
        self.redrawn.emit()

    def shows_scan_at(self, x: float, y: float) -> bool:
        framing = self.document.framing
        return framing.to_result(x, y)[0] < self.scan_share * framing.size[0]

    def watch_faces(self, is_wanted: bool) -> None:
        """Faces are looked for only while a view shows them."""
        self._wants_faces = is_wanted
        self._face_timer.start()

    def repair(self) -> None:
        self.document.end_stroke()
        if not self.document.brushed.held:
            self.noticed.emit(tr("Brush over the damage first."), [])
            return
        self.cancel("damage")
        self.document.repair(self.damage.added)
        self.compare(0)

    def repair_again(self, step: RepairStep) -> None:
        """Do a repair over, by the faces as they now are."""
        self.document.swap_patch(step, step.to_redo(self.document.faces and tuple(self.faces)))
        if step.choices:
            self.noticed.emit(tr("Your chosen candidates are drawn again by these points, so check them."), [])

    def load_mask(self, path: Path) -> None:
        source, use = self.document.source, self.document.replace_mask
        self.submit(Lane.FILES, "mask", lambda _: Tiles.of(read_mask(path, source)), use, tr("Opening…"))

    def undo(self) -> None:
        self.hints.deselect()
        super().undo()

    def redo(self) -> None:
        self.hints.deselect()
        super().redo()

    def retry(self) -> None:
        self._computing = None
        super().retry()

    def _open(self, snapshot: PhotoSnapshot) -> PhotoDocument:
        self.preview.reset()
        self.damage.reset()
        self.prepare.reset()
        self.candidates.reset()
        self.hints.deselect()
        self.hints.forget_requests()
        self.hints.outlines.reset()
        self._found_faces, self._landmarked, self._computing = None, {}, None
        # The brush keeps its share of the photo from one scan to the next.
        share = self.brush_size / max(self.document.size) if self.has_document else 1 / 50
        self.brush_size = min(max(round(share * max(snapshot.source.size)), 4), LARGEST_BRUSH)
        self.scan_share = 0.5 if snapshot.is_pending else 0
        return PhotoDocument(snapshot)

    def _document_changed(self) -> None:
        self.cancel("faces")
        if self.document.mask.in_stroke:  # The canvas redraws what is under the brush; the rest waits for the end.
            return
        if (self.hints.latest or 0) >= len(self.hints.all):  # Its step may have been removed.
            self.hints.deselect()
        photo = self.document.snapshot()
        self._compute_next(photo)
        self.preview.update(photo)
        self._face_timer.start()
        super()._document_changed()

    def _compute_next(self, photo: PhotoSnapshot) -> None:
        """Steps go to the model one at a time, so that an edit to a later one does not stop an earlier one."""
        if (step := photo.next_pending) is self._computing:
            return
        self._computing = step
        self.cancel("step")
        if step:
            job = partial(photo.advanced, self.engines)
            self.submit(Lane.MODELS, "step", job, self._step_done, tr(step.activity), self._step_failed)

    def _step_done(self, photo: PhotoSnapshot) -> None:
        self._document_changed()

    def _step_failed(self, error: DanqingError) -> None:
        self.preview.update(self.document.snapshot())
        self.scheduler.failed.emit(error)

    def _find_faces(self) -> None:
        if not (self._wants_faces and self.has_document):
            return
        photo, label = self.document.snapshot(), tr("Looking for faces…")
        if photo.faces is None:
            self.submit(Lane.MODELS, "faces", partial(_find_faces, photo, self.engines), self._show_faces, label)
        elif plain := [face for face in photo.faces if not face.landmarks]:
            job = partial(_find_landmarks, photo, plain, self.engines)
            self.submit(Lane.MODELS, "faces", job, self._show_landmarks, label)

    def _show_faces(self, faces: list[Frame]) -> None:
        self._found_faces = faces
        self.changed.emit()

    def _show_landmarks(self, faces: dict[Frame, Frame]) -> None:
        self._landmarked = faces
        self.changed.emit()


def _damage(photo: PhotoSnapshot) -> np.ndarray:
    """All that is brushed or already repaired."""
    return Tiles.union(Bounds.of(photo.source.pixels), filter(None, [photo.invented, photo.mask])).dense()


def _find_landmarks(
    photo: PhotoSnapshot, faces: list[Frame], engines: Engines, progress: Progress
) -> dict[Frame, Frame]:
    repairer, scan, hole = engines.repairer(photo.models.get("repair")), photo.positive(photo.source), _damage(photo)
    return {face: repairer.with_landmarks(scan, hole, face) for face in faces}


def _find_faces(photo: PhotoSnapshot, engines: Engines, progress: Progress) -> list[Frame]:
    """Search the whole scan, and more closely around its damage, whether that is only brushed or already repaired."""
    whole, repairer = Bounds.of(photo.source.pixels), engines.repairer(photo.models.get("repair"))
    hole = _damage(photo)
    area = photo.mask and Bounds.around(photo.mask.dense())
    scan = photo.positive(photo.source)
    near = repairer.find_faces(scan, hole, progress, area) if area else []
    others = repairer.find_faces(scan, hole, progress, whole)
    if photo.mask:
        photo.prepare_for_patch()
    return near + [face for face in others if not any(face.overlaps(other) for other in near)]
