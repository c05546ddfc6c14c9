from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, ClassVar, Generic, TypeVar

from PySide6.QtCore import QObject, Signal

from core_models.catalog import find_model
from core_models.errors import DanqingError, ModelError
from core_models.progress import Progress
from desktop_app.config.language import tr
from desktop_app.documents.document import Document
from desktop_app.scheduling.scheduler import Lane, Result, Scheduler

AnyDocument = TypeVar("AnyDocument", bound=Document[Any])
LARGEST_BRUSH = 400


class Editor(QObject, Generic[AnyDocument]):
    """Holds the open document of one kind, and schedules all the work on it. Workspaces are its views."""

    kind: ClassVar[str]
    """As its snapshots name it."""
    about_to_load = Signal()
    loaded = Signal()
    changed = Signal()
    """The document or a tool's options changed, so the controls must follow."""
    redrawn = Signal()
    """Only what the canvas shows changed."""
    noticed = Signal(str, list)
    """A sentence for the user, and remedies as pairs of a label and a callable."""
    tool_done = Signal()
    """A tool for one click is done, and the default tool should come back."""

    def __init__(self, scheduler: Scheduler) -> None:
        super().__init__()
        self.scheduler, self.engines = scheduler, scheduler.engines
        self.brush_size = 36
        self._document: AnyDocument | None = None
        self._channels: set[str] = set()
        self._ignored: dict[tuple[str, str | None], tuple[str, ...]] = {}

    @property
    def has_document(self) -> bool:
        return self._document is not None

    @property
    def document(self) -> AnyDocument:
        assert self._document is not None, "controls are hidden or disabled while no document is open"
        return self._document

    def load(self, snapshot: Any) -> None:
        self.about_to_load.emit()
        self.cancel(*self._channels)
        self._document = self._open(snapshot)
        self.document.changed.connect(self._document_changed)
        self.loaded.emit()
        self._document_changed()

    def undo(self) -> None:
        self.document.undo()

    def redo(self) -> None:
        self.document.redo()

    def retry(self) -> None:
        """Ask again for whatever a failure left undone."""
        if self.has_document:
            self._document_changed()

    def use_model(self, task: str, model: str | None) -> None:
        """The document takes the model only once it has loaded, so that a wrong file changes nothing."""
        self._ignored.clear()
        choose = partial(self.document.choose_model, task, model)
        self.submit(Lane.MODELS, "model", lambda _: self.engines.load(task, model), lambda _: choose(), tr("Opening…"))

    def ignored_settings(self, task: str) -> tuple[str, ...]:
        """Return the names of the settings that have no effect on the document's model for `task`."""
        if (key := (task, self.document.models.get(task))) not in self._ignored:
            self._ignored[key] = ()
            with suppress(ModelError):  # It is reported when the model is needed.
                self._ignored[key] = find_model(*key).architecture.ignores
        return self._ignored[key]

    def submit(
        self,
        lane: Lane,
        channel: str,
        job: Callable[[Progress], Result],
        on_done: Callable[[Result], object],
        label: str = "",
        on_failure: Callable[[DanqingError], object] | None = None,
    ) -> None:
        """Schedule a job that is dropped if another document is loaded first."""
        self._channels.add(channel)
        self.scheduler.submit(lane, job, on_done, label, f"{self.kind}/{channel}", on_failure)

    def cancel(self, *channels: str) -> None:
        for channel in channels:
            self.scheduler.cancel(f"{self.kind}/{channel}")

    def is_busy(self, channel: str) -> bool:
        return self.scheduler.is_busy(f"{self.kind}/{channel}")

    def _open(self, snapshot: Any) -> AnyDocument:
        """Forget all about the last document, and return the new one."""
        raise NotImplementedError

    def _document_changed(self) -> None:
        """Subclasses bring their previews up to date here."""
        self.changed.emit()
