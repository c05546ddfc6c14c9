from collections.abc import Callable
from functools import partial
from html import escape

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QGridLayout, QToolButton, QWidget

from core_models.landscape.manners.manner import Manner
from desktop_app.canvas.surface import to_image
from desktop_app.config.language import tr
from desktop_app.editors.landscape.editor import LandscapeEditor
from desktop_app.editors.landscape.manners import Manners
from desktop_app.widgets import dialogs
from desktop_app.widgets.controls import action, button, column, row, tile, tool_button
from desktop_app.workspaces.landscape.manners.dialog import MannerDialog

THUMBNAIL = QSize(66, 42)
_COLUMNS = 3


def style_tile(name: str, choose: Callable[[], object], room: int = THUMBNAIL.width() + 6) -> QToolButton:
    """The name may be the user's, so it is shown as plain text, cut to `room` pixels."""
    widget = tile(name, THUMBNAIL, choose)
    widget.setCheckable(True)
    widget.setStyleSheet("font-size: 11px")
    widget.ensurePolished()
    shown = widget.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, room)
    widget.setText(shown.replace("&", "&&"))
    widget.setToolTip(f"<p>{escape(name)}</p>")
    widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
    return widget


class MannerChooser(QWidget):
    """The user's styles, and after them the open project's if it came from elsewhere."""

    def __init__(self, editor: LandscapeEditor, manners: Manners) -> None:
        super().__init__()
        self._editor, self._manners = editor, manners
        self._tiles: dict[Manner, QToolButton] = {}
        self._grid = QGridLayout()
        self._grid.setSpacing(0)
        self._grid.setColumnStretch(_COLUMNS, 1)
        new = button(tr("Style from Pictures…"), self._make, "compact")
        new.setToolTip(tr("Paint with the brushwork of your own paintings, or of any that you admire."))
        self._keep, self._change, self._remove = (
            tool_button(action(self, text, act, icon=icon), style="tile")
            for text, act, icon in (
                (tr("Keep This Style"), lambda: manners.keep(self._chosen), "content-save-outline"),
                (tr("Change This Style…"), lambda: self._open(self._chosen), "pencil-outline"),
                (tr("Remove This Style"), self._confirm_removal, "delete-outline"),
            )
        )
        self.setLayout(column(self._grid, row(new, None, self._keep, self._change, self._remove, spacing=0), spacing=0))
        editor.changed.connect(self._refresh)
        manners.changed.connect(self._refresh)

    @property
    def _chosen(self) -> Manner:
        assert self._editor.document.scene.manner
        return self._editor.document.scene.manner

    def _refresh(self) -> None:
        chosen, kept = self._editor.document.scene.manner, self._manners.kept
        if (shown := list(dict.fromkeys([*kept, *filter(None, [chosen])]))) != list(self._tiles):
            for widget in self._tiles.values():
                widget.hide()
                widget.deleteLater()
            self._tiles = {manner: style_tile(manner.name, partial(self._use, manner)) for manner in shown}
            for index, (manner, widget) in enumerate(self._tiles.items()):
                widget.setIcon(QPixmap.fromImage(to_image(manner.picture())))
                self._grid.addWidget(widget, *divmod(index, _COLUMNS))
        for manner, widget in self._tiles.items():
            widget.setChecked(manner == chosen)
        self._keep.setVisible(chosen is not None and chosen not in kept)
        self._change.setVisible(chosen is not None)
        self._remove.setVisible(chosen in kept)

    def _use(self, manner: Manner) -> None:
        self._manners.use(manner)
        self._refresh()  # A click on the chosen one has unchecked it.

    def _make(self) -> None:
        if paths := MannerDialog.ask_pictures(self):
            self._open(None).add(paths)

    def _open(self, manner: Manner | None) -> MannerDialog:
        dialog = MannerDialog(self, self._editor.scheduler, manner)
        dialog.draft.made.connect(partial(self._manners.keep, instead_of=manner))
        dialog.draft.made.connect(self._manners.use)
        dialog.open()
        return dialog

    def _confirm_removal(self) -> None:
        question = tr("Remove “{name}” from your styles? Projects that use it keep their copy.", name=self._chosen.name)
        if dialogs.ask(self, question, tr("Remove")) is not None:
            self._manners.remove(self._chosen)
            self._editor.document.choose_style(self._chosen.style)
