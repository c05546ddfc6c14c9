"""What the three workspaces share: a tool rail, a stage, a panel, and a line to the worker."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLayout, QScrollArea, QStackedWidget, QVBoxLayout, QWidget

from core_models.errors import DanqingError
from core_models.imaging.reading import IMAGE_SUFFIXES
from core_models.progress import Progress
from desktop_app.canvas.canvas import Canvas
from desktop_app.canvas.tool import Tool
from desktop_app.canvas.viewport import Viewport
from desktop_app.documents.document import Document
from desktop_app.engines import Engines
from desktop_app.language import tr
from desktop_app.preferences import Preferences
from desktop_app.widgets import dialogs
from desktop_app.widgets.banner import Remedy
from desktop_app.widgets.controls import Slider, action, label, tool_button
from desktop_app.worker import Worker

AnyDocument = TypeVar("AnyDocument", bound=Document[Any])
Job = Callable[[Engines, Progress], Any]
_PANEL_WIDTH = 276
_LARGEST_BRUSH = 400


class Host(Protocol):
    """What a workspace may ask of the window."""

    worker: Worker
    preferences: Preferences

    def say(self, text: str, *remedies: Remedy) -> None: ...
    def report(self, error: DanqingError) -> None: ...
    def choose_file(self) -> None: ...
    def open_with(self, job: Job) -> None: ...
    def choose_input(self, title: str, kinds: dialogs.Kinds) -> Path | None: ...
    def write_file(self, title: str, kinds: dialogs.Kinds, name: str, write: Callable[[Path], object]) -> None: ...


class Workspace(QWidget, Generic[AnyDocument]):
    task: ClassVar[str]
    title: ClassVar[str]
    icon_name: ClassVar[str]
    changed = Signal()

    def __init__(self, host: Host) -> None:
        super().__init__()
        self.host = host
        self.viewport = Viewport(self)
        self.canvases: list[Canvas] = []
        self.tool_actions: dict[str, QAction] = {}
        self.commands: list[QAction] = []
        """For the menu. Their keys work while this workspace is in front."""
        self._document: AnyDocument | None = None
        self._tools: Mapping[str, Tool] = {}
        self._tool_group = QActionGroup(self)
        self._channels: set[str] = set()
        self._pages = QStackedWidget()
        self._rail, self._panel = QVBoxLayout(), QVBoxLayout()

    @property
    def has_document(self) -> bool:
        return self._document is not None

    @property
    def document(self) -> AnyDocument:
        assert self._document is not None, "its controls are hidden or disabled while a workspace is empty"
        return self._document

    def load(self, snapshot: Any) -> None:
        self.end_drag()
        self.cancel(*self._channels)
        self._document = self._make_document(snapshot)
        self._tools = self._make_tools()
        self.document.changed.connect(self._document_changed)
        self.viewport.show_picture(*self.document.size)
        self._pages.setCurrentIndex(1)
        self.choose_tool(next(iter(self.tool_actions)))
        self._loaded()
        self._document_changed()

    def choose_tool(self, name: str) -> None:
        self.tool_actions[name].setChecked(True)
        for canvas in self.canvases:
            canvas.set_tool(self._tools[name])

    def end_drag(self) -> None:
        for canvas in self.canvases:
            canvas.end_drag()

    def when_ready(self, then: Callable[[], object]) -> None:
        """Call `then` once the document holds all that the user has asked for."""
        self.end_drag()
        then()

    def undo(self) -> None:
        self.end_drag()
        self.document.undo()

    def redo(self) -> None:
        self.end_drag()
        self.document.redo()

    def use_model(self, model: str | None) -> None:
        """Only once it has loaded, so that a wrong file changes nothing."""
        task, document = self.task, self.document
        self.submit(
            "model",
            lambda engines, _: engines.reload(task, model),
            lambda _: document.choose_model(model),
            tr("Opening…"),
        )

    def retry(self) -> None:
        """Ask again for whatever a failure left undone."""
        if self.has_document:
            self._document_changed()

    def submit(self, channel: str, job: Job, on_done: Callable[[Any], object], text: str = "") -> None:
        self._channels.add(channel)
        self.host.worker.submit(job, on_done, self._failed, text, f"{self.task}/{channel}")

    def cancel(self, *channels: str) -> None:
        for channel in channels:
            self.host.worker.cancel(f"{self.task}/{channel}")

    def is_busy(self, channel: str) -> bool:
        return self.host.worker.is_busy(f"{self.task}/{channel}")

    def redraw(self) -> None:
        for canvas in self.canvases:
            canvas.update()

    def _make_document(self, snapshot: Any) -> AnyDocument:
        raise NotImplementedError

    def _make_tools(self) -> Mapping[str, Tool]:
        raise NotImplementedError

    def _loaded(self) -> None:
        """Forget what was shown for the last document."""

    def _refresh(self) -> None:
        """Bring the controls and the results into line with the document."""

    def _failed(self, error: DanqingError) -> None:
        self.host.report(error)

    def _document_changed(self) -> None:
        self._refresh()
        self.redraw()
        self.changed.emit()

    def _add_tool(self, name: str, text: str, key: str, icon: str) -> None:
        self.tool_actions[name] = chooser = action(self, text, lambda: self.choose_tool(name), key, icon)
        chooser.setCheckable(True)
        self._tool_group.addAction(chooser)
        self._rail.addWidget(tool_button(chooser))

    def _add_command(self, text: str, on_trigger: Callable[[], object], keys: str = "", icon: str = "") -> QAction:
        self.commands.append(action(self, text, on_trigger, keys, icon))
        return self.commands[-1]

    def _add_section(self, heading: str, *parts: QWidget | QLayout) -> None:
        self._panel.addWidget(label(heading, "heading"))
        for part in parts:
            self._panel.addWidget(part) if isinstance(part, QWidget) else self._panel.addLayout(part)

    def _add_brush_size(self, diameter: int) -> Slider:
        slider = Slider(tr("Brush size"), 1, _LARGEST_BRUSH, " px", lambda _: self.redraw())
        slider.show_value(diameter)
        self._add_command(tr("Smaller Brush"), lambda: slider.bar.setValue(int(slider.value / 1.25)), "[")
        self._add_command(tr("Larger Brush"), lambda: slider.bar.setValue(int(slider.value * 1.25) + 1), "]")
        slider.setToolTip(tr("Brush size") + " ([ ])")
        return slider

    def _lay_out(self, welcome: QWidget, stage: QWidget, canvases: Sequence[Canvas]) -> None:
        self.canvases = list(canvases)
        for canvas in canvases:
            canvas.touched.connect(self.redraw)
        rail, contents, panel, editor = QFrame(), QWidget(), QScrollArea(), QWidget()
        for widget, name, layout, margin in ((rail, "rail", self._rail, 6), (contents, "", self._panel, 12)):
            widget.setObjectName(name)
            widget.setLayout(layout)
            layout.setContentsMargins(margin, 4, margin, 8)
            layout.setSpacing(5)
            layout.addStretch()
        panel.setObjectName("panel")
        panel.setWidget(contents)
        panel.setWidgetResizable(True)
        panel.setFixedWidth(_PANEL_WIDTH)
        panel.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for parent, children in ((editor, (rail, stage, panel)), (self, (self._pages,))):
            across = QHBoxLayout(parent)
            across.setContentsMargins(0, 0, 0, 0)
            across.setSpacing(0)
            for child in children:
                across.addWidget(child, child is stage)
        self._pages.addWidget(welcome)
        self._pages.addWidget(editor)


def image_kinds() -> dialogs.Kinds:
    return {tr("Images"): IMAGE_SUFFIXES}
