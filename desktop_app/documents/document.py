from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Signal

from desktop_app.documents.history import Edit, History
from desktop_app.projects.files import ProjectFile
from desktop_app.snapshots.snapshot import Snapshot

AnySnapshot = TypeVar("AnySnapshot", bound=Snapshot)


class Document(QObject, Generic[AnySnapshot]):
    """One piece of work, from when it is opened until another takes its place."""

    changed = Signal()
    about_to_record = Signal()
    """The user has made an edit."""

    def __init__(self, snapshot: AnySnapshot) -> None:
        super().__init__()
        self.name, self.original, self.models = snapshot.name, snapshot.original, snapshot.models
        self.project: ProjectFile | None = None
        self.history = History()
        self.saved_position: object = self.history.position

    @property
    def title(self) -> str:
        return self.project.path.name if self.project else self.name

    @property
    def is_modified(self) -> bool:
        return self.history.position is not self.saved_position

    @property
    def size(self) -> tuple[int, int]:
        raise NotImplementedError

    @property
    def result_size(self) -> tuple[int, int]:
        return self.size

    def snapshot(self) -> AnySnapshot:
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

    def choose_model(self, task: str, model: str | None) -> None:
        """None is the task's default."""
        self.change(models=self._models_with(task, model))

    def change(self, gesture: object = None, size: int = 0, **values: object) -> None:
        """Set attributes as one undo step, which holds on to `size` bytes."""
        self.end_stroke()
        before = {name: getattr(self, name) for name in values}
        self._assign(values)
        self._record(Edit(lambda: self._assign(before), lambda: self._assign(values), size, gesture))

    def _models_with(self, task: str, model: str | None) -> dict[str, str]:
        return {name: chosen for name, chosen in (self.models | {task: model}).items() if chosen}

    def _assign(self, values: dict[str, object]) -> None:
        for name, value in values.items():
            setattr(self, name, value)

    def _record(self, edit: Edit) -> None:
        self.about_to_record.emit()
        self.history.record(edit)
        self.changed.emit()
