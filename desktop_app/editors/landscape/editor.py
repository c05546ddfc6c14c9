from dataclasses import dataclass
from functools import partial
from typing import Annotated

from msgspec import Meta
from PySide6.QtCore import Signal

from core_models.bounds import Bounds
from core_models.landscape.classes import Label
from core_models.landscape.drawing.things import THINGS
from core_models.landscape.settings import SEEDS, STYLES
from core_models.landscape.writing import Inscription, Seal
from desktop_app.documents.landscape.cuttings import Cutting
from desktop_app.documents.landscape.document import LandscapeDocument
from desktop_app.documents.landscape.items import Placement
from desktop_app.documents.landscape.painting import centre_of
from desktop_app.editors.editor import Editor
from desktop_app.editors.landscape.easel import Easel
from desktop_app.editors.landscape.scribe import Scribe
from desktop_app.editors.landscape.specimens import style_specimen, thing_specimen
from desktop_app.scheduling.scheduler import Lane, Scheduler
from desktop_app.snapshots.landscape import LandscapeSnapshot

_USUAL_SIDE = 700
"""Tools start larger on a canvas whose shorter side is longer than this."""
_SMALLEST = 8
"""A selection is not scaled to less than this many pixels, or to more than twice the canvas."""
_PASTE_OFFSET = 24


@dataclass(frozen=True)
class InkSettings:
    wetness: Annotated[float, Meta(ge=0, le=1, title="Wetness", description="A dry brush skips; a wet one bleeds.")] = (
        0.5
    )
    darkness: Annotated[float, Meta(ge=0.05, le=1, title="Darkness")] = 0.9


class LandscapeEditor(Editor[LandscapeDocument]):
    kind = "landscape"
    label_chosen = Signal()
    specimen_drawn = Signal(str, object)
    """The name of a style or of a kind of thing, and its pixels."""

    def __init__(self, scheduler: Scheduler) -> None:
        super().__init__(scheduler)
        self.label, self.species, self.thing, self.ink = Label.ROCK, "auto", next(iter(THINGS)), InkSettings()
        self.distance: float | None = None
        """Of the next mountain. With None, its place on the paper or its layer decides."""
        self.cutting: Cutting | None = None
        """What was last copied."""
        self.easel = Easel(self)
        self.inscriber, self.carver = Scribe(self, Inscription), Scribe(self, Seal)
        self._specimens: set[str] = set()

    @property
    def brush_value(self) -> int:
        return self.label

    @property
    def unit(self) -> float:
        """How much larger than usual a tree, a boat or a character starts on this canvas."""
        return max(min(self.document.size) / _USUAL_SIDE, 1)

    @property
    def paints_drawing(self) -> bool:
        """Whether the model follows the drawing. One that paints the labels knows no distance, species or fall."""
        return "texture" not in self.ignored_settings(self.kind)

    def choose_label(self, label: Label) -> None:
        self.label = label
        self.label_chosen.emit()

    def vary(self, step: int) -> None:
        self.document.adjust(seed=(self.document.settings.seed + step) % SEEDS)

    def transform_selection(self, across: float) -> None:
        """Scale the selection about the middle of its foot. A negative factor flips it."""
        document = self.document
        if document.selection:
            box = document.selection.bounds(document.settings)
            factor = across if across < 0 else self.limited_scale(box, across)
            document.set_down(document.lift().then(Placement.about((centre_of(box)[0], box.bottom), factor)))

    def limited_scale(self, box: Bounds, factor: float) -> float:
        side = max(box.width, box.height)
        return min(max(factor, min(_SMALLEST / side, 1)), max(2 * max(self.document.size) / side, 1))

    def copy_selection(self) -> Cutting | None:
        if not self.document.selection:
            return None
        floating = self.document.lift()
        return floating.cutting.placed(floating.placement)

    def paste(self, cutting: Cutting) -> None:
        """Set it down a little way from where it was taken, and always on the paper."""
        document = self.document
        (x, y), (width, height) = centre_of(cutting.selection.bounds(document.settings)), document.size
        offset = round(_PASTE_OFFSET * self.unit)
        dx, dy = (offset if 0 <= at + offset < side else round(side / 2 - at) for at, side in ((x, width), (y, height)))
        document.paste(cutting, Placement(1, dx, dy))

    def draw_specimens(self, of_things: bool) -> None:
        """Ask for the pictures of the styles, or of the things, once."""
        jobs = (
            {kind: partial(thing_specimen, kind) for kind in THINGS}
            if of_things
            else {str(style): partial(style_specimen, style) for style in STYLES}
        )
        for name in [name for name in jobs if name not in self._specimens]:
            self._specimens.add(name)
            show = partial(self.specimen_drawn.emit, name)
            self.scheduler.submit(Lane.SCREEN, jobs[name], show, channel=f"specimen/{name}")

    def _open(self, snapshot: LandscapeSnapshot) -> LandscapeDocument:
        document = LandscapeDocument(snapshot)
        document.drafted.connect(self.easel.follow_stroke)
        return document

    def _document_changed(self) -> None:
        self.easel.advance()
        self.draw_specimens(of_things=False)
        super()._document_changed()
