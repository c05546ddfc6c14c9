import html
from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QComboBox

from core_models.catalog import BUNDLED_MODELS
from desktop_app.config.language import tr


class ModelPicker(QComboBox):
    """The front workspace's bundled models, the file in use, and a way to load another."""

    def __init__(self, on_choice: Callable[[str | None], object], on_other: Callable[[], object]) -> None:
        super().__init__()
        self._on_choice, self._on_other = on_choice, on_other
        self._models: list[str | None] = []
        self._shown: tuple[str, str | None] | None = None
        self.setAccessibleName(tr("Model"))
        self.setFixedWidth(168)
        self.activated.connect(self._chosen)

    def show_model(self, task: str, model: str | None) -> None:
        if (task, model) != self._shown:
            self._shown, (default, *others) = (task, model), BUNDLED_MODELS[task]
            self._models = list(dict.fromkeys([None, *others, model]))
            self.clear()
            self.addItems([*(_short_name(each or default) for each in self._models), tr("Load Weights…")])
            self.setToolTip(f"<p>{html.escape(model or default)}</p>")
        self.setCurrentIndex(self._models.index(model))

    def _chosen(self, index: int) -> None:
        assert self._shown
        self.show_model(*self._shown)  # It shows the new one once that has loaded.
        if index == len(self._models):
            self._on_other()
        else:
            self._on_choice(self._models[index])


def _short_name(model: str) -> str:
    """Every trainer calls its file model.safetensors, so the run's folder says more."""
    path = Path(model)
    return path.parent.name if path.stem == "model" else path.name
