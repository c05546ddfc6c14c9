from functools import partial
from typing import Any

from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QWidget

from core_models.colorize.hints import Hint, write_hints
from core_models.colorize.settings import ColorSettings
from core_models.settings import settings_of
from desktop_app.canvas.surface import to_image
from desktop_app.canvas.tool import Tool
from desktop_app.canvas.viewport import Viewport
from desktop_app.config.language import tr
from desktop_app.editors.hints import DYES
from desktop_app.editors.photo import PhotoEditor
from desktop_app.snapshots.steps.color import ColorStep
from desktop_app.widgets import dialogs
from desktop_app.widgets.controls import action_button, button, label
from desktop_app.widgets.settings_form import SettingsForm
from desktop_app.workspaces.color_controls import Choices, RegionControls, RegionList, Swatches
from desktop_app.workspaces.photo import PhotoWorkspace
from desktop_app.workspaces.workspace import FileAccess, image_kinds


class ColorizeWorkspace(PhotoWorkspace):
    task = "colorize"
    most_step_rows = 3

    def __init__(self, editor: PhotoEditor, viewport: Viewport, files: FileAccess) -> None:
        super().__init__(editor, viewport, files)
        self._hints, add = editor.hints, self._add_command
        self._start = add(tr("Colorize This Photo"), self._colorize, "Return; Enter")
        self._start_button = action_button(self._start, "primary")
        self._back = button(tr("Back to Colouring"), self.steps.list.clearSelection)
        self._add_section(tr("Steps"), self.steps, self._back, self._start_button, self.compare)
        self._build_hint_section()
        choose_reference = add(tr("Take Colours from a Photo…"), self._choose_reference)
        self._drop_reference = add(tr("Remove Reference"), lambda: self._adjust(None, reference=None))
        self._form = SettingsForm(ColorSettings, self._adjust, skip=["palette"], is_compact=True)
        palette = next(setting for setting in settings_of(ColorSettings) if setting.name == "palette")
        self._palettes = Choices(palette.choices, lambda name: self._adjust(None, palette=name))
        self._palettes.setToolTip(tr(palette.help))
        self._reference, self._drop_button = label(), action_button(self._drop_reference, "compact")
        self._add_section(
            tr("Whole photo"),
            self._palettes,
            self._form,
            action_button(choose_reference, "compact"),
            self._reference,
            self._drop_button,
        )
        self._lay_out_photo()

    def _build_hint_section(self) -> None:
        hints, add = self._hints, self._add_command
        pick = add(tr("Choose Colour…"), self._choose_color, "C")
        with self._submenu(tr("Regions")):
            add(tr("Smaller Region"), partial(hints.step_extent, -1), ",")
            add(tr("Larger Region"), partial(hints.step_extent, 1), ".")
            delete = add(tr("Delete Region"), lambda: hints.delete(hints.latest), "Del; Backspace", "delete-outline")
            add(tr("Deselect"), partial(hints.select, None), "Esc")
            add(tr("Delete All Regions"), lambda: hints.replace_all(()))
            add(tr("Load Hints…"), self._load_hints)
            add(tr("Save Hints…"), self._save_hints)
        self._swatches = Swatches(hints, pick)
        self._regions = RegionControls(hints, self._add_brush_size())
        self._list = RegionList(hints, delete)
        parts = self._swatches, self._regions, self._list
        self._hint_section = self._add_section(tr("Colour a thing"), *parts), *parts
        self._panel.setStretchFactor(self._list, 100)
        self._hints_seen: tuple[Hint, ...] = ()
        self.steps.selection_changed.connect(self._make_room)

    def _make_room(self) -> None:
        """A small screen holds a step's settings, such as Tone's, or the colouring controls, but not both."""
        self._back.setVisible(self.steps.shows_settings)
        for part in self._hint_section:
            part.setHidden(self.steps.shows_settings)

    def choose_tool(self, kind: type[Tool[Any]]) -> None:
        super().choose_tool(kind)
        self._regions.show_tool(kind)

    def confirm_export(self) -> bool:
        if self.editor.document.find(ColorStep) or self.editor.has_own_color:
            return True
        question = tr("This photo is not colorized yet.")
        if (answer := dialogs.ask(self, question, tr("Colorize and Export"), tr("Export as It Is"))) == 0:
            self._colorize()
        return answer is not None

    def _refresh(self) -> None:
        step, settings = self.editor.document.find(ColorStep), self._hints.settings
        if self._hints.all != self._hints_seen:  # The user has gone back to colouring.
            self._hints_seen = self._hints.all
            if self.steps.shows_settings:
                self.steps.list.clearSelection()
        self._start.setEnabled(step is None or step.hidden)
        self._start_button.setVisible(step is None or step.hidden)
        self._form.show_settings(settings, self.editor.ignored_settings(self.task))
        self._palettes.show_value(settings.palette)
        self._palettes.setEnabled(settings.reference is None)
        self._swatches.refresh()
        self._regions.refresh()
        self._list.refresh()
        self._drop_reference.setEnabled(settings.reference is not None)
        parts: tuple[QWidget, ...] = self._reference, self._drop_button
        for part in parts:
            part.setVisible(settings.reference is not None)
        if settings.reference:
            self._reference.setPixmap(QPixmap.fromImage(to_image(settings.reference.shrunk(120).srgb8())))
        super()._refresh()

    def _deselect(self) -> None:
        self._hints.deselect()
        self._refresh()

    def _adjust(self, gesture: object, **changes: object) -> None:
        self.editor.document.adjust(ColorStep, gesture, **changes)

    def _choose_color(self) -> None:
        if color := dialogs.ask_color(self, tr("Choose Colour…"), self._hints.shown_color, DYES):
            self._hints.use_color(color)

    def _load_hints(self) -> None:
        if path := self.files.choose_input(tr("Load Hints…"), {"JSON": [".json"]}):
            self._hints.load(path)

    def _save_hints(self) -> None:
        name, write = f"{self.editor.document.name}.json", partial(write_hints, self._hints.all)
        self.files.write_file(tr("Save Hints…"), {"JSON": [".json"]}, name, write)

    def _choose_reference(self) -> None:
        if path := self.files.choose_input(tr("Take Colours from a Photo…"), image_kinds()):
            self._hints.load_reference(path)
