"""The page of Landscape on which a real painting is edited."""

from functools import partial
from typing import Any

from PySide6.QtCore import QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QIcon, QPainter, QPainterPath, QPixmap
from PySide6.QtWidgets import QComboBox, QSizePolicy, QToolButton, QWidget

from core_models.landscape.editing.edits import SETTINGS_OF, Action, Edit, EditSettings, Foliage
from core_models.landscape.reading import Part
from core_models.settings import tr_noop
from desktop_app.canvas.canvas import Canvas
from desktop_app.canvas.surface import Surface
from desktop_app.canvas.tool import Tool
from desktop_app.canvas.tools.painting import AddHill, AddTrees, PaintingBrush, PaintingTool, outline_of
from desktop_app.canvas.viewport import Viewport
from desktop_app.config.language import tr
from desktop_app.documents.regions import Region
from desktop_app.editors.painting import PaintingEditor
from desktop_app.widgets.controls import action_button, button, column, label, row, tool_button
from desktop_app.widgets.settings_form import SettingsForm
from desktop_app.workspaces.landscape.exporting import write_result
from desktop_app.workspaces.workspace import FileAccess, Workspace

_FOLIAGE: dict[Foliage, tuple[str, str, str]] = {
    "neutral": (tr_noop("Neutral foliage (ink)"), tr_noop("Ink"), "4"),
    "warm": (tr_noop("Warm foliage (autumn)"), tr_noop("Autumn"), "5"),
    "cool": (tr_noop("Cool foliage (summer)"), tr_noop("Summer"), "6"),
}
_DABS: dict[Foliage, tuple[str, ...]] = {
    "neutral": ("#3c3c3c", "#8a8680", "#5f5c58"),
    "warm": ("#b8452c", "#d9a13a", "#cc6f35"),
    "cool": ("#2f5f6e", "#7a9a55", "#3f8468"),
}
_READINGS = {
    Part.TREES: tr_noop("Trees"),
    Part.ROCK: tr_noop("Rock"),
    Part.PAPER: tr_noop("Paper"),
    Part.WRITING: tr_noop("Writing"),
}
_PART_NAMES = _READINGS | {Part.THINGS: tr_noop("Buildings, boats or people"), Part.MOUNT: tr_noop("Mount")}
_EDIT_NAMES: dict[Action, str] = {
    "recolor": tr_noop("Foliage colour"),
    "erase": tr_noop("Eraser"),
    "remove": tr_noop("Remove"),
    "hill": tr_noop("Mountain"),
    "trees": tr_noop("Trees"),
    "restore": tr_noop("Bring Back"),
    "mark": tr_noop("Corrected reading"),
}
_HILL_NAMES = {"near": tr_noop("Near hill"), "middle": tr_noop("Middle hill"), "far": tr_noop("Far hill")}
_PENDING = QColor(255, 255, 255, 70)
_POINTING_MS = 1200
"""How long an edit that is picked from the list is outlined. A line that stayed would hinder judging it."""


def _sprig(colors: tuple[str, ...]) -> QIcon:
    """Five dabs that hang from one point, as a painter's leaves do."""
    pixmap = QPixmap(96, 96)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(140, 140, 140))
        painter.translate(48, 28)
        painter.rotate(-76)
        for index in range(5):
            painter.setBrush(QColor(colors[index % len(colors)]))
            painter.drawEllipse(QRectF(-8, 8, 16, 52 - 7 * abs(index - 2)))
            painter.rotate(38)
    return QIcon(pixmap)


class PaintingWorkspace(Workspace[PaintingEditor]):
    task = "painting"

    def __init__(self, editor: PaintingEditor, viewport: Viewport, files: FileAccess) -> None:
        super().__init__(editor, viewport, files)
        self.canvas = Canvas(viewport, tr("Painting"), self._draw)
        self.export_flow = self._export
        for chooser in self.tool_actions.values():
            widget = next(each for each in chooser.associatedObjects() if isinstance(each, QToolButton))
            widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            widget.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._tool_name, self._advice = label(style="heading"), label(style="note", wrap=True)
        self._tree_colors, self._brush_size = self._build_tree_colors(), self._add_brush_size()
        selection_part = self._build_selection_part()
        edit_part = self._build_edit_part()
        self._original = self._add_command(tr("Show the Original"), self.redraw, "\\")
        self._original.setCheckable(True)
        flip = button(self._original.text(), self._original.trigger)
        flip.setCheckable(True)
        self._original.toggled.connect(flip.setChecked)
        note = label(
            tr("Inscriptions and seals are left alone. An export's metadata says that it was altered."),
            "note",
            wrap=True,
        )
        self._add_section(tr("Painting"), flip, note)
        self._panel.addWidget(button(tr("Draw a Landscape Instead"), lambda: self.switch_requested.emit("landscape")))
        # What comes and goes stands last, so that no button moves from under the pointer.
        for part in (
            selection_part,
            edit_part,
            self._tool_name,
            self._brush_size,
            self._tree_colors,
            self._advice,
            self._seeking,
            self._correction,
        ):
            self._panel.addWidget(part)
        self._lay_out(self.canvas, [self.canvas])

    def _build_edit_part(self) -> QWidget:
        self._edits, part = QComboBox(), QWidget()
        self._edits.setAccessibleName(tr("Edit to change"))
        self._edits.setPlaceholderText(tr("None yet"))
        self._edits.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._edits.activated.connect(self.editor.choose)
        self._pointed, self._pointing = QPainterPath(), QTimer(self, singleShot=True, interval=_POINTING_MS)
        self._pointing.timeout.connect(self.redraw)
        self._edits.activated.connect(self._point_at)
        # Qt highlights also while the closed list is filled.
        self._edits.highlighted.connect(lambda index: self._point_at(index) if self._edits.view().isVisible() else None)
        self._vary = self._add_command(tr("Paint It Another Way"), self.editor.vary, "N")
        self._take_back = self._add_command(tr("Take It Back"), self.editor.take_back)
        self._settings = SettingsForm(EditSettings, self.editor.set)
        buttons = map(action_button, (self._vary, self._take_back))
        part.setLayout(column(label(tr("Edit to change"), "heading"), self._edits, *buttons, self._settings, spacing=5))
        return part

    def _name_of(self, edit: Edit) -> str:
        if edit.action == "hill" and (reading := self.editor.document.reading):
            return tr(_HILL_NAMES[edit.distance_on(reading.parts)])
        return tr(_FOLIAGE[edit.foliage][0] if edit.action == "recolor" and edit.foliage else _EDIT_NAMES[edit.action])

    def _point_at(self, index: int) -> None:
        edit = self.editor.document.edits[index]
        self._pointed = outline_of(Region(edit.area, edit.mask))
        self._pointing.start()
        self.redraw()

    def _build_tree_colors(self) -> QComboBox:
        box, choices = QComboBox(), [None, *_FOLIAGE]
        box.addItems([tr("The painting's own colours"), *(tr(name) for name, _, _ in _FOLIAGE.values())])
        box.setAccessibleName(tr("Foliage colour"))
        box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        box.currentIndexChanged.connect(lambda index: setattr(self.editor, "foliage", choices[index]))
        return box

    def _build_selection_part(self) -> QWidget:
        edit, add = self.editor.edit_selection, self._add_command
        self._need_selection = [
            *(add(tr(name), partial(edit, "recolor", foliage), key) for foliage, (name, _, key) in _FOLIAGE.items()),
            add(tr("Remove"), partial(edit, "remove"), "Del; Backspace"),
            add(tr("Deselect"), self.editor.deselect, "Esc"),
        ]
        tiles = [tool_button(command, style="choice") for command in self._need_selection[:3]]
        for widget, (foliage, (_, name, _)) in zip(tiles, _FOLIAGE.items(), strict=True):
            widget.defaultAction().setIconText(tr(name))
            widget.defaultAction().setIcon(_sprig(_DABS[foliage]))
            widget.setIconSize(QSize(36, 36))
            widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        marks = [button(tr(name), partial(edit, "mark", None, part), "compact") for part, name in _READINGS.items()]
        self._read_as, self._correction, part = label(style="note", wrap=True), QWidget(), QWidget()
        self._correction.setLayout(column(self._read_as, row(*marks, spacing=2), spacing=4))
        self._seeking = label(
            tr("What tells the trees apart is still being downloaded. Until then a click takes a whole grove."),
            "note",
            wrap=True,
        )
        others = row(*map(action_button, self._need_selection[3:]), spacing=4)
        part.setLayout(column(label(tr("Selection"), "heading"), row(*tiles, spacing=4), others, spacing=6))
        return part

    def choose_tool(self, kind: type[Tool[Any]]) -> None:
        assert issubclass(kind, PaintingTool)
        super().choose_tool(kind)
        self._tool_name.setText(tr(kind.title))
        self._advice.setText(tr(kind.advice))
        self._tree_colors.setVisible(kind is AddTrees)
        self._brush_size.setVisible(issubclass(kind, PaintingBrush))
        self._show_what_applies()

    def _show_what_applies(self) -> None:
        chosen = self.editor.chosen
        used = SETTINGS_OF.get(chosen.action, ()) if chosen else ()
        self._settings.show_settings(self.editor.settings)
        next_edit = SETTINGS_OF["hill"] if self.tool is AddHill else SETTINGS_OF["trees"] * (self.tool is AddTrees)
        self._settings.enable(used + next_edit)

    def _show_edits(self) -> None:
        edits, chosen = self.editor.document.edits, self.editor.chosen
        names = [self._name_of(each) for each in edits]
        # Filled afresh as each job ends, an open list would jump from under the pointer.
        if (names := [f"{number}. {name}" for number, name in enumerate(names, 1)]) != [
            *map(self._edits.itemText, range(self._edits.count()))
        ]:
            self._edits.clear()
            self._edits.addItems(names)
        self._edits.setCurrentIndex(self.editor.chosen_index)
        self._vary.setEnabled(bool(chosen and chosen.is_random))
        self._take_back.setEnabled(bool(chosen))

    def _refresh(self) -> None:
        self._original.setChecked(False)
        self._show_edits()
        for each in self._need_selection:
            each.setEnabled(self.editor.selection is not None or self.editor.is_outlining)
        names = " + ".join(tr(_PART_NAMES[part]) for part in self.editor.selected_parts())
        self._read_as.setText(tr("Read as: {parts}. If that is wrong, say what it is:", parts=names))
        self._seeking.setVisible(self.editor.is_fetching_sam)
        self._correction.setVisible(bool(names))
        self._show_what_applies()
        selection, work = self.editor.selection, self.editor.document.snapshot()
        self._selected = outline_of(selection) if selection else None
        self._pending = [outline_of(Region(edit.area, edit.mask)) for edit in work.edits[len(work.patches) :]]
        super()._refresh()

    def _draw(self, surface: Surface) -> None:
        if not (pyramid := self.editor.before if self._original.isChecked() else self.editor.after):
            return
        surface.draw_pyramid(pyramid)
        surface.painter.setRenderHint(surface.painter.RenderHint.Antialiasing)
        for outline in self._pending:
            surface.painter.fillPath(outline, _PENDING)
        if self._pointing.isActive():
            surface.outline(self._pointed)
        if self._selected:
            surface.outline(self._selected, dashed=True)

    def _export(self) -> None:
        self.end_drag()
        work = self.editor.document.snapshot()
        self.files.export(work, f"{work.name}-{work.result_name}.png", write_result)
