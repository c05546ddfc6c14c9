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
        self.by_tab = {workspace.tab: workspace for workspace in workspaces if workspace.tab == workspace.task}
        """Of the pages that share a tab, the one that was last in front."""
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
        self.by_tab[self.front.tab] = self.front
        self.setCurrentWidget(self.front)
        self.changed.emit()

    def show_tab(self, tab: str) -> None:
        self.switch_to(self.by_tab[tab].task)

    def turn_page(self) -> None:
        """Show the other page of the front tab, if it has two."""
        others = (task for task, each in self.by_task.items() if each.tab == self.front.tab and each is not self.front)
        self.switch_to(next(others, self.front.task))

    def show_editor(self, editor: Editor[Any]) -> None:
        if self.editor() is not editor:
            self.switch_to(next(task for task, workspace in self.by_task.items() if workspace.editor is editor))
