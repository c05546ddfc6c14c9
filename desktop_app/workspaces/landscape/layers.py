"""The list of layers, which runs as the picture does: the farthest at the top."""

from itertools import count

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QWidget

from core_models.landscape.scene import Layer
from desktop_app.config.language import tr
from desktop_app.documents.landscape.document import MAX_LAYERS, LandscapeDocument
from desktop_app.editors.landscape.editor import LandscapeEditor
from desktop_app.projects.starters import PLAN_NAMES
from desktop_app.widgets.controls import Slider, action, button, column, label, row, tool_button

_MIDDLE_DISTANCE = 0.4


def name_of(layer: Layer) -> str:
    """The starters' names are translated."""
    return tr(layer.name) if layer.name in PLAN_NAMES else layer.name or tr("Layer {number}", number=1)


class LayersPanel(QWidget):
    def __init__(self, editor: LandscapeEditor) -> None:
        super().__init__()
        self._editor = editor
        self.list = QListWidget()
        self.list.setAccessibleName(tr("Layers"))
        self.list.setToolTip(tr("Tools paint on the chosen layer. Untick one to hide it; double-click to rename it."))
        self.list.setFixedHeight(104)
        self.list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.list.currentRowChanged.connect(lambda index: self._document.choose_layer(max(index, 0)))
        self.list.itemChanged.connect(self._item_changed)
        self._adders = [
            button(tr("Add Farther"), lambda: self._add(False), "compact"),
            button(tr("Add Nearer"), lambda: self._add(True), "compact"),
        ]
        self._farther = action(self, tr("Send Farther"), lambda: self._document.move_layer(-1), icon="arrow-up")
        self._nearer = action(self, tr("Bring Nearer"), lambda: self._document.move_layer(1), icon="arrow-down")
        self._remove = action(self, tr("Remove Layer"), lambda: self._document.remove_layer(), icon="delete-outline")
        arrangers = [tool_button(each, style="tile") for each in (self._farther, self._nearer, self._remove)]
        for widget in arrangers:
            widget.setIconSize(QSize(16, 16))
        self._distance = Slider(tr("Distance"), 0, 100, "%", self._set_distance)
        self._distance.setToolTip(tr("Farther layers are paler, and the farthest are a wash with no outline."))
        self._automatic = QCheckBox(tr("Higher on the paper is farther"))
        self._automatic.setAccessibleName(self._automatic.text())
        self._automatic.clicked.connect(lambda is_on: self._adjust(distance=None if is_on else _MIDDLE_DISTANCE))
        heading = row(label(tr("From far to near"), "note"), None, *arrangers, spacing=0)
        self.setLayout(column(heading, self.list, row(*self._adders), self._automatic, self._distance))
        editor.changed.connect(self._refresh)

    @property
    def _document(self) -> LandscapeDocument:
        return self._editor.document

    def _refresh(self) -> None:
        layers, active = self._document.scene.layers, self._document.active
        with QSignalBlocker(self.list):
            while self.list.count() > len(layers):
                self.list.takeItem(len(layers))
            for index, layer in enumerate(layers):
                item = self.list.item(index) or QListWidgetItem(self.list)
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
                item.setText(name_of(layer))
                item.setCheckState(Qt.CheckState.Checked if layer.visible else Qt.CheckState.Unchecked)
            self.list.setCurrentRow(active)
        for adder in self._adders:
            adder.setEnabled(len(layers) < MAX_LAYERS)
        self._farther.setEnabled(active > 0)
        self._nearer.setEnabled(active < len(layers) - 1)
        self._remove.setEnabled(len(layers) > 1)
        distance, has_distance = layers[active].distance, self._editor.paints_drawing
        self._automatic.setChecked(distance is None)
        self._automatic.setVisible(has_distance)
        self._distance.setVisible(has_distance and distance is not None)
        self._distance.show_value(round(100 * (distance or 0)))

    def _add(self, is_nearer: bool) -> None:
        taken = set(map(name_of, self._document.scene.layers))
        names = (tr("Layer {number}", number=number) for number in count(2))
        self._document.add_layer(next(name for name in names if name not in taken), is_nearer)

    def _adjust(self, gesture: object = None, **changes: object) -> None:
        self._document.adjust_layer(self._document.active, gesture, **changes)

    def _set_distance(self, percent: int) -> None:
        self._adjust(self._distance.gesture, distance=percent / 100)

    def _item_changed(self, item: QListWidgetItem) -> None:
        layer = self._document.scene.layers[index := self.list.row(item)]
        name = layer.name if item.text().strip() in ("", name_of(layer)) else item.text().strip()
        self._document.adjust_layer(index, name=name, visible=item.checkState() == Qt.CheckState.Checked)
        self._refresh()
