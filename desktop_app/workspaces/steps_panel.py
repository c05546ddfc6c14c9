from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QScrollArea, QVBoxLayout, QWidget

from desktop_app.config.language import tr
from desktop_app.editors.photo import PhotoEditor
from desktop_app.snapshots.steps import STEPS, AnyStep
from desktop_app.snapshots.steps.geometry import GeometryStep
from desktop_app.snapshots.steps.patch import PatchStep
from desktop_app.snapshots.steps.tone import ToneStep
from desktop_app.widgets.controls import button, label, row
from desktop_app.widgets.settings_form import SettingsForm
from desktop_app.workspaces.tone_controls import ToneControls

_LAYOUT_MS = 30


class StepsPanel(QWidget):
    """The photo's steps, each to hide, change or remove. A step without a workspace has its settings here."""

    selection_changed = Signal()
    switch_requested = Signal(str)
    crop_requested = Signal()

    def __init__(self, editor: PhotoEditor, most_rows: int) -> None:
        super().__init__()
        self._editor, self._most_rows = editor, most_rows
        self.list = QListWidget()
        self.list.setAccessibleName(tr("Steps"))
        self.list.itemChanged.connect(self._toggled)
        self.list.itemSelectionChanged.connect(self._show_selected)
        self.list.itemDoubleClicked.connect(self._change)
        self._note = label(style="note", wrap=True)
        self._buttons = [button(tr("Change"), self._change, "compact"), button(tr("Remove"), self._remove, "compact")]
        self._forms = {
            kind: SettingsForm(kind.settings_type(), partial(self._adjust, kind))
            for kind in STEPS
            if kind.flag and not kind.task and kind is not ToneStep
        }
        self.tone = ToneControls(editor)
        self._kinds: list[type] = []
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addWidget(self.list)
        layout.addLayout(row(*self._buttons))
        for widget in (self._note, *self._forms.values(), self.tone):
            layout.addWidget(widget)
        editor.loaded.connect(self.list.clear)
        editor.changed.connect(self._refresh)

    @property
    def selected(self) -> AnyStep | None:
        rows, steps = self.list.selectedIndexes(), self._editor.document.steps
        return steps[rows[0].row()] if rows and rows[0].row() < len(steps) else None

    @property
    def shows_settings(self) -> bool:
        return not all(form.isHidden() for form in (*self._forms.values(), self.tone))

    def select(self, kind: type[AnyStep]) -> None:
        """Show the controls of the photo's step of this kind."""
        self.list.setCurrentRow(self._kinds.index(kind))
        self._scroll_into_view()

    def _refresh(self) -> None:
        steps = self._editor.document.steps
        with QSignalBlocker(self.list):
            kinds: list[type] = [type(step) for step in steps]
            if kinds != self._kinds or len(steps) != self.list.count():
                chosen = [self._kinds[each.row()] for each in self.list.selectedIndexes()]
                self._kinds = kinds
                while self.list.count() > len(steps):  # The rows are reused, so that the list stays where it is.
                    self.list.takeItem(self.list.count() - 1)
                self.list.clearSelection()
                if added := len(steps) - self.list.count():
                    self.list.addItems([""] * added)
                    self.list.scrollToBottom()
                if chosen and chosen[0] in kinds and not issubclass(chosen[0], PatchStep):
                    self.list.setCurrentRow(kinds.index(chosen[0]))
            for index, step in enumerate(steps):
                number = f" {step.number}" if isinstance(step, PatchStep) and step.number > 1 else ""
                item = self.list.item(index)
                item.setText(tr(step.title) + number + "…" * (step.is_pending and not step.hidden))
                item.setCheckState(Qt.CheckState.Unchecked if step.hidden else Qt.CheckState.Checked)
        self.list.setVisible(bool(steps))
        self.list.setFixedHeight(min(len(steps), self._most_rows) * max(self.list.sizeHintForRow(0), 0) + 6)
        self._show_selected()

    def _show_selected(self) -> None:
        step, steps = self.selected, self._editor.document.steps
        notes = " ".join(map(tr, (step or steps[-1]).notes)) if steps else tr("Nothing has been done to this scan yet.")
        self._note.setText(notes)
        self._note.setVisible(bool(notes))
        for widget in self._buttons:
            widget.setVisible(bool(steps))
            widget.setEnabled(step is not None)
        self._buttons[0].setEnabled(step is not None and not step.only_measures)
        self._buttons[0].setText(name := tr("Back to Mask") if isinstance(step, PatchStep) else tr("Change"))
        self._buttons[0].setAccessibleName(name)
        for kind, form in self._forms.items():
            form.setVisible(type(step) is kind)
            if step and type(step) is kind:
                form.show_settings(step.settings)
        was_hidden = self.tone.isHidden()
        self.tone.setVisible(isinstance(step, ToneStep))
        if isinstance(step, ToneStep):
            self.tone.show_step(step)
            if was_hidden:
                self._scroll_into_view()
        self.selection_changed.emit()

    def _scroll_into_view(self) -> None:
        """This waits until the panel has grown to hold the controls."""
        QTimer.singleShot(_LAYOUT_MS, self, self._scroll)

    def _scroll(self) -> None:
        for area in self.window().findChildren(QScrollArea):
            if area.isAncestorOf(self):
                area.ensureWidgetVisible(self, 0, 0)
                area.horizontalScrollBar().setValue(0)

    def _adjust(self, kind: type[AnyStep], gesture: object, **changes: object) -> None:
        self._editor.document.adjust(kind, gesture, **changes)

    def _toggled(self, item: QListWidgetItem) -> None:
        self._editor.document.set_hidden(self.list.row(item), item.checkState() == Qt.CheckState.Unchecked)

    def _change(self) -> None:
        if step := self.selected:
            if isinstance(step, PatchStep):
                self._editor.document.reopen(self.list.selectedIndexes()[0].row())
            if isinstance(step, GeometryStep):
                self.crop_requested.emit()
            if step.task:
                self.switch_requested.emit(step.task)

    def _remove(self) -> None:
        self._editor.document.remove(self.list.selectedIndexes()[0].row())
