"""Making, shaping and recolouring a photo's colour hints and their regions."""

import dataclasses
from collections.abc import Container
from pathlib import Path

import numpy as np

from core_models.colorize.hints import (
    EXTENTS,
    GREY,
    MAX_HINTS,
    MAX_MARKS,
    Extent,
    Hint,
    Mark,
    Point,
    read_hints,
    transformed,
)
from core_models.colorize.regions.mask import Mask, box_around
from core_models.colorize.regions.region import Region
from core_models.colorize.rendering import has_real_colour
from core_models.colorize.settings import ColorSettings
from core_models.errors import InputError
from core_models.imaging import Picture, read_picture
from core_models.settings import tr_noop
from desktop_app.config.language import tr
from desktop_app.documents.photo import PhotoDocument
from desktop_app.editors.editor import Editor
from desktop_app.editors.outlines import Outlines
from desktop_app.scheduling.scheduler import Lane
from desktop_app.snapshots.steps.color import ColorStep

DYES = {
    "#974e47": tr_noop("Madder red"),
    "#705440": tr_noop("Walnut brown"),
    "#bf9b61": tr_noop("Ochre"),
    "#908363": tr_noop("Khaki"),
    "#47654f": tr_noop("Bottle green"),
    "#405979": tr_noop("Indigo"),
    "#745b75": tr_noop("Mauve"),
    "#8a8a8a": tr_noop("Grey"),
}
"""As weak as worn cloth and paint look in a photo, with a chroma of 18 to 36."""
SKIN_TONES = ("#f1d3c2", "#e6b79c", "#dcb28a", "#c99873", "#b57f5f", "#99694a", "#7a4e38", "#54382c")
"""Only their a* and b* are used. How dark a face is stays as the scan has it."""
_REFERENCE_SIDE = 512


class HintEditor:
    def __init__(self, editor: Editor[PhotoDocument]) -> None:
        self._editor = editor
        self.color = next(iter(DYES))
        """The colour of the next hint."""
        self.selected: int | None = None
        """The hint that a swatch recolours. Only choosing it selects it, and shaping it ends that, or picking the next
        thing's colour would recolour the last."""
        self.latest: int | None = None
        self.suggestions: list[str] = []
        """The model's likely colours for the latest hint's spot."""
        self.next_extent: Extent = "thing"
        self.erases_to_grey = False
        self.outlines = Outlines(editor)
        self._removals: list[tuple[Mark, dict[Point, int]]] = []
        """Right-clicks that wait for the regions, with the number of marks that the hint at each spot had then."""
        self._awaits_alike: Point | None = None
        """The spot of the hint for which like objects are being looked for."""
        self._drag: tuple[tuple[int, int], object] | None = None
        """Where the current hint's pin has been dragged, and the gesture, while the hint itself has not moved."""
        editor.changed.connect(self._catch_up)
        editor.changed.connect(self._follow_drag)

    @property
    def settings(self) -> ColorSettings:
        return (self._editor.document.find(ColorStep) or ColorStep()).settings

    @property
    def all(self) -> tuple[Hint, ...]:
        return self.settings.hints

    @property
    def current(self) -> Hint | None:
        """The hint last made or chosen, which the panel's controls and further clicks shape."""
        return None if self.latest is None else self.all[self.latest]

    @property
    def masks(self) -> dict[int, Mask]:
        """Each region's mask by its hint's index, from the bottom up. Empty while they are being worked out.

        Unlike the hints, they lie on the cropped and turned photo.
        """
        return {region.hint: region.mask for region in self._regions}

    @property
    def _regions(self) -> tuple[Region, ...]:
        step = self._editor.document.find(ColorStep)
        return step.field.regions if step and step.field and not (step.is_pending or step.hidden) else ()

    @property
    def shown_color(self) -> str:
        """The selected region's colour, or else the next one's."""
        return self.color if self.selected is None else self.all[self.selected].color

    def select(self, index: int | None) -> None:
        self.deselect()
        self.selected = self.latest = index
        self.suggest()
        self._editor.changed.emit()

    def deselect(self) -> None:
        self.selected, self.latest, self.suggestions, self._drag = None, None, [], None
        self._editor.cancel("suggestions")

    def add(self, hint: Hint, gesture: object = None) -> None:
        if len(self.all) >= MAX_HINTS:
            self._editor.noticed.emit(tr("A photo can have up to {limit} hints.", limit=MAX_HINTS), [])
            return
        self.latest = len(self.all)
        self.selected = None
        self._editor.document.adjust(ColorStep, gesture, hints=(*self.all, hint))
        if hint.has_clicks:
            self.outlines.download()

    def add_object(self, point: Point, span: float) -> None:
        """Add the object at a point to the current hint's region."""
        if self.latest is not None:
            self._mark({self.latest}, Mark("click", (point,), span))
            self.outlines.download()

    def remove_object(self, point: Point, span: float) -> None:
        """Take the object at a point from the region that colours it, as soon as the regions are known."""
        if self.all:
            mark = Mark("click", (point,), span, removes=True)
            self._removals.append((mark, {hint.spot: len(hint.marks) for hint in self.all}))
            self._editor.changed.emit()

    @property
    def clicks(self) -> list[Mark]:
        """The further clicks on the current region, and those that wait for theirs."""
        own = self.current.marks if self.current else ()
        return [mark for mark in (*own, *(mark for mark, _ in self._removals)) if mark.kind == "click"]

    def take_back(self, click: Mark) -> None:
        """Forget one of `clicks`."""
        self._removals = [each for each in self._removals if each[0] is not click]
        if self.latest is not None and click in (hint := self.all[self.latest]).marks:
            self.replace(self.latest, hint._replace(marks=tuple(mark for mark in hint.marks if mark != click)))
        self._editor.changed.emit()

    def forget_requests(self) -> None:
        self._removals, self._awaits_alike = [], None

    def _catch_up(self) -> None:
        """Do what had to wait for the regions."""
        if not (self._removals or self._awaits_alike):
            return
        step = self._editor.document.find(ColorStep)
        if step and step.is_pending and not step.hidden:
            return
        asked, self._awaits_alike = self._awaits_alike, None
        if asked and any(
            self.all[each.hint].spot == asked and self.all[each.hint].alike and not each.like_objects
            for each in self._regions
        ):
            self._editor.noticed.emit(tr("Nothing else like this was found. Shift-click the others to add them."), [])
        while self._removals and not self._remove(*self._removals.pop(0)):
            self._editor.noticed.emit(tr("No region colours that spot, so there is nothing to take away."), [])

    def _remove(self, mark: Mark, counts: dict[Point, int]) -> bool:
        """Return whether the click was on a region. What was done since the click stays after it."""
        framed = self._editor.document.framing.to_result(*mark.points[0])
        under = [index for index, mask in self.masks.items() if mask.holds(framed) and self.all[index].spot in counts]
        if not under:
            return False
        if self.latest != under[-1] and all(hint.spot in counts for hint in self.all):
            self.deselect()
            self.latest = under[-1]
        self._mark({under[-1]}, mark, counts[self.all[under[-1]].spot])
        self.outlines.download()
        return True

    def paint(self, stroke: Mark, color: str) -> None:
        """A stroke joins the current region if that has its colour, and otherwise begins a new one."""
        current = self.current
        if current and current.extent and current.color == color and len(current.marks) < MAX_MARKS:
            self._mark({self.latest}, stroke)
        else:
            x, y = np.clip(stroke.points[0], 0, np.subtract(self._editor.document.size, 1)).astype(int).tolist()
            self.deselect()
            self.add(Hint(x, y, color, "drawn", (stroke,)))

    def erase(self, stroke: Mark) -> None:
        if self.erases_to_grey:
            self.paint(stroke, GREY)
            return
        framing, masks = self._editor.document.framing, self.masks
        reach = box_around(np.array([framing.to_result(*point) for point in stroke.points]), stroke.size)
        touched = {index for index, mask in masks.items() if not mask.bounds.clipped(reach).is_empty}
        shaped = {index for index, hint in enumerate(self.all) if hint.extent}
        self._mark(touched if masks else shaped, dataclasses.replace(stroke, removes=True))

    def use_extent(self, extent: Extent) -> None:
        """Reshape the current hint if it is a click, and otherwise choose for the next click."""
        if self.latest is not None and self.all[self.latest].extent != "drawn":
            self.replace(self.latest, self.all[self.latest]._replace(extent=extent))
        else:
            self.next_extent = extent
            self._editor.changed.emit()

    @property
    def extent(self) -> Extent:
        current = self.current
        return self.next_extent if current is None or current.extent == "drawn" else current.extent or "thing"

    def step_extent(self, step: int) -> None:
        self.use_extent(EXTENTS[min(max(EXTENTS.index(self.extent) + step, 0), len(EXTENTS) - 1)])

    def use_alike(self, alike: bool) -> None:
        if self.latest is not None:
            self.replace(self.latest, self.all[self.latest]._replace(alike=alike))
            self._awaits_alike = self.all[self.latest].spot if alike else None

    def use_strength(self, strength: float, gesture: object) -> None:
        if self.latest is not None:
            self.replace(self.latest, self.all[self.latest]._replace(strength=strength), gesture)

    def drag(self, x: int, y: int, gesture: object) -> None:
        """Move the current hint's pin. Its region stays as it is until the pin leaves it, or until `drop`."""
        if self.current:
            self.selected, self._drag = None, ((x, y), gesture)
            self._follow_drag()
            self._editor.redrawn.emit()

    def drop(self) -> None:
        """Move the hint to its pin, so that its region is what a click there gives."""
        drag, self._drag = self._drag, None
        if drag and self.latest is not None:
            (x, y), gesture = drag
            self.replace(self.latest, self.all[self.latest]._replace(x=x, y=y), gesture)

    @property
    def pins(self) -> dict[int, Hint]:
        """The clicked hints by their indices, a dragged one where its pin is."""
        pins = {index: hint for index, hint in enumerate(self.all) if hint.extent != "drawn"}
        if self._drag and self.latest in pins:
            (x, y), _ = self._drag
            pins[self.latest] = pins[self.latest]._replace(x=x, y=y)
        return pins

    def _follow_drag(self) -> None:
        """An outline under way is never given up for the next: with the pin on the move, none would be finished."""
        if self._drag and self.latest in self.pins and not self._editor.is_busy("step"):
            mask, spot = self.masks.get(self.latest), self.pins[self.latest].spot
            if not (mask and mask.holds(self._editor.document.framing.to_result(*spot))):
                self.drop()

    def _mark(self, indices: Container[int | None], mark: Mark, place: int = MAX_MARKS) -> None:
        hints = tuple(
            hint._replace(marks=(*hint.marks[:place], mark, *hint.marks[place:])) if index in indices else hint
            for index, hint in enumerate(self.all)
        )
        if any(len(hint.marks) > MAX_MARKS for hint in hints):
            self._editor.noticed.emit(tr("A region can have up to {limit} strokes and clicks.", limit=MAX_MARKS), [])
        elif hints != self.all:
            self.selected = None
            self._editor.document.adjust(ColorStep, hints=hints)

    def replace(self, index: int, hint: Hint, gesture: object = None) -> None:
        self._editor.document.adjust(ColorStep, gesture, hints=(*self.all[:index], hint, *self.all[index + 1 :]))

    def replace_all(self, hints: tuple[Hint, ...]) -> None:
        self.deselect()
        if hints != self.all:
            self._editor.document.adjust(ColorStep, hints=hints)

    def delete(self, index: int | None) -> None:
        self.replace_all(tuple(hint for at, hint in enumerate(self.all) if at != index))

    def recolor(self, index: int | None, color: str) -> None:
        if index is not None:
            self.replace(index, self.all[index]._replace(color=color))

    def use_color(self, color: str) -> None:
        self.color = color
        self.recolor(self.selected, color)
        self._editor.changed.emit()

    def suggest(self) -> None:
        """Ask the model for colours that suit the latest hint's spot."""
        editor, photo = self._editor, self._editor.document.snapshot()
        step = next((each for each in photo.steps if isinstance(each, ColorStep)), None)
        if step is None or step.hidden or self.latest is None:
            return
        hint = transformed(self.all[self.latest], photo.framing.matrix, photo.framing.size)
        model = photo.models.get(step.task)

        def show(colors: list[str]) -> None:
            self.suggestions = colors
            editor.changed.emit()

        editor.submit(
            Lane.MODELS,
            "suggestions",
            lambda _: editor.engines.colorizer(model).suggestions(photo.input_of(step), hint.x, hint.y),
            show,
        )

    def load(self, path: Path) -> None:
        size = self._editor.document.size

        def use(hints: tuple[Hint, ...]) -> None:
            self.replace_all(hints)
            if any(hint.has_clicks for hint in hints):
                self.outlines.download()

        self._editor.submit(Lane.FILES, "hints", lambda _: read_hints(path, size), use)

    def load_reference(self, path: Path) -> None:
        def use(reference: Picture) -> None:
            self._editor.document.adjust(ColorStep, reference=reference)

        self._editor.submit(Lane.FILES, "reference", lambda _: _read_reference(path), use, tr("Opening…"))


def _read_reference(path: Path) -> Picture:
    reference = Picture(read_picture(path).shrunk(_REFERENCE_SIDE).srgb8())
    if not has_real_colour(reference):
        raise InputError("{name} has no colours to take; choose a colour photo.", name=path.name)
    return reference
