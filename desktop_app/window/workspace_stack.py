from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from core_models.settings import tr_noop

if TYPE_CHECKING:
    from desktop_app.editors.editor import Editor
    from desktop_app.workspaces.workspace import Workspace


class Page(NamedTuple):
    title: str
    icon_name: str
    tab: str
    """The task of the page under whose tab it shows."""
    guide: str
    """The name of its page in docs."""


PAGES = {
    "colorize": Page(tr_noop("Colorize"), "palette-outline", "colorize", "colorize"),
    "repair": Page(tr_noop("Repair"), "bandage", "repair", "repair"),
    "landscape": Page(tr_noop("Landscape"), "image-filter-hdr", "landscape", "landscape"),
    "painting": Page(tr_noop("Edit a Painting"), "image-edit-outline", "landscape", "paintings"),
}
"""By task."""


class WorkspaceStack(QStackedWidget):
    """Shows one task's workspace, or its welcome while it has no document. Each is built when first asked for."""

    changed = Signal()
    """Another came to the front, or a document changed."""

    def __init__(
        self, make_workspace: "Callable[[str], Workspace[Any]]", make_welcome: Callable[[str], QWidget], first: str
    ) -> None:
        super().__init__()
        self._make_workspace, self._welcome = make_workspace, cache(make_welcome)
        self._built: dict[str, Workspace[Any]] = {}
        self.tabs = {page.tab: page.tab for page in PAGES.values()}
        """For each tab, the task of the page that was last in front there."""
        self.task = first if first in PAGES else next(iter(PAGES))

    @property
    def page(self) -> Page:
        return PAGES[self.task]

    @property
    def front(self) -> "Workspace[Any]":
        return self.workspace(self.task)

    @property
    def shown(self) -> "Workspace[Any] | None":
        """The front workspace if it has a document. Unlike `front`, this builds nothing."""
        workspace = self._built.get(self.task)
        return workspace if workspace and workspace.editor.has_document else None

    def workspace(self, task: str) -> "Workspace[Any]":
        if task not in self._built:
            self._built[task] = workspace = self._make_workspace(task)
            self.addWidget(workspace)
            workspace.switch_requested.connect(self.switch_to)
            workspace.editor.loaded.connect(self._show_front)
        return self._built[task]

    def editor(self) -> "Editor[Any]":
        """Return the front workspace's editor, with any drag ended, so that a command sees the whole of it."""
        self.front.end_drag()
        return self.front.editor

    def switch_to(self, task: str) -> None:
        self.task = self.tabs[PAGES[task].tab] = task
        self._show_front()
        self.changed.emit()

    def show_tab(self, tab: str) -> None:
        self.switch_to(self.tabs[tab])

    def turn_page(self) -> None:
        """Show the other page of the front tab, if it has two."""
        tasks = (task for task, page in PAGES.items() if page.tab == self.page.tab)
        self.switch_to(next((task for task in tasks if task != self.task), self.task))

    def show_editor(self, editor: "Editor[Any]") -> None:
        if self.editor() is not editor:
            self.switch_to(next(task for task in PAGES if task in self._built and self._built[task].editor is editor))

    def _show_front(self) -> None:
        widget = self.shown or self._welcome(self.task)
        if self.indexOf(widget) < 0:
            self.addWidget(widget)
        self.setCurrentWidget(widget)
