from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QPixmap

from core_models.colorize.hints import Hint, read_hints, write_hints
from core_models.colorize.rendering import ColorField
from core_models.imaging import Picture
from desktop_app import jobs, samples
from desktop_app.canvas.drawing import to_image
from desktop_app.canvas.hint_tool import HintTool
from desktop_app.canvas.label_tools import Picker
from desktop_app.canvas.tool import Tool
from desktop_app.documents.colorize import ColorizeDocument
from desktop_app.language import tr, tr_noop
from desktop_app.projects.snapshots import ColorizeSnapshot
from desktop_app.pyramid import Pyramid
from desktop_app.widgets import dialogs
from desktop_app.widgets.controls import Slider, action_button, label, row, swatch, tile
from desktop_app.workspaces.photo import PhotoWorkspace
from desktop_app.workspaces.workspace import Host, image_kinds

_COLOURS = ("#b23a2e", "#d9a23c", "#4f7f3f", "#35598f", "#8a5a3c", "#8a8a8a")
_TILE = QSize(28, 28)
_FULL_SIZE_AFTER_MS = 700


class ColorizeWorkspace(PhotoWorkspace[ColorizeDocument]):
    task, title, icon_name = "colorize", tr_noop("Colorize"), "palette-outline"
    hint_tool: HintTool

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.colour = _COLOURS[0]
        self.suggestions: list[str] = []
        self._small: Picture | None = None
        self._asked_for: object = None
        self._full_size = QTimer(self, singleShot=True, interval=_FULL_SIZE_AFTER_MS)
        self._full_size.timeout.connect(lambda: self._colorize(self.document.source, "full size"))
        self._add_tool("hint", tr("Colour Hint"), "B", "map-marker-plus-outline")
        self._add_tool("eyedropper", tr("Eyedropper"), "I", "eyedropper")
        self._build_panel()
        advice = tr("Open or drop a grey or sepia photo. Danqing colours it; click anything to give it another colour.")
        self._lay_out_photo(tr("Bring colour to an old photo"), advice, samples.grey_photo)

    def _build_panel(self) -> None:
        add = self._add_command
        pick = add(tr("Choose Colour…"), self._choose_colour, "C")
        add(tr("Delete Hint"), lambda: self.hint_tool.delete(self.hint_tool.latest), "Del; Backspace")
        add(tr("Deselect"), self._deselect, "Esc")
        add(tr("Delete All Hints"), lambda: self._replace_hints(()))
        add(tr("Load Hints…"), self._load_hints)
        add(tr("Save Hints…"), self._save_hints)
        choose_reference = add(tr("Take Colours from a Photo…"), self._choose_reference)
        self.drop_reference = add(tr("Remove Reference"), lambda: self.document.adjust(reference=None))
        self._current = tile(tr("Choose Colour…"), QSize(34, 34), pick.trigger)
        self.colour_tiles = [tile(colour, _TILE, partial(self.use_colour, colour)) for colour in _COLOURS]
        for widget, colour in zip([self._current, *self.colour_tiles], [self.colour, *_COLOURS], strict=True):
            widget.setIcon(swatch(colour))
        self.suggestion_tiles = [
            tile(tr("Suggestion {number}", number=index + 1), _TILE, partial(self._use_suggestion, index))
            for index in range(6)
        ]
        self._suggested = label(tr("The model's suggestions for this spot"), "note", wrap=True)
        self.saturation: Slider = Slider(
            tr("Saturation"),
            0,
            200,
            "%",
            lambda value: self.document.adjust(self.saturation.gesture, saturation=value / 100),
        )
        self.warmth: Slider = Slider(
            tr("Warmth"), -100, 100, "", lambda value: self.document.adjust(self.warmth.gesture, warmth=value / 100)
        )
        self._reference, self._drop_button = label(), action_button(self.drop_reference)
        self._add_section(tr("Compare"), self.compare)
        self._add_section(
            tr("Colour hints"),
            label(tr("Click to place a hint. Drag it to move it; right-click to delete it."), "note", wrap=True),
            row(self._current, action_button(pick), None),
            row(*self.colour_tiles, None, spacing=2),
            self._suggested,
            row(*self.suggestion_tiles, None, spacing=2),
        )
        self._add_section(
            tr("Whole photo"),
            self.saturation,
            self.warmth,
            action_button(choose_reference),
            self._reference,
            self._drop_button,
        )

    def use_colour(self, colour: str) -> None:
        self.colour = colour
        self._current.setIcon(swatch(colour))
        self.hint_tool.recolour(self.hint_tool.selected, colour)

    def undo(self) -> None:
        self._deselect()
        super().undo()

    def redo(self) -> None:
        self._deselect()
        super().redo()

    def retry(self) -> None:
        self._asked_for = None
        super().retry()

    def _make_document(self, snapshot: ColorizeSnapshot) -> ColorizeDocument:
        return ColorizeDocument(snapshot)

    def _make_tools(self) -> Mapping[str, Tool]:
        self.hint_tool = HintTool(self.document, lambda: self.colour, self._hint_touched)
        return {"hint": self.hint_tool, "eyedropper": Picker(lambda: self.document.size, self._pick)}

    def _loaded(self) -> None:
        super()._loaded()
        self._small = self._asked_for = None
        self._full_size.stop()
        self.show_original(0.5)
        self.submit("source", partial(jobs.for_screen, self.document.source), self._show_source, tr("Opening…"))

    def _show_source(self, shown: tuple[Pyramid, Picture]) -> None:
        self.before, self._small = shown
        self._document_changed()

    def _refresh(self) -> None:
        document, settings = self.document, self.document.settings
        self.saturation.show_value(round(100 * settings.saturation))
        self.warmth.show_value(round(100 * settings.warmth))
        if self.hint_tool.latest is None:
            self._show_suggestions([])
        self.drop_reference.setEnabled(settings.reference is not None)
        for widget in (self._reference, self._drop_button):
            widget.setVisible(settings.reference is not None)
        if settings.reference:
            self._reference.setPixmap(QPixmap.fromImage(to_image(settings.reference.shrunk(120).srgb8())))
        wanted = (settings, document.model, document.field)
        if self._small and wanted != self._asked_for:
            self._asked_for = wanted
            self._full_size.stop()
            self.cancel("full size")
            self._colorize(self._small, "preview")

    def _colorize(self, shown: Picture, channel: str) -> None:
        job = partial(jobs.colorize, self.document.snapshot(), shown)
        self.submit(channel, job, partial(self._show_result, shown), tr("Colorizing…"))

    def _show_result(self, shown: Picture, result: tuple[ColorField, Pyramid]) -> None:
        document = self.document
        document.field = result[0]
        self._asked_for = (document.settings, document.model, document.field)
        self._show_after(result[1])
        if shown is not document.source:
            self._full_size.start()

    def _hint_touched(self, hint: Hint) -> None:
        if hint.x < self.divider.share * self.document.size[0]:
            self.show_original(0)
        job = partial(jobs.suggest, self.document.source, hint.x, hint.y, self.document.model)
        self.submit("suggestions", job, self._show_suggestions)

    def _show_suggestions(self, colours: list[str]) -> None:
        if not colours:
            self.cancel("suggestions")
        self.suggestions = colours
        self._suggested.setEnabled(bool(colours))
        for index, widget in enumerate(self.suggestion_tiles):
            widget.setEnabled(index < len(colours))
            widget.setIcon(swatch(colours[index] if index < len(colours) else "transparent"))

    def _use_suggestion(self, index: int) -> None:
        self.hint_tool.recolour(self.hint_tool.latest, self.suggestions[index])

    def _deselect(self) -> None:
        self.hint_tool.forget()
        self._document_changed()

    def _pick(self, x: int, y: int) -> None:
        width, height = self.document.size
        if shown := self.before if x < self.divider.share * width else self.after or self.before:
            pixels = shown.levels[0]
            self.use_colour(
                "#" + pixels[y * pixels.shape[0] // height, x * pixels.shape[1] // width, :3].tobytes().hex()
            )
            self.choose_tool("hint")

    def _choose_colour(self) -> None:
        if colour := dialogs.ask_colour(self, tr("Choose Colour…"), self.colour):
            self.use_colour(colour)

    def _replace_hints(self, hints: tuple[Hint, ...]) -> None:
        self.hint_tool.forget()
        self.document.adjust(hints=hints)

    def _load_hints(self) -> None:
        if path := self.host.choose_input(tr("Load Hints…"), {"JSON": [".json"]}):
            size = self.document.size
            self.submit("hints", lambda *_: read_hints(path, size), self._replace_hints)

    def _save_hints(self) -> None:
        write = partial(write_hints, self.document.settings.hints)
        self.host.write_file(tr("Save Hints…"), {"JSON": [".json"]}, f"{self.document.name}.json", write)

    def _choose_reference(self) -> None:
        path = self.host.choose_input(tr("Take Colours from a Photo…"), image_kinds())
        if path:
            job = partial(jobs.read_reference, path)
            self.submit("reference", job, lambda picture: self.document.adjust(reference=picture), tr("Opening…"))
