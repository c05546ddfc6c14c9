"""Choosing and training weights, and choosing the device and the folder that stands in for downloads."""

import dataclasses
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

from core_models.catalog import BUNDLED_MODELS, PICKLE_SUFFIXES, find_model, model_names
from core_models.errors import ModelError
from core_models.progress import Progress
from desktop_app.config.language import tr
from desktop_app.documents.landscape.document import LandscapeDocument
from desktop_app.projects import samples
from desktop_app.projects.opening import Opened
from desktop_app.projects.starters import STARTERS
from desktop_app.scheduling.scheduler import Lane, Scheduler
from desktop_app.widgets import dialogs
from desktop_app.widgets.banner import Remedy
from desktop_app.widgets.controls import action
from desktop_app.window.files import Files
from desktop_app.window.training import TrainingDialog
from desktop_app.window.workspace_stack import WorkspaceStack

_MOST_FILES = 12


class ModelMenu(QMenu):
    def __init__(self, window: QWidget, stack: WorkspaceStack, files: Files, scheduler: Scheduler) -> None:
        super().__init__(tr("&Model"), window)
        self._window, self._stack, self._files, self._scheduler = window, stack, files, scheduler
        self._models = QActionGroup(self)
        self._after_models = self.addSeparator()
        self._load = action(self, tr("Load Weights…"), self.choose_weights)
        self.addAction(self._load)
        self.addAction(action(self, tr("Train a Style…"), self.show_training))
        self.training: TrainingDialog | None = None
        self.addSeparator()
        self._devices = self.addMenu(tr("Device"))
        self._show_devices({})
        self.addAction(action(self, tr("Choose Encoder Folder…"), self._choose_encoder_folder))
        self.aboutToShow.connect(self._find_devices)
        self.aboutToShow.connect(self._show_models)
        stack.changed.connect(self._follow_workspace)

    def use_model(self, model: str | None) -> None:
        self._stack.editor().use_model(self._stack.front.task, model)

    def choose_weights(self) -> None:
        if path := self._files.choose_input(tr("Load Weights…"), {tr("Weights"): [".safetensors", *PICKLE_SUFFIXES]}):
            self._files.remember_weights(path)
            self.use_model(str(path))

    def show_training(self) -> None:
        if not self.training:
            self.training = TrainingDialog(self._window, self._files.preferences, self._scheduler)
            self.training.chosen.connect(self._use_style)
        self.training.show()
        self.training.raise_()

    def download_remedies(self) -> list[Remedy]:
        remedies: list[Remedy] = [
            (tr("Try Again"), partial(self._use_encoder_folder, None)),
            (tr("Choose Encoder Folder…"), self._choose_encoder_folder),
        ]
        if self._stack.front.task == "colorize" and (editor := self._stack.front.editor).has_document:
            for name in BUNDLED_MODELS["colorize"][1:]:
                remedies.append((tr("Use {name}", name=name), partial(editor.use_model, "colorize", name)))
        return remedies

    def _follow_workspace(self) -> None:
        front = self._stack.front
        self._load.setEnabled(front.editor.has_document and front.task in BUNDLED_MODELS)

    def _use_style(self, weights: Path) -> None:
        self._files.remember_weights(weights)
        self._stack.switch_to("landscape")
        editor = self._stack.front.editor
        if editor.has_document:
            if isinstance(document := editor.document, LandscapeDocument) and document.scene.manner:
                document.choose_style(document.settings.style)  # A style from pictures would hide the new brush.
            self.use_model(str(weights))
        else:
            self._files.open_with(partial(_starter_scene_in, weights))

    def _show_models(self) -> None:
        """List the front workspace's models by name, then the weights files that the user has loaded for it."""
        for old in self._models.actions():
            self.removeAction(old)
            self._models.removeAction(old)
            old.deleteLater()
        task, editor = self._stack.front.task, self._stack.front.editor
        if task not in BUNDLED_MODELS:
            return
        in_use, (default, *others) = (
            editor.document.models.get(task) if editor.has_document else None,
            model_names(task),
        )
        files = [str(path) for path in self._files.preferences.paths("weights files") if _serves(path, task)]
        for model in dict.fromkeys([None, *others, *files[:_MOST_FILES], in_use]):
            choice = action(self, short_name(model or default).replace("&", "&&"), partial(self.use_model, model))
            self._models.addAction(choice).setCheckable(True)
            choice.setChecked(model == in_use)
            choice.setEnabled(editor.has_document)
            self.insertAction(self._after_models, choice)

    def _find_devices(self) -> None:
        self._scheduler.submit(Lane.MODELS, _usable_devices, self._show_devices, channel="devices")

    def _show_devices(self, devices: dict[str, str]) -> None:
        """Until torch has said which there are, this lists those that are sure to work."""
        names = {"auto": tr("Automatic"), "cpu": "CPU"} | devices
        if [each.data() for each in self._devices.actions()] == list(names):
            return
        self._devices.clear()
        group = QActionGroup(self._devices)
        for name, text in names.items():
            choice = group.addAction(action(self._devices, text, partial(self._use_device, name)))
            choice.setData(name)
            choice.setCheckable(True)
            choice.setChecked(name == self._scheduler.engines.device)
            self._devices.addAction(choice)

    def _use_device(self, name: str) -> None:
        self._files.preferences.set("device", name)
        self._scheduler.engines.device = name
        self._retry()

    def _choose_encoder_folder(self) -> None:
        if folder := dialogs.ask_folder(self._window, tr("Choose Encoder Folder…")):
            self._use_encoder_folder(folder)

    def _use_encoder_folder(self, folder: Path | None) -> None:
        self._files.preferences.set("encoder folder", str(folder or ""))
        self._scheduler.engines.encoder_folder = folder
        self._retry()

    def _retry(self) -> None:
        for editor in {page.editor for page in self._stack.pages.values()}:
            editor.retry()


def short_name(model: str) -> str:
    """Every trainer calls its file model.safetensors, so the run's folder says more."""
    path = Path(model)
    return path.parent.name if path.stem == "model" else path.name


def _serves(weights: Path, task: str) -> bool:
    try:
        return bool(find_model(task, weights))
    except ModelError:
        return False


def _starter_scene_in(weights: Path) -> Opened:
    key, starter = next(iter(STARTERS.items()))
    opened = samples.starter_scene(key, tr(starter.title))
    return dataclasses.replace(opened, snapshot=replace(opened.snapshot, models={"landscape": str(weights)}))


def _usable_devices(progress: Progress) -> dict[str, str]:
    from core_models.runtime.device import usable_devices  # It loads torch.

    return usable_devices()
