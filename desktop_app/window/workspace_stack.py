from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget

from desktop_app.editors.editor import Editor
from desktop_app.workspaces.workspace import Workspace


class WorkspaceStack(QStackedWidget):
    """The workspaces, one of which is in front."""

    changed = Signal()
    """Another came to the front, or a document changed."""

    def __init__(self, workspaces: Sequence[Workspace[Any]]) -> None:
        super().__init__()
        self.by_task = {workspace.task: workspace for workspace in workspaces}
        self.front = workspaces[0]
        for workspace in workspaces:
            self.addWidget(workspace)
            workspace.switch_requested.connect(self.switch_to)
        for editor in {workspace.editor for workspace in workspaces}:
            editor.changed.connect(self.changed)

    def editor(self) -> Editor[Any]:
        """Return the front workspace's editor, with any drag ended, so that a command sees the whole of it."""
        self.front.end_drag()
        return self.front.editor

    def switch_to(self, task: str) -> None:
        self.front = self.by_task.get(task, self.front)
        self.setCurrentWidget(self.front)
        self.changed.emit()

    def show_editor(self, editor: Editor[Any]) -> None:
        if self.editor() is not editor:
            self.switch_to(next(task for task, workspace in self.by_task.items() if workspace.editor is editor))
