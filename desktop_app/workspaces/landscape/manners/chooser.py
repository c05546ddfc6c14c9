from collections.abc import Callable, Iterable
from functools import partial
from html import escape
from pathlib import Path

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QToolButton, QWidget

from core_models.landscape.manners.manner import Manner
from core_models.landscape.settings import PaintSettings
from desktop_app.canvas.surface import to_image
from desktop_app.config.language import tr
from desktop_app.editors.landscape.editor import LandscapeEditor
from desktop_app.editors.landscape.manners import Manners
from desktop_app.projects.trained import kept_styles, picture_of
from desktop_app.widgets import dialogs
from desktop_app.widgets.controls import action, button, column, row, swatch, tile, tool_button
from desktop_app.workspaces.landscape.manners.dialog import MannerDialog

THUMBNAIL = QSize(66, 42)
_COLUMNS = 3


def style_tile(name: str, choose: Callable[[], object], room: int = THUMBNAIL.width() + 6) -> QToolButton:
    """The name may be the user's, so it is shown as plain text, cut to `room` pixels."""
    widget = tile(name, THUMBNAIL, choose)
    widget.setCheckable(True)
    widget.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    widget.setStyleSheet("font-size: 11px")
    widget.ensurePolished()
    shown = widget.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, room)
    widget.setText(shown.replace("&", "&&"))
    widget.setToolTip(f"<p>{escape(name)}</p>")
    widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
    return widget


class MannerChooser(QWidget):
    """A row of `bundled` styles over those from pictures, the open project's if it is not kept, and trained ones."""

    def __init__(self, editor: LandscapeEditor, manners: Manners, home: Path, bundled: Iterable[QToolButton]) -> None:
        super().__init__()
        self._editor, self._manners, self._home = editor, manners, home
        self._weights, self._trained = "", kept_styles(home)
        self._tiles: dict[Manner | Path, QToolButton] = {}
        self._grid = QGridLayout()
        self._grid.setSpacing(0)
        for index, widget in enumerate(bundled):
            self._grid.addWidget(widget, 0, index)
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
        if (weights := self._editor.document.models.get("landscape", "")) != self._weights:  # It may be newly trained.
            self._weights, self._trained = weights, kept_styles(self._home)
        styles: list[Manner | Path] = [*kept, *filter(None, [chosen]), *self._trained]
        if (shown := list(dict.fromkeys(styles))) != list(self._tiles):
            for widget in self._tiles.values():
                widget.hide()
                widget.deleteLater()
            self._tiles = {style: self._tile_of(style) for style in shown}
            for index, widget in enumerate(self._tiles.values(), _COLUMNS):
                self._grid.addWidget(widget, *divmod(index, _COLUMNS))
        for style, widget in self._tiles.items():
            widget.setChecked(style == (chosen or Path(weights)))
        self._keep.setVisible(chosen is not None and chosen not in kept)
        self._change.setVisible(chosen is not None)
        self._remove.setVisible(chosen in kept)

    def _tile_of(self, style: Manner | Path) -> QToolButton:
        if isinstance(style, Manner):
            widget = style_tile(style.name, partial(self._use, style))
            widget.setIcon(QPixmap.fromImage(to_image(style.picture())))
            return widget
        widget, sample = style_tile(style.parent.name, partial(self._use_trained, style)), QPixmap(picture_of(style))
        advice = tr("A trained brush, for any of the three styles above. Click again for Danqing's own.")
        widget.setToolTip(f"{widget.toolTip()}<p>{advice}</p>")
        first = QRect(QPoint(), THUMBNAIL * 3)
        widget.setIcon(swatch(PaintSettings.paper) if sample.isNull() else sample.copy(first))
        return widget

    def _use_trained(self, weights: Path) -> None:
        document = self._editor.document
        is_in_use = not document.scene.manner and str(weights) == self._weights
        if document.scene.manner:
            document.choose_style(document.settings.style)
        self._editor.use_model("landscape", None if is_in_use else str(weights))
        self._refresh()

    def _use(self, manner: Manner) -> None:
        self._manners.use(manner)
        self._refresh()  # A click on the chosen one has unchecked it.

    def _make(self) -> None:
        if paths := MannerDialog.ask_pictures(self):
            self._open(None).add(paths)

    def _open(self, manner: Manner | None) -> MannerDialog:
        dialog = MannerDialog(self, self._editor.scheduler, manner)
        dialog.draft.made.connect(partial(self._manners.keep, instead_of=manner))
        dialog.draft.made.connect(partial(self._manners.use, is_new=manner is None))
        dialog.open()
        return dialog

    def _confirm_removal(self) -> None:
        question = tr("Remove “{name}” from your styles? Projects that use it keep their copy.", name=self._chosen.name)
        if dialogs.ask(self, question, tr("Remove")) is not None:
            self._manners.remove(self._chosen)
            self._editor.document.choose_style(self._chosen.style)
