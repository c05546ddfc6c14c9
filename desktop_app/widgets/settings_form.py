"""Controls for a dataclass of settings, made from its declarations."""

from collections.abc import Callable, Container
from typing import Any

from PySide6.QtWidgets import QComboBox, QVBoxLayout, QWidget

from core_models.settings import Setting, settings_of
from desktop_app.config.language import tr
from desktop_app.widgets.controls import Slider, checkbox, label, row

_STEPS_PER_UNIT = 100
"""A slider for a float moves in hundredths."""


class SettingsForm(QWidget):
    """Calls `on_change(gesture, name=value)`. `skip` names the settings whose controls are made by hand."""

    def __init__(
        self, kind: type, on_change: Callable[..., object], skip: Container[str] = (), is_compact: bool = False
    ) -> None:
        super().__init__()
        self._on_change, self._is_compact = on_change, is_compact
        self._rows: dict[str, tuple[QWidget, Callable[[Any], object]]] = {}
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        for setting in settings_of(kind):
            if setting.name not in skip:
                make = self._choice if setting.choices else self._switch if setting.low is None else self._slider
                widget, _ = self._rows[setting.name] = make(setting)
                widget.setToolTip(tr(setting.help))
                layout.addWidget(widget)

    def show_settings(self, settings: object, ignored: Container[str] = ()) -> None:
        """Follow the document without telling it, and hide the controls that its model ignores."""
        for name, (widget, show) in self._rows.items():
            widget.setVisible(name not in ignored)
            show(getattr(settings, name))

    def enable(self, names: Container[str]) -> None:
        """Grey out the other controls, and leave each in its place."""
        for name, (widget, _) in self._rows.items():
            widget.setEnabled(name in names)

    def _slider(self, setting: Setting) -> tuple[QWidget, Callable[[Any], object]]:
        assert setting.low is not None and setting.high is not None
        steps = _STEPS_PER_UNIT if isinstance(setting.default, float) else 1

        def moved(position: int) -> None:
            self._on_change(slider.gesture, **{setting.name: position if steps == 1 else position / steps})

        low, high = round(setting.low * steps), round(setting.high * steps)
        slider = Slider(tr(setting.label), low, high, setting.unit, moved, is_one_line=self._is_compact)
        return slider, lambda value: slider.show_value(round(value * steps))

    def _choice(self, setting: Setting) -> tuple[QWidget, Callable[[Any], object]]:
        widget, box, values = QWidget(), QComboBox(), list(setting.choices)
        box.addItems([tr(text) for text in setting.choices.values()])
        box.setAccessibleName(tr(setting.label))
        box.activated.connect(lambda index: self._on_change(None, **{setting.name: values[index]}))
        widget.setLayout(line := row(label(tr(setting.label)), None, box))
        line.setContentsMargins(0, 0, 0, 0)
        return widget, lambda value: box.setCurrentIndex(values.index(value))

    def _switch(self, setting: Setting) -> tuple[QWidget, Callable[[Any], object]]:
        box = checkbox(tr(setting.label), lambda is_on: self._on_change(None, **{setting.name: is_on}))
        return box, box.setChecked
