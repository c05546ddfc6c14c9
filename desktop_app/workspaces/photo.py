from collections.abc import Callable, Sequence
from functools import lru_cache

from PySide6.QtGui import QColor

from desktop_app.canvas.canvas import Canvas
from desktop_app.canvas.divider import Divider
from desktop_app.canvas.surface import Surface
from desktop_app.canvas.viewport import Viewport
from desktop_app.config.language import tr
from desktop_app.documents.raster import Mask
from desktop_app.editors.photo import PhotoEditor
from desktop_app.projects.opening import Opened
from desktop_app.snapshots.steps.color import ColorStep
from desktop_app.snapshots.steps.patch import PatchStep
from desktop_app.snapshots.tiles import Tiles
from desktop_app.widgets import dialogs
from desktop_app.widgets.controls import Slider, button
from desktop_app.widgets.welcome import Welcome
from desktop_app.workspaces.steps_panel import StepsPanel
from desktop_app.workspaces.workspace import FileAccess, Workspace

INVENTED = QColor(0, 190, 230, 140)


class PhotoWorkspace(Workspace[PhotoEditor]):
    """A view of the photo: one canvas with the scan on the left of a divider, and the list of steps."""

    def __init__(self, editor: PhotoEditor, viewport: Viewport, files: FileAccess) -> None:
        super().__init__(editor, viewport, files)
        self.canvas = Canvas(viewport, tr("Photo"), self._draw)
        self.compare = Slider(tr("Before / after"), 0, 100, "%", lambda percent: editor.compare(percent / 100))
        self.divider = Divider(viewport, editor.compare)
        self.steps = StepsPanel(editor)
        self.steps.selection_changed.connect(self.redraw)
        self.steps.switch_requested.connect(self.switch_requested)
        self._overlay = lru_cache(3)(_overlay)
        self._add_command(tr("Flip Before / After"), lambda: editor.compare(float(editor.scan_share < 1)), "\\")

    def redraw(self) -> None:
        has_result = self.editor.preview.after is not None
        self.divider.share, self.canvas.divider = self.editor.scan_share, self.divider if has_result else None
        self.compare.show_value(round(100 * self.editor.scan_share))
        self.compare.setEnabled(has_result)
        super().redraw()

    def _loaded(self) -> None:
        self._overlay.cache_clear()
        super()._loaded()

    def _colorize(self) -> None:
        document = self.editor.document
        if document.find(ColorStep) or not self.editor.has_own_color or dialogs.confirm_recolor(self, document.name):
            document.adjust(ColorStep)
            self.switch_requested.emit(ColorStep.task)

    def _draw(self, surface: Surface) -> None:
        before, after = self.editor.preview.before, self.editor.preview.after
        if before and after:
            self.divider.draw_comparison(surface, before, after)
        elif before:
            surface.draw_pyramid(before)
        if isinstance(step := self.steps.selected, PatchStep):
            self._draw_patches(surface, [step], INVENTED)

    def _draw_patches(self, surface: Surface, steps: Sequence[PatchStep], color: QColor) -> None:
        if steps:
            surface.draw_mask(self._overlay(*(step.mask for step in steps)), color)

    def _lay_out_photo(self, title: str, advice: str, sample: Callable[[], Opened]) -> None:
        buttons = [
            button(tr("Open a Photo…"), lambda: self.files.choose_file(self.task), "primary"),
            button(tr("Try a Sample"), lambda: self.files.open_with(sample)),
        ]
        self._lay_out(Welcome(self.icon_name, title, advice, buttons), self.canvas, [self.canvas])


def _overlay(*masks: Tiles) -> Mask:
    return Mask(Tiles.union(masks[0].bounds, masks), lambda _: None)
