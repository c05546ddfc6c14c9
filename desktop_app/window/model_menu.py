"""Choosing weights, the device and the folder that stands in for downloads."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

from core_models.catalog import BUNDLED_MODELS
from core_models.progress import Progress
from desktop_app.config.language import tr
from desktop_app.scheduling.scheduler import Lane, Scheduler
from desktop_app.widgets import dialogs
from desktop_app.widgets.banner import Remedy
from desktop_app.widgets.controls import action
from desktop_app.window.files import Files
from desktop_app.window.workspace_stack import WorkspaceStack


class ModelMenu(QMenu):
    def __init__(self, window: QWidget, stack: WorkspaceStack, files: Files, scheduler: Scheduler) -> None:
        super().__init__(tr("&Model"), window)
        self._window, self._stack, self._files, self._scheduler = window, stack, files, scheduler
        self._load = action(self, tr("Load Weights…"), self.choose_weights)
        self.addAction(self._load)
        self.addSeparator()
        self._devices = self.addMenu(tr("Device"))
        self._show_devices({})
        self.addAction(action(self, tr("Choose Encoder Folder…"), self._choose_encoder_folder))
        self.aboutToShow.connect(self._find_devices)
        stack.changed.connect(lambda: self._load.setEnabled(stack.front.editor.has_document))

    def use_model(self, model: str | None) -> None:
        self._stack.editor().use_model(self._stack.front.task, model)

    def choose_weights(self) -> None:
        if path := self._files.choose_input(tr("Load Weights…"), {"safetensors": [".safetensors"]}):
            self._files.remember_weights(path)
            self.use_model(str(path))

    def download_remedies(self) -> list[Remedy]:
        remedies: list[Remedy] = [
            (tr("Try Again"), partial(self._use_encoder_folder, None)),
            (tr("Choose Encoder Folder…"), self._choose_encoder_folder),
        ]
        if (editor := self._stack.by_task["colorize"].editor).has_document:
            for name in BUNDLED_MODELS["colorize"][1:]:
                remedies.append((tr("Use {name}", name=name), partial(editor.use_model, "colorize", name)))
        return remedies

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
        for editor in {workspace.editor for workspace in self._stack.by_task.values()}:
            editor.retry()


def _usable_devices(progress: Progress) -> dict[str, str]:
    from core_models.runtime.device import usable_devices  # It loads torch.

    return usable_devices()
