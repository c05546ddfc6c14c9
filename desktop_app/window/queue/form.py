"""What a batch is to do. Only the rows that the chosen job uses are shown."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLayout, QLineEdit, QListWidget, QWidget

from core_models.settings import settings_of
from desktop_app.batch.item import UsageError
from desktop_app.batch.operations import Colorize, Operation, Paint, Repair, Restore
from desktop_app.batch.recipes import RECIPE_SUFFIX, Recipe, read_recipe
from desktop_app.batch.splitting import Splitter
from desktop_app.config.language import tr
from desktop_app.config.preferences import Preferences
from desktop_app.editors.landscape.editor import LandscapeEditor
from desktop_app.editors.photo import PhotoEditor
from desktop_app.snapshots.steps.clean import CleanStep
from desktop_app.snapshots.steps.color import ColorStep
from desktop_app.widgets import dialogs
from desktop_app.widgets.controls import button, row
from desktop_app.window.saving import PICTURE_KINDS
from desktop_app.workspaces.workspace import image_kinds


class BatchForm(QWidget):
    def __init__(self, photo: PhotoEditor, landscape: LandscapeEditor, preferences: Preferences) -> None:
        super().__init__()
        self._photo, self._landscape, self._preferences = photo, landscape, preferences
        self.inputs = QListWidget()
        self.inputs.setMaximumHeight(64)
        self.job, self.file_format = QComboBox(), QComboBox()
        jobs = {"colorize": tr("Colorize"), "repair": tr("Repair"), "restore": tr("Restore with a recipe")}
        for task, name in (jobs | {"landscape": tr("Landscape")}).items():
            self.job.addItem(name, task)
        self.file_format.addItem(tr("Same as each input"), None)
        for name in PICTURE_KINDS:
            self.file_format.addItem(name, name.lower())
        self.recipe = QLineEdit(placeholderText=tr("The steps of the open photo"))
        self.sidecars, self.out = QLineEdit(placeholderText=tr("Matched to the photos by name")), QLineEdit()
        self.same_settings = QCheckBox(tr("Use the settings of the open photo or landscape"))
        self.clean = QCheckBox(tr("Find and remove dust and scratches"))
        self.split = QCheckBox(tr("Split scans of several prints"))
        self.recolor = QCheckBox(tr("Also recolour photos that already have colour"))
        self.overwrite = QCheckBox(tr("Overwrite existing results"))
        self._rows = QFormLayout(self)
        self._jobs_of_row: list[Sequence[str]] = []
        self._lay_out()
        self.job.currentIndexChanged.connect(self._show_rows)
        self._show_rows()

    @property
    def input_paths(self) -> list[Path]:
        return [Path(self.inputs.item(index).text()) for index in range(self.inputs.count())]

    def add(self, paths: Sequence[Path]) -> None:
        listed = set(self.input_paths)
        self.inputs.addItems([str(path) for path in paths if path not in listed])

    def operation(self) -> Operation:
        """Return the chosen job, or raise DanqingError. Its models are the open document's, or the recipe's."""
        task, sidecars = self.job.currentData(), Path(self.sidecars.text()) if self.sidecars.text() else None
        if not (self.input_paths and self.out.text()):
            raise UsageError("Add some inputs and choose a folder for the results.")
        if task == "repair" and not (sidecars or self.clean.isChecked()):
            raise UsageError("Choose a folder of masks, or have the dust and scratches found.")
        if task == "restore":
            recipe, splitter = self._chosen_recipe(), Splitter() if self.split.isChecked() else None
            return Restore(recipe.models, steps=recipe.steps, recolor=self.recolor.isChecked(), splitter=splitter)
        editor = self._landscape if task == "landscape" else self._photo
        models = editor.document.models if editor.has_document else {}
        copies_settings = self.same_settings.isChecked() and editor.has_document
        if task == "repair":
            return Repair(models, sidecars, (CleanStep(),) * self.clean.isChecked())
        if task == "colorize":
            step = (copies_settings and self._photo.document.find(ColorStep)) or ColorStep()
            return Colorize(models, sidecars, (step.for_recipe(),), self.recolor.isChecked())
        if not copies_settings:
            return Paint(models)
        settings, ignored = self._landscape.document.settings, editor.ignored_settings(task)
        names = [setting.name for setting in settings_of(type(settings)) if setting.name not in ignored]
        manner = None if "style" in ignored else self._landscape.document.scene.manner
        return Paint(models, changes={name: getattr(settings, name) for name in names}, manner=manner)

    def _chosen_recipe(self) -> Recipe:
        if self.recipe.text():
            return read_recipe(Path(self.recipe.text()), self._preferences.paths("weights files"))
        recipe = Recipe.of(self._photo.document.snapshot()) if self._photo.has_document else Recipe()
        if not (recipe.steps or self.split.isChecked()):
            raise UsageError("Choose a recipe, or open a photo and give it the steps that all should have.")
        return recipe

    def _lay_out(self) -> None:
        self._rows.setContentsMargins(0, 0, 0, 0)
        add_files = button(
            tr("Add Files…"), lambda: self.add(dialogs.ask_open_several(self, tr("Add Files…"), image_kinds()))
        )
        add_folder, clear = button(tr("Add Folder…"), self._add_folder), button(tr("Clear"), self.inputs.clear)
        self._add_row(tr("Job"), self.job)
        self._add_path(tr("Recipe"), self.recipe, self._ask_recipe, "restore")
        self._add_row(tr("Inputs"), self.inputs)
        self._add_row("", row(add_files, add_folder, clear, None))
        self._add_path(tr("Folder of masks or hints"), self.sidecars, self._ask_folder, "colorize", "repair")
        self._add_path(tr("Folder for results"), self.out, self._ask_folder)
        self._add_row(tr("Format"), self.file_format)
        self._add_row("", self.same_settings, "colorize", "landscape")
        self._add_row("", self.clean, "repair")
        self._add_row("", self.split, "restore")
        self._add_row("", self.recolor, "colorize", "restore")
        self._add_row("", self.overwrite)

    def _add_row(self, name: str, field: QWidget | QLayout, *jobs: str) -> None:
        """With no `jobs`, the row is there for all."""
        self._rows.addRow(name, field)
        self._jobs_of_row.append(jobs)
        if isinstance(field, QWidget):
            field.setAccessibleName(name or field.property("text"))

    def _add_path(self, name: str, line: QLineEdit, ask: Callable[[str], Path | None], *jobs: str) -> None:
        def choose() -> None:
            if path := ask(name):
                line.setText(str(path))

        line.setAccessibleName(name)
        self._add_row(name, row(line, button(tr("Choose…"), choose)), *jobs)

    def _show_rows(self) -> None:
        for index, jobs in enumerate(self._jobs_of_row):
            self._rows.setRowVisible(index, not jobs or self.job.currentData() in jobs)

    def _add_folder(self) -> None:
        if folder := self._ask_folder(tr("Add Folder…")):
            self.add([folder])

    def _ask_folder(self, title: str) -> Path | None:
        return dialogs.ask_folder(self, title)

    def _ask_recipe(self, title: str) -> Path | None:
        return dialogs.ask_open(self, title, {tr("Recipes"): [RECIPE_SUFFIX]}, self._preferences.get("folder"))
