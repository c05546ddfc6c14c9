from desktop_app.canvas.canvas import Canvas
from desktop_app.canvas.divider import Divider
from desktop_app.canvas.drawing import Scene
from desktop_app.language import tr
from desktop_app.pyramid import Pyramid
from desktop_app.widgets.controls import Slider, button
from desktop_app.widgets.welcome import Welcome
from desktop_app.workspaces.workspace import AnyDocument, Host, Job, Workspace


class PhotoWorkspace(Workspace[AnyDocument]):
    """Colorize and Repair: one canvas, with the original on the left of a divider."""

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.before: Pyramid | None = None
        self.after: Pyramid | None = None
        self.canvas = Canvas(self.viewport, tr("Photo"), self._draw)
        self.compare = Slider(tr("Before / after"), 0, 100, "%", lambda percent: self.show_original(percent / 100))
        self.divider = Divider(self.viewport, self.show_original)
        self._add_command(tr("Flip Before / After"), lambda: self.show_original(float(self.divider.share < 1)), "\\")

    def show_original(self, share: float) -> None:
        self.divider.share = share
        self.compare.show_value(round(100 * share))
        self.redraw()

    def _loaded(self) -> None:
        self.before = None
        self._show_after(None)
        self.show_original(0)

    def _show_after(self, after: Pyramid | None) -> None:
        self.after, self.canvas.divider = after, self.divider if after else None
        self.compare.setEnabled(after is not None)
        self.redraw()

    def _draw(self, scene: Scene) -> None:
        if self.before and self.after:
            self.divider.draw_comparison(scene, self.before, self.after)
        elif self.before:
            scene.draw_pyramid(self.before)

    def _lay_out_photo(self, title: str, advice: str, sample: Job) -> None:
        buttons = [
            button(tr("Open a Photo…"), self.host.choose_file, "primary"),
            button(tr("Try a Sample"), lambda: self.host.open_with(sample)),
        ]
        self._lay_out(Welcome(self.icon_name, title, advice, buttons), self.canvas, [self.canvas])
