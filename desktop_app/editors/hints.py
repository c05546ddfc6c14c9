"""Placing, choosing and recolouring a photo's colour hints."""

from pathlib import Path

from core_models.colorize.hints import MAX_HINTS, Hint, read_hints
from core_models.colorize.rendering import has_real_colour
from core_models.colorize.settings import ColorSettings
from core_models.errors import InputError
from core_models.imaging import Picture, read_picture
from desktop_app.config.language import tr
from desktop_app.documents.photo import PhotoDocument
from desktop_app.editors.editor import Editor
from desktop_app.scheduling.scheduler import Lane
from desktop_app.snapshots.steps.color import ColorStep

SWATCHES = ("#b23a2e", "#d9a23c", "#4f7f3f", "#35598f", "#8a5a3c", "#8a8a8a")
_REFERENCE_SIDE = 512


class HintEditor:
    def __init__(self, editor: Editor[PhotoDocument]) -> None:
        self._editor = editor
        self.color = SWATCHES[0]
        """The colour of the next hint."""
        self.selected: int | None = None
        """A hint that was clicked. A new one is not selected, or choosing the next one's colour would recolour it."""
        self.latest: int | None = None
        self.suggestions: list[str] = []
        """The model's likely colours for the latest hint's spot."""

    @property
    def settings(self) -> ColorSettings:
        return (self._editor.document.find(ColorStep) or ColorStep()).settings

    @property
    def all(self) -> tuple[Hint, ...]:
        return self.settings.hints

    def deselect(self) -> None:
        self.selected, self.latest, self.suggestions = None, None, []
        self._editor.cancel("suggestions")

    def add(self, hint: Hint, gesture: object = None) -> None:
        if len(self.all) >= MAX_HINTS:
            self._editor.noticed.emit(tr("A photo can have up to {limit} hints.", limit=MAX_HINTS), [])
            return
        self.latest = len(self.all)
        self._editor.document.adjust(ColorStep, gesture, hints=(*self.all, hint))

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
        if step is None or self.latest is None:
            return
        hint, model = self.all[self.latest], photo.models.get(step.task)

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
        self._editor.submit(Lane.FILES, "hints", lambda _: read_hints(path, size), self.replace_all)

    def load_reference(self, path: Path) -> None:
        def use(reference: Picture) -> None:
            self._editor.document.adjust(ColorStep, reference=reference)

        self._editor.submit(Lane.FILES, "reference", lambda _: _read_reference(path), use, tr("Opening…"))


def _read_reference(path: Path) -> Picture:
    reference = Picture(read_picture(path).shrunk(_REFERENCE_SIDE).srgb8())
    if not has_real_colour(reference):
        raise InputError("{name} has no colours to take; choose a colour photo.", name=path.name)
    return reference
