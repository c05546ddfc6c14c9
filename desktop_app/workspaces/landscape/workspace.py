from functools import partial
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QSizePolicy, QTabWidget, QToolButton, QWidget

from core_models.landscape.classes import Label
from core_models.landscape.writing import Imprint
from core_models.settings import tr_noop
from desktop_app.canvas.tool import Tool
from desktop_app.canvas.tools.landscape.arranging import Move, Select, Vary
from desktop_app.canvas.tools.landscape.base import LandscapeTool
from desktop_app.canvas.tools.landscape.labels import ClassPicker, LabelBrush
from desktop_app.canvas.viewport import Viewport
from desktop_app.config.language import tr
from desktop_app.documents.landscape.cuttings import Cutting, Selection
from desktop_app.editors.landscape.editor import LandscapeEditor
from desktop_app.snapshots.landscape import PrintOptions
from desktop_app.widgets.controls import TooltipBlocker, button, column, label, row, tool_button
from desktop_app.workspaces.landscape import sheets
from desktop_app.workspaces.landscape.exporting import export_labels, export_painting
from desktop_app.workspaces.landscape.layers import LayersPanel, name_of
from desktop_app.workspaces.landscape.look import LookControls
from desktop_app.workspaces.landscape.stage import Stage
from desktop_app.workspaces.landscape.tool_options import (
    ClassChooser,
    InkControls,
    ThingChooser,
    WritingControls,
    distance_chooser,
    species_chooser,
)
from desktop_app.workspaces.workspace import FileAccess, Workspace

_VIEWS = {
    "painting": (tr_noop("Painting Only"), "F7", "image-outline"),
    "over": (tr_noop("With Layout"), "F6", "layers-outline"),
    "beside": (tr_noop("Side by Side"), "F5", "view-split-vertical"),
}
_HEADINGS = {Move: tr_noop("Change"), LabelBrush: tr_noop("Layout")}
"""The tool that each group of the rail begins with."""
_TOOL_LINES = 21
_SCALE_STEP = 1.15


class LandscapeWorkspace(Workspace[LandscapeEditor]):
    task = "landscape"

    def __init__(self, editor: LandscapeEditor, viewport: Viewport, files: FileAccess) -> None:
        super().__init__(editor, viewport, files)
        self.stage = Stage(editor, viewport)
        self.map_canvas, self.painting_canvas = self.stage.map_canvas, self.stage.painting_canvas
        self.export_flow = self._export
        self._size = 0, 0
        self._print: PrintOptions | None = None
        self._brush_sizes: dict[type[LandscapeTool], int] = {}
        self._shown_tool: type[LandscapeTool] | None = None
        self._build_rail()
        self._build_panel()
        self._add_command(tr("Next Variation"), lambda: editor.vary(1), "N")
        self._add_command(tr("Extend Canvas…"), self._extend)
        for text, as_values in ((tr("Export Layout…"), False), (tr("Export Layout for Other Programs…"), True)):
            self._add_command(text, partial(self._export_labels, as_values))
        editor.label_chosen.connect(self._class_chosen)
        self._lay_out(self.stage, [self.map_canvas, self.painting_canvas])
        self._rail.setSpacing(0)
        self.choose_view(files.preferences.get("landscape stage", "painting"))

    def _build_rail(self) -> None:
        """There are too many tools to know by their icons alone."""
        no_tooltips, heading = TooltipBlocker(self), tr("Draw")
        for kind, chooser in self.tool_actions.items():
            widget = next(each for each in chooser.associatedObjects() if isinstance(each, QToolButton))
            widget.pressed.connect(chooser.trigger)  # In a hurry, the release may come after the pointer has left.
            widget.installEventFilter(no_tooltips)  # One would cover the next tool, and take a click meant for that.
            _labelled(widget)
            if kind in _HEADINGS:
                self._rail.insertWidget(self._rail.indexOf(widget), label(heading := tr(_HEADINGS[kind]), "heading"))
            self.submenus[chooser] = heading
        self.views: dict[str, QAction] = {}
        group = QActionGroup(self)
        self._rail.addWidget(label(tr("Show"), "heading"))
        for name, (text, key, icon) in _VIEWS.items():
            self.views[name] = group.addAction(self._add_command(tr(text), partial(self.choose_view, name), key, icon))
            self.views[name].setCheckable(True)
            self.submenus[self.views[name]] = tr("Show")
            self._rail.addWidget(_labelled(tool_button(self.views[name])))

    def _build_panel(self) -> None:
        editor = self.editor
        self.classes, self.layers = ClassChooser(editor), LayersPanel(editor)
        self.look = LookControls(editor, self.files.preferences.home)
        with self._submenu(tr("Subject")):
            self.commands += self.classes.choosers
        self.brush_size = self._add_brush_size(is_one_line=True)
        self._options: dict[str, QWidget] = {
            "species": species_chooser(editor),
            "distance": distance_chooser(editor),
            "ink": InkControls(editor, self.brush_size),
            "things": ThingChooser(editor),
            "inscription": WritingControls(editor.inscriber, self.files),
            "seal": WritingControls(editor.carver, self.files),
        }
        self._tool_name, self._advice = label(style="heading"), label(style="note", wrap=True)
        with self._submenu(tr("Selection")):
            self._selection_bar = self._build_selection_bar()
        tool_part = QWidget()
        self._layer_name = label(style="heading")
        self._layer_name.setAlignment(Qt.AlignmentFlag.AlignRight)
        self._layer_name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        (title := row(self._tool_name)).addWidget(self._layer_name, 1)
        parts = self._advice, self.classes, *self._options.values(), self.brush_size
        tool_part.setLayout(options := column(title, *parts, self._selection_bar))
        options.addStretch()
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.tabBar().setDrawBase(False)
        self.tabs.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for part, name in ((self.look, tr("Style")), (self.layers, tr("Layers"))):
            page = QWidget()
            page.setLayout(layout := column(part))
            layout.setContentsMargins(0, 6, 0, 0)
            layout.addStretch()
            self.tabs.addTab(page, name)
        # Each tool gets the room of the tallest, if the window has it, so the tabs stay put when the tool changes.
        tool_part.setMaximumHeight(_TOOL_LINES * max(self.fontMetrics().lineSpacing(), 14))
        self._panel.addWidget(tool_part, 1000)
        self._panel.addWidget(self.tabs)
        self.look.seed_entered.connect(self.painting_canvas.setFocus)

    def _build_selection_bar(self) -> QWidget:
        transform, add = self.editor.transform_selection, self._add_command
        shown = [
            add(tr("Flip"), partial(transform, -1), "H", "flip-horizontal"),
            add(tr("Smaller"), partial(transform, 1 / _SCALE_STEP), ",", "arrow-collapse"),
            add(tr("Larger"), partial(transform, _SCALE_STEP), ".", "arrow-expand"),
            add(tr("Duplicate"), self._duplicate, "Ctrl+D", "content-duplicate"),
            add(tr("Delete"), lambda: self.editor.document.delete_selection(), "Del; Backspace", "delete-outline"),
        ]
        self._flip = shown[0]
        self._need_selection = [*shown[1:], add(tr("Cut"), self._cut, "Ctrl+X")]
        deselect, bar = add(tr("Deselect"), self._deselect, "Esc"), QWidget()
        buttons = [tool_button(each, style="tile") for each in shown]
        bar.setLayout(column(row(*buttons, None, button(deselect.text(), deselect.trigger, "compact"), spacing=2)))
        return bar

    def choose_view(self, name: str) -> None:
        name = name if name in self.views else "painting"
        self.views[name].setChecked(True)
        self.stage.show_view(name)
        self.files.preferences.set("landscape stage", name)
        self.redraw()

    def choose_tool(self, kind: type[Tool[Any]]) -> None:
        assert issubclass(kind, LandscapeTool)
        if self._shown_tool:
            self._brush_sizes[self._shown_tool] = self.editor.brush_size
        self._shown_tool, was_typing = kind, isinstance(QApplication.focusWidget(), QPlainTextEdit)
        super().choose_tool(kind)
        if kind.sizes:
            size = self._brush_sizes.get(kind, round(kind.sizes[0] * self.editor.unit))
            self.brush_size.bar.setMaximum(kind.sizes[1])
            self.brush_size.bar.setValue(size)
            self.editor.brush_size = self.brush_size.value
        selection = self.editor.document.selection
        if selection and not selection.is_lasso and not _can_hold(kind, selection):
            self.editor.document.select(None)
        self._show_options()
        if was_typing:  # Typing goes on in the new tool's box. Anywhere else, its letters would choose tools.
            boxes = (each.text for each in self._options.values() if isinstance(each, WritingControls))
            next((box for box in boxes if box.isVisible()), self.painting_canvas).setFocus()

    def copy_selection(self) -> bool:
        self.end_drag()
        if cutting := self.editor.copy_selection():
            self.editor.cutting = cutting
            QApplication.clipboard().setText(tr("Part of a landscape, copied in Danqing"))
        return cutting is not None

    def paste_selection(self) -> bool:
        """The system's clipboard holds only a note, which shows that nothing has been copied since."""
        is_latest = QApplication.clipboard().text() == tr("Part of a landscape, copied in Danqing")
        if not (is_latest and self.editor.cutting and self.editor.has_document):
            return False
        self._paste(self.editor.cutting)
        return True

    def _paste(self, cutting: Cutting) -> None:
        self.end_drag()
        self.editor.paste(cutting)
        if not _can_hold(self.tool, cutting.selection):
            self.choose_tool(Select if cutting.selection.is_lasso else Move)

    def _duplicate(self) -> None:
        if cutting := self.editor.copy_selection():
            self._paste(cutting)

    def _cut(self) -> None:
        if self.copy_selection():
            self.editor.document.delete_selection()

    def _deselect(self) -> None:
        self.editor.document.select(None)
        self.painting_canvas.setFocus()

    def _class_chosen(self) -> None:
        """Choosing a class means wanting to draw it."""
        options = self._shown_tool.options if self._shown_tool else ()
        is_usable = "classes" in options or ("foliage" in options and self.editor.label >= Label.FREEHAND)
        if self.tool is ClassPicker or not is_usable:
            self.choose_tool(LabelBrush)

    def _loaded(self) -> None:
        self._size, self._brush_sizes, self._shown_tool, self._print = (0, 0), {}, None, None
        super()._loaded()

    def _refresh(self) -> None:
        document = self.editor.document
        if document.size != self._size:
            self.stage.fit_canvas(*document.size, is_new=self._size == (0, 0))
            self._size = document.size
        self._layer_name.setText(name_of(document.layer) if len(document.scene.layers) > 1 else "")
        self._selection_bar.setVisible(document.selection is not None)
        for command in self._need_selection:
            command.setEnabled(document.selection is not None)
        self._flip.setEnabled(document.selection is not None and not _is_writing(document.selection))
        self.tool_actions[Vary].setEnabled(self.editor.paints_drawing)
        self._show_options()
        super()._refresh()

    def _show_options(self) -> None:
        if not (kind := self._shown_tool):
            return
        is_confined = self.editor.document.target.within and not issubclass(kind, Move | Vary)
        self._tool_name.setText(tr(kind.title))
        self._advice.setText(tr("Painting stays inside the selection.") if is_confined else tr(kind.advice))
        self.classes.setVisible("classes" in kind.options or "foliage" in kind.options)
        self.classes.offer_ground("classes" in kind.options)
        for name, widget in self._options.items():
            widget.setVisible(
                name in kind.options and (name not in ("species", "distance") or self.editor.paints_drawing)
            )
        self.brush_size.setVisible(kind.sizes is not None)

    def _extend(self) -> None:
        if (added := sheets.ask_margins(self)) and any(added):
            (width, height), (left, top, right, bottom) = self.editor.document.size, added
            if sheets.fits(self.editor, left + width + right, top + height + bottom):
                self.editor.document.extend(*added)

    def _export(self, scale: int | None = None) -> None:
        self.end_drag()
        document = self.editor.document
        is_format_1 = document.painting.is_format_1
        offered = self._print or (PrintOptions() if is_format_1 else sheets.usual_print(document.size))
        ask = partial(sheets.ask_print, self, document.size, offered, is_format_1)
        if options := PrintOptions(scale) if scale else ask():
            self._print = self._print if scale else options
            export_painting(self.files, document.snapshot(), options)

    def _export_labels(self, as_values: bool) -> None:
        export_labels(self.files, self.editor.document.snapshot(), as_values)


def _is_writing(selection: Selection) -> bool:
    """Writing is never mirrored."""
    return not selection.region and all(isinstance(item, Imprint) for item in selection.items)


def _labelled(widget: QToolButton) -> QToolButton:
    widget.setObjectName("tile")
    widget.setIconSize(QSize(18, 18))
    widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    widget.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
    widget.setMinimumHeight(20)  # The rail must not keep the window from a small screen.
    return widget


def _can_hold(kind: type[Tool[Any]], selection: Selection) -> bool:
    """Whether a tool can move this selection."""
    if kind is Move or (kind is Select and selection.is_lasso):
        return True
    takes = kind.takes if issubclass(kind, Move) else None
    return bool(takes and not selection.region and isinstance(selection.items[0], takes))
