"""The photo on screen: the scan, and the result of its steps."""

from functools import partial

from PySide6.QtCore import QObject, QTimer

from core_models.prepare.geometry import Framing
from core_models.progress import Progress
from desktop_app.config.language import tr
from desktop_app.documents.photo import PhotoDocument
from desktop_app.editors.editor import Editor
from desktop_app.editors.pyramid import Pyramid
from desktop_app.scheduling.scheduler import Lane
from desktop_app.snapshots.photo import PREVIEW_SIDE, PhotoSnapshot
from desktop_app.snapshots.steps.patch import PatchStep
from desktop_app.snapshots.steps.step import Stage, Step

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
        """None while the result is the scan itself, however that is cropped or turned."""
        self.after_framing: Framing | None = None
        """Where `after` lies in the scan; None if it covers the scan as that lies. It may lag behind the document."""
        self.surroundings: Pyramid | None = None
        """What to show around a framed `after`: the whole scan in the same tones."""
        self._retouched: _Retouched | None = None
        self._shown_steps: tuple[Step, ...] | None = None
        self._drawn_steps: set[Step] = set()
        self._full_size.stop()

    def color_at(self, x: float, y: float, of_scan: bool) -> str | None:
        """Return the colour on screen at a point of the scan, as `#rrggbb`; None outside the picture."""
        shown, framing = (self.before, None) if of_scan or not self.after else (self.after, self.after_framing)
        framing = framing or Framing(self._editor.document.size)
        if shown is None or not framing.shows(x, y):
            return None
        pixels, (across, down), (width, height) = shown.levels[0], framing.to_result(x, y), framing.size
        return "#" + pixels[int(down * len(pixels) / height), int(across * pixels.shape[1] / width), :3].tobytes().hex()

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
        finished: set[Step] = {step for step in photo.shown_steps if not step.is_pending}
        if self._editor.is_busy("step") and finished <= self._drawn_steps:
            return  # The model's result comes soon, and drawing nothing new meanwhile would only slow it.
        self._shown_steps, self._drawn_steps = photo.shown_steps, finished
        if all(step.stage <= Stage.GEOMETRY for step in photo.shown_steps):  # The canvas can crop and turn.
            self._editor.submit(Lane.SCREEN, "preview", partial(self._retouched.update, photo), self._show)
        else:
            self._render(photo, PREVIEW_SIDE)

    def _show_scan(self, retouched: "_Retouched") -> None:
        self._retouched, self.before = retouched, retouched.scan
        self.update(self._editor.document.snapshot())
        self._editor.redrawn.emit()

    def _render(self, photo: PhotoSnapshot, longest: int | None) -> None:
        """A small preview comes first, and the full size once the user pauses."""

        framing = None if photo.framing.is_identity else photo.framing

        def draw(progress: Progress) -> tuple[Pyramid, Pyramid | None]:
            return Pyramid.of(photo.result(progress, longest)), Pyramid.of(photo.surroundings()) if framing else None

        def show(pyramids: tuple[Pyramid, Pyramid | None]) -> None:
            self._show(*pyramids, framing)
            if longest and longest < max(photo.framing.size) and not self._editor.is_busy("step"):
                self._full_size.start()
            elif self._editor.is_busy("step"):
                self._shown_steps = None  # Should the model fail, this is drawn again, and then at full size.

        self._editor.submit(Lane.SCREEN, "preview", draw, show)

    def _show(self, after: Pyramid | None, surroundings: Pyramid | None = None, framing: Framing | None = None) -> None:
        self.after, self.surroundings, self.after_framing = after, surroundings, framing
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
