from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget

from desktop_app.canvas.viewport import Viewport
from desktop_app.editors.editor import Editor
from desktop_app.workspaces.workspace import FileAccess, Workspace


class Page(NamedTuple):
    kind: type[Workspace[Any]]
    editor: Editor[Any]
    viewport: Viewport


class WorkspaceStack(QStackedWidget):
    """The workspaces, one of which is in front. Each is built when it is first shown, or its editor gets a document."""

    changed = Signal()
    """Another came to the front, or a document changed."""

    def __init__(self, pages: Sequence[Page], files: FileAccess, first: str) -> None:
        super().__init__()
        self._files, self._built = files, dict[str, Workspace[Any]]()
        self.pages = {page.kind.task: page for page in pages}
        self.tabs = {task: task for task, page in self.pages.items() if not page.kind.under_tab}
        """For each tab, the task of the page that was last in front there."""
        for page in pages:
            page.editor.about_to_load.connect(partial(self.workspace, page.kind.task))
        for editor in {page.editor for page in pages}:
            editor.changed.connect(self.changed)
        self.front = self.workspace(first if first in self.pages else pages[0].kind.task)

    def workspace(self, task: str) -> Workspace[Any]:
        if task not in self._built:
            kind, editor, viewport = self.pages[task]
            self._built[task] = workspace = kind(editor, viewport, self._files)
            self.addWidget(workspace)
            workspace.switch_requested.connect(self.switch_to)
        return self._built[task]

    def editor(self) -> Editor[Any]:
        """Return the front workspace's editor, with any drag ended, so that a command sees the whole of it."""
        self.front.end_drag()
        return self.front.editor

    def switch_to(self, task: str) -> None:
        self.front = self.workspace(task)
        self.tabs[self.front.tab] = task
        self.setCurrentWidget(self.front)
        self.changed.emit()

    def show_tab(self, tab: str) -> None:
        self.switch_to(self.tabs[tab])

    def turn_page(self) -> None:
        """Show the other page of the front tab, if it has two."""
        tasks = (task for task, page in self.pages.items() if self.front.tab in (task, page.kind.under_tab))
        self.switch_to(next((task for task in tasks if task != self.front.task), self.front.task))

    def show_editor(self, editor: Editor[Any]) -> None:
        if self.editor() is not editor:
            self.switch_to(next(task for task, page in self.pages.items() if page.editor is editor))
