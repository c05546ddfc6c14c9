"""The photo on screen: the scan, and the result of its steps."""

from functools import partial

from PySide6.QtCore import QObject, QTimer

from core_models.progress import Progress
from desktop_app.config.language import tr
from desktop_app.documents.photo import PhotoDocument
from desktop_app.editors.editor import Editor
from desktop_app.editors.pyramid import Pyramid
from desktop_app.scheduling.scheduler import Lane
from desktop_app.snapshots.photo import PhotoSnapshot
from desktop_app.snapshots.steps.patch import PatchStep

PREVIEW_SIDE = 1100
_FULL_SIZE_AFTER_MS = 700


class PhotoPreview(QObject):
    def __init__(self, editor: Editor[PhotoDocument]) -> None:
        super().__init__(editor)
        self._editor = editor
        self._full_size = QTimer(self, singleShot=True, interval=_FULL_SIZE_AFTER_MS)
        self._full_size.timeout.connect(lambda: self._render(editor.document.snapshot(), None))
        self.reset()

    def reset(self) -> None:
        self.before: Pyramid | None = None
        self.after: Pyramid | None = None
        """None while the result is the scan itself."""
        self._retouched: _Retouched | None = None
        self._shown_steps: object = None
        self._full_size.stop()

    @property
    def is_current(self) -> bool:
        """Whether `after` is at full size and follows from the steps."""
        return not (self._full_size.isActive() or self._editor.is_busy("preview") or self._editor.is_busy("scan"))

    def update(self, photo: PhotoSnapshot) -> None:
        if self._retouched is None:
            if not self._editor.is_busy("scan"):
                job = partial(_Retouched, photo)
                self._editor.submit(Lane.SCREEN, "scan", job, self._show_scan, tr("Opening…"))
            return
        if photo.shown_steps == self._shown_steps:
            return
        self._full_size.stop()
        self._shown_steps = None
        if self._editor.is_busy("step"):  # Its result comes soon, and drawing meanwhile would only slow it.
            return
        self._shown_steps = photo.shown_steps
        if all(isinstance(step, PatchStep) for step in photo.shown_steps):
            self._editor.submit(Lane.SCREEN, "preview", partial(self._retouched.update, photo), self._show)
        else:
            self._render(photo, PREVIEW_SIDE)

    def _show_scan(self, retouched: "_Retouched") -> None:
        self._retouched, self.before = retouched, retouched.scan
        self.update(self._editor.document.snapshot())
        self._editor.redrawn.emit()

    def _render(self, photo: PhotoSnapshot, longest: int | None) -> None:
        """A small preview comes first, and the full size once the user pauses."""

        def show(pyramid: Pyramid) -> None:
            self._show(pyramid)
            if longest and longest < max(photo.source.size):
                self._full_size.start()

        self._editor.submit(Lane.SCREEN, "preview", lambda progress: Pyramid.of(photo.result(progress, longest)), show)

    def _show(self, after: Pyramid | None) -> None:
        self.after = after
        self._editor.redrawn.emit()


class _Retouched:
    """The scan with its patches. Only the tiles that change are redrawn: a huge scan's pyramid takes long to make."""

    def __init__(self, photo: PhotoSnapshot, progress: Progress) -> None:
        self.scan = Pyramid.of(photo.source)
        self._pyramid: Pyramid | None = None
        self._patches: tuple[PatchStep, ...] = ()

    def update(self, photo: PhotoSnapshot, progress: Progress) -> Pyramid | None:
        patches = photo.patches
        if not patches:
            return None
        self._pyramid = self._pyramid or self.scan.copy()
        for tile in {tile for step in set(patches) ^ set(self._patches) for tile in step.mask.held}:
            self._pyramid.redraw(tile, photo.retouched(tile, [step for step in patches if tile in step.mask.held]))
        self._patches = patches
        return self._pyramid
