from functools import partial

from PySide6.QtCore import QEvent, QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractSpinBox, QDoubleSpinBox, QVBoxLayout, QWidget

from core_models.prepare.tone import ToneSettings
from core_models.settings import settings_of
from desktop_app.config.language import tr
from desktop_app.editors.photo import PhotoEditor
from desktop_app.snapshots.steps.tone import ToneStep
from desktop_app.widgets.controls import button, row
from desktop_app.widgets.settings_form import SettingsForm
from desktop_app.widgets.tone_graph import ToneGraph

_LEVELS = ("black", "midtones", "white")


class ToneControls(QWidget):
    """The Tone step's sliders, its graph, and the levels as numbers."""

    def __init__(self, editor: PhotoEditor) -> None:
        super().__init__()
        self._editor = editor
        self._form, self.graph = SettingsForm(ToneSettings, self._adjust, _LEVELS), ToneGraph(self._adjust)
        self._numbers = {name: QDoubleSpinBox() for name in _LEVELS}
        for setting in settings_of(ToneSettings):
            if (box := self._numbers.get(setting.name)) and setting.low is not None and setting.high is not None:
                box.setDecimals(2 * isinstance(setting.default, float))
                box.setSingleStep(0.05 if box.decimals() else 1)
                box.setRange(setting.low, setting.high)
                box.setKeyboardTracking(False)
                box.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
                box.setAccessibleName(tr(setting.label))
                box.setToolTip(tr(setting.label))
                box.valueChanged.connect(partial(self._typed, setting.name))
        plain = {name: getattr(ToneSettings, name) for name in (*_LEVELS, "curve")}
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(3)
        layout.addWidget(self._form)
        layout.addWidget(self.graph)
        layout.addLayout(
            row(*self._numbers.values(), button(tr("Reset"), lambda: self._adjust(None, **plain), "compact"))
        )
        editor.redrawn.connect(self._show_graph)

    def show_step(self, step: ToneStep) -> None:
        """Only the controls that can change this photo are shown."""
        unused = {"remove_cast", "keep_sepia"}
        if self._editor.document.source.pixels.shape[2] == 3:
            is_monochrome = step.fading is not None and step.fading.is_monochrome
            unused = {"remove_cast"} if is_monochrome and step.settings.keep_sepia else set()
            unused |= set() if is_monochrome else {"keep_sepia"}
        self._form.show_settings(step.settings, unused)
        for name, box in self._numbers.items():
            with QSignalBlocker(box):
                box.setValue(getattr(step.settings, name))
        self._editor.prepare.count_tones()
        self._show_graph()

    def event(self, event: QEvent) -> bool:
        """Enter in a number must not also start a repair."""
        is_enter = isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if (
            is_enter
            and event.type() == QEvent.Type.ShortcutOverride
            and any(map(QWidget.hasFocus, self._numbers.values()))
        ):
            event.accept()
            return True
        return super().event(event)

    def _show_graph(self) -> None:
        if self._editor.has_document and (step := self._editor.document.find(ToneStep)):
            self.graph.show_tones(step.settings, self._editor.prepare.histogram)

    def _typed(self, name: str, value: float) -> None:
        self._adjust(None, **{name: value if self._numbers[name].decimals() else round(value)})

    def _adjust(self, gesture: object, **changes: object) -> None:
        self._editor.document.adjust(ToneStep, gesture, **changes)
