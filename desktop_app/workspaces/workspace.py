"""What the three workspaces share: a tool rail, a stage and a panel, all views of an editor."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, Generic, Protocol

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QLayout, QScrollArea, QVBoxLayout, QWidget

from core_models.imaging.reading import READABLE_SUFFIXES
from core_models.progress import Progress
from desktop_app.canvas.canvas import Canvas
from desktop_app.canvas.tool import AnyEditor, Tool
from desktop_app.canvas.tools import TOOLS
from desktop_app.canvas.viewport import Viewport
from desktop_app.config.language import tr
from desktop_app.config.preferences import Preferences
from desktop_app.editors.editor import LARGEST_BRUSH
from desktop_app.projects.opening import Opened
from desktop_app.widgets import dialogs
from desktop_app.widgets.controls import Slider, action, column, label, tool_button

_PANEL_WIDTH = 276


class FileAccess(Protocol):
    """What a workspace may ask of the window's files."""

    preferences: Preferences

    def open(self, path: Path, task: str | None, page: int | None = None) -> None: ...
    def open_with(self, make: Callable[[], Opened]) -> None: ...
    def choose_input(self, title: str, kinds: dialogs.Kinds) -> Path | None: ...
    def write_file(self, title: str, kinds: dialogs.Kinds, name: str, write: Callable[[Path], object]) -> None: ...
    def export_to(self, path: Path, snapshot: Any, write: Callable[[Any, Path, Progress], object]) -> None: ...
    def export(
        self,
        snapshot: Any,
        name: str,
        write: Callable[[Any, Path, Progress], object],
        kinds: dialogs.Kinds | None = None,
    ) -> None: ...


class Workspace(QWidget, Generic[AnyEditor]):
    task: ClassVar[str]
    switch_requested = Signal(str)
    """The user wants the workspace of this task."""

    def __init__(self, editor: AnyEditor, viewport: Viewport, files: FileAccess) -> None:
        super().__init__()
        self.editor, self.viewport, self.files = editor, viewport, files
        self.canvases: list[Canvas] = []
        self.tool_actions: dict[type[Tool[Any]], QAction] = {}
        self.commands: list[QAction] = []
        """For the menu. Their keys work while this workspace is in front."""
        self.submenus: dict[QAction, str] = {}
        """The title of the submenu of each tool or command that is in one."""
        self.export_flow: Callable[..., object] | None = None
        """What Export does here, if the workspace has a way of its own. It ends in `files.export`."""
        self._tools: dict[type[Tool[Any]], Tool[Any]] = {}
        self._rail, self._panel, group = QVBoxLayout(), QVBoxLayout(), QActionGroup(self)
        self._pinned = QVBoxLayout()
        """The top of the panel, which stays while the rest scrolls."""
        for kind in TOOLS[self.task]:
            chooser = action(self, tr(kind.title), partial(self.choose_tool, kind), kind.key, kind.icon)
            chooser.setCheckable(True)
            self.tool_actions[kind] = group.addAction(chooser)
            self._rail.addWidget(tool_button(chooser))
        editor.loaded.connect(self._loaded)
        editor.changed.connect(self._refresh)
        editor.redrawn.connect(self.redraw)
        editor.tool_done.connect(self._tool_done)

    @property
    def tool(self) -> type[Tool[Any]]:
        return next(kind for kind, chooser in self.tool_actions.items() if chooser.isChecked())

    def choose_tool(self, kind: type[Tool[Any]]) -> None:
        self.tool_actions[kind].setChecked(True)
        for canvas in self.canvases:
            canvas.set_tool(self._tools[kind])
        self._tools[kind].chosen()

    def confirm_export(self) -> bool:
        """Ask about anything that the user seems to have left undone. Return False if they cancel."""
        return True

    def end_drag(self) -> None:
        for canvas in self.canvases:
            canvas.end_drag()

    def copy_selection(self) -> bool:
        """Return whether there was a selection to copy, in place of the whole result."""
        return False

    def paste_selection(self) -> bool:
        """Return whether the clipboard held such a selection."""
        return False

    def redraw(self) -> None:
        for canvas in self.canvases:
            canvas.update()

    def _loaded(self) -> None:
        self._tools = {kind: kind(self.editor) for kind in self.tool_actions}
        self.viewport.show_picture(*self.editor.document.size)
        self.choose_tool(TOOLS[self.task][0])

    def _refresh(self) -> None:
        """Subclasses bring their controls into line with the document here."""
        self.redraw()

    def _tool_done(self) -> None:
        if self.isVisible():
            self.choose_tool(TOOLS[self.task][0])

    def _add_command(self, text: str, on_trigger: Callable[[], object], keys: str = "", icon: str = "") -> QAction:
        """A command first ends any drag, so that it sees the whole of it."""

        def run() -> None:
            self.end_drag()
            on_trigger()

        self.commands.append(action(self, text, run, keys, icon))
        return self.commands[-1]

    @contextmanager
    def _submenu(self, title: str) -> Iterator[None]:
        """The commands that are added meanwhile go into a submenu of Tools."""
        first = len(self.commands)
        yield
        self.submenus |= dict.fromkeys(self.commands[first:], title)

    def _add_section(self, heading: str, *parts: QWidget | QLayout, is_pinned: bool = False) -> QLabel:
        """Return the heading's label."""
        layout, title = self._pinned if is_pinned else self._panel, label(heading, "heading")
        for part in (title, *parts):
            layout.addWidget(part) if isinstance(part, QWidget) else layout.addLayout(part)
        return title

    def _add_brush_size(self, is_one_line: bool = False) -> Slider:
        def resize(diameter: int) -> None:
            self.editor.brush_size = diameter
            self.redraw()

        slider = Slider(tr("Brush size"), 1, LARGEST_BRUSH, " px", resize, is_one_line=is_one_line)
        slider.setToolTip(tr("Brush size") + " ([ ])")
        self.editor.loaded.connect(lambda: slider.bar.setValue(self.editor.brush_size))
        with self._submenu(tr("Brush size")):
            self.commands += [
                action(self, tr("Smaller Brush"), lambda: slider.bar.setValue(int(slider.value / 1.25)), "["),
                action(self, tr("Larger Brush"), lambda: slider.bar.setValue(int(slider.value * 1.25) + 1), "]"),
            ]
        return slider

    def _lay_out(self, stage: QWidget, canvases: Sequence[Canvas]) -> None:
        self.canvases = list(canvases)
        for canvas in canvases:
            canvas.touched.connect(self.redraw)
        rail, pinned, contents, scroller, panel = QFrame(), QFrame(), QWidget(), QScrollArea(), QFrame()
        for widget, name, layout, margin in (
            (rail, "rail", self._rail, 6),
            (pinned, "pinned", self._pinned, 12),
            (contents, "", self._panel, 12),
        ):
            widget.setObjectName(name)
            widget.setLayout(layout)
            layout.setContentsMargins(margin, 4, margin, 8)
            layout.setSpacing(5)
            layout.addStretch(1)
        scroller.setWidget(contents)
        scroller.setWidgetResizable(True)
        scroller.setFrameShape(QFrame.Shape.NoFrame)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        panel.setObjectName("panel")
        panel.setFixedWidth(_PANEL_WIDTH)
        panel.setLayout(down := column(pinned, scroller, spacing=0))
        down.setStretchFactor(scroller, 1)
        down.setContentsMargins(1, 0, 0, 0)  # For the border.
        pinned.setHidden(self._pinned.isEmpty())
        across = QHBoxLayout(self)
        across.setContentsMargins(0, 0, 0, 0)
        across.setSpacing(0)
        for part in (rail, stage, panel):
            across.addWidget(part, part is stage)


def image_kinds() -> dialogs.Kinds:
    return {tr("Images"): READABLE_SUFFIXES}
