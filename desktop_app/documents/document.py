from pathlib import Path
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Signal

from desktop_app.documents.history import Edit, History
from desktop_app.documents.raster import Raster
from desktop_app.projects.snapshots import Snapshot

Kind = TypeVar("Kind", bound=Snapshot)


class Document(QObject, Generic[Kind]):
    """One piece of work, from when it is opened until another takes its place."""

    changed = Signal()

    def __init__(self, snapshot: Kind) -> None:
        super().__init__()
        self.name, self.source_path, self.model = snapshot.name, snapshot.source_path, snapshot.model
        self.project_path: Path | None = None
        self.history = History()
        self.saved_position: object = self.history.position

    @property
    def is_modified(self) -> bool:
        return self.history.position is not self.saved_position

    @property
    def size(self) -> tuple[int, int]:
        raise NotImplementedError

    def snapshot(self) -> Kind:
        raise NotImplementedError

    def end_stroke(self) -> None:
        """Close the undo step of any stroke under way."""

    def undo(self) -> None:
        self.end_stroke()
        self.history.undo()
        self.changed.emit()

    def redo(self) -> None:
        self.end_stroke()
        self.history.redo()
        self.changed.emit()

    def choose_model(self, model: str | None) -> None:
        self.change(model=model)

    def change(self, gesture: object = None, size: int = 0, **values: object) -> None:
        """Set attributes as one undo step, which holds on to `size` bytes."""
        self.end_stroke()
        before = {name: getattr(self, name) for name in values}
        self._assign(values)
        self._record(Edit(lambda: self._assign(before), lambda: self._assign(values), size, gesture))

    def _end_stroke_on(self, raster: Raster) -> None:
        was_drawing = raster.in_stroke
        if edit := raster.end_stroke():
            self._record(edit)
        elif was_drawing:
            self.changed.emit()

    def _assign(self, values: dict[str, object]) -> None:
        for name, value in values.items():
            setattr(self, name, value)

    def _record(self, edit: Edit | None) -> None:
        if edit:
            self.history.record(edit)
            self.changed.emit()
