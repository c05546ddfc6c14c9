"""Choosing and training weights, and choosing the device and the folder that stands in for downloads."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

from core_models.catalog import BUNDLED_MODELS, PICKLE_SUFFIXES, PUBLISHED_MODELS, find_model, model_names
from core_models.errors import ModelError
from core_models.progress import Progress
from core_models.settings import tr_noop
from desktop_app.config.language import tr
from desktop_app.config.preferences import Preferences
from desktop_app.scheduling.scheduler import Lane, Scheduler
from desktop_app.widgets import dialogs
from desktop_app.widgets.banner import Remedy
from desktop_app.widgets.controls import action
from desktop_app.window.workspace_stack import WorkspaceStack

if TYPE_CHECKING:
    from desktop_app.window.workbench import Workbench

_MOST_FILES = 12
_DESCRIPTIONS = {
    "colorize-dinov2": tr_noop("Standard: knows things, and their edges"),
    "colorize-global": tr_noop("Small: rougher colour, no download"),
    "colorize-dense": tr_noop("Smallest: rougher colour, no download"),
    "repair-rn": tr_noop("Standard: fills holes, and knows faces"),
    "landscape-spade": tr_noop("Standard: paints your drawing in any style"),
    "landscape-uspa": tr_noop("From a research paper: paints the layout in one style"),
    **dict.fromkeys(PUBLISHED_MODELS["colorize"], tr_noop("DDColor: other people's weights, a large download")),
}


class ModelMenu(QMenu):
    def __init__(
        self,
        window: QWidget,
        stack: WorkspaceStack,
        bench: "Callable[[], Workbench]",
        scheduler: Scheduler,
        preferences: Preferences,
    ) -> None:
        super().__init__(tr("&Model"), window)
        self._window, self._stack, self._bench = window, stack, bench
        self._scheduler, self._preferences = scheduler, preferences
        self._models = QActionGroup(self)
        self._after_models = self.addSeparator()
        self._load = action(self, tr("Load Weights…"), self.choose_weights)
        self._train = action(self, tr("Train a Style…"), lambda: bench().show_training())
        self.addActions([self._load, self._train])
        self.addSeparator()
        self._devices = self.addMenu(tr("Device"))
        self._show_devices({})
        self.addAction(action(self, tr("Choose Encoder Folder…"), self._choose_encoder_folder))
        self.aboutToShow.connect(self._find_devices)
        self.aboutToShow.connect(self._show_models)
        stack.changed.connect(self._follow_workspace)

    def use_model(self, model: str | None) -> None:
        self._stack.editor().use_model(self._stack.task, model)

    def choose_weights(self) -> None:
        files = self._bench().files
        if path := files.choose_input(tr("Load Weights…"), {tr("Weights"): [".safetensors", *PICKLE_SUFFIXES]}):
            files.remember_weights(path)
            self.use_model(str(path))

    def download_remedies(self) -> list[Remedy]:
        remedies: list[Remedy] = [
            (tr("Try Again"), partial(self._use_encoder_folder, None)),
            (tr("Choose Encoder Folder…"), self._choose_encoder_folder),
        ]
        if self._stack.task == "colorize" and (editor := self._stack.front.editor).has_document:
            for name in BUNDLED_MODELS["colorize"][1:]:
                remedies.append((tr("Use {name}", name=name), partial(editor.use_model, "colorize", name)))
        return remedies

    def _follow_workspace(self) -> None:
        self._load.setEnabled(self._stack.shown is not None and self._stack.task in BUNDLED_MODELS)
        self._train.setVisible(self._stack.page.tab == "landscape")

    def _show_models(self) -> None:
        """List the front workspace's models by name, then the weights files that the user has loaded for it."""
        for old in self._models.actions():
            self.removeAction(old)
            self._models.removeAction(old)
            old.deleteLater()
        task, editor = self._stack.task, self._stack.front.editor
        if task not in BUNDLED_MODELS:
            return
        in_use, (default, *others) = (
            editor.document.models.get(task) if editor.has_document else None,
            model_names(task),
        )
        files = [str(path) for path in self._preferences.paths("weights files") if _serves(path, task)]
        for model in dict.fromkeys([None, *others, *files[:_MOST_FILES], in_use]):
            choice = action(self, menu_name(model or default).replace("&", "&&"), partial(self.use_model, model))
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
        self._preferences.set("device", name)
        self._scheduler.engines.device = name
        self._retry()

    def _choose_encoder_folder(self) -> None:
        if folder := dialogs.ask_folder(self._window, tr("Choose Encoder Folder…")):
            self._use_encoder_folder(folder)

    def _use_encoder_folder(self, folder: Path | None) -> None:
        self._preferences.set("encoder folder", str(folder or ""))
        self._scheduler.engines.encoder_folder = folder
        self._retry()

    def _retry(self) -> None:
        for editor in self._bench().editors:
            editor.retry()


def short_name(model: str) -> str:
    """Every trainer calls its file model.safetensors, so the run's folder says more."""
    path = Path(model)
    return path.parent.name if path.stem == "model" else path.name


def menu_name(model: str) -> str:
    return f"{tr(_DESCRIPTIONS[model])} ({model})" if model in _DESCRIPTIONS else short_name(model)


def _serves(weights: Path, task: str) -> bool:
    try:
        return bool(find_model(task, weights))
    except ModelError:
        return False


def _usable_devices(progress: Progress) -> dict[str, str]:
    from core_models.runtime.device import usable_devices  # It loads torch.

    return usable_devices()
