"""The outline of the object under the pointer, and the download that it needs. Nothing waits for either."""

from functools import partial
from typing import TYPE_CHECKING

from core_models import hub
from core_models.catalog import find_model
from core_models.colorize.hints import Extent
from core_models.colorize.regions.download import find_sam
from core_models.colorize.regions.mask import Mask
from core_models.errors import DanqingError
from core_models.progress import Progress
from desktop_app.config.language import sentence, tr
from desktop_app.documents.photo import PhotoDocument
from desktop_app.editors.editor import Editor
from desktop_app.runtime.engines import Engines
from desktop_app.scheduling.scheduler import Lane
from desktop_app.snapshots.photo import PhotoSnapshot
from desktop_app.snapshots.steps.color import ColorStep

if TYPE_CHECKING:
    from core_models.colorize.regions.objects import ObjectFinder

_Question = tuple[tuple[int, int], Extent, float]


class Outlines:
    def __init__(self, editor: Editor[PhotoDocument]) -> None:
        self._editor = editor
        self.reset()

    def reset(self) -> None:
        self._step: ColorStep | None = None
        """The step for which `_finder` was last asked for."""
        self._finder: ObjectFinder | None = None
        self._question: _Question | None = None
        self._answer: Mask | None = None
        self._has_tried_download = False

    def under(self, pixel: tuple[int, int], extent: Extent, span: float) -> Mask | None:
        """Return the last outline found, if it holds this pixel, and look for this pixel's own in the background.

        Both lie on the cropped and turned photo.
        """
        editor, step = self._editor, self._editor.document.find(ColorStep)
        if step is None or step.hidden:
            return None
        if not step.is_pending and step is not self._step:
            self._step, job = step, partial(_finder_for, editor.document.snapshot(), step, editor.engines)
            editor.submit(Lane.MODELS, "finder", job, self._use_finder, on_failure=self._give_up)
        if step.is_pending or editor.is_busy("finder"):  # The photo may be another now, after a crop or a repair.
            return None
        point, finder = (pixel[0] + 0.5, pixel[1] + 0.5), self._finder
        # One question at a time, never cancelled: with the pointer on the move, none would be answered.
        if finder and (pixel, extent, span) != self._question and not editor.is_busy("outline"):
            label = "" if self._question else tr("Preparing outlines…")
            self._question = pixel, extent, span
            editor.submit(
                Lane.OUTLINES,
                "outline",
                lambda _: finder.outline_at(point, extent, span),
                self._show,
                label,
                self._give_up,
            )
        return self._answer if self._answer and self._answer.holds(point) else None

    def download(self) -> None:
        """Fetch SAM if a click needs it. Clicks take effect meanwhile, and get their true outlines when it is here."""
        editor = self._editor
        if not (self._has_tried_download or editor.engines.encoder_folder or editor.is_busy("sam")):
            self._has_tried_download, label = True, tr("Downloading {name}, once only…", name=hub.SAM2.repo)
            editor.submit(Lane.DOWNLOADS, "sam", _fetch, self._downloaded, label, self._download_failed)

    def _downloaded(self, is_new: bool) -> None:
        document, self._step = self._editor.document, None
        if (step := document.find(ColorStep)) and is_new and (step.is_pending or step.notes):
            document.choose_model(step.task, document.models.get(step.task))

    def _download_failed(self, error: DanqingError) -> None:
        def try_again() -> None:
            self._has_tried_download = False
            self.download()

        advice = tr("Until then a click colours only what is near it. The brush and the lasso work as usual.")
        self._editor.noticed.emit(f"{sentence(error)} {advice}", [(tr("Try Again"), try_again)])

    def _use_finder(self, finder: "ObjectFinder | None") -> None:
        if finder is not self._finder:
            self._editor.cancel("outline")
            self._finder, self._question, self._answer = finder, None, None
        self._editor.redrawn.emit()

    def _give_up(self, error: DanqingError) -> None:
        """A click meets the same error, and reports it."""
        self._finder = None

    def _show(self, mask: Mask | None) -> None:
        self._answer = mask
        self._editor.redrawn.emit()


def _fetch(progress: Progress) -> bool:
    """Return whether there was anything to download."""
    return not hub.cached(hub.SAM2) and bool(hub.fetch(hub.SAM2, progress))


def _finder_for(photo: PhotoSnapshot, step: ColorStep, engines: Engines, progress: Progress) -> "ObjectFinder | None":
    """Merely pointing at a photo must start no download, also not of the encoder for a project made elsewhere."""
    model, folder = photo.models.get(step.task), engines.encoder_folder
    is_here = find_sam(folder) and (folder or all(map(hub.cached, find_model(step.task, model).downloads)))
    return engines.colorizer(model).object_finder(photo.input_of(step)) if is_here else None
