from dataclasses import replace
from typing import Any

from core_models.colorize.hints import MAX_HINTS, Hint
from core_models.colorize.rendering import ColorField
from desktop_app.documents.document import Document
from desktop_app.projects.snapshots import ColorizeSnapshot


class ColorizeDocument(Document[ColorizeSnapshot]):
    def __init__(self, snapshot: ColorizeSnapshot) -> None:
        super().__init__(snapshot)
        self.source, self.settings = snapshot.source, snapshot.settings
        self.field: ColorField | None = snapshot.field
        """The result of the present settings, once it is known. Undo brings an earlier one back."""

    @property
    def size(self) -> tuple[int, int]:
        return self.source.size

    def snapshot(self) -> ColorizeSnapshot:
        return ColorizeSnapshot(
            name=self.name,
            source_path=self.source_path,
            model=self.model,
            source=self.source,
            settings=self.settings,
            field=self.field,
        )

    def choose_model(self, model: str | None) -> None:
        self.change(size=self._held_bytes(), model=model, field=None)

    def adjust(self, gesture: object = None, **changes: Any) -> None:
        if (settings := replace(self.settings, **changes)) != self.settings:
            self.change(gesture, self._held_bytes(), settings=settings, field=None)

    def add_hint(self, hint: Hint, gesture: object = None) -> None:
        self.adjust(gesture, hints=(*self.settings.hints, hint)[:MAX_HINTS])

    def replace_hint(self, index: int, hint: Hint | None, gesture: object = None) -> None:
        hints = self.settings.hints
        self.adjust(gesture, hints=(*hints[:index], *([hint] if hint else []), *hints[index + 1 :]))

    def _held_bytes(self) -> int:
        reference = self.settings.reference
        return 2**18 + (reference.pixels.nbytes if reference else 0)
